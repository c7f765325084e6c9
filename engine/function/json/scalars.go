package json

import (
	"fmt"
	"iter"
	"math"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"fuseline/engine/function/cast"
	"fuseline/engine/vector"
)

// runes yields the characters of a string node. An escape may make half a surrogate pair.
func (n *node) runes() iter.Seq[rune] {
	return func(yield func(rune) bool) {
		for s := n.text; s != ""; {
			r, size := utf8.DecodeRuneInString(s)
			if r == '\\' {
				r, size = escapeAt(s)
			}
			if utf16.IsSurrogate(r) && strings.HasPrefix(s[size:], `\u`) {
				if low, more := escapeAt(s[size:]); utf16.DecodeRune(r, low) != utf8.RuneError {
					r, size = utf16.DecodeRune(r, low), size+more
				}
			}

			if s = s[size:]; !yield(r) {
				return
			}
		}
	}
}

// string returns what a string node says, with a question mark for half a surrogate pair.
func (n *node) string() string {
	if !n.hasEscapes {
		return n.text
	}

	out := make([]byte, 0, len(n.text))
	for r := range n.runes() {
		if utf16.IsSurrogate(r) {
			r = '?'
		}
		out = utf8.AppendRune(out, r)
	}
	return vector.AsString(out)
}

func (n *node) hasHalfPair() bool {
	if n.hasEscapes {
		for r := range n.runes() {
			if utf16.IsSurrogate(r) {
				return true
			}
		}
	}
	return false
}

// appendCharacter appends a character of a quoted string. Spark escapes those of two UTF-16 units where it writes bytes
// rather than characters.
func appendCharacter(out []byte, r rune, escapesPairs bool) []byte {
	switch {
	case r == '"' || r == '\\':
		return append(out, '\\', byte(r))
	case '\b' <= r && r <= '\r' && r != '\v':
		return append(out, '\\', "btn fr"[r-'\b'])
	case r < ' ' || escapesPairs && utf16.IsSurrogate(r):
		return fmt.Appendf(out, `\u%04X`, r)
	case escapesPairs && utf16.RuneLen(r) == 2:
		high, low := utf16.EncodeRune(r)
		return fmt.Appendf(out, `\u%04X\u%04X`, high, low)
	default:
		return utf8.AppendRune(out, r)
	}
}

// quotedIfInfinite puts quotes around what has been appended since start, unless x is a finite number.
func quotedIfInfinite(out []byte, start int, x float64) []byte {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return append(out[:start], `"`+string(out[start:])+`"`...)
	}
	return out
}

// appendNode writes a value again without white space, with its numbers and escapes in Java's form.
func (d *document) appendNode(out []byte, i int, escapesPairs bool) []byte {
	switch n := &d.nodes[i]; n.kind {
	case stringKind:
		out = append(out, '"')
		for r := range n.runes() {
			out = appendCharacter(out, r, escapesPairs)
		}
		return append(out, '"')
	case floatKind:
		x, _ := strconv.ParseFloat(n.text, 64)
		return quotedIfInfinite(cast.AppendDouble(out, x), len(out), x)
	case arrayKind:
		return append(d.appendChildren(append(out, '['), i, ",,", escapesPairs), ']')
	case objectKind:
		return append(d.appendChildren(append(out, '{'), i, ",:", escapesPairs), '}')
	default:
		if n.text == "-0" {
			return append(out, '0')
		}
		return append(out, n.text...)
	}
}

// appendChildren puts the two separators, in turn, between them.
func (d *document) appendChildren(out []byte, parent int, separators string, escapesPairs bool) []byte {
	count := 0
	for child := range d.elements(parent) {
		if count > 0 {
			out = append(out, separators[count%2])
		}
		out, count = d.appendNode(out, child, escapesPairs), count+1
	}
	return out
}

// asText returns what a string says, or the JSON of any other value, in the memory of v if need be.
func (d *document) asText(v *vector.Vector, i int) string {
	if d.nodes[i].kind == stringKind {
		return d.nodes[i].string()
	}
	return v.Keep(d.appendNode(v.Scratch(0), i, true))
}
