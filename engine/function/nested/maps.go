package nested

import (
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var maps = []function.Function{
	{
		Name:    "map_keys",
		Doc:     "An array of a map's keys.",
		Example: function.Example{SQL: "map_keys(map('a', 1, 'b', 2))", Result: "[a, b]"},
		Resolve: taking(1, 1, resolveList(types.MapID, func(t *types.Type) *types.Type { return types.Array(t.Key) })),
		Bind:    bindPart(0),
	},
	{
		Name:    "map_values",
		Doc:     "An array of a map's values.",
		Example: function.Example{SQL: "map_values(map('a', 1, 'b', 2))", Result: "[1, 2]"},
		Resolve: taking(1, 1, resolveList(types.MapID, func(t *types.Type) *types.Type { return types.Array(t.Elem) })),
		Bind:    bindPart(1),
	},
	{
		Name:    "map_entries",
		Doc:     "An array of a map's entries, as structs of a key and a value.",
		Example: function.Example{SQL: "map_entries(map('a', 1, 'b', 2))", Result: "[{a, 1}, {b, 2}]"},
		Resolve: taking(1, 1, resolveList(types.MapID, entriesOf)), Bind: function.Stateless(entries),
	},
	{
		Name:    "map_from_arrays",
		Doc:     "A map of an array of keys and an array of as many values.",
		Example: function.Example{SQL: "map_from_arrays(array('a', 'b'), array(1, 2))", Result: "{a -> 1, b -> 2}"},
		Resolve: taking(2, 2, resolveFromArrays), Bind: checkingKeys(function.Stateless(fromArrays)),
		Fails: function.Always,
	},
	{
		Name:    "map_from_entries",
		Doc:     "A map of an array of structs, each of a key and a value; NULL if one of the structs is.",
		Example: function.Example{SQL: "map_from_entries(array(('a', 1), ('b', 2)))", Result: "{a -> 1, b -> 2}"},
		Resolve: taking(1, 1, resolveFromEntries), Bind: rebuilding(fromEntries), Fails: function.Always,
	},
	{
		Name:    "map_concat",
		Doc:     "The entries of several maps, in one. No key may be in two of them.",
		Example: function.Example{SQL: "map_concat(map('a', 1), map('b', 2))", Result: "{a -> 1, b -> 2}"},
		Resolve: resolveMapConcat, Bind: rebuilding(concat), Fails: function.Always,
	},
}

// copySpans gives the result the spans of the first argument, and returns the children of both.
func copySpans(b *function.Batch) (out, in []*vector.Vector) {
	list := b.Args[0].Flat(b.Len)
	copy(function.Results[vector.Span](b), vector.Values[vector.Span](list))
	return b.Out.Children, list.Children
}

func bindPart(part int) function.Binder {
	return function.Stateless(func(b *function.Batch) {
		out, in := copySpans(b)
		out[0].Alias(in[part])
	})
}

func entriesOf(t *types.Type) *types.Type {
	return types.Array(types.Struct(types.Field{Name: "key", Type: t.Key}, types.Field{Name: "value", Type: t.Elem}))
}

func entries(b *function.Batch) {
	out, in := copySpans(b)
	out[0].Reset(in[0].Len)
	out[0].Children = in
}

func resolveFromArrays(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	keys, err := accept(r, call, 0, types.ArrayID)
	if err != nil {
		return nil, err
	}
	values, err := accept(r, call, 1, types.ArrayID)
	if err != nil {
		return nil, err
	}
	return mapOf(call, keys.Elem, values.Elem)
}

func fromArrays(b *function.Batch) {
	assemble(b, func(out assembly, row int) {
		keys, values := spanAt(b.Args[0], row), spanAt(b.Args[1], row)
		if keys.Len != values.Len {
			b.Fail(errs.MapLengthsDiffer.New("A map cannot be made of %d keys and %d values.", keys.Len, values.Len))
			return
		}
		out.copy(0, b.Args[0].Children[0], keys)
		out.copy(1, b.Args[1].Children[0], values)
	})
}

// rebuilding binds a kernel that assembles maps where Spark puts in each entry anew, which makes a key of -0.0 be 0.0.
func rebuilding(kernel function.Kernel) function.Binder {
	return checkingKeys(function.Stateless(func(b *function.Batch) {
		if kernel(b); b.Out.Type.Key.IsFloating() {
			dropNegativeZeros(b.Out.Children[0], 0)
		}
	}))
}

func resolveFromEntries(_ *function.Resolver, call *plan.Call) (plan.Expr, error) {
	array := call.Args[0].Type()
	if array.ID != types.ArrayID || len(array.Elem.Fields) != 2 {
		return nil, function.WrongType(call, 0, "an ARRAY of STRUCTs of two fields")
	}
	return mapOf(call, array.Elem.Fields[0].Type, array.Elem.Fields[1].Type)
}

func fromEntries(b *function.Batch) {
	entries := b.Args[0].Children[0]
	assemble(b, func(out assembly, row int) {
		if span := spanAt(b.Args[0], row); hasNull(entries, span) {
			b.Null()
		} else {
			out.copy(0, entries.Children[0], span)
			out.copy(1, entries.Children[1], span)
		}
	})
}

func resolveMapConcat(r *function.Resolver, call *plan.Call) (_ plan.Expr, err error) {
	if len(call.Args) == 0 {
		return plan.NewLiteral([]any{}, types.Map(types.String, types.String)), nil
	}
	for i, arg := range call.Args {
		if arg.Type().ID != types.MapID {
			return nil, errs.TypeMismatch.Sub("MAP_CONCAT_DIFF_TYPES").New(
				"`map_concat` takes only maps, and argument %d is %s.", i+1, arg.Type().SQL())
		}
	}

	call.T, err = r.Unify(call, call.Args)
	return call, err
}
