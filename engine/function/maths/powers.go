package maths

import (
	"math"

	"fuseline/engine/function"
	"fuseline/engine/kernel"
	"fuseline/engine/strictmath"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var powers = []function.Function{
	{
		Name:      "sqrt",
		Doc:       "The square root, which is NaN for a negative number.",
		Example:   function.Example{SQL: "sqrt(2.25)", Result: "1.5"},
		Overloads: []function.Overload{function.Takes(types.Double).Gives(types.Double, squareRoots)},
	},
	ofDouble("cbrt", "The cube root.", "cbrt(27)", "3.0", strictmath.Cbrt),
	ofDoubles("hypot", "The square root of the sum of two squares.", "hypot(3, 4)", "5.0", strictmath.Hypot),
	ofDoubles("power", "The first number to the power of the second.", "power(2, 10)", "1024.0", strictmath.Pow, "pow"),
	ofDouble("exp", "e to a power.", "exp(0)", "1.0", strictmath.Exp),
	ofDouble("expm1", "`exp(x) - 1`, accurate near zero.", "expm1(0)", "0.0", math.Expm1),
	{
		Name:      "ln",
		Doc:       "The natural logarithm, or NULL for a number that is not positive.",
		Example:   function.Example{SQL: "ln(1)", Result: "0.0"},
		Overloads: []function.Overload{above(0, strictmath.Log)},
	},
	{
		Name:    "log",
		Doc:     "The logarithm to base e, or to a base that is given first. NULL if either is not positive.",
		Example: function.Example{SQL: "log(2, 8)", Result: "3.0"},
		Overloads: []function.Overload{
			above(0, strictmath.Log),
			function.Takes(types.Double, types.Double).Gives(types.Double, function.Binary(logarithm)),
		},
	},
	{
		Name:      "log10",
		Doc:       "The logarithm to base 10, or NULL for a number that is not positive.",
		Example:   function.Example{SQL: "log10(1000)", Result: "3.0"},
		Overloads: []function.Overload{above(0, strictmath.Log10)},
	},
	{
		Name:      "log2",
		Doc:       "The logarithm to base 2, or NULL for a number that is not positive.",
		Example:   function.Example{SQL: "log2(8)", Result: "3.0"},
		Overloads: []function.Overload{above(0, func(x float64) float64 { return strictmath.Log(x) / math.Ln2 })},
	},
	{
		Name:      "log1p",
		Doc:       "`ln(1 + x)`, accurate near zero.",
		Example:   function.Example{SQL: "log1p(0)", Result: "0.0"},
		Overloads: []function.Overload{above(-1, math.Log1p)},
	},
}

func squareRoots(b *function.Batch) {
	xs, out := vector.Values[float64](b.Args[0]), function.Results[float64](b)
	if !b.IsSparse() {
		kernel.SquareRoots(out, xs)
		return
	}
	for row := range b.Live.Rows() {
		out[row] = math.Sqrt(xs[row])
	}
}

// above returns the overload of a function that is NULL at a bound and below it.
func above(bound float64, op func(float64) float64) function.Overload {
	return function.Takes(types.Double).Gives(types.Double, function.Unary(func(b *function.Batch, x float64) float64 {
		if x <= bound {
			b.Null()
		}
		return op(x)
	}))
}

func logarithm(b *function.Batch, base, x float64) float64 {
	if base <= 0 || x <= 0 {
		b.Null()
	}
	return strictmath.Log(x) / strictmath.Log(base)
}
