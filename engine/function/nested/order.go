package nested

import (
	"cmp"
	"slices"

	"fuseline/engine/cancel"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var orders = []function.Function{
	{
		Name:    "array_min",
		Doc:     "The least element of an array, NULLs aside.",
		Example: function.Example{SQL: "array_min(array(2, NULL, 1))", Result: "1"},
		Resolve: taking(1, 1, resolveOrdered(elementOf)), Bind: bindExtreme(ascending),
	},
	{
		Name:    "array_max",
		Doc:     "The greatest element of an array, NULLs aside.",
		Example: function.Example{SQL: "array_max(array(2, NULL, 1))", Result: "2"},
		Resolve: taking(1, 1, resolveOrdered(elementOf)), Bind: bindExtreme(descending),
	},
	{
		Name:    "sort_array",
		Doc:     "An array in ascending order with NULLs first or, if the second argument is false, the other way round.",
		Example: function.Example{SQL: "sort_array(array(2, NULL, 1))", Result: "[null, 1, 2]"},
		Resolve: taking(1, 2, resolveSortArray), Bind: picking(sortArray),
	},
}

// The directions, as the sign that they give a comparison.
const (
	ascending  = 1
	descending = -1
)

// ordering returns what compares two rows of a flat vector, neither of them NULL.
func ordering(v *vector.Vector) func(i, j int32) int {
	switch v.Kind {
	case vector.Int32:
		return orderingOf(vector.Values[int32](v))
	case vector.Int64:
		return orderingOf(vector.Values[int64](v))
	case vector.String:
		return orderingOf(vector.Values[string](v))
	default:
		return func(i, j int32) int { return vector.Compare(v, int(i), v, int(j)) }
	}
}

func orderingOf[T cmp.Ordered](values []T) func(i, j int32) int {
	return func(i, j int32) int { return cmp.Compare(values[i], values[j]) }
}

// bindExtreme binds the kernel that finds the first element in a direction.
func bindExtreme(direction int) function.Binder {
	return picking(func(b *function.Batch, p *picks) {
		elements := b.Args[0].Children[0]
		compare := ordering(elements)

		p.extract(b, elements, func(row int) int32 {
			span, best := spanAt(b.Args[0], row), int32(missing)
			for i := span.Start; i < span.End(); i++ {
				if !elements.IsNull(int(i)) && (best == missing || direction*compare(i, best) < 0) {
					best = i
				}
			}
			return best
		})
	})
}

func resolveSortArray(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if len(call.Args) == 1 {
		call.Args = append(call.Args, plan.NewLiteral(true, types.Boolean))
	}
	if _, err := resolveOrdered(itself)(r, call); err != nil {
		return nil, err
	}
	if err := needExactly(r, call, 1, types.Boolean); err != nil {
		return nil, err
	}

	_, err := r.Constant(call, 1)
	return call, err
}

func sortArray(b *function.Batch, p *picks) {
	if vector.At[bool](b.Args[1], 0) {
		sortElements(b, p, ascending, true)
	} else {
		sortElements(b, p, descending, false)
	}
}

// sortElements sorts the first argument's arrays. Equal elements keep their order, which shows in the signs of zeros.
func sortElements(b *function.Batch, p *picks, direction int, nullsFirst bool) {
	elements := b.Args[0].Children[0]
	compare := ordering(elements)
	stably := func(i, j int32) int { return cmp.Or(direction*compare(i, j), int(i-j)) }

	addIf := func(span vector.Span, isNull bool) {
		for i := span.Start; i < span.End(); i++ {
			if elements.IsNull(int(i)) == isNull {
				p.add(i)
			}
		}
	}

	p.build(b, b.Args[0].Children, func(row int) {
		span := spanAt(b.Args[0], row)
		p.rows = slices.Grow(p.rows, int(span.Len))
		if nullsFirst {
			addIf(span, true)
		}

		start := len(p.rows)
		addIf(span, false)
		if err := cancel.Sort(b.Cancel.Err, p.rows[start:], stably); err != nil {
			b.Fail(err)
		}

		if !nullsFirst {
			addIf(span, true)
		}
	})
}
