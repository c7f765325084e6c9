package json

import (
	"encoding/binary"
	"math/bits"
	"unsafe"

	"fuseline/engine/checked"
)

// guess is what followed a place in an object the last time.
type guess struct {
	lead []byte // all the text up to the next value
	slot *slot  // nil if there has been no last time

	// The start of the lead as words, and which of their bits it has.
	words, masks [4]uint64
}

const guessedBytes = 32

func (g *guess) set(lead []byte, s *slot) {
	var start, used [guessedBytes]byte
	for i := range copy(start[:], lead) {
		used[i] = 0xff
	}

	g.lead, g.slot = append(g.lead[:0], lead...), s
	for i := range g.words {
		g.words[i], g.masks[i] = binary.LittleEndian.Uint64(start[8*i:]), binary.LittleEndian.Uint64(used[8*i:])
	}
}

func (g *guess) isRight(text []byte) bool {
	return g != nil && g.slot != nil && len(text) >= len(g.lead) && string(text[:len(g.lead)]) == string(g.lead)
}

// wordAt returns eight bytes of a text, the first lowest. The padding of a block makes it safe for a place that is
// within guessedBytes of one that the parser has reached.
func wordAt(text checked.Pointer, at int) uint64 {
	if checked.On {
		text.Reach(at, 8)
	}
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(text.Start, at))[:])
}

const ones, highs = 0x01010101_01010101, 0x80808080_80808080

// endOfOrdinary returns the first quote, backslash or control character from a place on.
func endOfOrdinary(text checked.Pointer, at int) int {
	for {
		// With one bit flipped, the quote and the control characters are the bytes below 0x21.
		x := wordAt(text, at)
		if found := (((x ^ ones*0x02) - ones*0x21) | ((x ^ ones*'\\') - ones)) &^ x & highs; found != 0 {
			return at + bits.TrailingZeros64(found)>>3
		}
		at += 8
	}
}

func endOfDigits(text checked.Pointer, at int) int {
	for {
		x := wordAt(text, at) ^ ones*'0'
		if others := (x | (x + ones*(0x80-10))) & highs; others != 0 {
			return at + bits.TrailingZeros64(others)>>3
		}
		at += 8
	}
}

// follow reads members of an object for as long as the guesses are right and the values are plain strings and numbers.
// It returns where it has stopped, and the guess for that place. It only speeds parser.object up, by making no calls.
func follow(text checked.Pointer, at int, g *guess, owner int32) (int, *guess) {
	for s := g.slot; s != nil && len(g.lead) <= guessedBytes; s = g.slot {
		differs := (wordAt(text, at)^g.words[0])&g.masks[0] | (wordAt(text, at+8)^g.words[1])&g.masks[1] |
			(wordAt(text, at+16)^g.words[2])&g.masks[2] | (wordAt(text, at+24)^g.words[3])&g.masks[3]
		if differs != 0 {
			break
		}

		start := at + len(g.lead)
		k := stringKind
		var end int
		switch c := byte(wordAt(text, start)); {
		case c == '"':
			if end = endOfOrdinary(text, start+1) + 1; byte(wordAt(text, end-1)) != '"' {
				return at, g
			}
		case c-'0' < 10:
			if end, k = endOfDigits(text, start+1), integerKind; c == '0' && end > start+1 {
				return at, g
			}
			if next := wordAt(text, end); byte(next) == '.' && byte(next>>8)-'0' < 10 {
				end, k = endOfDigits(text, end+2), floatKind
			}
			if next := byte(wordAt(text, end)); next|0x20 == 'e' || next == '.' {
				return at, g
			}
		default:
			return at, g
		}

		if n := len(s.values); k&s.wanted != 0 {
			if n == cap(s.values) {
				break
			}
			s.values = s.values[:n+1]
			s.values[n] = value{int32(start), int32(end), owner, k}
		}
		at, g = end, &s.atEnd
	}
	return at, g
}
