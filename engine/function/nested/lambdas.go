package nested

import (
	"slices"

	"fuseline/engine/coerce"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// bindLambda resolves argument i as a lambda of the given parameters, and returns its type. Any other expression is
// taken as the body of a lambda that ignores them.
func bindLambda(r *function.Resolver, call *plan.Call, i int, params ...*types.Type) (*types.Type, error) {
	lambda, ok := call.Args[i].(*plan.Lambda)
	if !ok {
		lambda = &plan.Lambda{Body: call.Args[i]}
		for n, t := range params {
			lambda.Params = append(lambda.Params, &plan.Variable{Name: "_" + string(rune('a'+n)), T: t})
		}
	}

	bound, err := r.BindLambda(lambda, params...)
	if err != nil {
		return nil, err
	}
	call.Args[i] = bound
	return bound.Type(), nil
}

// needResult checks that the lambda at argument i gives a type, but for the names of fields, or a bare NULL.
func needResult(r *function.Resolver, call *plan.Call, i int, want *types.Type) error {
	lambda := call.Args[i].(*plan.Lambda)
	if !isVoid(lambda) && !coerce.SameShape(lambda.Type(), want) {
		return function.WrongType(call, i, "a lambda that gives "+want.SQL())
	}
	call.Args[i] = &plan.Lambda{Params: lambda.Params, Body: r.Cast(lambda.Body, want)}
	return nil
}

// maxCalls is the most calls of a lambda that are made at once. It bounds the lambda's registers however long the
// lists are, and keeps them in cache.
const maxCalls = 4096

// calls is calls of a lambda, waiting to be made together. Each belongs to a row of the batch, its parent.
type calls struct {
	parents []int32
	args    []picks // for each parameter, the rows of its source
	tile    vector.Tile
}

func newCalls(params ...*types.Type) *calls {
	c := &calls{args: make([]picks, len(params))}
	for _, t := range params {
		c.tile.Columns = append(c.tile.Columns, vector.New(t))
	}
	return c
}

func (c *calls) clear() {
	c.parents = c.parents[:0]
	for i := range c.args {
		c.args[i].clear()
	}
}

// drop removes the first calls.
func (c *calls) drop(count int) {
	c.parents = slices.Delete(c.parents, 0, count)
	for i := range c.args {
		c.args[i].rows = slices.Delete(c.args[i].rows, 0, count)
	}
}

// add adds a call whose arguments are the given rows of their sources. Parents come in order.
func (c *calls) add(parent int, rows ...int32) {
	c.parents = append(c.parents, int32(parent))
	for i := range c.args {
		c.args[i].add(rows[i])
	}
}

// addRuns adds so many calls, whose arguments are runs of rows that start at the given ones.
func (c *calls) addRuns(parent int, count int32, starts ...int32) {
	for range count {
		c.parents = append(c.parents, int32(parent))
	}
	for i := range c.args {
		c.args[i].addSpan(vector.Span{Start: starts[i], Len: count})
	}
}

// apply makes the calls, and returns their results and how many there are. If one fails, so does its parent, and only
// those before it count. A parameter whose source is nil gets the numbers of the rows themselves.
func (c *calls) apply(b *function.Batch, lambda function.Lambda, sources ...*vector.Vector) (*vector.Vector, int) {
	for i, param := range c.tile.Columns {
		if sources[i] == nil {
			vector.Borrow(param, c.args[i].rows)
		} else {
			c.args[i].gather(param, sources[i])
		}
	}

	c.tile.Len = len(c.parents)
	results, failed, err := lambda.Apply(&c.tile, c.parents)
	if err != nil {
		b.Row, b.Err = int(c.parents[failed]), err
		return results, failed
	}
	return results, len(c.parents)
}

// stream makes calls of a batch's only lambda in order, as they are added, and hands on each lot of results.
type stream struct {
	*calls
	batch   *function.Batch
	sources []*vector.Vector
	consume func(results *vector.Vector, count int)
}

func (c *calls) stream(b *function.Batch, consume func(*vector.Vector, int), sources ...*vector.Vector) stream {
	c.clear()
	return stream{c, b, sources, consume}
}

// add is that of calls, until a row has failed.
func (s stream) add(parent int, rows ...int32) {
	if s.batch.Err != nil {
		return
	}
	if s.calls.add(parent, rows...); len(s.parents) == maxCalls {
		s.flush()
	}
}

// addRuns is that of calls with two parameters, until a row has failed.
func (s stream) addRuns(parent int, count, first, second int32) {
	for done := int32(0); done < count && s.batch.Err == nil; {
		lot := min(count-done, int32(maxCalls-len(s.parents)))
		if s.calls.addRuns(parent, lot, first+done, second+done); len(s.parents) == maxCalls {
			s.flush()
		}
		done += lot
	}
}

// flush makes the calls that wait. If the lambda runs out of room within the batch's first row, that row goes on anyway.
func (s stream) flush() {
	b := s.batch
	for row, err := b.Row, b.Err; len(s.parents) > 0; b.Row, b.Err = row, err {
		results, count := s.apply(b, b.Lambdas[0], s.sources...)
		s.consume(results, count)

		if !function.IsFull(b.Err) || b.Row > b.Live.First() {
			s.clear()
			return
		}
		s.drop(count)
	}
}

// run has feed add the calls of each live row, and makes them all.
func (s stream) run(feed func(row int)) {
	function.Each(s.batch, feed)
	s.flush()
}

// isTrue reports whether a boolean of any form is true in a row.
func isTrue(v *vector.Vector, row int) bool { return !v.IsNull(row) && vector.At[bool](v, row) }
