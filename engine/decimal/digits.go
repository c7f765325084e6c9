package decimal

import "math/bits"

const (
	// MaxDigits is the most digits that a decimal has.
	MaxDigits = 38
	// MaxDigits64 is the most digits that always fit in an int64.
	MaxDigits64 = 18

	// wordDigits is the exponent of the largest power of ten in a uint64.
	wordDigits = 19
)

var powers = func() (table [MaxDigits + 1]Int128) {
	table[0] = From64(1)
	for n := 1; n < len(table); n++ {
		table[n] = table[n-1].Mul(From64(10))
	}
	return table
}()

// Pow10 returns ten to the power n, from 0 to MaxDigits.
func Pow10(n int) Int128 { return powers[n] }

// Pow10Int64 returns ten to the power n, from 0 to MaxDigits64.
func Pow10Int64(n int) int64 { return int64(powers[:MaxDigits64+1][n].Lo) }

// Fits reports whether x has at most the given number of digits, from 0 to MaxDigits.
func (x Int128) Fits(precision int) bool {
	size, limit := x.Abs(), powers[precision]
	return uint64(size.Hi) < uint64(limit.Hi) || size.Hi == limit.Hi && size.Lo < limit.Lo
}

// Digits returns the number of digits in x. Zero has one.
func (x Int128) Digits() int {
	size := x.Abs()
	length := bits.Len64(size.Lo)
	if size.Hi != 0 {
		length = 64 + bits.Len64(uint64(size.Hi))
	}

	// 1233/4096 is just under log10(2), so the guess is right or one short.
	guess := length * 1233 >> 12
	if x.Fits(guess) {
		return max(guess, 1)
	}
	return guess + 1
}
