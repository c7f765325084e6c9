package nested

import (
	"slices"
	"strconv"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/limit"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var reshapers = []function.Function{
	{
		Name:    "slice",
		Doc:     "So many elements of an array, from a position that counts from 1, or from the end if negative.",
		Example: function.Example{SQL: "slice(array(1, 2, 3, 4), -3, 2)", Result: "[2, 3]"},
		Resolve: taking(3, 3, resolveSlice), Bind: function.Stateless(slice), Fails: function.Always,
	},
	{
		Name:    "flatten",
		Doc:     "The elements of an array of arrays, in one array; NULL if one of the arrays is.",
		Example: function.Example{SQL: "flatten(array(array(1, 2), array(3)))", Result: "[1, 2, 3]"},
		Resolve: taking(1, 1, resolveFlatten), Bind: picking(flatten),
	},
	{
		Name: "array_concat", Internal: true,
		Doc:     "The elements of several arrays, in one.",
		Resolve: taking(1, function.Many, resolveConcat), Bind: function.Stateless(concat),
	},
	{
		Name: "array_reverse", Internal: true,
		Doc:     "An array with its elements in the opposite order.",
		Resolve: taking(1, 1, resolveList(types.ArrayID, itself)), Bind: picking(reverse),
	},
	{
		Name:    "arrays_zip",
		Doc:     "An array of structs, each with the elements that the arrays have at one position.",
		Example: function.Example{SQL: "arrays_zip(array(1, 2), array('a'))", Result: "[{1, a}, {2, null}]"},
		Resolve: resolveZip, Bind: bindZip,
	},
	{
		Name:    "array_join",
		Doc:     "An array's elements with a delimiter between them. NULLs are left out, or shown as a given text.",
		Example: function.Example{SQL: "array_join(array('a', NULL, 'b'), '-', '?')", Result: "a-?-b"},
		Resolve: taking(2, 3, resolveJoin), Bind: function.Stateless(joinText),
	},
}

func resolveSlice(r *function.Resolver, call *plan.Call) (_ plan.Expr, err error) {
	if call.T, err = accept(r, call, 0, types.ArrayID); err != nil {
		return nil, err
	}
	if err := r.Expect(call, 1, types.Int); err != nil {
		return nil, err
	}
	return call, r.Expect(call, 2, types.Int)
}

func slice(b *function.Batch) {
	array, starts, lengths := b.Args[0], function.Arg[int32](b, 1), function.Arg[int32](b, 2)

	function.Fill(b, func(row int) vector.Span {
		span, start, length := spanAt(array, row), starts.At(row), lengths.At(row)
		switch {
		case start == 0:
			b.Fail(errs.InvalidParameter.Sub("START").New("A slice cannot start at 0: the first position is 1."))
		case length < 0:
			b.Fail(errs.InvalidParameter.Sub("LENGTH").New("The length of a slice cannot be %d.", length))
		case start > 0 && start <= span.Len:
			return vector.Span{Start: span.Start + start - 1, Len: min(length, span.Len-start+1)}
		case start < 0 && start >= -span.Len:
			return vector.Span{Start: span.End() + start, Len: min(length, -start)}
		}
		return vector.Span{}
	})
	b.Out.Children = array.Children
}

func resolveFlatten(_ *function.Resolver, call *plan.Call) (plan.Expr, error) {
	outer := call.Args[0].Type()
	if outer.ID != types.ArrayID || outer.Elem.ID != types.ArrayID {
		return nil, function.WrongType(call, 0, "an ARRAY of ARRAYs")
	}
	call.T = outer.Elem
	return call, nil
}

func flatten(b *function.Batch, p *picks) {
	inner := b.Args[0].Children[0]

	p.build(b, inner.Children, func(row int) {
		span := spanAt(b.Args[0], row)
		if hasNull(inner, span) {
			b.Null()
			return
		}

		// What is inside the elements is shared, so only they themselves weigh.
		arrays, weight := vector.Values[vector.Span](inner)[span.Start:span.End()], int64(0)
		for _, array := range arrays {
			weight += int64(array.Len)
		}
		if allows(b, limit.JoinedValues, weight) {
			for _, array := range arrays {
				p.addSpan(array)
			}
		}
	})
}

func resolveConcat(r *function.Resolver, call *plan.Call) (_ plan.Expr, err error) {
	for i, arg := range call.Args {
		if arg.Type().ID != types.ArrayID {
			return nil, errs.TypeMismatch.Sub("DATA_DIFF_TYPES").New(
				"Arrays can be concatenated only with arrays, and argument %d is %s.", i+1, arg.Type().SQL())
		}
	}
	call.T, err = r.Unify(call, call.Args)
	return call, err
}

// concat serves arrays and maps.
func concat(b *function.Batch) {
	assemble(b, func(out assembly, row int) {
		if !out.mayJoin(weightOfLists(b.Args, row)) {
			return
		}

		for _, list := range b.Args {
			for i, child := range list.Children {
				out.copy(i, child, spanAt(list, row))
			}
		}
	})
}

func reverse(b *function.Batch, p *picks) {
	p.build(b, b.Args[0].Children, func(row int) { slices.Reverse(p.addSpan(spanAt(b.Args[0], row))) })
}

// resolveZip names the fields for their positions. Names come from how the arguments were written, which only the
// analyzer sees, so those that it has put in the call's type stay.
func resolveZip(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	isNamed := call.T != nil && call.T.ID == types.ArrayID && len(call.T.Elem.Fields) == len(call.Args)

	fields := make([]types.Field, len(call.Args))
	for i := range fields {
		array, err := accept(r, call, i, types.ArrayID)
		if err != nil {
			return nil, err
		}
		if fields[i] = (types.Field{Name: strconv.Itoa(i), Type: array.Elem}); isNamed {
			fields[i].Name = call.T.Elem.Fields[i].Name
		}
	}
	call.T = types.Array(types.Struct(fields...))
	return call, nil
}

func bindZip(s function.Signature) function.Kernel {
	fields := make([]picks, len(s.Args))

	return func(b *function.Batch) {
		var total int32
		for i := range fields {
			fields[i].clear()
		}

		function.Fill(b, func(row int) vector.Span {
			span := vector.Span{Start: total, Len: longest(b.Args, row)}
			weight := int64(span.Len) * int64(len(fields))
			if !allows(b, limit.CountedValues, weight) {
				return span
			}
			b.Spend(int(weight) * vector.BytesPerWeight)

			for i, array := range b.Args {
				for index := range span.Len {
					fields[i].add(within(spanAt(array, row), index))
				}
			}
			total = span.End()
			return span
		})

		structs := b.Out.Children[0]
		structs.Reset(int(total))
		for i, array := range b.Args {
			fields[i].gather(structs.Children[i], array.Children[0])
		}
	}
}

func longest(arrays []*vector.Vector, row int) (length int32) {
	for _, array := range arrays {
		length = max(length, spanAt(array, row).Len)
	}
	return length
}

func resolveJoin(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	for i := 1; i < len(call.Args); i++ {
		if err := needExactly(r, call, i, types.String); err != nil {
			return nil, err
		}
	}
	call.T = types.String
	return call, r.Expect(call, 0, types.Array(types.String))
}

func joinText(b *function.Batch) {
	elements, delimiters := b.Args[0].Children[0], function.Arg[string](b, 1)
	texts, keepsNulls := vector.Values[string](elements), len(b.Args) == 3

	function.Fill(b, func(row int) string {
		span, joined, delimiter := spanAt(b.Args[0], row), b.Out.Scratch(0), ""
		for i := span.Start; i < span.End(); i++ {
			text := texts[i]
			if elements.IsNull(int(i)) {
				if !keepsNulls {
					continue
				}
				text = vector.At[string](b.Args[2], row)
			}

			if !b.Allows(len(joined) + len(delimiter) + len(text)) {
				return ""
			}
			joined, delimiter = append(append(function.Roomy(joined), delimiter...), text...), delimiters.At(row)
		}
		return b.Out.Keep(joined)
	})
}
