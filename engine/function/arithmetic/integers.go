package arithmetic

import (
	"math"

	"fuseline/engine/decimal"
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/kernel"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

func onIntegers[T kernel.Integer](operator string) function.Kernel {
	switch operator {
	case add:
		return checked(operator, kernel.Add[T], func(x, y T) (T, bool) { return x + y, (x+y > x) == (y > 0) })
	case subtract:
		return checked(operator, kernel.Subtract[T], func(x, y T) (T, bool) { return x - y, (x-y < x) == (y > 0) })
	case multiply:
		return checked(operator, kernel.Multiply[T], func(x, y T) (T, bool) {
			return x * y, decimal.Mul64(int64(x), int64(y)) == decimal.From64(int64(x*y))
		})
	case quotient:
		return dividing(operator, kernel.Quotients[T], func(x, y T) T { return x / y })
	case remainder:
		return dividing(operator, kernel.Remainders[T], func(x, y T) T { return x % y })
	default:
		return dividing(operator, kernel.Moduli[T], integerModulus[T])
	}
}

// checked returns the kernel of an operator that can overflow. one gives the wrapped result, and whether it is right.
func checked[T kernel.Integer](
	operator string, all func(out, xs, ys []T) (overflow bool), one func(x, y T) (T, bool),
) function.Kernel {
	return twoWays(
		func(b *function.Batch, out, xs, ys []T) bool { return !all(out, xs, ys) || b.Mode == plan.Legacy },
		func(b *function.Batch, x, y T) T {
			result, right := one(x, y)
			if !right {
				overflow(b, int64(x), operator, int64(y))
			}
			return result
		},
	)
}

// dividing returns the kernel of a division. Only one by a positive constant is dense.
func dividing[T kernel.Integer](operator string, all func(out, xs []T, y T), one func(x, y T) T) function.Kernel {
	return twoWays(
		func(_ *function.Batch, out, xs, ys []T) bool {
			if len(ys) > 1 || ys[0] <= 0 {
				return false
			}
			all(out, xs, ys[0])
			return true
		},
		func(b *function.Batch, x, y T) T {
			if y == 0 {
				rejectZero(b, operator)
				return 0
			}
			if y == -1 && int64(x) == math.MinInt64 && operator == quotient {
				overflow(b, int64(x), operator, int64(y))
			}
			return one(x, y)
		},
	)
}

func integerModulus[T kernel.Integer](x, y T) T {
	rest := x % y
	if rest >= 0 {
		return rest
	}

	// With a negative divisor the sum can overflow. It does so as in Java, which adds the small integers as ints.
	if _, long := any(x).(int64); long {
		return (rest + y) % y
	}
	return T((int32(rest) + int32(y)) % int32(y))
}

// overflow rejects the current row, unless the mode is to wrap around.
func overflow(b *function.Batch, x int64, operator string, y int64) {
	if b.Mode == plan.Legacy {
		return
	}

	b.Reject(func() error {
		condition := errs.ArithmeticOverflow
		if b.Out.Type.ID < types.IntID {
			condition = errs.SmallIntegerOverflow
		}
		return condition.New("%d %s %d overflows %s.", x, operator, y, b.Out.Type.SQL())
	})
}
