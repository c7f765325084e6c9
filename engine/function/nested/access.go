package nested

import (
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var accessors = []function.Function{
	{
		Name: "get_field", Internal: true,
		Doc:     "The field of a struct at a position from 0, or of each struct in an array.",
		Example: function.Example{SQL: "named_struct('a', 1).a", Result: "1"},
		Resolve: taking(2, 2, resolveField), Bind: function.Stateless(getField),
	},
	{
		Name: "get_item", Internal: true,
		Doc:     "The element of an array at an index from 0, or the value of a map for a key.",
		Example: function.Example{SQL: "array(7, 8)[1]", Result: "8"},
		Resolve: taking(2, 2, resolveItem), Bind: picking(getItem),
		Fails: func(call *plan.Call) bool { return function.UnderANSI(call) && call.Args[0].Type().ID == types.ArrayID },
	},
	{
		Name:    "get",
		Doc:     "The element of an array at an index from 0, or NULL if there is none.",
		Example: function.Example{SQL: "get(array(7, 8), 2)", Result: "NULL"},
		Resolve: taking(2, 2, resolveGet),
	},
	{
		Name:    "element_at",
		Doc:     "An array's element at a position from 1, or from the end if negative; a map's value for a key.",
		Example: function.Example{SQL: "element_at(array(7, 8), -1)", Result: "8"},
		Resolve: taking(2, 2, resolveElementAt), Bind: picking(elementAt), Fails: function.Always,
	},
	{
		Name:    "try_element_at",
		Doc:     "As `element_at`, but NULL for a position outside the array.",
		Example: function.Example{SQL: "try_element_at(array(7, 8), 3)", Result: "NULL"},
		Resolve: taking(2, 2, func(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
			return leniently(r, call, "element_at")
		}),
	},
	{
		Name: "size", Aliases: []string{"cardinality"},
		Doc:     "The number of elements in an array or entries in a map. With ANSI mode off, that of NULL is -1.",
		Example: function.Example{SQL: "size(array(7, NULL))", Result: "2"},
		Resolve: taking(1, 1, resolveSize), Bind: function.Stateless(size), SeesNulls: true,
	},
	{
		Name:    "array_size",
		Doc:     "The number of elements in an array.",
		Example: function.Example{SQL: "array_size(array(7, NULL))", Result: "2"},
		Resolve: taking(1, 1, resolveList(types.ArrayID, func(*types.Type) *types.Type { return types.Int })),
		Bind:    function.Stateless(size),
	},
}

func resolveField(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	position, err := r.Constant(call, 1)
	if err != nil {
		return nil, err
	}

	base := call.Args[0].Type()
	holder := base
	if base.ID == types.ArrayID {
		holder = base.Elem
	}
	i, ok := position.Value.(int32)
	if !ok || i < 0 || int(i) >= len(holder.Fields) {
		return nil, function.WrongType(call, 0, "a STRUCT that has this field")
	}

	if call.T = holder.Fields[i].Type; base.ID == types.ArrayID {
		call.T = types.Array(call.T)
	}
	return call, nil
}

func getField(b *function.Batch) {
	base, i := b.Args[0].Flat(b.Len), vector.At[int32](b.Args[1], 0)
	if base.Kind == vector.Struct {
		if field := base.Children[i]; field.Kind.IsFixed() {
			b.Out.CopyOf(field)
		} else {
			b.Out.Alias(field)
		}
		return
	}

	structs := base.Children[0]
	copy(function.Results[vector.Span](b), vector.Values[vector.Span](base))
	fields := b.Out.Children[0]
	if fields.Alias(structs.Children[i]); structs.Nulls != nil {
		fields.AddNulls(structs.Nulls)
	}
}

func resolveItem(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	base, key := call.Args[0].Type(), call.Args[1].Type()
	call.T = base.Elem
	switch {
	case base.ID == types.MapID:
		return call, r.Expect(call, 1, base.Key)
	case base.ID != types.ArrayID:
		return nil, function.WrongType(call, 0, "an ARRAY or a MAP")
	case !key.IsInteger() && key.ID != types.VoidID:
		return nil, function.WrongType(call, 1, "an integer")
	default:
		call.Args[1] = r.Cast(call.Args[1], types.BigInt)
		return call, nil
	}
}

func getItem(b *function.Batch, p *picks) {
	base := b.Args[0]
	if base.Type.ID == types.MapID {
		p.extract(b, base.Children[1], func(row int) int32 {
			return find(base.Children[0], spanAt(base, row), b.Args[1], row)
		})
		return
	}

	indexes := function.Arg[int64](b, 1)
	p.extract(b, base.Children[0], func(row int) int32 {
		index := int32(indexes.At(row)) // Spark reads only these bits, in every mode
		span := spanAt(base, row)
		if index < 0 || index >= span.Len {
			b.Reject(func() error {
				return errs.InvalidArrayIndex.New("The index %d is outside an array of %d elements.", index, span.Len)
			})
			return missing
		}
		return span.Start + index
	})
}

func resolveGet(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if _, err := need(call, 0, types.ArrayID); err != nil {
		return nil, err
	}
	if err := r.Expect(call, 1, types.Int); err != nil {
		return nil, err
	}
	return leniently(r, call, "get_item")
}

// leniently resolves a call as another function's with ANSI mode off.
func leniently(r *function.Resolver, call *plan.Call, name string) (plan.Expr, error) {
	call.Mode = plan.Legacy
	return r.Call(call, name, call.Args...)
}

func resolveElementAt(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	switch base := call.Args[0].Type(); base.ID {
	case types.ArrayID:
		call.T = base.Elem
		return call, needPosition(r, call, 1)
	case types.MapID:
		if _, err := matchMember(r, call, 1, tightest); err != nil {
			return nil, err
		}
		return r.Call(call, "get_item", call.Args...)
	default:
		return nil, function.WrongType(call, 0, "an ARRAY or a MAP")
	}
}

func elementAt(b *function.Batch, p *picks) {
	array, positions := b.Args[0], function.Arg[int32](b, 1)

	p.extract(b, array.Children[0], func(row int) int32 {
		switch span, position := spanAt(array, row), positions.At(row); {
		case position == 0:
			b.Fail(positionZero())
		case position > span.Len || position < -span.Len:
			b.Reject(func() error {
				return errs.InvalidElementPosition.New(
					"The position %d is outside an array of %d elements. `try_element_at` gives NULL for it.",
					position, span.Len)
			})
		case position > 0:
			return span.Start + position - 1
		default:
			return span.End() + position
		}
		return missing
	})
}

func positionZero() error {
	return errs.IndexOfZero.New("There is no position 0 in an array: the first is 1, and the last is -1.")
}

func resolveSize(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	call.T = types.Int
	if call.Args[0].Type().ID == types.MapID {
		return call, nil
	}
	if _, err := accept(r, call, 0, types.ArrayID); err != nil {
		return nil, function.WrongType(call, 0, "an ARRAY or a MAP")
	}
	return call, nil
}

func size(b *function.Batch) {
	lists := function.Arg[vector.Span](b, 0)
	function.Fill(b, func(row int) int32 {
		if !b.Args[0].IsNull(row) {
			return lists.At(row).Len
		}
		if b.Mode != plan.Legacy {
			b.Null()
		}
		return -1
	})
}
