package nested

import (
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var inserters = []function.Function{
	{
		Name:    "array_append",
		Doc:     "An array with one more element at its end.",
		Example: function.Example{SQL: "array_append(array(1, 2), 3)", Result: "[1, 2, 3]"},
		Resolve: taking(2, 2, resolveInserted), Bind: insertingAt(-1), SeesNulls: true,
	},
	{
		Name:    "array_prepend",
		Doc:     "An array with one more element at its start.",
		Example: function.Example{SQL: "array_prepend(array(1, 2), 3)", Result: "[3, 1, 2]"},
		Resolve: taking(2, 2, resolveInserted), Bind: insertingAt(1), SeesNulls: true,
	},
	{
		Name:    "array_insert",
		Doc:     "An array with one more element at a position from 1, or from the end if negative. NULLs fill any gap.",
		Example: function.Example{SQL: "array_insert(array(1, 2), 4, 9)", Result: "[1, 2, null, 9]"},
		Resolve: taking(3, 3, resolveInsert), Bind: function.Stateless(insert), Fails: function.Always, SeesNulls: true,
	},
}

// resolveInserted resolves a call whose first argument is the array, and whose last is the new element.
func resolveInserted(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if _, err := need(call, 0, types.ArrayID); err != nil {
		return nil, err
	}

	_, err := matchMember(r, call, len(call.Args)-1, tightest)
	call.T = call.Args[0].Type()
	return call, err
}

func resolveInsert(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if call.Args[0].Type().ID != types.ArrayID {
		return nil, memberMismatch(call, types.ArrayID, 2)
	}
	if err := needPosition(r, call, 1); err != nil {
		return nil, err
	}
	return resolveInserted(r, call)
}

func insertingAt(position int64) function.Binder {
	return function.Stateless(func(b *function.Batch) {
		assemble(b, func(out assembly, row int) { out.insert(row, position) })
	})
}

func insert(b *function.Batch) {
	positions := function.Arg[int32](b, 1)
	assemble(b, func(out assembly, row int) {
		if b.Args[1].IsNull(row) {
			b.Null()
		} else {
			out.insert(row, int64(positions.At(row)))
		}
	})
}

// insert copies the first argument, with the last at a position in it.
func (a assembly) insert(row int, position int64) {
	array, value := a.Args[0], a.Args[len(a.Args)-1]
	switch {
	case array.IsNull(row):
		a.Null()
		return
	case position == 0:
		a.Fail(positionZero())
		return
	case max(position, -position) > maxLength:
		a.Fail(tooLong("FUNCTION", "array_insert"))
		return
	}

	// The index counts from the first old element, so one outside the array tells how wide the gap is.
	span, index := spanAt(array, row), position-1
	if position < 0 {
		index = int64(span.Len) + position + 1
	}
	before := int32(min(max(index, 0), int64(span.Len)))
	gapBefore, gapAfter := max(index-int64(span.Len), 0), max(-index, 0)
	if !a.mayJoin(weightOfLists(a.Args[:1], row) + gapBefore + value.Weight(only(row)) + gapAfter) {
		return
	}

	a.copy(0, array.Children[0], vector.Span{Start: span.Start, Len: before})
	a.pad(gapBefore)
	a.copy(0, value, only(row))
	a.pad(gapAfter)
	a.copy(0, array.Children[0], vector.Span{Start: span.Start + before, Len: span.Len - before})
}
