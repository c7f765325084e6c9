package conditional

import (
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var assertions = []function.Function{
	{
		Name:      "raise_error",
		Doc:       "Fails the query with a message.",
		Example:   function.Example{SQL: "if(1 < 2, 'fine', raise_error('broken'))", Result: "fine"},
		Overloads: []function.Overload{function.Takes(types.String).Gives(types.Void, raise)},
		Fails:     function.Always, SeesNulls: true,
	},
	{
		Name:    "assert_true",
		Doc:     "NULL if a condition is true. Otherwise fails the query, with a message if one is given.",
		Example: function.Example{SQL: "assert_true(1 < 2) IS NULL", Result: "true"},
		Resolve: resolveAssertion,
	},
}

func raise(b *function.Batch) {
	function.Fill(b, func(row int) int8 {
		message := "null"
		if !b.Args[0].IsNull(row) {
			message = vector.At[string](b.Args[0], row)
		}
		b.Fail(errs.UserRaised.New("%s", message))
		return 0
	})
}

func resolveAssertion(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 1, 2); err != nil {
		return nil, err
	}
	if len(call.Args) == 1 {
		call.Args = append(call.Args, plan.NewLiteral("The condition of `assert_true` does not hold.", types.String))
	}

	failure, err := r.Call(call, "raise_error", call.Args[1])
	if err != nil {
		return nil, err
	}
	return r.Call(call, "if", call.Args[0], plan.Null(types.Void), failure)
}
