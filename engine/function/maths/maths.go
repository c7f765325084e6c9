// Package maths holds the mathematical functions. It is spelled so as not to shadow the standard package.
package maths

import (
	"slices"

	"fuseline/engine/function"
	"fuseline/engine/types"
)

// Functions is the family.
var Functions = slices.Concat(roundings, powers, trigonometry, numbers, bases)

// ofDouble declares a function from any double to a double.
func ofDouble(name, doc, example, result string, op func(float64) float64) function.Function {
	return function.Function{
		Name: name, Doc: doc, Example: function.Example{SQL: example, Result: result},
		Overloads: []function.Overload{function.Takes(types.Double).Gives(types.Double, function.Pure1(op))},
	}
}

// ofDoubles is ofDouble for two arguments.
func ofDoubles(name, doc, example, result string, op func(x, y float64) float64, aliases ...string) function.Function {
	return function.Function{
		Name: name, Aliases: aliases, Doc: doc, Example: function.Example{SQL: example, Result: result},
		Overloads: []function.Overload{
			function.Takes(types.Double, types.Double).Gives(types.Double, function.Pure2(op)),
		},
	}
}
