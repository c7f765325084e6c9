package json

import (
	"strings"

	"fuseline/engine/function/record"
	"fuseline/engine/function/text"
	"fuseline/engine/types"
)

// salvage returns, as JSON, what Spark makes of a text that has a syntax error, and whether that is anything.
//
// Spark reads token by token. An error inside the value of a field loses that field, and it then reads on from wherever
// the error left it, so the fields before the error stay, and sometimes those after it.
func salvage(s string, t *types.Type) (string, bool) {
	v := salvager{document: document{dialect: nonNumbers, rest: text.Decoded(s)}, open: []container{{}}}
	if !v.next() {
		return "", false
	}

	if t.ID == types.ArrayID && t.Elem.ID == types.StructID && v.token == "{" {
		t = t.Elem
	}
	ok := v.convert(t)
	return string(v.out), ok
}

// salvager is a stream of tokens that can go on after an error. Its methods report false for one.
type salvager struct {
	document // only its lexing
	out      []byte

	token   string // as written; empty at the end
	pending string // the token after a key, which is read along with it
	open    []container
}

// The tokens that are not as written.
const (
	keyToken    = ":"
	brokenToken = "?" // a string whose error shows only once it is read or skipped
)

// container is an object or an array that has been opened, or the text around them.
type container struct {
	closing byte
	started bool
	key     string // the latest, in its quotes
}

func (v *salvager) top() *container { return &v.open[len(v.open)-1] }

func (v *salvager) next() bool {
	switch v.token {
	case keyToken:
		v.token, v.pending = v.pending, ""
		return v.enter()
	case brokenToken:
		v.token = "null"
		return false
	}

	c, top := v.peek(), v.top()
	switch {
	case v.rest == "":
		v.token = ""
		return len(v.open) == 1
	case c == '}' || c == ']':
		if v.rest = v.rest[1:]; c != top.closing {
			return false
		}
		v.token, v.open = string(c), v.open[:len(v.open)-1]
		return true
	case top.started && !v.expect(','):
		return false
	}

	if top.started = top.closing != 0; top.closing != '}' {
		return v.lex(&v.token) && v.enter()
	}
	if c := v.peek(); c != '"' && c != '\'' {
		return v.skipByte()
	}

	var key string
	if !v.lex(&key) || key == brokenToken {
		return false
	}
	top.key, v.token = key, keyToken
	return v.expect(':') && v.lex(&v.pending)
}

func (v *salvager) expect(c byte) bool { return v.accept(c) || v.skipByte() }

// skipByte passes over what has caused an error.
func (v *salvager) skipByte() bool {
	v.rest = v.rest[min(1, len(v.rest)):]
	return false
}

func (v *salvager) enter() bool {
	if v.token == "{" || v.token == "[" {
		v.open = append(v.open, container{closing: v.token[0] + 2})
	}
	return len(v.open) <= maxDepth
}

// lex reads a scalar or an opening bracket.
func (v *salvager) lex(token *string) bool {
	c := v.peek()
	start := v.rest

	switch v.nodes = v.nodes[:0]; {
	case c == '{' || c == '[':
		v.rest = v.rest[1:]
	case v.string() || v.number() || v.word():
	case c == '"':
		v.skipBrokenString()
		*token = brokenToken
		return true
	default:
		// A word that means nothing is passed over whole.
		v.rest = strings.TrimLeftFunc(v.rest, func(r rune) bool { return r == '_' || 'a' <= r|0x20 && r|0x20 <= 'z' })
		return len(v.rest) == len(start) && v.skipByte()
	}
	*token = start[:len(start)-len(v.rest)]
	return true
}

// skipBrokenString goes to just after the first thing that a string may not hold.
func (v *salvager) skipBrokenString() {
	for v.rest = v.rest[1:]; v.rest != "" && v.rest[0] >= ' '; v.rest = v.rest[1:] {
		if v.rest[0] == '\\' {
			_, size := escapeAt(v.rest)
			if v.rest = v.rest[1:]; size == 0 {
				break
			}
		}
	}
	v.skipByte()
}

// skipChildren goes from an opening bracket to its partner.
func (v *salvager) skipChildren() bool {
	if v.token != "{" && v.token != "[" {
		return true
	}
	for depth := len(v.open); len(v.open) >= depth; {
		if !v.next() {
			return false
		}
	}
	return true
}

// convert copies the value at the current token, if it can be of a type.
func (v *salvager) convert(t *types.Type) bool {
	if v.token == keyToken && !v.next() {
		return false
	}

	switch start := v.rest; {
	case v.token == "":
		v.out = append(v.out, "null"...)
	case v.token == brokenToken:
		return t.ID == types.StringID && v.next()
	case v.token == "{" && (t.ID == types.StructID || t.ID == types.MapID):
		return v.convertObject(t)
	case v.token == "[" && t.ID == types.ArrayID:
		return v.convertArray(t)
	case v.token == "{" || v.token == "[":
		opening := v.token
		if t.ID != types.StringID || !v.skipChildren() {
			return false
		}
		v.out = append(append(v.out, opening...), start[:len(start)-len(v.rest)]...)
	case v.token == "}" || v.token == "]":
		return false
	default:
		v.out = append(v.out, v.token...)
	}
	return true
}

func (v *salvager) convertObject(t *types.Type) bool {
	v.out = append(v.out, '{')

	for separator := ""; v.next(); {
		if v.token == "" || v.token == "}" {
			v.out = append(v.out, '}')
			return true
		}

		key, member := v.key(), t.Elem
		if t.ID == types.StructID && key != "" {
			if i := record.FieldIndex(t, (&node{text: key[1 : len(key)-1], hasEscapes: true}).string()); i >= 0 {
				member = t.Fields[i].Type
			}
		}

		before := len(v.out)
		v.out = append(v.out, separator+key+":"...)
		if member != nil && key != "" && v.convert(member) {
			separator = ","
		} else if v.out = v.out[:before]; t.ID == types.MapID || !v.skipChildren() {
			return false
		}
	}
	return false
}

// key returns the key that the current token belongs to, or nothing if it is in an array.
func (v *salvager) key() string {
	if v.token == "{" || v.token == "[" {
		return v.open[len(v.open)-2].key
	}
	return v.top().key
}

func (v *salvager) convertArray(t *types.Type) bool {
	v.out = append(v.out, '[')

	for separator := ""; v.next(); separator = "," {
		if v.token == "" || v.token == "]" {
			v.out = append(v.out, ']')
			return true
		}
		if v.out = append(v.out, separator...); !v.convert(t.Elem) {
			return false
		}
	}
	return false
}
