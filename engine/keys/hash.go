// Package keys says when two rows have the same key, for grouping and for joins.
//
// Equal values have one hash and one encoding, whatever the form of their vectors and the kind of their decimals. As in
// Spark, -0.0 equals 0.0 and every NaN equals every other, inside arrays, maps and structs too, and the order of a
// map's entries does not matter. NULL equals NULL here: a join that says otherwise drops those rows first.
//
// All the bits of a hash are good, so a table may take its partition from one end and its slot from the other. The
// hashes are written here because most keys are a word or two long, where a call into a library costs more than they
// do.
package keys

import (
	"encoding/binary"
	"math"
	"math/bits"

	"fuseline/engine/decimal"
	"fuseline/engine/vector"
)

// Odd numbers whose bits look random: the fractions of the golden ratio and of the roots of 2, 3 and 5.
const (
	golden    = 0x9e3779b97f4a7c15
	rootTwo   = 0x6a09e667f3bcc909
	rootThree = 0xbb67ae8584caa73b
	rootFive  = 0x3c6ef372fe94f82b
)

// nullHash is the hash of a NULL of any type.
const nullHash uint64 = rootFive

// fold multiplies two words and lays one half of the product over the other.
func fold(x, y uint64) uint64 {
	hi, lo := bits.Mul64(x, y)
	return hi ^ lo
}

// hashWord hashes a boolean, an integer of any width extended by its sign, or what FloatBits returns.
func hashWord(x uint64) uint64 { return fold(x^rootTwo, golden) * rootThree }

// hashDecimal hashes an unscaled value. One that fits in a word has that word's hash.
func hashDecimal(x decimal.Int128) uint64 {
	excess := uint64(x.Hi ^ int64(x.Lo)>>63)
	return hashWord(x.Lo) ^ fold(excess, rootFive)
}

// combine returns the hash of a key from that of its earlier columns and that of the next.
func combine(earlier, next uint64) uint64 { return bits.RotateLeft64(earlier, 23)*golden + next }

// FloatBits returns bits that are the same for floats that are the same key. A float32 is widened first.
func FloatBits(x float64) uint64 {
	const quietNaN = 0x7ff8 << 48
	if math.IsNaN(x) {
		return quietNaN
	}
	return math.Float64bits(x + 0) // -0.0 + 0.0 is 0.0
}

// HashString hashes the bytes of a string.
func HashString(s string) uint64 {
	b, state := vector.AsBytes(s), rootThree+uint64(len(s))*golden

	// The two words may overlap, and between them cover the last 16 bytes.
	var x, y uint64
	switch n := len(b); {
	case n > 16:
		for rest := b; len(rest) > 16; rest = rest[16:] {
			state = fold(binary.LittleEndian.Uint64(rest)^rootTwo, binary.LittleEndian.Uint64(rest[8:])^state)
		}
		x, y = binary.LittleEndian.Uint64(b[n-16:]), binary.LittleEndian.Uint64(b[n-8:])
	case n >= 8:
		x, y = binary.LittleEndian.Uint64(b), binary.LittleEndian.Uint64(b[n-8:])
	case n >= 4:
		x, y = uint64(binary.LittleEndian.Uint32(b)), uint64(binary.LittleEndian.Uint32(b[n-4:]))
	case n > 0:
		x = uint64(b[0]) | uint64(b[n/2])<<8 | uint64(b[n-1])<<16
	}
	return fold(fold(x^rootTwo, y^state), golden)
}
