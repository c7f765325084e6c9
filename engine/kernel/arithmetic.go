package kernel

import "fuseline/engine/decimal"

// Add sets out to the wrapping sum of two operands, and reports whether any lane overflowed.
func Add[T Integer](out, xs, ys []T) (overflow bool) {
	var signs T
	xStride, yStride := stride(xs), stride(ys)
	for lane := range out {
		x, y := xs[lane&xStride], ys[lane&yStride]
		out[lane] = x + y
		signs |= (x ^ (x + y)) & (y ^ (x + y))
	}
	return signs < 0
}

// Subtract is Add for the difference.
func Subtract[T Integer](out, xs, ys []T) (overflow bool) {
	var signs T
	xStride, yStride := stride(xs), stride(ys)
	for lane := range out {
		x, y := xs[lane&xStride], ys[lane&yStride]
		out[lane] = x - y
		signs |= (x ^ y) & (x ^ (x - y))
	}
	return signs < 0
}

// Multiply is Add for the product. It is quickest where both operands fit in 32 bits.
func Multiply[T Integer](out, xs, ys []T) (overflow bool) {
	var lost int64
	xStride, yStride := stride(xs), stride(ys)
	for lane := range out {
		whole := decimal.Mul64(int64(xs[lane&xStride]), int64(ys[lane&yStride]))
		kept := T(whole.Lo)
		out[lane] = kept
		lost |= (int64(whole.Lo) ^ int64(kept)) | (whole.Hi ^ int64(kept)>>63)
	}
	return lost != 0
}

// AddFloats sets out to the sum of two operands.
func AddFloats[T Float](out, xs, ys []T) {
	xStride, yStride := stride(xs), stride(ys)
	for lane := range out {
		out[lane] = xs[lane&xStride] + ys[lane&yStride]
	}
}

// SubtractFloats sets out to the difference of two operands.
func SubtractFloats[T Float](out, xs, ys []T) {
	xStride, yStride := stride(xs), stride(ys)
	for lane := range out {
		out[lane] = xs[lane&xStride] - ys[lane&yStride]
	}
}

// MultiplyFloats sets out to the product of two operands.
func MultiplyFloats[T Float](out, xs, ys []T) {
	xStride, yStride := stride(xs), stride(ys)
	for lane := range out {
		out[lane] = xs[lane&xStride] * ys[lane&yStride]
	}
}

// DivideFloats sets out to the quotient of two operands.
func DivideFloats[T Float](out, xs, ys []T) {
	xStride, yStride := stride(xs), stride(ys)
	for lane := range out {
		out[lane] = xs[lane&xStride] / ys[lane&yStride]
	}
}
