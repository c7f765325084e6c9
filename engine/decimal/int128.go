// Package decimal does exact arithmetic on the unscaled values of decimals of up to 38 digits.
//
// A decimal is an unscaled integer and a scale: 1.50 is 150 at scale 2. The scale belongs to the type, so it travels
// beside the value as an argument. The methods of Int128 are integer arithmetic. The functions are decimal arithmetic,
// and report whether their result has at most 38 digits; a caller with a narrower type goes on to ask Fits.
//
// It is written here because Spark's rounding needs 256-bit intermediates without allocation, which no library gives.
package decimal

import (
	"cmp"
	"encoding/binary"
	"math/big"
	"math/bits"
)

// Int128 is a two's-complement integer, laid out as Arrow's decimal128 is.
type Int128 struct {
	Lo uint64
	Hi int64
}

// From64 widens x.
func From64(x int64) Int128 { return Int128{uint64(x), x >> 63} }

// Int64 returns the low 64 bits, and whether they hold all of x.
func (x Int128) Int64() (int64, bool) { return int64(x.Lo), x.Hi == int64(x.Lo)>>63 }

// IsZero reports whether x is 0.
func (x Int128) IsZero() bool { return x == Int128{} }

// Add returns x + y, wrapping.
func (x Int128) Add(y Int128) Int128 {
	lo, carry := bits.Add64(x.Lo, y.Lo, 0)
	return Int128{lo, x.Hi + y.Hi + int64(carry)}
}

// Sub returns x - y, wrapping.
func (x Int128) Sub(y Int128) Int128 {
	lo, borrow := bits.Sub64(x.Lo, y.Lo, 0)
	return Int128{lo, x.Hi - y.Hi - int64(borrow)}
}

// Neg returns -x.
func (x Int128) Neg() Int128 { return Int128{}.Sub(x) }

// Abs returns the magnitude of x.
func (x Int128) Abs() Int128 {
	if x.Hi < 0 {
		return x.Neg()
	}
	return x
}

// Cmp returns -1, 0 or 1 as x is less than, equal to or greater than y.
func (x Int128) Cmp(y Int128) int {
	if x.Hi != y.Hi {
		return cmp.Compare(x.Hi, y.Hi)
	}
	return cmp.Compare(x.Lo, y.Lo)
}

// Big returns x as a big integer.
func (x Int128) Big() *big.Int {
	n := big.NewInt(x.Hi)
	return n.Lsh(n, 64).Add(n, new(big.Int).SetUint64(x.Lo))
}

// Sign returns -1, 0 or 1 as x is negative, zero or positive.
func (x Int128) Sign() int { return x.Cmp(Int128{}) }

// AddChecked returns x + y, wrapping, and whether the sum fits in 128 bits.
func (x Int128) AddChecked(y Int128) (Int128, bool) {
	sum := x.Add(y)
	return sum, (x.Hi^sum.Hi)&(y.Hi^sum.Hi) >= 0
}

// Mul returns x * y, wrapping.
func (x Int128) Mul(y Int128) Int128 {
	hi, lo := bits.Mul64(x.Lo, y.Lo)
	return Int128{lo, int64(hi) + x.Hi*int64(y.Lo) + int64(x.Lo)*y.Hi}
}

// Mul64 returns the whole product of x and y.
func Mul64(x, y int64) Int128 {
	hi, lo := bits.Mul64(uint64(x), uint64(y))
	return Int128{lo, int64(hi) - x>>63&y - y>>63&x}
}

// FromBigEndian reads a two's-complement integer of any length, and reports whether it fits in 128 bits.
func FromBigEndian(b []byte) (x Int128, fits bool) {
	if len(b) > 0 {
		x = From64(int64(int8(b[0])) >> 7)
	}

	fits = true
	for _, next := range b {
		fits = fits && x.Hi>>55 == x.Hi>>63
		x = Int128{x.Lo<<8 | uint64(next), x.Hi<<8 | int64(x.Lo>>56)}
	}
	return x, fits
}

// AppendBigEndian appends the shortest two's-complement form of x, as Java's BigInteger.toByteArray gives it.
func (x Int128) AppendBigEndian(b []byte) []byte {
	var all [16]byte
	binary.BigEndian.PutUint64(all[:], uint64(x.Hi))
	binary.BigEndian.PutUint64(all[8:], x.Lo)

	first := 0
	for first < len(all)-1 && int8(all[first]) == int8(all[first+1])>>7 {
		first++
	}
	return append(b, all[first:]...)
}
