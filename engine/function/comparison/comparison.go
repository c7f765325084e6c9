// Package comparison holds the operators that compare values, in the order that vector.Compare defines.
//
// The operands of a resolved comparison have one type, but for the names of struct fields. Where it changes no answer,
// it is a constant that takes the column's type and not the reverse, so that the column needs no cast and its
// statistics can be used.
package comparison

import (
	"fuseline/engine/function"
	"fuseline/engine/kernel"
	"fuseline/engine/plan"
)

// Functions is the family.
var Functions = []function.Function{
	{
		Name: plan.Eq, Aliases: []string{"=="},
		Doc:     "Whether two values are equal. NaN equals itself.",
		Example: function.Example{SQL: "2 = 2.0", Result: "true"},
		Resolve: resolveComparison, Bind: bindRelation(kernel.Equal), Cheap: true,
	},
	{
		Name: plan.NullEq, Aliases: []string{"equal_null"},
		Doc:     "Whether two values are equal or both NULL. It is never NULL.",
		Example: function.Example{SQL: "NULL <=> NULL", Result: "true"},
		Resolve: resolveComparison, Bind: bindNullSafe, Cheap: true, SeesNulls: true,
	},
	{
		Name: plan.Ne, Aliases: []string{"<>"},
		Doc:     "Whether two values differ.",
		Example: function.Example{SQL: "'a' != 'b'", Result: "true"},
		Resolve: resolveComparison, Bind: bindRelation(kernel.NotEqual), Cheap: true,
	},
	{
		Name:    plan.Lt,
		Doc:     "Whether the first value is less than the second.",
		Example: function.Example{SQL: "1 < 2", Result: "true"},
		Resolve: resolveComparison, Bind: bindRelation(kernel.Less), Cheap: true,
	},
	{
		Name:    plan.Le,
		Doc:     "Whether the first value is at most the second.",
		Example: function.Example{SQL: "2 <= 2", Result: "true"},
		Resolve: resolveComparison, Bind: bindRelation(kernel.LessOrEqual), Cheap: true,
	},
	{
		Name:    plan.Gt,
		Doc:     "Whether the first value is greater than the second.",
		Example: function.Example{SQL: "'b' > 'a'", Result: "true"},
		Resolve: resolveComparison, Bind: bindRelation(kernel.Greater), Cheap: true,
	},
	{
		Name:    plan.Ge,
		Doc:     "Whether the first value is at least the second.",
		Example: function.Example{SQL: "1 >= 2", Result: "false"},
		Resolve: resolveComparison, Bind: bindRelation(kernel.GreaterOrEqual), Cheap: true,
	},
	{
		Name:    "between",
		Doc:     "Whether a value is at least one bound and at most another.",
		Example: function.Example{SQL: "2 BETWEEN 1 AND 3", Result: "true"},
		Resolve: resolveBetween, Bind: bindBetween, SeesNulls: true,
	},
	{
		Name:    plan.In,
		Doc:     "True if a value equals an item of a list, else NULL if it or an item is NULL, else false.",
		Example: function.Example{SQL: "2 IN (1, 2, NULL)", Result: "true"},
		Resolve: resolveIn, Bind: bindIn, Lower: packLiterals, SeesNulls: true,
	},
	{Name: inSet, Internal: true, Bind: bindInSet, SeesNulls: true},
	{
		Name:    "greatest",
		Doc:     "The greatest of the arguments that are not NULL.",
		Example: function.Example{SQL: "greatest(1, NULL, 3)", Result: "3"},
		Resolve: resolveExtreme, Bind: bindExtreme(kernel.Greater), SeesNulls: true,
	},
	{
		Name:    "least",
		Doc:     "The least of the arguments that are not NULL.",
		Example: function.Example{SQL: "least(1, NULL, 3)", Result: "1"},
		Resolve: resolveExtreme, Bind: bindExtreme(kernel.Less), SeesNulls: true,
	},
}
