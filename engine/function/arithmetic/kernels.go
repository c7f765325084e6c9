package arithmetic

import (
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

func bindOperator(operator string) function.Binder {
	return func(s function.Signature) function.Kernel {
		switch s.Args[0].ID {
		case types.TinyIntID:
			return onIntegers[int8](operator)
		case types.SmallIntID:
			return onIntegers[int16](operator)
		case types.IntID:
			return onIntegers[int32](operator)
		case types.BigIntID:
			return onIntegers[int64](operator)
		case types.FloatID:
			return onFloats[float32](operator)
		case types.DoubleID:
			return onFloats[float64](operator)
		default:
			return onDecimals(operator, s.Args[0], s.Args[1])
		}
	}
}

// twoWays returns the kernel that tries the dense way, which reports whether it is done, and then the exact way.
func twoWays[T vector.Value](
	dense func(b *function.Batch, out, xs, ys []T) bool, exact func(b *function.Batch, x, y T) T,
) function.Kernel {
	rowByRow := function.Binary(exact)
	return func(b *function.Batch) {
		xs, ys := vector.Values[T](b.Args[0]), vector.Values[T](b.Args[1])
		if b.IsSparse() || !dense(b, function.Results[T](b), xs, ys) {
			rowByRow(b)
		}
	}
}

// rejectZero rejects the current row for its divisor.
func rejectZero(b *function.Batch, operator string) {
	b.Reject(func() error {
		if operator == divide || operator == quotient {
			return errs.DivideByZero.New("Division by zero. `try_divide` gives NULL instead.")
		}
		return errs.RemainderByZero.New("Remainder of a division by zero. `try_mod` gives NULL instead.")
	})
}
