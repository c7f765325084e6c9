package temporal

import (
	"math"

	"fuseline/engine/decimal"
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// The operators on intervals.
const (
	intervalPlus     = "interval_add"
	intervalMinus    = "interval_subtract"
	intervalNegative = "interval_negative"
	intervalAbs      = "interval_abs"
	intervalTimes    = "interval_multiply"
	intervalOver     = "interval_divide"
	intervalQuotient = "interval_div"
)

// length is the value of an interval: months, or microseconds.
type length interface{ int32 | int64 }

var intervals = []function.Function{
	keepingUnits(intervalPlus, 2, function.Binary(addIntervals[int32]), function.Binary(addIntervals[int64])),
	keepingUnits(intervalMinus, 2,
		function.Binary(subtractIntervals[int32]), function.Binary(subtractIntervals[int64])),
	keepingUnits(intervalNegative, 1, function.Unary(negateInterval[int32]), function.Unary(negateInterval[int64])),
	keepingUnits(intervalAbs, 1, function.Unary(absInterval[int32]), function.Unary(absInterval[int64])),
	{
		Name: intervalTimes, Internal: true, Fails: function.UnlessTried,
		Overloads: append(products[int32](types.YearMonth), products[int64](types.DayTime)...),
	},
	{
		Name: intervalOver, Internal: true, Fails: function.UnlessTried,
		Overloads: append(ratios[int32](types.YearMonth), ratios[int64](types.DayTime)...),
	},
	{
		Name: intervalQuotient, Internal: true, Fails: function.UnderANSI, DivisorFirst: true,
		Overloads: []function.Overload{
			function.Takes(types.YearMonth, types.YearMonth).Gives(types.BigInt, function.Binary(quotient[int32])),
			function.Takes(types.DayTime, types.DayTime).Gives(types.BigInt, function.Binary(quotient[int64])),
		},
	},
}

// keepingUnits declares an operator whose operands and result are intervals of one type.
func keepingUnits(name string, arity int, ofMonths, ofMicros function.Kernel) function.Function {
	return function.Function{
		Name: name, Internal: true, Fails: function.UnlessTried,
		Resolve: func(r *function.Resolver, call *plan.Call) (_ plan.Expr, err error) {
			if err := function.Count(call, arity, arity); err != nil {
				return nil, err
			}
			if call.T, err = r.Unify(call, call.Args); err == nil && !call.T.IsInterval() {
				err = function.WrongType(call, 0, "an interval")
			}
			return call, err
		},
		Bind: func(s function.Signature) function.Kernel {
			if s.Result.ID == types.YearMonthID {
				return ofMonths
			}
			return ofMicros
		},
	}
}

const intervalTooLong = "The result is out of range for an interval."

func avoidableOverflow() error {
	return errs.IntervalOverflow.Sub("WITH_SUGGESTION").New(intervalTooLong + " A try_ function gives NULL instead.")
}

func intervalOverflow() error {
	return errs.IntervalOverflow.Sub("WITHOUT_SUGGESTION").New(intervalTooLong)
}
func lengthOverflow() error { return errs.ArithmeticOverflow.New(intervalTooLong) }

func addIntervals[T length](b *function.Batch, x, y T) T {
	sum := x + y
	if (sum^x)&(sum^y) < 0 {
		b.Raise(avoidableOverflow)
	}
	return sum
}

func subtractIntervals[T length](b *function.Batch, x, y T) T {
	difference := x - y
	if (x^y)&(x^difference) < 0 {
		b.Raise(avoidableOverflow)
	}
	return difference
}

func isLeast[T length](x T) bool { return x < 0 && -x < 0 }

func negateInterval[T length](b *function.Batch, x T) T {
	if isLeast(x) {
		b.Raise(intervalOverflow)
	}
	return -x
}

func absInterval[T length](b *function.Batch, x T) T {
	if isLeast(x) {
		b.Raise(lengthOverflow)
	}
	return max(x, -x)
}

func quotient[T length](b *function.Batch, x, y T) int64 {
	switch {
	case y == 0:
		b.Reject(func() error { return errs.DivideByZero.New("An interval was divided by an interval of zero.") })
		return 0
	case b.Mode == plan.ANSI && int64(x) == math.MinInt64 && y == -1:
		b.Fail(errs.ArithmeticOverflow.New("The quotient of two intervals is out of range for BIGINT."))
	}
	return int64(x) / int64(y)
}

// anyDecimal stands for all the decimals in an overload.
var anyDecimal = types.Decimal(types.MaxPrecision, 0)

// products returns the overloads that multiply an interval by a number. They round half up.
func products[T length](interval *types.Type) []function.Overload {
	return []function.Overload{
		function.Takes(interval, types.Double).
			Gives(interval, function.Binary(func(b *function.Batch, x T, y float64) T {
				return rounded[T](b, float64(x)*y)
			})),
		function.Takes(interval, types.BigInt).Gives(interval, function.Binary(func(b *function.Batch, x T, y int64) T {
			return narrowed[T](b, decimal.Mul64(int64(x), y), true)
		})),
		function.Takes(interval, anyDecimal).Binds(interval, func(s function.Signature) function.Kernel {
			return function.Binary(func(b *function.Batch, x T, y decimal.Int128) T {
				product, ok := decimal.Multiply(decimal.From64(int64(x)), 0, y, s.Args[1].Scale, 0)
				return narrowed[T](b, product, ok)
			})
		}),
	}
}

// ratios returns the overloads that divide an interval by a number. They round half up.
func ratios[T length](interval *types.Type) []function.Overload {
	divide := func(b *function.Batch, x T, y decimal.Int128, scale int) T {
		if y.IsZero() {
			b.Raise(intervalDividedByZero)
			return 0
		}
		ratio, ok := decimal.Divide(decimal.From64(int64(x)), 0, y, scale, 0)
		return narrowed[T](b, ratio, ok)
	}

	return []function.Overload{
		function.Takes(interval, types.Double).
			Gives(interval, function.Binary(func(b *function.Batch, x T, y float64) T {
				if y == 0 {
					b.Raise(intervalDividedByZero)
					return 0
				}
				return rounded[T](b, float64(x)/y)
			})),
		function.Takes(interval, types.BigInt).Gives(interval, function.Binary(func(b *function.Batch, x T, y int64) T {
			if isLeast(x) && y == -1 {
				b.Raise(avoidableOverflow)
				return 0
			}
			return divide(b, x, decimal.From64(y), 0)
		})),
		function.Takes(interval, anyDecimal).Binds(interval, func(s function.Signature) function.Kernel {
			return function.Binary(func(b *function.Batch, x T, y decimal.Int128) T {
				return divide(b, x, y, s.Args[1].Scale)
			})
		}),
	}
}

func intervalDividedByZero() error {
	return errs.IntervalDividedByZero.New("An interval was divided by zero. `try_divide` gives NULL instead.")
}

func rounded[T length](b *function.Batch, x float64) T {
	x = math.Round(x)
	return narrowed[T](b, decimal.From64(int64(x)), -1<<63 <= x && x < 1<<63)
}

func narrowed[T length](b *function.Batch, x decimal.Int128, ok bool) T {
	value, fits := x.Int64()
	if !ok || !fits || int64(T(value)) != value {
		b.Raise(lengthOverflow)
	}
	return T(value)
}
