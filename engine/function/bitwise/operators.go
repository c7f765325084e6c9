package bitwise

import (
	"fuseline/engine/coerce"
	"fuseline/engine/function"
	"fuseline/engine/kernel"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

var operators = []function.Function{
	{
		Name:    "&",
		Doc:     "The bits that are set in both of two integers.",
		Example: function.Example{SQL: "3 & 5", Result: "1"},
		Resolve: resolveOperator, Bind: bindOperator("&"), Cheap: true,
	},
	{
		Name:    "|",
		Doc:     "The bits that are set in either of two integers.",
		Example: function.Example{SQL: "3 | 5", Result: "7"},
		Resolve: resolveOperator, Bind: bindOperator("|"), Cheap: true,
	},
	{
		Name:    "^",
		Doc:     "The bits that are set in just one of two integers.",
		Example: function.Example{SQL: "3 ^ 5", Result: "6"},
		Resolve: resolveOperator, Bind: bindOperator("^"), Cheap: true,
	},
	{
		Name:    "~",
		Doc:     "An integer with every bit flipped.",
		Example: function.Example{SQL: "~0", Result: "-1"},
		Resolve: resolveNot, Bind: bindOperator("~"), Cheap: true,
	},
}

func resolveOperator(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 2, 2); err != nil {
		return nil, err
	}

	call.T = coerce.Wider(call.Args[0].Type(), call.Args[1].Type(), r.ANSI())
	if call.T != nil && call.T.ID == types.VoidID {
		call.T = types.Int
	}
	if call.T == nil || !call.T.IsInteger() {
		return nil, function.WrongOperands(call)
	}

	call.Args[0], call.Args[1] = r.Cast(call.Args[0], call.T), r.Cast(call.Args[1], call.T)
	return call, nil
}

func resolveNot(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 1, 1); err != nil {
		return nil, err
	}
	if err := expectInteger(r, call); err != nil {
		return nil, err
	}
	call.T = call.Args[0].Type()
	return call, nil
}

// expectInteger checks that the first argument is an integer as it is, or an untyped NULL.
func expectInteger(r *function.Resolver, call *plan.Call) error {
	if call.Args[0].Type().ID == types.VoidID {
		call.Args[0] = r.Cast(call.Args[0], types.Int)
	}
	if !call.Args[0].Type().IsInteger() {
		return function.WrongType(call, 0, "an integer")
	}
	return nil
}

func bindOperator(operator string) function.Binder {
	return func(s function.Signature) function.Kernel {
		switch s.Result.ID {
		case types.TinyIntID:
			return operate[int8](operator)
		case types.SmallIntID:
			return operate[int16](operator)
		case types.IntID:
			return operate[int32](operator)
		default:
			return operate[int64](operator)
		}
	}
}

// operate has a loop for each operator, because a call for each row would cost several times the operation.
func operate[T kernel.Integer](operator string) function.Kernel {
	return func(b *function.Batch) {
		xs, ys, out := function.Arg[T](b, 0), function.Arg[T](b, len(b.Args)-1), function.Results[T](b)
		switch operator {
		case "&":
			for row := range out {
				out[row] = xs.At(row) & ys.At(row)
			}
		case "|":
			for row := range out {
				out[row] = xs.At(row) | ys.At(row)
			}
		case "^":
			for row := range out {
				out[row] = xs.At(row) ^ ys.At(row)
			}
		default:
			for row := range out {
				out[row] = ^xs.At(row)
			}
		}
	}
}
