package kernel

import (
	"math"

	"fuseline/engine/decimal"
)

// Add sets out to the wrapping sum of two operands, and reports whether any lane overflowed.
func Add[T Integer](out, xs, ys []T) (overflow bool) {
	done, overflow := compute(addRoutines, out, xs, ys)

	var signs T
	xStride, yStride := stride(xs), stride(ys)
	for lane := done; lane < len(out); lane++ {
		x, y := xs[lane&xStride], ys[lane&yStride]
		out[lane] = x + y
		signs |= (x ^ (x + y)) & (y ^ (x + y))
	}
	return overflow || signs < 0
}

// Subtract is Add for the difference.
func Subtract[T Integer](out, xs, ys []T) (overflow bool) {
	done, overflow := compute(subtractRoutines, out, xs, ys)

	var signs T
	xStride, yStride := stride(xs), stride(ys)
	for lane := done; lane < len(out); lane++ {
		x, y := xs[lane&xStride], ys[lane&yStride]
		out[lane] = x - y
		signs |= (x ^ y) & (x ^ (x - y))
	}
	return overflow || signs < 0
}

// Multiply is Add for the product. It is quickest where both operands fit in 32 bits.
func Multiply[T Integer](out, xs, ys []T) (overflow bool) {
	done, overflow := compute(multiplyRoutines, out, xs, ys)

	var lost int64
	xStride, yStride := stride(xs), stride(ys)
	for lane := done; lane < len(out); lane++ {
		whole := decimal.Mul64(int64(xs[lane&xStride]), int64(ys[lane&yStride]))
		kept := T(whole.Lo)
		out[lane] = kept
		lost |= (int64(whole.Lo) ^ int64(kept)) | (whole.Hi ^ int64(kept)>>63)
	}
	return overflow || lost != 0
}

// AddFloats sets out to the sum of two operands.
func AddFloats[T Float](out, xs, ys []T) {
	done, _ := compute(addRoutines, out, xs, ys)
	xStride, yStride := stride(xs), stride(ys)
	for lane := done; lane < len(out); lane++ {
		out[lane] = xs[lane&xStride] + ys[lane&yStride]
	}
}

// SubtractFloats sets out to the difference of two operands.
func SubtractFloats[T Float](out, xs, ys []T) {
	done, _ := compute(subtractRoutines, out, xs, ys)
	xStride, yStride := stride(xs), stride(ys)
	for lane := done; lane < len(out); lane++ {
		out[lane] = xs[lane&xStride] - ys[lane&yStride]
	}
}

// MultiplyFloats sets out to the product of two operands.
func MultiplyFloats[T Float](out, xs, ys []T) {
	done, _ := compute(multiplyRoutines, out, xs, ys)
	xStride, yStride := stride(xs), stride(ys)
	for lane := done; lane < len(out); lane++ {
		out[lane] = xs[lane&xStride] * ys[lane&yStride]
	}
}

// DivideFloats sets out to the quotient of two operands.
func DivideFloats[T Float](out, xs, ys []T) {
	done, _ := compute(divideRoutines, out, xs, ys)
	xStride, yStride := stride(xs), stride(ys)
	for lane := done; lane < len(out); lane++ {
		out[lane] = xs[lane&xStride] / ys[lane&yStride]
	}
}

// SquareRoots sets out to the square roots of xs.
func SquareRoots(out, xs []float64) {
	out = out[:len(xs)]
	done := covered[float64](rootRoutines, len(xs))
	run[float64](rootRoutines, done, start(out), start(xs), nil, 0)

	for lane := done; lane < len(xs); lane++ {
		out[lane] = math.Sqrt(xs[lane])
	}
}

// compute runs the routine of an operator, and returns how many lanes it did, and whether one overflowed.
func compute[T Number](f family, out, xs, ys []T) (done int, overflow bool) {
	done = covered[T](f, len(out))
	return done, runOperands(f, done, start(out), xs, ys, 0) != 0
}
