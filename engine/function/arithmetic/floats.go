package arithmetic

import (
	"math"

	"fuseline/engine/function"
	"fuseline/engine/kernel"
	"fuseline/engine/vector"
)

func onFloats[T kernel.Float](operator string) function.Kernel {
	switch operator {
	case add:
		return total(kernel.AddFloats[T], func(_ *function.Batch, x, y T) T { return x + y })
	case subtract:
		return total(kernel.SubtractFloats[T], func(_ *function.Batch, x, y T) T { return x - y })
	case multiply:
		return total(kernel.MultiplyFloats[T], func(_ *function.Batch, x, y T) T { return x * y })
	case divide:
		return twoWays(denseDivision[T](), byNonzero(operator, func(x, y T) T { return x / y }))
	case remainder:
		return function.Binary(byNonzero(operator, floatRemainder[T]))
	default:
		return function.Binary(byNonzero(operator, floatModulus[T]))
	}
}

// total returns the kernel of an operator that has a result for any operands.
func total[T kernel.Float](all func(out, xs, ys []T), one func(b *function.Batch, x, y T) T) function.Kernel {
	return twoWays(func(_ *function.Batch, out, xs, ys []T) bool {
		all(out, xs, ys)
		return true
	}, one)
}

func denseDivision[T kernel.Float]() func(b *function.Batch, out, xs, ys []T) bool {
	var zeros vector.Bits
	return func(b *function.Batch, out, xs, ys []T) bool {
		kernel.DivideFloats(out, xs, ys)
		if len(ys) == 1 {
			return ys[0] != 0
		}

		zeros = zeros.Sized(b.Len)
		kernel.CompareTo(kernel.Equal, zeros, ys, 0)
		zeros.And(zeros, b.Live)
		return !zeros.Any()
	}
}

func byNonzero[T kernel.Float](operator string, op func(x, y T) T) func(b *function.Batch, x, y T) T {
	return func(b *function.Batch, x, y T) T {
		if y == 0 {
			rejectZero(b, operator)
		}
		return op(x, y)
	}
}

func floatRemainder[T kernel.Float](x, y T) T {
	// math.Mod takes a step for each bit of the quotient, and whole numbers, the usual case, need none of them.
	const limit = 1 << 62
	if max(x, -x, y, -y) < limit && y != 0 && T(int64(x)) == x && T(int64(y)) == y {
		return T(math.Copysign(float64(int64(x)%int64(y)), float64(x)))
	}
	return T(math.Mod(float64(x), float64(y)))
}

func floatModulus[T kernel.Float](x, y T) T {
	rest := floatRemainder(x, y)
	if rest < 0 {
		return floatRemainder(rest+y, y)
	}
	return rest
}
