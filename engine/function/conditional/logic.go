package conditional

import (
	"slices"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/kernel"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var logic = []function.Function{
	{
		Name:    plan.And,
		Doc:     "False if any term is false, else NULL if any is NULL, else true. A false term guards those after it.",
		Example: function.Example{SQL: "NULL AND false", Result: "false"},
		Resolve: resolveConnective, SeesNulls: true,
	},
	{
		Name:    plan.Or,
		Doc:     "True if any term is true, else NULL if any is NULL, else false. A true term guards those after it.",
		Example: function.Example{SQL: "NULL OR true", Result: "true"},
		Resolve: resolveConnective, SeesNulls: true,
	},
	{
		Name: plan.Not, Aliases: []string{"!"},
		Doc:       "The opposite of a boolean.",
		Example:   function.Example{SQL: "NOT true", Result: "false"},
		Overloads: []function.Overload{function.Takes(types.Boolean).Gives(types.Boolean, not)},
		Cheap:     true,
	},
	{
		Name:    plan.IsNull,
		Doc:     "Whether a value is NULL.",
		Example: function.Example{SQL: "isnull(NULL)", Result: "true"},
		Resolve: resolveNullTest, Bind: bindNullTest(true), SeesNulls: true, Cheap: true,
	},
	{
		Name:    plan.NotNull,
		Doc:     "Whether a value is not NULL.",
		Example: function.Example{SQL: "isnotnull(NULL)", Result: "false"},
		Resolve: resolveNullTest, Bind: bindNullTest(false), SeesNulls: true, Cheap: true,
	},
}

func resolveConnective(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 2, function.Many); err != nil {
		return nil, err
	}

	// A string is cast only beside a boolean.
	hasBoolean := slices.ContainsFunc(call.Args[:2], func(arg plan.Expr) bool { return arg.Type().ID == types.BooleanID })

	for i, arg := range call.Args {
		if i < 2 && !hasBoolean && arg.Type().ID == types.StringID || r.Expect(call, i, types.Boolean) != nil {
			return nil, errs.TypeMismatch.Sub("BINARY_OP_WRONG_TYPE").New("The terms of `%s` must be BOOLEAN, not %s.",
				call.Name, arg.Type().SQL())
		}
	}
	call.T = types.Boolean
	return call, nil
}

func not(b *function.Batch) {
	out := function.Results[bool](b)
	for row, x := range vector.Values[bool](b.Args[0]) {
		out[row] = !x
	}
}

func resolveNullTest(_ *function.Resolver, call *plan.Call) (plan.Expr, error) {
	call.T = types.Boolean
	return call, function.Count(call, 1, 1)
}

func bindNullTest(wantNull bool) function.Binder {
	return func(function.Signature) function.Kernel {
		var rows vector.Bits
		return func(b *function.Batch) {
			rows = rows.Sized(b.Len)
			b.Args[0].Present(rows, b.Live)
			if wantNull {
				rows.AndNot(b.Live, rows)
			}
			kernel.BitsToBools(function.Results[bool](b), rows)
		}
	}
}
