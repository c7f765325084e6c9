package json

import (
	"fuseline/engine/checked"
	"fuseline/engine/files/text"
	"fuseline/engine/memory"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// maxDepth is Spark's limit.
const maxDepth = 1000

// failed is what a function of the parser returns in place of the end of what it has read.
const failed = -1

// parser deals the values of a block to slots. Its text ends in zeros, which are no part of any value, so it need not
// look for the end.
type parser struct {
	*table

	text        []byte
	start       checked.Pointer // of the text
	isLineBound bool            // the end of a line is not white space
	failedAt    int

	root               *slot
	slots              []*slot // that are wanted
	isSurvey, wantsAll bool
	strangers          []stranger

	account *memory.Account
	memory  *vector.Vector // for strings that have escapes
	err     error          // of memory

	// The block, as far as it has been read, and the batch.
	block     *text.Block
	at        int
	isInArray bool
	records   []record // by row
	broken    error    // why the rest of the block cannot be read
}

func (t *table) newParser(account *memory.Account) *parser {
	return &parser{table: t, account: account, memory: vector.New(types.String)}
}

func (p *parser) fail(at int) int {
	p.failedAt = at
	return failed
}

// value reads the value at a place, or after the white space there.
func (p *parser) value(s *slot, at int, owner int32, depth int) (end int) {
	var k kind
	switch c := p.text[at]; {
	case c == '"':
		end, k = p.string(at)
	case c-'0' < 10 || c == '-':
		end, k = p.number(at)
	case c == '{':
		end, k = p.object(s, at+1, depth+1), objectKind
	case c == '[':
		end, k = p.array(s, at+1, depth+1), arrayKind
	case c == '\'' && p.singleQuotes:
		end, k = p.unusualString(at, at+1)
	default:
		if next := p.space(at); next > at {
			return p.value(s, next, owner, depth)
		}
		end, k = p.word(at)
	}

	if end == failed || s == nil || k&s.wanted == 0 {
		return end
	}
	if len(s.values) == cap(s.values) && !p.grow(s) {
		return failed
	}

	// An object or an array comes after its contents, which have counted on its having this index.
	s.values = s.values[:len(s.values)+1]
	s.values[len(s.values)-1] = value{int32(at), int32(end), owner, k}
	return end
}

// object = "{" [ key ":" value { "," key ":" value } ] "}"
func (p *parser) object(s *slot, at, depth int) int {
	if depth > maxDepth {
		return p.fail(at)
	}

	var owner int32
	var last *guess
	if s != nil {
		if owner = int32(len(s.values)); s.members != nil {
			last = &s.atStart
		}
	}

	for isFirst := true; ; isFirst = false {
		if last != nil {
			start := at
			at, last = follow(p.start, at, last, owner)
			isFirst = isFirst && at == start
		}

		var member *slot
		if last.isRight(p.text[at:]) {
			member, at = last.slot, at+len(last.lead)
		} else {
			start := at
			var isEnd bool
			if at, isEnd = p.next(at, '}', isFirst); at == failed || isEnd {
				return at
			}
			if member, at = p.key(s, at, owner); at == failed {
				return failed
			}
			if last != nil && member != nil && member != s.others {
				last.set(p.text[start:at], member)
			}
		}

		if at = p.value(member, at, owner, depth); at == failed {
			return failed
		}
		if last = nil; member != nil && member != s.others {
			last = &member.atEnd
		}
	}
}

// next passes over what precedes the next item of an object or an array, or else over its end.
func (p *parser) next(at int, closing byte, isFirst bool) (_ int, isEnd bool) {
	if p.text[at] == closing {
		return at + 1, true
	}

	at = p.space(at)
	hasComma := !isFirst && p.text[at] == ','
	if hasComma {
		at = p.space(at + 1)
	}

	switch {
	case p.text[at] == closing && (!hasComma || p.trailingCommas):
		return at + 1, true
	case isFirst || hasComma:
		return at, false
	default:
		return p.fail(at), false
	}
}

// key reads a key and its colon, and returns the slot for its value.
func (p *parser) key(s *slot, at int, owner int32) (member *slot, end int) {
	k := value{start: int32(at), owner: owner}
	switch c := p.text[at]; {
	case c == '"':
		end, k.kind = p.string(at)
	case c == '\'' && p.singleQuotes:
		end, k.kind = p.unusualString(at, at+1)
	default:
		if end = p.endOfWord(at); end == at || !p.bareKeys {
			end = p.fail(at)
		}
		k.kind = integerKind // which is taken as it is written
	}
	if k.end = int32(end); end == failed {
		return nil, failed
	}

	switch {
	case s == nil:
	case s.members != nil:
		member = p.member(s, p.cell(k), at)
	case s.keys != nil:
		if len(s.keys.values) == cap(s.keys.values) && !p.grow(s.keys) {
			return nil, failed
		}
		s.keys.values, member = append(s.keys.values, k), s.others
	}

	if end = p.space(end); p.text[end] != ':' {
		return nil, p.fail(end)
	}
	return member, p.space(end + 1)
}

// array = "[" [ value { "," value } ] "]"
func (p *parser) array(s *slot, at, depth int) int {
	if depth > maxDepth {
		return p.fail(at)
	}

	var owner int32
	elements := p.elementsOf(s)
	if elements != nil {
		owner = int32(len(s.values))
	}

	for isFirst := true; ; isFirst = false {
		var isEnd bool
		if at, isEnd = p.next(at, ']', isFirst); at == failed || isEnd {
			return at
		}
		if at = p.value(elements, at, owner, depth); at == failed {
			return failed
		}
	}
}
