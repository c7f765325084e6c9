package nested

import (
	"iter"
	"slices"
	"sort"

	"fuseline/engine/cancel"
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var comparators = []function.Function{{
	Name:    "array_sort",
	Doc:     "An array in ascending order with NULLs last, or in that of a lambda which compares two elements.",
	Example: function.Example{SQL: "array_sort(array(1, 3, 2), (x, y) -> y - x)", Result: "[3, 2, 1]"},
	Resolve: taking(1, 2, resolveArraySort), Bind: bindArraySort, InRounds: true,
	Fails: func(call *plan.Call) bool { return len(call.Args) == 2 },
}}

func resolveArraySort(r *function.Resolver, call *plan.Call) (_ plan.Expr, err error) {
	if call.T, err = need(call, 0, types.ArrayID); err != nil {
		return nil, err
	}
	if len(call.Args) == 1 {
		return call, function.NeedOrder(call, call.T)
	}

	result, err := bindLambda(r, call, 1, call.T.Elem, call.T.Elem)
	if err == nil && result.ID != types.IntID {
		err = errs.TypeMismatch.Sub("UNEXPECTED_RETURN_TYPE").New(
			"The lambda of `array_sort` must give INT, not %s.", result.SQL())
	}
	return call, err
}

func bindArraySort(s function.Signature) function.Kernel {
	if len(s.Args) == 1 || s.Result.Elem.ID == types.VoidID {
		return picking(func(b *function.Batch, p *picks) { sortElements(b, p, ascending, false) })(s)
	}
	return (&lambdaSort{calls: newCalls(s.Result.Elem, s.Result.Elem)}).kernel
}

// lambdaSort sorts all the arrays of a tile side by side. The sort of each is a coroutine that pauses at every
// comparison, so that one round of the lambda answers a comparison for each.
type lambdaSort struct {
	calls *calls
	order picks
	sorts []*pausedSort
}

// pausedSort is the sort of one row's array.
type pausedSort struct {
	row    int
	answer int32 // to the last comparison
	next   func() (x, y int32, ok bool)
	stop   func()
}

func (s *lambdaSort) kernel(b *function.Batch) {
	array := b.Args[0]
	s.order.build(b, array.Children, func(row int) { s.order.addSpan(spanAt(array, row)) })

	s.sorts = s.sorts[:0]
	for row := range b.Live.Rows() {
		if span := spanAt(b.Out, row); (b.Err == nil || row < b.Row) && span.Len > 1 {
			paused := startSort(row, s.order.rows[span.Start:span.End()])
			defer paused.stop()
			s.sorts = append(s.sorts, paused)
		}
	}

	for s.askAll() {
		s.answerAll(b)
	}
	s.order.gather(b.Out.Children[0], array.Children[0])
}

// askAll runs each sort up to its next comparison, and reports whether any has one.
func (s *lambdaSort) askAll() bool {
	s.calls.clear()
	s.sorts = slices.DeleteFunc(s.sorts, func(paused *pausedSort) bool {
		x, y, ok := paused.next()
		if ok {
			s.calls.add(paused.row, x, y)
		}
		return !ok
	})
	return len(s.sorts) > 0
}

// answerAll makes the comparisons. If one fails, the sorts from there on are given up.
func (s *lambdaSort) answerAll(b *function.Batch) {
	elements := b.Args[0].Children[0]
	results, count := s.calls.apply(b, b.Lambdas[0], elements, elements)
	s.sorts = s.sorts[:count]

	for i, paused := range s.sorts {
		if results.IsNull(i) {
			b.Row, s.sorts = paused.row, s.sorts[:i]
			b.Fail(errs.ComparatorReturnsNull.New("The lambda of `array_sort` gave NULL, which orders nothing."))
			return
		}
		paused.answer = vector.At[int32](results, i)
	}
}

func startSort(row int, order []int32) *pausedSort {
	paused := &pausedSort{row: row}
	paused.next, paused.stop = iter.Pull2(func(ask func(x, y int32) bool) {
		var givenUp cancel.Flag
		sortLikeJava(&givenUp, order, func(x, y int32) int {
			if !givenUp.IsRaised() && !ask(x, y) {
				givenUp.Cancel()
			}
			return int(paused.answer)
		})
	})
	return paused
}

// sortLikeJava is a stable sort. People write comparators that never say "equal", under which the order of ties
// depends on the questions asked. So a short array gets the questions that Java asks: the run at its start is kept, or
// turned round if it falls, and the rest is put in by binary search.
func sortLikeJava(givenUp *cancel.Flag, order []int32, compare func(x, y int32) int) {
	const shortestMerged = 32
	if len(order) >= shortestMerged {
		_ = cancel.SortStable(givenUp.Err, order, compare) // then nobody reads the order
		return
	}

	run, falls := 2, compare(order[1], order[0]) < 0
	for run < len(order) && compare(order[run], order[run-1]) < 0 == falls {
		run++
	}
	if falls {
		slices.Reverse(order[:run])
	}

	for ; run < len(order); run++ {
		next := order[run]
		at := sort.Search(run, func(i int) bool { return compare(next, order[i]) < 0 })
		copy(order[at+1:], order[at:run])
		order[at] = next
	}
}
