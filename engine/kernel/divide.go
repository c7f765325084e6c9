package kernel

import "math/bits"

// Quotients sets out to xs divided by a constant that is not zero, rounded toward zero and wrapping.
func Quotients[T Integer](out, xs []T, divisor T) {
	by, sign := newReciprocal(int64(divisor)), int64(divisor)>>63
	for lane, x := range xs {
		out[lane] = T(by.quotient(int64(x)) ^ sign - sign)
	}
}

// Remainders sets out to what is left of xs after Quotients. A remainder has the sign of its dividend.
func Remainders[T Integer](out, xs []T, divisor T) {
	by := newReciprocal(int64(divisor))
	for lane, x := range xs {
		out[lane] = x - T(by.quotient(int64(x))*int64(by.size))
	}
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
