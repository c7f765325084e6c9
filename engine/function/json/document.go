package json

import (
	"iter"
	"strconv"
	"strings"

	"fuseline/engine/function/text"
)

type kind uint8

const (
	nullKind kind = iota
	booleanKind
	integerKind
	floatKind
	stringKind
	arrayKind
	objectKind
)

// node is a value or a key. Its children follow it: an array's elements, or an object's keys and values in turn.
type node struct {
	text       string // as written, a string's without its quotes; empty for an array or an object
	end        int    // the node after its last descendant
	kind       kind
	hasEscapes bool
}

// dialect is what a parser allows beyond single quotes.
type dialect uint8

const (
	rawControls dialect = iota // control characters in strings
	nonNumbers                 // NaN and the infinities
)

// Spark's limits.
const (
	maxDepth        = 1000
	maxNumberLength = 1000
)

// document is a parsed text. Its root is node 0.
type document struct {
	dialect dialect
	nodes   []node
	rest    string
}

const whiteSpace = " \t\r\n"

// parse reads the first value of a text, and reports whether there is one.
func (d *document) parse(s string) bool {
	d.nodes, d.rest = d.nodes[:0], text.Decoded(s)
	if !d.value(0) {
		return false
	}

	isNumber := d.nodes[0].kind == integerKind || d.nodes[0].kind == floatKind
	return !isNumber || d.rest == "" || strings.IndexByte(whiteSpace, d.rest[0]) >= 0
}

// peek skips white space, and returns the next byte, or 0.
func (d *document) peek() byte {
	for ; d.rest != ""; d.rest = d.rest[1:] {
		if c := d.rest[0]; c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

func (d *document) accept(c byte) bool {
	if d.peek() != c {
		return false
	}
	d.rest = d.rest[1:]
	return true
}

// take makes a node of the next bytes.
func (d *document) take(k kind, size int) bool {
	d.nodes, d.rest = append(d.nodes, node{text: d.rest[:size], end: len(d.nodes) + 1, kind: k}), d.rest[size:]
	return true
}

func (d *document) value(depth int) bool {
	switch d.peek() {
	case '"', '\'':
		return d.string()
	case '[':
		return d.container(arrayKind, ']', depth+1)
	case '{':
		return d.container(objectKind, '}', depth+1)
	default:
		return d.number() || d.word()
	}
}

func (d *document) container(k kind, closing byte, depth int) bool {
	at := len(d.nodes)
	d.nodes, d.rest = append(d.nodes, node{kind: k}), d.rest[1:]

	for isFirst := true; !d.accept(closing); isFirst = false {
		if !isFirst && !d.accept(',') || k == objectKind && (!d.string() || !d.accept(':')) {
			return false
		}
		if depth > maxDepth || !d.value(depth) {
			return false
		}
	}
	d.nodes[at].end = len(d.nodes)
	return depth <= maxDepth
}

func (d *document) string() bool {
	quote := d.peek()
	if quote != '"' && quote != '\'' {
		return false
	}

	s, hasEscapes := d.rest, false
	for i := 1; i < len(s); i++ {
		switch c := s[i]; {
		case c == quote:
			d.nodes = append(d.nodes, node{s[1:i], len(d.nodes) + 1, stringKind, hasEscapes})
			d.rest = s[i+1:]
			return true
		case c == '\\':
			_, size := escapeAt(s[i:])
			if size == 0 {
				return false
			}
			i, hasEscapes = i+size-1, true
		case c < ' ' && d.dialect != rawControls:
			return false
		}
	}
	return false
}

// escapeAt returns the UTF-16 unit of the escape that starts s, and its size, which is 0 if it is malformed.
func escapeAt(s string) (unit rune, size int) {
	if len(s) >= 6 && s[1] == 'u' {
		if unit, err := strconv.ParseUint(s[2:6], 16, 16); err == nil {
			return rune(unit), 6
		}
	} else if len(s) >= 2 {
		if i := strings.IndexByte(`btnfr"\/'`, s[1]); i >= 0 {
			return rune("\b\t\n\f\r\"\\/'"[i]), 2
		}
	}
	return 0, 0
}

// number = [ "-" ] ( "0" | digits ) [ "." digits ] [ ( "e" | "E" ) [ "+" | "-" ] digits ]
func (d *document) number() bool {
	s, i, count := d.rest, 0, 0
	skip := func(a, b byte) bool {
		found := i < len(s) && (s[i] == a || s[i] == b)
		if found {
			i++
		}
		return found
	}
	digits := func() bool {
		start := i
		for i < len(s) && s[i]-'0' < 10 {
			i++
		}
		count += i - start
		return i > start
	}

	skip('-', '-')
	if first := i; !digits() || s[first] == '0' && count > 1 {
		return false
	}

	k := integerKind
	if skip('.', '.') {
		if k = floatKind; !digits() {
			return false
		}
	}
	if skip('e', 'E') {
		skip('+', '-')
		if k = floatKind; !digits() {
			return false
		}
	}
	return count <= maxNumberLength && d.take(k, i)
}

func (d *document) word() bool {
	size := 0
	for size < len(d.rest) && (d.rest[size]|0x20-'a' < 26 || d.rest[size]-'0' < 10 || strings.IndexByte("_+-", d.rest[size]) >= 0) {
		size++
	}

	switch word := d.rest[:size]; word {
	case "null":
		return d.take(nullKind, size)
	case "true", "false":
		return d.take(booleanKind, size)
	default:
		return d.dialect == nonNumbers && isNonNumber(word) && d.take(floatKind, size)
	}
}

func isNonNumber(s string) bool {
	return s == "NaN" || s == "Infinity" || s == "+Infinity" || s == "-Infinity" || s == "+INF" || s == "-INF"
}

// elements yields the children of an array.
func (d *document) elements(array int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := array + 1; i < d.nodes[array].end && yield(i); {
			i = d.nodes[i].end
		}
	}
}

// members yields the keys of an object, and the nodes of their values.
func (d *document) members(object int) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for i := object + 1; i < d.nodes[object].end && yield(d.nodes[i].string(), i+1); {
			i = d.nodes[i+1].end
		}
	}
}
