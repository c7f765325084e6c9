package nested

import (
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var sets = []function.Function{
	{
		Name:    "array_distinct",
		Doc:     "An array with only the first of the elements that are equal.",
		Example: function.Example{SQL: "array_distinct(array(2, 1, NULL, 2, NULL))", Result: "[2, 1, null]"},
		Resolve: taking(1, 1, resolveOrdered(itself)), Bind: bindSets((*setOperation).union),
	},
	{
		Name:    "array_union",
		Doc:     "The distinct elements of two arrays.",
		Example: function.Example{SQL: "array_union(array(1, 2), array(3, 1))", Result: "[1, 2, 3]"},
		Resolve: taking(2, 2, resolveTwoSets), Bind: bindSets((*setOperation).union),
	},
	{
		Name:    "array_intersect",
		Doc:     "The distinct elements of an array that a second one has too.",
		Example: function.Example{SQL: "array_intersect(array(1, 2, 3), array(3, 1))", Result: "[1, 3]"},
		Resolve: taking(2, 2, resolveTwoSets), Bind: bindSets((*setOperation).intersect),
	},
	{
		Name:    "array_except",
		Doc:     "The distinct elements of an array that a second one lacks.",
		Example: function.Example{SQL: "array_except(array(1, 2, 2), array(3, 1))", Result: "[2]"},
		Resolve: taking(2, 2, resolveTwoSets), Bind: bindSets((*setOperation).except),
	},
	{
		Name:    "arrays_overlap",
		Doc:     "Whether two arrays share a value; NULL if they do not, but neither is empty and one holds a NULL.",
		Example: function.Example{SQL: "arrays_overlap(array(1, 2), array(2, 3))", Result: "true"},
		Resolve: taking(2, 2, resolveOverlap), Bind: bindOverlap,
	},
}

func resolveTwoSets(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	left, right := call.Args[0].Type(), call.Args[1].Type()
	if call.T = tightest(left, right); call.T == nil || left.ID != types.ArrayID || right.ID != types.ArrayID {
		return nil, mismatch("BINARY_ARRAY_DIFF_TYPES", call, "two arrays of one type", 1)
	}

	call.Args[0], call.Args[1] = r.Cast(call.Args[0], call.T), r.Cast(call.Args[1], call.T)
	return call, function.NeedOrder(call, call.T)
}

// setOperation is the state of a kernel that makes arrays of distinct elements.
type setOperation struct {
	seen, other set
}

func bindSets(operate func(*setOperation, assembly, int)) function.Binder {
	return func(function.Signature) function.Kernel {
		var s setOperation
		return func(b *function.Batch) {
			assemble(b, func(out assembly, row int) { operate(&s, out, row) })
			dropNegativeZeros(b.Out, 0)
		}
	}
}

// copyNew copies the elements of an array that have not been seen yet and, if there is a filter, are in it.
func (s *setOperation) copyNew(out assembly, array *vector.Vector, row int, filter *set) {
	elements, span := array.Children[0], spanAt(array, row)
	for i := span.Start; i < span.End() && !out.Stops(); i++ {
		if (filter == nil || filter.find(elements, i) != missing) && s.seen.add(elements, i) {
			out.copy(0, elements, only(int(i)))
		}
	}
}

func (s *setOperation) union(out assembly, row int) {
	if len(out.Args) > 1 && !out.mayJoin(weightOfLists(out.Args, row)) {
		return
	}

	s.seen.reset(totalLength(out.Args, row))
	for _, array := range out.Args {
		s.copyNew(out, array, row, nil)
	}
}

func (s *setOperation) intersect(out assembly, row int) {
	left, right := out.Args[0], out.Args[1]
	s.other.fill(right.Children[0], spanAt(right, row))
	s.seen.reset(spanAt(left, row).Len)
	s.copyNew(out, left, row, &s.other)
}

func (s *setOperation) except(out assembly, row int) {
	left, right := out.Args[0], out.Args[1]
	s.seen.reset(totalLength(out.Args, row))
	s.seen.addSpan(right.Children[0], spanAt(right, row))
	s.copyNew(out, left, row, nil)
}

func totalLength(arrays []*vector.Vector, row int) (length int32) {
	for _, array := range arrays {
		length += spanAt(array, row).Len
	}
	return length
}

func resolveOverlap(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	_, err := resolveTwoSets(r, call)
	call.T = types.Boolean
	return call, err
}

func bindOverlap(function.Signature) function.Kernel {
	var seen set
	return func(b *function.Batch) {
		left, right := b.Args[0].Children[0], b.Args[1].Children[0]

		function.Fill(b, func(row int) bool {
			x, y := spanAt(b.Args[0], row), spanAt(b.Args[1], row)
			seen.fill(right, y)
			for i := x.Start; i < x.End(); i++ {
				if !left.IsNull(int(i)) && seen.find(left, i) != missing {
					return true
				}
			}

			if x.Len > 0 && y.Len > 0 && (hasNull(left, x) || hasNull(right, y)) {
				b.Null()
			}
			return false
		})
	}
}
