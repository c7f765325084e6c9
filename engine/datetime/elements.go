package datetime

import "math"

// sequence is elements that follow each other.
type sequence []element

func (s sequence) format(text []byte, m *moment) []byte {
	for _, e := range s {
		text = e.format(text, m)
	}
	return text
}

func (s sequence) parse(r *reading) bool {
	for _, e := range s {
		if !e.parse(r) {
			return false
		}
	}
	return true
}

// optional is a section in brackets. It is always written, and read if it is there.
type optional struct{ sequence }

func (o optional) parse(r *reading) bool {
	if before := *r; !o.sequence.parse(r) {
		before.err = r.err
		*r = before
	}
	return true
}

// literal is text that stands for itself, in either case.
type literal string

func (l literal) format(text []byte, _ *moment) []byte { return append(text, l...) }

func (l literal) parse(r *reading) bool { return len(l) == 1 && r.take(l[0]) || r.takeWord(string(l)) }

// signs says when a number has a sign.
type signs uint8

const (
	signIfNegative signs = iota
	noSign
	signIfWide // a plus too, if it has more digits than the pattern has letters
)

// maxDigits is the widest number that Java reads.
const maxDigits = 19

// number is a field in digits.
type number struct {
	field              field
	minWidth, maxWidth int
	signs              signs
	century            int // of a year that is given by its last two digits
	reserved           int // the digits that it leaves for the numbers after it
}

func anyWidth(f field, minWidth int) *number {
	return &number{field: f, minWidth: minWidth, maxWidth: maxDigits}
}

// fixedWidth returns the number of digits that an element reads if that never varies, and otherwise 0.
func fixedWidth(e element) int {
	if n, ok := e.(*number); ok && n.minWidth == n.maxWidth && n.signs == noSign {
		return n.minWidth
	}
	if e == fraction(1) {
		return 1
	}
	return 0
}

func (n *number) format(text []byte, m *moment) []byte {
	value := m.get(n.field)
	switch {
	case n.maxWidth == 2:
		return appendPair(text, max(value, -value)%100)
	case value < 0:
		text, value = append(text, '-'), -value
	case n.signs == signIfWide && value >= int(math.Pow10(n.minWidth)):
		text = append(text, '+')
	}
	return appendPadded(text, uint64(value), n.minWidth)
}

func (n *number) parse(r *reading) bool {
	minus := n.signs != noSign && r.take('-')
	plus := !minus && n.signs == signIfWide && r.take('+')

	width := max(r.digitsAhead(n.maxWidth+n.reserved)-n.reserved, n.minWidth)
	value, ok := r.fixedNumber(width)
	switch {
	case !ok:
		return false
	case minus:
		return value != 0 && r.set(n.field, -value)
	default:
		return (n.signs != signIfWide || plus == (width > n.minWidth)) && r.set(n.field, n.century+value)
	}
}

// fraction is so many digits of a second's fraction, or when it is read, up to so many.
type fraction int

func (f fraction) format(text []byte, m *moment) []byte {
	return appendPadded(text, uint64(m.get(nanosField))/uint64(math.Pow10(9-int(f))), int(f))
}

func (f fraction) parse(r *reading) bool {
	width := r.digitsAhead(int(f))
	value, _ := r.fixedNumber(width)
	return width > 0 && r.set(nanosField, value*int(math.Pow10(9-width)))
}

// name is a field in words.
type name struct {
	field field
	first int // the value of the first word
	words []string
}

func (n name) format(text []byte, m *moment) []byte {
	return append(text, n.words[m.get(n.field)-n.first]...)
}

func (n name) parse(r *reading) bool {
	for i, word := range n.words {
		if r.takeWord(word) {
			return r.set(n.field, n.first+i)
		}
	}
	return false
}
