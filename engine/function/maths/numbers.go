package maths

import (
	"cmp"
	"math"

	"fuseline/engine/function"
	"fuseline/engine/function/cast"
	"fuseline/engine/kernel"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

var numbers = []function.Function{
	{
		Name:    "e",
		Doc:     "The base of the natural logarithm.",
		Example: function.Example{SQL: "e()", Result: "2.718281828459045"},
		Resolve: resolveConstant(math.E),
	},
	{
		Name:    "pi",
		Doc:     "A circle's circumference over its diameter.",
		Example: function.Example{SQL: "pi()", Result: "3.141592653589793"},
		Resolve: resolveConstant(math.Pi),
	},
	{
		Name: "signum", Aliases: []string{"sign"},
		Doc:     "-1.0, 0.0 or 1.0 as a number or an interval is negative, zero or positive.",
		Example: function.Example{SQL: "signum(-5)", Result: "-1.0"},
		Overloads: []function.Overload{
			function.Takes(types.Double).Gives(types.Double, function.Pure1(sign[float64])),
			function.Takes(types.YearMonth).Gives(types.Double, function.Pure1(sign[int32])),
			function.Takes(types.DayTime).Gives(types.Double, function.Pure1(sign[int64])),
		},
	},
	{
		Name:      "factorial",
		Doc:       "The product of the integers from 1 to n, or NULL unless n is from 0 to 20.",
		Example:   function.Example{SQL: "factorial(5)", Result: "120"},
		Overloads: []function.Overload{function.Takes(types.Int).Gives(types.BigInt, function.Unary(factorial))},
	},
	{
		Name:    "isnan",
		Doc:     "Whether a number is NaN. NULL is not.",
		Example: function.Example{SQL: "isnan(double('NaN'))", Result: "true"},
		Overloads: []function.Overload{
			function.Takes(types.Double).Gives(types.Boolean, isNaN[float64]),
			function.Takes(types.Float).Gives(types.Boolean, isNaN[float32]),
		},
		SeesNulls: true,
	},
	{
		Name:    "nanvl",
		Doc:     "The first number, or the second if that is NaN.",
		Example: function.Example{SQL: "nanvl(double('NaN'), 1)", Result: "1.0"},
		Resolve: resolveNanvl,
	},
	{
		Name:    "width_bucket",
		Doc:     "Which of n equal buckets between two bounds a value is in, from 1; 0 before them and n + 1 after.",
		Example: function.Example{SQL: "width_bucket(5.3, 0, 10, 5)", Result: "3"},
		Overloads: []function.Overload{
			bucketing[float64](types.Double), bucketing[int32](types.YearMonth), bucketing[int64](types.DayTime),
		},
	},
}

func resolveConstant(value float64) function.ResolveFunc {
	return func(_ *function.Resolver, call *plan.Call) (plan.Expr, error) {
		return plan.NewLiteral(value, types.Double), function.Count(call, 0, 0)
	}
}

func sign[T kernel.Number](x T) float64 {
	if x < 0 || x > 0 {
		return float64(cmp.Compare(x, 0))
	}
	return float64(x)
}

// maxFactorial is the largest number whose factorial is a bigint.
const maxFactorial = 20

func factorial(b *function.Batch, n int32) int64 {
	if n < 0 || n > maxFactorial {
		b.Null()
		return 0
	}

	result := int64(1)
	for factor := range int64(n) {
		result *= factor + 1
	}
	return result
}

func isNaN[T kernel.Float](b *function.Batch) {
	xs := function.Arg[T](b, 0)
	function.Fill(b, func(row int) bool { return math.IsNaN(float64(xs.At(row))) && !b.Args[0].IsNull(row) })
}

// resolveNanvl writes a CASE, because the second argument is computed only where it is needed.
func resolveNanvl(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 2, 2); err != nil {
		return nil, err
	}

	t := types.Double
	if x, y := call.Args[0].Type().ID, call.Args[1].Type().ID; x == types.FloatID && (y == x || y == types.VoidID) {
		t = types.Float
	}
	for i := range call.Args {
		if err := r.Expect(call, i, t); err != nil {
			return nil, err
		}
	}
	return r.Call(call, plan.Case, plan.Test("isnan", call.Args[0]), call.Args[1], call.Args[0])
}

func bucketing[T kernel.Number](t *types.Type) function.Overload {
	return function.Takes(t, t, t, types.BigInt).Gives(types.BigInt, func(b *function.Batch) {
		xs, firsts, lasts := function.Arg[T](b, 0), function.Arg[T](b, 1), function.Arg[T](b, 2)
		counts := function.Arg[int64](b, 3)

		function.Fill(b, func(row int) int64 {
			index, ok := bucket(float64(xs.At(row)), float64(firsts.At(row)), float64(lasts.At(row)), counts.At(row))
			if !ok {
				b.Null()
			}
			return index
		})
	})
}

func bucket(x, first, last float64, count int64) (index int64, ok bool) {
	if first > last {
		x, first, last = -x, -first, -last
	}

	switch {
	case count <= 0 || count == math.MaxInt64 || math.IsNaN(x):
		return 0, false
	case !(-math.MaxFloat64 <= first && first < last && last <= math.MaxFloat64):
		return 0, false
	case x < first:
		return 0, true
	case x >= last:
		return count + 1, true
	default:
		return cast.Saturate(float64(count)*(x-first)/(last-first)) + 1, true
	}
}
