package conditional

import (
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

var choices = []function.Function{
	{
		Name: plan.Case, Aliases: []string{"when"},
		Doc:     "The value of the first condition that is true, or else the last value, or NULL.",
		Example: function.Example{SQL: "CASE WHEN 1 > 2 THEN 'a' ELSE 'b' END", Result: "b"},
		Resolve: resolveCase, SeesNulls: true,
	},
	{
		Name:    "if",
		Doc:     "The second argument if the first is true, and otherwise the third.",
		Example: function.Example{SQL: "if(1 < 2, 'a', 'b')", Result: "a"},
		Resolve: rewrite(3, func(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
			return r.Call(call, plan.Case, call.Args...)
		}),
	},
	{
		Name:    plan.Coalesce,
		Doc:     "The first argument that is not NULL.",
		Example: function.Example{SQL: "coalesce(NULL, 1, 2)", Result: "1"},
		Resolve: resolveCoalesce, SeesNulls: true,
	},
	{
		Name: "nvl", Aliases: []string{"ifnull"},
		Doc:     "The first argument, or the second if that is NULL.",
		Example: function.Example{SQL: "nvl(NULL, 2)", Result: "2"},
		Resolve: rewrite(2, func(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
			return r.Call(call, plan.Coalesce, call.Args...)
		}),
	},
	{
		Name:    "nvl2",
		Doc:     "The second argument if the first is not NULL, and otherwise the third.",
		Example: function.Example{SQL: "nvl2(NULL, 1, 2)", Result: "2"},
		Resolve: rewrite(3, func(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
			return r.Call(call, plan.Case, plan.Test(plan.NotNull, call.Args[0]), call.Args[1], call.Args[2])
		}),
	},
	{
		Name:    "nullif",
		Doc:     "NULL if the arguments are equal, and otherwise the first.",
		Example: function.Example{SQL: "nullif(2, 2)", Result: "NULL"},
		Resolve: rewrite(2, func(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
			equal, err := r.Call(call, plan.Eq, call.Args...)
			if err != nil {
				return nil, err
			}
			return r.Call(call, plan.Case, equal, plan.Null(types.Void), call.Args[0])
		}),
	},
	{
		Name:    "nullifzero",
		Doc:     "NULL for zero, and otherwise the argument.",
		Example: function.Example{SQL: "nullifzero(0)", Result: "NULL"},
		Resolve: withZero("nullif"),
	},
	{
		Name:    "zeroifnull",
		Doc:     "Zero for NULL, and otherwise the argument.",
		Example: function.Example{SQL: "zeroifnull(NULL)", Result: "0"},
		Resolve: withZero(plan.Coalesce),
	},
}

func rewrite(arity int, resolve function.ResolveFunc) function.ResolveFunc {
	return func(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
		if err := function.Count(call, arity, arity); err != nil {
			return nil, err
		}
		return resolve(r, call)
	}
}

func withZero(name string) function.ResolveFunc {
	return rewrite(1, func(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
		return r.Call(call, name, call.Args[0], plan.NewLiteral(int32(0), types.Int))
	})
}

func resolveCase(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 2, function.Many); err != nil {
		return nil, err
	}
	if len(call.Args)%2 == 0 {
		call.Args = append(call.Args, plan.Null(types.Void))
	}

	var values []plan.Expr
	for i, arg := range call.Args {
		switch {
		case isValue(call, i):
			values = append(values, arg)
		case arg.Type().ID == types.VoidID:
			call.Args[i] = r.Cast(arg, types.Boolean)
		case arg.Type().ID != types.BooleanID:
			return nil, function.WrongType(call, i, "BOOLEAN")
		}
	}

	var err error
	if call.T, err = r.Unify(call, values); err != nil {
		return nil, err
	}
	for i := range call.Args {
		if isValue(call, i) {
			call.Args[i] = values[i/2]
		}
	}
	return call, nil
}

func isValue(call *plan.Call, i int) bool { return i%2 == 1 || i == len(call.Args)-1 }

func resolveCoalesce(r *function.Resolver, call *plan.Call) (_ plan.Expr, err error) {
	if err := function.Count(call, 1, function.Many); err != nil {
		return nil, err
	}
	call.T, err = r.Unify(call, call.Args)
	return call, err
}
