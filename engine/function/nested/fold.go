package nested

import (
	"slices"

	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// folds are the functions in which one call of the lambda decides what the next one is, or whether there is one. They
// work in rounds: the first elements of all the rows, then the second elements of those that go on, and so forth.
var folds = []function.Function{
	{
		Name:    "exists",
		Doc:     "Whether a lambda is true for some element of an array; NULL if it is not, but is NULL for one.",
		Example: function.Example{SQL: "exists(array(1, 2), x -> x > 1)", Result: "true"},
		Resolve: taking(2, 2, resolveQuantifier), Bind: bindQuantifier(true), InRounds: true,
	},
	{
		Name:    "forall",
		Doc:     "Whether a lambda is true for every element of an array; NULL if it is never false, but once NULL.",
		Example: function.Example{SQL: "forall(array(1, 2), x -> x > 1)", Result: "false"},
		Resolve: taking(2, 2, resolveQuantifier), Bind: bindQuantifier(false), InRounds: true,
	},
	{
		Name: "aggregate", Aliases: []string{"reduce"},
		Doc:     "Folds an array into a start value with a lambda, and passes the result through a second one if given.",
		Example: function.Example{SQL: "aggregate(array(1, 2, 3), 0, (sum, x) -> sum + x, sum -> -sum)", Result: "-6"},
		Resolve: taking(3, 4, resolveAggregate), Lower: delayStart, Bind: bindAggregate, InRounds: true,
	},
}

func resolveQuantifier(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	array, err := need(call, 0, types.ArrayID)
	if err != nil {
		return nil, err
	}
	if _, err := bindLambda(r, call, 1, array.Elem); err != nil {
		return nil, err
	}

	call.T = types.Boolean
	return call, needResult(r, call, 1, types.Boolean)
}

// bindQuantifier binds the kernel that looks for an element for which the lambda has the settling value.
func bindQuantifier(settling bool) function.Binder {
	return func(s function.Signature) function.Kernel {
		c := newCalls(s.Args[0].Elem)
		var open []int32

		return func(b *function.Batch) {
			array, out := b.Args[0], function.Results[bool](b)
			open = b.Live.Select(open)
			for _, row := range open {
				out[row] = !settling
			}

			for index := int32(0); ; index++ {
				c.clear()
				for _, row := range open {
					if at := within(spanAt(array, int(row)), index); at != missing {
						c.add(int(row), at)
					}
				}
				if len(c.parents) == 0 {
					return
				}

				results, count := c.apply(b, b.Lambdas[0], array.Children[0])
				open = open[:0]
				for i, row := range c.parents[:count] {
					if results.IsNull(i) {
						b.Out.SetNull(int(row))
					} else if vector.At[bool](results, i) == settling {
						b.Out.Put(int(row), settling)
						continue
					}
					open = append(open, row)
				}
			}
		}
	}
}

func resolveAggregate(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	array, err := need(call, 0, types.ArrayID)
	if err != nil {
		return nil, err
	}

	state := call.Args[1].Type()
	if _, err := bindLambda(r, call, 2, state, array.Elem); err != nil {
		return nil, err
	}
	if call.T = state; len(call.Args) == 4 {
		if call.T, err = bindLambda(r, call, 3, state); err != nil {
			return nil, err
		}
	}
	return call, needResult(r, call, 2, state)
}

// delayStart makes the start value a lambda without parameters. It is then computed only where there is an array, and
// its being NULL does not make the result so.
func delayStart(call *plan.Call) *plan.Call {
	if _, isDelayed := call.Args[1].(*plan.Lambda); isDelayed {
		return nil
	}

	delayed := *call
	delayed.Args = slices.Clone(call.Args)
	delayed.Args[1] = &plan.Lambda{Body: call.Args[1]}
	return &delayed
}

// folder is the state of aggregate.
type folder struct {
	start, merge, finish *calls

	// A lambda's results may point into its arguments, so each round copies them to the vector that it did not read.
	states, spare *vector.Vector
	final         *vector.Vector // row for row with the batch

	open, going []int32
}

func bindAggregate(s function.Signature) function.Kernel {
	state := s.Args[1]
	f := &folder{
		start: newCalls(), merge: newCalls(state, s.Args[0].Elem), finish: newCalls(state),
		states: vector.New(state), spare: vector.New(state), final: vector.New(state),
	}
	return f.kernel
}

func (f *folder) kernel(b *function.Batch) {
	f.start.clear()
	for row := range b.Live.Rows() {
		f.start.add(row)
	}
	results, count := f.start.apply(b, b.Lambdas[0])
	f.open = append(f.open[:0], f.start.parents[:count]...)

	f.final.Reset(b.Len)
	for index := int32(0); f.prepareRound(b, index, results); index++ {
		results, count = f.merge.apply(b, b.Lambdas[1], f.states, b.Args[0].Children[0])
		f.open = append(f.open[:0], f.merge.parents[:count]...)
	}

	b.Out.Reset(b.Len)
	f.finish.clear()
	for row := range b.Live.Rows() {
		if b.Err == nil || row < b.Row {
			f.finish.add(row, int32(row))
		}
	}
	f.deliver(b)
}

// prepareRound takes the states of the open rows, and sets up a call for each that has an element at the index. It
// reports whether any does.
func (f *folder) prepareRound(b *function.Batch, index int32, states *vector.Vector) bool {
	f.merge.clear()
	f.going = f.going[:0]

	for i, row := range f.open {
		if at := within(spanAt(b.Args[0], int(row)), index); at != missing {
			f.merge.add(int(row), int32(len(f.going)), at)
			f.going = append(f.going, int32(i))
			continue
		}

		if !b.HasRoom() && int(row) > b.Live.First() && b.Lambdas[0].IsRepeatable() {
			b.StopBefore(int(row))
			break
		}
		before := f.final.Made()
		f.final.Set(int(row), states, i)
		b.Spend(f.final.Made() - before)
	}

	f.states, f.spare = f.spare, f.states
	f.states.Reset(0)
	f.states.AppendRows(states, f.going)
	return len(f.going) > 0
}

// deliver fills the result from the final states of the rows that have not failed.
func (f *folder) deliver(b *function.Batch) {
	rows := f.finish.parents
	if len(b.Lambdas) < 3 || len(rows) == 0 {
		for _, row := range rows {
			b.Out.Set(int(row), f.final, int(row))
		}
		return
	}

	results, count := f.finish.apply(b, b.Lambdas[2], f.final)
	for i, row := range rows[:count] {
		b.Out.Set(int(row), results, i)
	}
}
