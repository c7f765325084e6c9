// Package arithmetic holds the operators on numbers. Those on dates, times and intervals have the same names, and are
// handed to package temporal when they are resolved.
//
// A kernel here has two ways to compute a tile. The dense way runs a SIMD kernel over every row, live or not, and only
// learns whether all went well. If not, or if few rows are live, the exact way visits the live rows one by one, and it
// alone fails or gives NULL.
package arithmetic

import (
	"slices"

	"fuseline/engine/function"
	"fuseline/engine/plan"
)

// Functions is the family.
var Functions = slices.Concat(operators, signs, tries)

// The names of the operators.
const (
	add       = "+"
	subtract  = "-"
	multiply  = "*"
	divide    = "/"
	quotient  = "div"
	remainder = "%"
	modulus   = "pmod"
)

var operators = []function.Function{
	{
		Name:    add,
		Doc:     "The sum of two numbers or intervals, or a date or time moved forward.",
		Example: function.Example{SQL: "1 + 2.5", Result: "3.5"},
		Resolve: resolveOperator, Bind: bindOperator(add), Fails: canOverflow, Cheap: true,
	},
	{
		Name:    subtract,
		Doc:     "The difference of two numbers, intervals, dates or times, or a date or time moved back.",
		Example: function.Example{SQL: "1 - 2.5", Result: "-1.5"},
		Resolve: resolveOperator, Bind: bindOperator(subtract), Fails: canOverflow, Cheap: true,
	},
	{
		Name:    multiply,
		Doc:     "The product of two numbers, or of an interval and a number.",
		Example: function.Example{SQL: "1.5 * 2.5", Result: "3.75"},
		Resolve: resolveOperator, Bind: bindOperator(multiply), Fails: canOverflow, Cheap: true,
	},
	{
		Name:    divide,
		Doc:     "A number or an interval divided by a number. Integers are divided as doubles.",
		Example: function.Example{SQL: "3 / 2", Result: "1.5"},
		Resolve: resolveOperator, Bind: bindOperator(divide), Fails: divisionFails, DivisorFirst: true,
	},
	{
		Name:    quotient,
		Doc:     "The whole part of a division, as a bigint.",
		Example: function.Example{SQL: "7 div 2", Result: "3"},
		Resolve: resolveOperator, Bind: bindOperator(quotient), Fails: divisionFails, DivisorFirst: true,
	},
	{
		Name: remainder, Aliases: []string{"mod"},
		Doc:     "The remainder of a division, with the sign of the dividend.",
		Example: function.Example{SQL: "-7 % 3", Result: "-1"},
		Resolve: resolveOperator, Bind: bindOperator(remainder), Fails: divisionFails, DivisorFirst: true,
	},
	{
		Name:    modulus,
		Doc:     "The remainder of a division, never negative if the divisor is positive.",
		Example: function.Example{SQL: "pmod(-7, 3)", Result: "2"},
		Resolve: resolveOperator, Bind: bindOperator(modulus), Fails: divisionFails, DivisorFirst: true,
	},
}

var tries = []function.Function{
	{
		Name:    "try_add",
		Doc:     "`+`, with NULL in place of an error.",
		Example: function.Example{SQL: "try_add(2147483647, 1)", Result: "NULL"},
		Resolve: trying(add),
	},
	{
		Name:    "try_subtract",
		Doc:     "`-`, with NULL in place of an error.",
		Example: function.Example{SQL: "try_subtract(-2147483648, 1)", Result: "NULL"},
		Resolve: trying(subtract),
	},
	{
		Name:    "try_multiply",
		Doc:     "`*`, with NULL in place of an error.",
		Example: function.Example{SQL: "try_multiply(65536, 65536)", Result: "NULL"},
		Resolve: trying(multiply),
	},
	{
		Name:    "try_divide",
		Doc:     "`/`, with NULL in place of an error.",
		Example: function.Example{SQL: "try_divide(1, 0)", Result: "NULL"},
		Resolve: trying(divide),
	},
	{
		Name:    "try_mod",
		Doc:     "`%`, with NULL in place of an error.",
		Example: function.Example{SQL: "try_mod(1, 0)", Result: "NULL"},
		Resolve: trying(remainder),
	},
}

func trying(operator string) function.ResolveFunc {
	return func(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
		if err := function.Count(call, 2, 2); err != nil {
			return nil, err
		}

		if call.Args[0].Type().IsNumeric() && call.Args[1].Type().IsNumeric() {
			return function.Trying(operator)(r, call)
		}

		// Unless both operands are numbers, Spark forgives what goes wrong inside them too.
		call.Args = []plan.Expr{forgiven(call.Args[0]), forgiven(call.Args[1])}
		return function.TryingAll(operator)(r, call)
	}
}

// forgiven makes the casts and operators at the top of an expression give NULL rather than fail. Each of them passes a
// NULL on, so that comes to the same as catching the error above them, and costs far less.
func forgiven(e plan.Expr) plan.Expr {
	call, ok := e.(*plan.Call)
	hasTryForm := ok && slices.Contains([]string{plan.Cast, add, subtract, multiply, divide, remainder}, call.Name)
	if !hasTryForm || call.Mode != plan.ANSI || call.T.IsNested() {
		return e
	}

	lenient := *plan.MapOperands(call, forgiven).(*plan.Call)
	lenient.Mode = plan.Try
	return &lenient
}
