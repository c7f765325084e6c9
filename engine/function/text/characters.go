package text

import (
	"encoding/binary"
	"unicode/utf16"
	"unicode/utf8"

	"fuseline/engine/vector"
)

// The lowest and the highest bit of each byte in a word.
const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

const wordBytes = 8

// word returns the eight bytes at s[i].
func word(s string, i int) uint64 { return binary.LittleEndian.Uint64(vector.AsBytes(s[i : i+8])) }

// paddedWord is word with zeros for the bytes past the end of s.
func paddedWord(s string, i int) (w uint64) {
	if len(s) >= wordBytes {
		at := min(i, len(s)-wordBytes)
		return word(s, at) >> (8 * uint(i-at))
	}

	for j := len(s) - 1; j >= i; j-- {
		w = w<<8 | uint64(s[j])
	}
	return w
}

func isASCII(s string) bool {
	var seen uint64
	if len(s) < 8 {
		for i := range len(s) {
			seen |= uint64(s[i])
		}
		return seen&highBits == 0
	}

	for i := 0; i+8 < len(s); i += 8 {
		seen |= word(s, i)
	}
	return (seen|word(s, len(s)-8))&highBits == 0
}

// claimedSize returns the length of a character that starts with the given byte: 1 if none does.
func claimedSize(first byte) int {
	switch {
	case first < 0xC2 || first > 0xF4:
		return 1
	case first < 0xE0:
		return 2
	case first < 0xF0:
		return 3
	default:
		return 4
	}
}

// FirstCharacter returns the first character of a string that is not empty.
func FirstCharacter(s string) string { return s[:min(claimedSize(s[0]), len(s))] }

// Length returns the number of characters in s.
func Length(s string) int {
	if isASCII(s) {
		return len(s)
	}

	count := 0
	for i := 0; i < len(s); i += claimedSize(s[i]) {
		count++
	}
	return count
}

// UTF16Length returns the length that Java gives a well-formed string.
func UTF16Length(s string) int {
	units := 0
	for _, r := range s {
		units += utf16.RuneLen(r)
	}
	return units
}

// Offset returns the number of bytes in the first count characters of s, or in all of it.
func Offset(s string, count int) int {
	switch {
	case count <= 0:
		return 0
	case count >= len(s):
		return len(s)
	case isASCII(s[:count]):
		return count
	}

	i := 0
	for ; count > 0 && i < len(s); count-- {
		i += claimedSize(s[i])
	}
	return min(i, len(s))
}

// Decoded returns s as Java reads it, with U+FFFD for each malformed sequence. An encoded surrogate is one sequence.
func Decoded(s string) string { return repaired(s, true) }

// madeValid is Decoded as the Unicode standard has it: each byte of an encoded surrogate is a sequence.
func madeValid(s string) string { return repaired(s, false) }

func repaired(s string, wholeSurrogates bool) string {
	if isASCII(s) || isWellFormed(s) {
		return s
	}

	valid := make([]byte, 0, 2*len(s))
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		if r == utf8.RuneError && size == 1 {
			size = malformedSize(s, wholeSurrogates)
		}
		valid, s = utf8.AppendRune(valid, r), s[size:]
	}
	return vector.AsString(valid)
}

// malformedSize returns how many bytes at the start of s could have been the start of a character, or 1.
func malformedSize(s string, wholeSurrogates bool) int {
	least, most := byte(0x80), byte(0xBF)
	switch first := s[0]; {
	case first == 0xE0:
		least = 0xA0
	case first == 0xED && !wholeSurrogates:
		most = 0x9F
	case first == 0xF0:
		least = 0x90
	case first == 0xF4:
		most = 0x8F
	}

	size := 1
	for size < len(FirstCharacter(s)) && least <= s[size] && s[size] <= most {
		size, least, most = size+1, 0x80, 0xBF
	}
	return size
}
