package javaregex

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
)

var (
	escapedAnchors = map[rune]fragment{'A': subjectStart, 'z': subjectEnd, 'b': wordBoundary, 'B': noWordBoundary}
	controls       = map[rune]rune{'a': '\a', 'e': 0x1B, 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}
)

// escape reads what follows a backslash outside a class.
func (t *translator) escape() fragment {
	if s := t.shorthand(); s != nil {
		return t.oneOf(s)
	}

	r := t.ahead(0)
	if !strings.ContainsRune("AzbBZRGXk123456789", r) {
		return t.oneOf(character(t.escapedCharacter(), t.flags))
	}

	switch t.next(); {
	case r == 'G' || r == 'X':
		t.refuse(`\` + string(r))
	case r == 'b' && t.ahead(0) == '{' && t.ahead(1) == 'g':
		t.refuse(`\b{g}`)
	case r == 'Z':
		return lineEnd(t.flags &^ multiline)
	case r == 'R':
		pair := sequence([]fragment{oneOf(spans("\r\r")), oneOf(spans("\n\n"))})
		return choice([]fragment{pair, oneOf(shorthands['v'])}).enclosed("(?:", ")", 0)
	case r == 'k':
		group := t.names[t.name()]
		if group == 0 {
			t.fail(`\k names no earlier group`)
		}
		return t.reference(group)
	case isDigit(r):
		group := int(r - '0')
		for isDigit(t.peek()) && 10*group+int(t.peek()-'0') <= t.groups {
			group = 10*group + int(t.next()-'0')
		}
		return t.reference(group)
	}
	return escapedAnchors[r]
}

func (t *translator) reference(group int) fragment {
	if t.flags&ignoreCase != 0 {
		t.refuse("a back-reference under (?i)")
	}
	t.lastReferred = max(t.lastReferred, group)
	return assertion("", fmt.Sprintf(`\k<%d>`, group), backtracks|forwardOnly)
}

// shorthand reads what follows a backslash if that is a class, and otherwise returns nil.
func (t *translator) shorthand() (s set) {
	r := t.ahead(0)
	switch lower := r | 0x20; {
	case !isLetter(r) || lower != 'p' && shorthands[lower] == nil:
		return nil
	case lower == 'p':
		t.next()
		s = t.property()
	default:
		t.next()
		s = shorthands[lower]
	}

	if unicode.IsUpper(r) {
		return s.complement()
	}
	return s
}

// property = letter | "{" name "}"
func (t *translator) property() set {
	var name string
	if first := t.next(); first != '{' && first != end {
		name = string(first)
	} else if length := slices.Index(t.rest, '}'); length > 0 {
		name, t.rest = string(t.rest[:length]), t.rest[length+1:]
	} else {
		t.fail(`\p is not followed by a name`)
	}

	s := property(name, t.flags)
	if s == nil {
		t.refuse(`the class \p{` + name + "}")
	}
	return s
}

// escapedCharacter reads what follows a backslash, which must stand for one character.
func (t *translator) escapedCharacter() rune {
	switch r := t.next(); {
	case controls[r] != 0:
		return controls[r]
	case r == '0' && t.ahead(0) <= '3':
		return t.digits(8, 1, 3)
	case r == '0':
		return t.digits(8, 1, 2)
	case r == 'c' && t.ahead(0) != end:
		return t.next() ^ 0x40
	case r == 'x':
		return t.hexadecimal()
	case r == 'u':
		return t.codeUnits()
	case r == 'N' || r == 'v':
		t.refuse(`\N{name}, or \v in a range`)
	case r == end || isLetter(r) || isDigit(r):
		t.fail("a backslash is followed by nothing that it can escape")
	default:
		return r
	}
	return 0
}

func (t *translator) hexadecimal() rune {
	if !t.accept('{') {
		return t.digits(16, 2, 2)
	}

	r := t.digits(16, 1, len(t.rest))
	if !t.accept('}') {
		t.fail(`a \x{ is not closed`)
	}
	return r
}

// codeUnits reads the digits of a \u, and a second \u if the two are one character.
func (t *translator) codeUnits() rune {
	first := t.digits(16, 4, 4)
	if !utf16.IsSurrogate(first) {
		return first
	}

	if backslash := t.next(); backslash == '\\' && t.next() == 'u' {
		if r := utf16.DecodeRune(first, t.digits(16, 4, 4)); r != unicode.ReplacementChar {
			return r
		}
	}
	t.refuse("half a surrogate pair")
	return 0
}

func (t *translator) digits(base, least, most int) (r rune) {
	count := 0
	for ; count < most && r <= unicode.MaxRune; count++ {
		digit := strings.IndexRune("0123456789abcdef"[:base], unicode.ToLower(t.ahead(0)))
		if digit < 0 {
			break
		}
		r = r*rune(base) + rune(digit)
		t.next()
	}

	if count < least || r > unicode.MaxRune {
		t.fail("an escape has too few digits, or is beyond Unicode")
		return 0
	}
	return r
}
