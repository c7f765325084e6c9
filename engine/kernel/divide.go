package kernel

import (
	"math"
	"math/bits"
)

// Quotients sets out to xs divided by a constant that is not zero, rounded toward zero and wrapping.
func Quotients[T Integer](out, xs []T, divisor T) {
	by, sign := newReciprocal(int64(divisor)), int64(divisor)>>63
	for lane := divideSmall(quotientRoutines, out, xs, int64(divisor)); lane < len(xs); lane++ {
		out[lane] = T(by.quotient(int64(xs[lane])) ^ sign - sign)
	}
}

// Remainders sets out to what is left of xs after Quotients. A remainder has the sign of its dividend.
func Remainders[T Integer](out, xs []T, divisor T) {
	by := newReciprocal(int64(divisor))
	for lane := divideSmall(remainderRoutines, out, xs, int64(divisor)); lane < len(xs); lane++ {
		out[lane] = xs[lane] - T(by.quotient(int64(xs[lane]))*int64(by.size))
	}
}

// Moduli sets out to xs modulo a positive constant, which is never negative.
func Moduli[T Integer](out, xs []T, divisor T) {
	out = out[:len(xs)]
	done := covered[T](modulusRoutines, len(xs))
	run[T](modulusRoutines, done, start(out), start(xs), nil, uint64(divisor))

	out = out[done:]
	Remainders(out, xs[done:], divisor)
	for lane, rest := range out {
		out[lane] = rest + divisor&T(int64(rest)>>63)
	}
}

// divideSmall runs a routine if the divisor and all the values are positive and fit in 31 bits, which makes a
// reciprocal of 32 bits enough. It returns how many lanes it did.
func divideSmall[T Integer](f family, out, xs []T, divisor int64) (done int) {
	done = covered[T](f, len(xs))
	if done == 0 || divisor <= 0 || divisor > math.MaxInt32 {
		return 0
	}

	most := math.MaxInt32
	if run[T](withinRoutines, done, nil, start(xs), start([]T{0, T(most)}), 0) != 0 {
		return 0
	}

	shift := 31 + int64(bits.Len64(uint64(divisor-1)))
	run[T](f, done, start(out[:done]), start(xs), start([]int64{1<<shift/divisor + 1, shift, divisor}), 0)
	return done
}

// reciprocal divides by multiplying. factor is 2^(63+n) / size rounded up, where 2^n is the first power of two that is
// at least size: its error is then too small to change the quotient of any magnitude up to 2^63.
type reciprocal struct {
	size, factor uint64
	shift        int
}

func newReciprocal(divisor int64) reciprocal {
	size := uint64(max(divisor, -divisor))
	if size == 1 {
		return reciprocal{size: 1}
	}

	shift := bits.Len64(size-1) - 1
	factor, _ := bits.Div64(1<<shift, 0, size)
	return reciprocal{size, factor + 1, shift}
}

// quotient returns x divided by the divisor's magnitude.
func (r reciprocal) quotient(x int64) int64 {
	if r.size == 1 {
		return x
	}
	sign := x >> 63
	hi, _ := bits.Mul64(uint64(x^sign-sign), r.factor)
	return int64(hi>>(r.shift&63)) ^ sign - sign
}
