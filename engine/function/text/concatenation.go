package text

import (
	"slices"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/limit"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var concatenations = []function.Function{
	{
		Name:    "concat",
		Doc:     "Strings, binaries or arrays, one after another. Also written ||.",
		Example: function.Example{SQL: "concat('fuse', 'line')", Result: "fuseline"},
		Resolve: resolveConcat, Bind: bindConcat,
	},
	{
		Name:    "concat_ws",
		Doc:     "The strings, and the elements of the arrays, that are not NULL, with the first argument between them.",
		Example: function.Example{SQL: "concat_ws('-', 'a', NULL, array('b', 'c'))", Result: "a-b-c"},
		Resolve: resolveSeparated, Bind: function.Stateless(concatSeparated), SeesNulls: true,
	},
	{
		Name:    "elt",
		Doc:     "The nth of the other arguments.",
		Example: function.Example{SQL: "elt(2, 'a', 'b')", Result: "b"},
		Resolve: resolveElt, Bind: function.Stateless(elt), SeesNulls: true, Fails: function.UnderANSI,
	},
}

func isArray(e plan.Expr) bool { return e.Type().ID == types.ArrayID }

func all(args []plan.Expr, test func(plan.Expr) bool) bool {
	return len(args) > 0 && !slices.ContainsFunc(args, func(e plan.Expr) bool { return !test(e) })
}

func resolveConcat(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	switch {
	case len(call.Args) == 0:
		return plan.NewLiteral("", types.String), nil
	case all(call.Args, isArray):
		return r.Call(call, "array_concat", call.Args...)
	}

	isOther := func(e plan.Expr) bool { return e.Type().IsNested() && !isArray(e) }
	if slices.ContainsFunc(call.Args, isArray) && !slices.ContainsFunc(call.Args, isOther) {
		return nil, errs.TypeMismatch.Sub("DATA_DIFF_TYPES").New("`concat` takes arrays or strings, but not both at once.")
	}
	return call, expectTexts(r, call, 0)
}

// expectTexts casts the arguments from the given one on to strings, unless all are binaries, and gives the call their type.
func expectTexts(r *function.Resolver, call *plan.Call, first int) error {
	if call.T = types.String; all(call.Args[first:], isBinary) {
		call.T = types.Binary
	}
	for i := first; i < len(call.Args); i++ {
		if err := r.Expect(call, i, call.T); err != nil {
			return err
		}
	}
	return nil
}

func bindConcat(signature function.Signature) function.Kernel {
	parts := make([]function.Operand[string], len(signature.Args))

	return func(b *function.Batch) {
		for i := range parts {
			parts[i] = function.Arg[string](b, i)
		}

		out := function.Results[string](b)
		for row := range b.Live.Rows() {
			size := 0
			for _, part := range parts {
				size += len(part.At(row))
			}

			if b.Row = row; !b.Allows(size) {
				return
			}

			joined := b.Out.Scratch(size)
			for _, part := range parts {
				joined = append(joined, part.At(row)...)
			}
			if out[row] = b.Out.Keep(joined); !b.GoesOn() && b.StopsAfter(row) {
				return
			}
		}
	}
}

func resolveSeparated(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 1, function.Many); err != nil {
		return nil, err
	}

	for i, arg := range call.Args {
		want := types.String
		if i > 0 && isArray(arg) {
			want = types.Array(types.String)
		}
		if err := r.Expect(call, i, want); err != nil {
			return nil, err
		}
	}
	call.T = types.String
	return call, nil
}

func concatSeparated(b *function.Batch) {
	separators := function.Arg[string](b, 0)

	function.Fill(b, func(row int) string {
		if b.Args[0].IsNull(row) {
			b.Null()
			return ""
		}

		joined, separator := b.Out.Scratch(0), ""
		add := func(v *vector.Vector, i int) {
			if !v.IsNull(i) && len(joined) <= limit.StringBytes.Most {
				joined = append(append(function.Roomy(joined), separator...), vector.At[string](v, i)...)
				separator = separators.At(row)
			}
		}

		for _, arg := range b.Args[1:] {
			if arg.Kind == vector.String {
				add(arg, row)
			} else if !arg.IsNull(row) {
				span := vector.At[vector.Span](arg, row)
				for i := span.Start; i < span.End(); i++ {
					add(arg.Children[0], int(i))
				}
			}
		}

		if !b.Allows(len(joined)) {
			return ""
		}
		return b.Out.Keep(joined)
	})
}

func resolveElt(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 2, function.Many); err != nil {
		return nil, err
	}
	if err := r.Expect(call, 0, types.Int); err != nil {
		return nil, err
	}
	if err := expectTexts(r, call, 1); err != nil {
		return nil, err
	}

	// Only the chosen argument may be evaluated. An index that is volatile cannot be asked twice.
	if function.IsVolatile(call.Args[0], r.Lookup) {
		return call, nil
	}
	for i, arg := range call.Args {
		chosen := plan.Test(plan.Eq, call.Args[0], plan.NewLiteral(int32(i), types.Int))
		guarded := plan.AsCall(arg, plan.Case)
		if i > 0 && len(arg.Operands()) > 0 && (guarded == nil || !plan.Equal(guarded.Args[0], chosen)) {
			call.Args[i] = &plan.Call{Name: plan.Case, Args: []plan.Expr{chosen, arg, plan.Null(arg.Type())}, T: arg.Type()}
		}
	}
	return call, nil
}

func elt(b *function.Batch) {
	indexes := function.Arg[int32](b, 0)

	function.Fill(b, func(row int) string {
		switch n := int(indexes.At(row)); {
		case b.Args[0].IsNull(row):
			b.Null()
		case n < 1 || n >= len(b.Args):
			b.Reject(func() error {
				return errs.InvalidArrayIndex.New("`elt` has %d strings to choose from, so none is number %d.", len(b.Args)-1, n)
			})
		case b.Args[n].IsNull(row):
			b.Null()
		default:
			return vector.At[string](b.Args[n], row)
		}
		return ""
	})
}
