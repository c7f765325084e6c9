package json

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"

	"fuseline/engine/checked"
	"fuseline/engine/files/text"
	"fuseline/engine/vector"
)

// space returns the first place from one on that is neither white space nor a comment.
func (p *parser) space(at int) int {
	for {
		switch c := p.text[at]; {
		case c > '/':
			return at
		case c == ' ' || c == '\t' || text.IsLineEnd(c) && !p.isLineBound:
			at++
		case c == '/' && p.comments && p.text[at+1] == '/':
			at = p.endOfLine(at)
		case c == '/' && p.comments && p.text[at+1] == '*':
			limit := len(p.block.Text)
			if p.isLineBound {
				limit = p.endOfLine(at)
			}
			length := bytes.Index(p.text[at+2:limit], []byte("*/"))
			if length < 0 {
				return at
			}
			at += length + len("/**/")
		default:
			return at
		}
	}
}

func (p *parser) endOfLine(at int) int {
	for at < len(p.block.Text) && !text.IsLineEnd(p.text[at]) {
		at++
	}
	return at
}

// string reads a string in double quotes.
func (p *parser) string(start int) (end int, k kind) {
	at := endOfOrdinary(p.start, start+1)
	if p.text[at] == '"' {
		return at + 1, stringKind
	}
	return p.unusualString(start, at)
}

// unusualString reads the rest of a string in either quotes.
func (p *parser) unusualString(start, at int) (end int, k kind) {
	s, quote := p.text, p.text[start]
	for k = stringKind; ; at++ {
		switch c := s[at]; {
		case c == quote:
			return at + 1, k
		case c == '\\':
			_, size := escapeAt(vector.AsString(s[at:]))
			if size == 0 {
				return p.fail(at), k
			}
			at, k = at+size-1, escapedKind
		case c < ' ' && (!p.controls || at >= len(p.block.Text) || text.IsLineEnd(c) && p.isLineBound):
			return p.fail(at), k
		}
	}
}

// escapeAt returns the UTF-16 unit of the escape that starts s, and its size, which is 0 if it is malformed.
func escapeAt(s string) (unit rune, size int) {
	if i := strings.IndexByte(`"\/nrtbf'`, s[1]); i >= 0 {
		return rune("\"\\/\n\r\t\b\f'"[i]), 2
	}
	if s[1] == 'u' && len(s) >= 6 {
		if unit, err := strconv.ParseUint(s[2:6], 16, 16); err == nil {
			return rune(unit), 6
		}
	}
	return 0, 0
}

// number = [ "-" ] ( "0" | digits ) [ "." digits ] [ ( "e" | "E" ) [ "+" | "-" ] digits ]
func (p *parser) number(start int) (end int, k kind) {
	s, first := p.text, start
	if s[first] == '-' {
		first++
	}

	if end, k = endOfDigits(p.start, first), integerKind; end == first {
		return p.word(start)
	}
	if s[first] == '0' && end > first+1 {
		return p.fail(first), k
	}

	if s[end] == '.' {
		first = end + 1
		end, k = endOfDigits(p.start, first), floatKind
	}
	if s[end]|0x20 == 'e' && end > first {
		if first = end + 1; s[first] == '+' || s[first] == '-' {
			first++
		}
		end, k = endOfDigits(p.start, first), floatKind
	}
	if end == first {
		return p.fail(end), k
	}
	return end, k
}

func (p *parser) endOfWord(at int) int {
	for isInWord(p.text[at]) {
		at++
	}
	return at
}

func isInWord(c byte) bool {
	return c|0x20-'a' < 26 || c-'0' < 10 || c >= utf8.RuneSelf || strings.IndexByte("_$+-", c) >= 0
}

func (p *parser) word(at int) (end int, k kind) {
	end = p.endOfWord(at)
	switch word := vector.AsString(p.text[at:end]); {
	case word == "null":
		return end, nullKind
	case word == "true" || word == "false":
		return end, booleanKind
	case p.nonNumbers && isNonNumber(word):
		return end, floatKind
	default:
		return p.fail(at), k
	}
}

func isNonNumber(s string) bool {
	return s == "NaN" || s == "Infinity" || s == "+Infinity" || s == "-Infinity" || s == "+INF" || s == "-INF"
}

// cell returns what a string says, and any other value as it is written. It lasts until the next batch.
func (p *parser) cell(v value) string {
	if v.kind == escapedKind {
		return p.unescape(v)
	}
	return plainCell(p.start, &v)
}

// plainCell is cell for a value without escapes. Unlike that, it is inlined.
func plainCell(text checked.Pointer, v *value) string {
	quotes := int32(v.kind&stringKind) / int32(stringKind)
	if checked.On {
		text.Reach(int(v.start), int(v.end-v.start))
	}
	return unsafe.String((*byte)(unsafe.Add(text.Start, v.start+quotes)), v.end-v.start-2*quotes)
}

// cellsOf sets out to the cells of a slot's values, with "" for null, and returns their kinds.
func (p *parser) cellsOf(s *slot, out []string) (kinds kind) {
	for i := range s.values {
		kinds |= s.values[i].kind
		out[i] = plainCell(p.start, &s.values[i])
	}

	for i := 0; kinds&(escapedKind|nullKind) != 0 && i < len(s.values); i++ {
		if out[i] = p.cell(s.values[i]); s.values[i].kind == nullKind {
			out[i] = ""
		}
	}
	return kinds
}

// unescape puts a question mark for half a surrogate pair, as Spark does.
func (p *parser) unescape(v value) string {
	s := vector.AsString(p.text[v.start+1 : v.end-1])
	out := p.memory.Scratch(len(s))

	for at := strings.IndexByte(s, '\\'); at >= 0; at = strings.IndexByte(s, '\\') {
		r, size := escapeAt(s[at:])
		out, s = append(out, s[:at]...), s[at+size:]

		if utf16.IsSurrogate(r) {
			high := r
			if r = '?'; strings.HasPrefix(s, `\u`) {
				if low, size := escapeAt(s); utf16.DecodeRune(high, low) != utf8.RuneError {
					r, s = utf16.DecodeRune(high, low), s[size:]
				}
			}
		}
		out = utf8.AppendRune(out, r)
	}
	return p.memory.Keep(append(out, s...))
}
