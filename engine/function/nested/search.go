package nested

import (
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var searches = []function.Function{
	{
		Name:    "array_contains",
		Doc:     "Whether an array holds a value; NULL if it does not, but holds a NULL.",
		Example: function.Example{SQL: "array_contains(array(1, 2), 2)", Result: "true"},
		Resolve: taking(2, 2, resolveContains(types.ArrayID)), Bind: function.Stateless(contains),
	},
	{
		Name:    "map_contains_key",
		Doc:     "Whether a map has a key.",
		Example: function.Example{SQL: "map_contains_key(map('a', 1), 'b')", Result: "false"},
		Resolve: taking(2, 2, resolveContains(types.MapID)), Bind: function.Stateless(contains),
	},
	{
		Name:    "array_position",
		Doc:     "The first position, from 1, of a value in an array, or 0.",
		Example: function.Example{SQL: "array_position(array(7, 8, 8), 8)", Result: "2"},
		Resolve: taking(2, 2, resolvePosition), Bind: function.Stateless(position),
	},
	{
		Name:    "array_remove",
		Doc:     "An array without the elements that equal a value.",
		Example: function.Example{SQL: "array_remove(array(1, NULL, 2, 1), 1)", Result: "[null, 2]"},
		Resolve: taking(2, 2, resolveRemove), Bind: picking(remove),
	},
	{
		Name:    "array_compact",
		Doc:     "An array without its NULLs.",
		Example: function.Example{SQL: "array_compact(array(1, NULL, 2))", Result: "[1, 2]"},
		Resolve: taking(1, 1, resolveList(types.ArrayID, itself)), Bind: picking(compact),
	},
}

func resolveContains(family types.ID) function.ResolveFunc {
	return func(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
		switch {
		case isVoid(call.Args[1]) || isVoid(call.Args[0]) && family == types.ArrayID:
			return nil, untypedNull(call)
		case family == types.MapID && call.Args[0].Type().ID != family:
			return nil, memberMismatch(call, family, 1)
		}
		if _, err := need(call, 0, family); err != nil {
			return nil, err
		}

		call.T = types.Boolean
		return call, matchSought(r, call, widest)
	}
}

func untypedNull(call *plan.Call) error {
	return errs.TypeMismatch.Sub("NULL_TYPE").New("`%s` does not take a NULL that has no type. Cast it.", call.Name)
}

// matchSought makes the second argument comparable with the members of the first.
func matchSought(r *function.Resolver, call *plan.Call, widen widening) error {
	member, err := matchMember(r, call, 1, widen)
	if err != nil {
		return err
	}
	return function.NeedOrder(call, member)
}

func contains(b *function.Batch) {
	list, members := b.Args[0], b.Args[0].Children[0]
	function.Fill(b, func(row int) bool {
		span := spanAt(list, row)
		found := find(members, span, b.Args[1], row) != missing
		if !found && hasNull(members, span) {
			b.Null()
		}
		return found
	})
}

func resolvePosition(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if isVoid(call.Args[0]) {
		return nil, untypedNull(call)
	}
	if _, err := need(call, 0, types.ArrayID); err != nil {
		return nil, err
	}

	call.T = types.BigInt
	return call, matchSought(r, call, tightest)
}

func position(b *function.Batch) {
	function.Fill(b, func(row int) int64 {
		span := spanAt(b.Args[0], row)
		if at := find(b.Args[0].Children[0], span, b.Args[1], row); at != missing {
			return int64(at-span.Start) + 1
		}
		return 0
	})
}

func resolveRemove(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if call.Args[0].Type().ID != types.ArrayID {
		return nil, memberMismatch(call, types.ArrayID, 1)
	}

	err := matchSought(r, call, tightest)
	call.T = call.Args[0].Type()
	return call, err
}

func remove(b *function.Batch, p *picks) {
	elements := b.Args[0].Children[0]
	keep(b, p, func(row, element int) bool { return vector.Compare(elements, element, b.Args[1], row) != 0 })
}

func compact(b *function.Batch, p *picks) {
	elements := b.Args[0].Children[0]
	keep(b, p, func(_, element int) bool { return !elements.IsNull(element) })
}

// keep makes arrays of the first argument's elements that pass a test.
func keep(b *function.Batch, p *picks, passes func(row, element int) bool) {
	p.build(b, b.Args[0].Children, func(row int) {
		span := spanAt(b.Args[0], row)
		for i := span.Start; i < span.End(); i++ {
			if passes(row, int(i)) {
				p.add(i)
			}
		}
	})
}
