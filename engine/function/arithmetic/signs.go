package arithmetic

import (
	"math"

	"fuseline/engine/decimal"
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/function/temporal"
	"fuseline/engine/kernel"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var signs = []function.Function{
	{
		Name:    "negative",
		Doc:     "A number or an interval with the opposite sign, also written `-x`.",
		Example: function.Example{SQL: "negative(1.5)", Result: "-1.5"},
		Resolve: resolveSign, Bind: bindSign(true), Fails: signFails, Cheap: true,
	},
	{
		Name:    "positive",
		Doc:     "A number or an interval as it is, also written `+x`.",
		Example: function.Example{SQL: "positive(-1)", Result: "-1"},
		Resolve: resolvePositive,
	},
	{
		Name:    "abs",
		Doc:     "A number or an interval without its sign.",
		Example: function.Example{SQL: "abs(-1.5)", Result: "1.5"},
		Resolve: resolveSign, Bind: bindSign(false), Fails: signFails, Cheap: true,
	},
}

// resolvePositive returns the one argument of a call, as a number or an interval.
func resolvePositive(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 1, 1); err != nil {
		return nil, err
	}

	switch t := call.Args[0].Type(); {
	case t.ID == types.StringID || t.ID == types.VoidID:
		return r.Cast(call.Args[0], types.Double), nil
	case t.IsNumeric() || t.IsInterval():
		return call.Args[0], nil
	default:
		return nil, function.WrongType(call, 0, "a number or an interval")
	}
}

func resolveSign(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	arg, err := resolvePositive(r, call)
	if err != nil {
		return nil, err
	}
	if arg.Type().IsInterval() {
		return temporal.ResolveSign(r, call)
	}

	call.Args[0], call.T = arg, arg.Type()
	return call, nil
}

func signFails(call *plan.Call) bool {
	return call.Mode == plan.ANSI && call.T.IsInteger() || call.T.Precision > negatedDigits
}

// bindSign binds the function that negates every value, or only the negative ones.
func bindSign(every bool) function.Binder {
	return func(s function.Signature) function.Kernel {
		switch s.Result.ID {
		case types.TinyIntID:
			return negateIntegers[int8](every)
		case types.SmallIntID:
			return negateIntegers[int16](every)
		case types.IntID:
			return negateIntegers[int32](every)
		case types.BigIntID:
			return negateIntegers[int64](every)
		case types.FloatID:
			return negateFloats[float32](every)
		case types.DoubleID:
			return negateFloats[float64](every)
		default:
			return negateDecimals(every)
		}
	}
}

// negate computes a whole tile, and reports whether it met the least integer, which has no opposite.
func negate[T kernel.Integer](out, xs []T, every bool) (overflow bool) {
	if every {
		return kernel.Subtract(out, []T{0}, xs)
	}

	var signs T
	for row, x := range xs {
		out[row] = max(x, -x)
		signs |= max(x, -x)
	}
	return signs < 0
}

func negateIntegers[T kernel.Integer](every bool) function.Kernel {
	return func(b *function.Batch) {
		xs := vector.Values[T](b.Args[0])
		if !negate(function.Results[T](b), xs, every) || b.Mode == plan.Legacy {
			return
		}

		function.Each(b, func(row int) {
			if x := xs[row]; x < 0 && -x < 0 {
				b.Reject(func() error {
					return errs.ArithmeticOverflow.New("The opposite of %d overflows %s.", x, b.Out.Type.SQL())
				})
			}
		})
	}
}

func negateFloats[T kernel.Float](every bool) function.Kernel {
	return func(b *function.Batch) {
		xs, out := vector.Values[T](b.Args[0]), function.Results[T](b)
		if every {
			kernel.MultiplyFloats(out, xs, []T{-1})
			return
		}
		for row, x := range xs {
			out[row] = T(math.Abs(float64(x)))
		}
	}
}

func negateDecimals(every bool) function.Kernel {
	wide := function.Unary(func(b *function.Batch, x decimal.Int128) decimal.Int128 {
		if every || x.Sign() < 0 {
			return opposite(b, x)
		}
		return x
	})

	return func(b *function.Batch) {
		b.Out.ResetAs(vector.Int64, b.Len)
		x, out := b.Args[0], vector.Values[int64](b.Out)
		if x.Kind != vector.Int64 || negate(out, vector.Values[int64](x), every) {
			wide(b)
		}
	}
}

// negatedDigits is how many digits of a decimal survive a change of sign in Spark, which does that, unlike the rest of
// its arithmetic, in Scala's default precision.
const negatedDigits = 34

func opposite(b *function.Batch, x decimal.Int128) decimal.Int128 {
	if x.Fits(negatedDigits) {
		return x.Neg()
	}

	lost := x.Digits() - negatedDigits
	kept, _ := decimal.Rescale(x.Neg(), lost, 0, decimal.HalfEven)
	rounded := kept.Mul(decimal.Pow10(lost))
	if t := b.Out.Type; !rounded.Fits(t.Precision) {
		b.Fail(errs.RoundedOutOfRange.New("The opposite of %s, rounded to %d digits, is too large for %s.",
			decimal.Format(x, t.Scale), negatedDigits, t.SQL()))
	}
	return rounded
}
