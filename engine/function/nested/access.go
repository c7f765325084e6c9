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
		Resolve: resolveField, Bind: function.Stateless(getField),
	},
	{
		Name: "get_item", Internal: true,
		Doc:     "The element of an array at an index from 0, or the value of a map for a key.",
		Example: function.Example{SQL: "array(7, 8)[1]", Result: "8"},
		Resolve: resolveItem, Bind: function.Stateless(getItem),
		Fails: func(call *plan.Call) bool { return function.UnderANSI(call) && call.Args[0].Type().ID == types.ArrayID },
	},
}

func resolveField(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 2, 2); err != nil {
		return nil, err
	}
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
	if err := function.Count(call, 2, 2); err != nil {
		return nil, err
	}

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

func getItem(b *function.Batch) {
	base, spans := b.Args[0], function.Arg[vector.Span](b, 0)
	values := base.Children[len(base.Children)-1]

	b.Out.Reset(b.Len)
	function.Each(b, func(row int) {
		span := spans.At(row)
		if base.Type.ID == types.MapID {
			if at := find(base.Children[0], span, b.Args[1], row); at >= 0 {
				b.Out.Set(row, values, at)
			} else {
				b.Null()
			}
			return
		}

		if index := vector.At[int64](b.Args[1], row); 0 <= index && index < int64(span.Len) {
			b.Out.Set(row, values, int(span.Start)+int(index))
		} else {
			b.Reject(func() error {
				return errs.InvalidArrayIndex.New("The index %d is outside an array of %d elements.", index, span.Len)
			})
		}
	})
}

// find returns the first row in a span of values that equals one row of wanted, or -1.
func find(values *vector.Vector, span vector.Span, wanted *vector.Vector, row int) int {
	for i := int(span.Start); i < int(span.End()); i++ {
		if vector.Compare(values, i, wanted, row) == 0 {
			return i
		}
	}
	return -1
}
