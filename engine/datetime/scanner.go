package datetime

import "strings"

// scanner reads a text from left to right.
type scanner struct {
	text string
	at   int
}

func (s *scanner) done() bool   { return s.at == len(s.text) }
func (s *scanner) rest() string { return s.text[s.at:] }

// take passes a byte if it comes next.
func (s *scanner) take(c byte) bool {
	if s.at < len(s.text) && s.text[s.at] == c {
		s.at++
		return true
	}
	return false
}

// takeWord passes a word, in any case, if it comes next.
func (s *scanner) takeWord(word string) bool {
	if rest := s.rest(); len(rest) >= len(word) && strings.EqualFold(rest[:len(word)], word) {
		s.at += len(word)
		return true
	}
	return false
}

// takeSpace passes white space, and reports whether there was any.
func (s *scanner) takeSpace() bool {
	start := s.at
	s.at = len(s.text) - len(strings.TrimLeft(s.rest(), " \t\n\v\f\r"))
	return s.at > start
}

func (s *scanner) atSign() bool { return !s.done() && (s.text[s.at] == '+' || s.text[s.at] == '-') }

// sign passes a sign if there is one, and returns 1 or -1.
func (s *scanner) sign() int {
	if s.take('-') {
		return -1
	}
	s.take('+')
	return 1
}

// tooBig stands for every number from it on. No field is as large.
const tooBig = 1e17

// number passes all the digits that come next, and returns their value and how many there were.
func (s *scanner) number() (value, digits int) {
	start := s.at
	for ; s.at < len(s.text) && isDigit(s.text[s.at]); s.at++ {
		value = min(value*10+int(s.text[s.at]-'0'), tooBig)
	}
	return value, s.at - start
}

// digitsAhead returns how many digits come next, up to a limit.
func (s *scanner) digitsAhead(limit int) int {
	count := 0
	for count < limit && s.at+count < len(s.text) && isDigit(s.text[s.at+count]) {
		count++
	}
	return count
}

// fixedNumber reads so many digits, if they come next.
func (s *scanner) fixedNumber(width int) (int, bool) {
	part := scanner{s.text[:min(s.at+width, len(s.text))], s.at}
	value, digits := part.number()
	s.at = part.at
	return value, digits == width
}

// field reads a number of one or two digits.
func (s *scanner) field() (int, bool) {
	value, digits := s.number()
	return value, digits == 1 || digits == 2
}

// fraction reads the digits after a second's point, as whole microseconds.
func (s *scanner) fraction() (micros, digits int) {
	start := s.at
	for unit := Second / 10; s.at < len(s.text) && isDigit(s.text[s.at]); s.at, unit = s.at+1, unit/10 {
		micros += unit * int(s.text[s.at]-'0')
	}
	return micros, s.at - start
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// Trim removes the spaces and ASCII control characters around a text, as most of Spark's casts do.
func Trim(text string) string {
	for text != "" && isBlank(text[0]) {
		text = text[1:]
	}
	for text != "" && isBlank(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	return text
}

func isBlank(c byte) bool { return c <= ' ' || c == 0x7f }
