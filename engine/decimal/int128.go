// Package decimal does exact arithmetic on the unscaled values of decimals of up to 38 digits.
//
// It is written here because Spark's rounding needs 256-bit intermediates without allocation, which no library gives.
package decimal

import (
	"cmp"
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
