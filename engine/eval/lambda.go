package eval

import (
	"cmp"
	"slices"

	"fuseline/engine/cancel"
	"fuseline/engine/function"
	"fuseline/engine/limit"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// lambda is the body of a lambda as a program of its own, whose input is the parameters and then the captures.
type lambda struct {
	code     *Code
	arity    int
	result   *types.Type
	captures []plan.Expr // the columns, and the variables of outer lambdas, that the body reads
}

func compileLambda(e *plan.Lambda) *lambda {
	var inputs []plan.Expr
	for _, param := range e.Params {
		inputs = append(inputs, param)
	}

	var inner []*plan.Variable
	plan.Walk(e.Body, func(e plan.Expr) bool {
		switch e := e.(type) {
		case *plan.Lambda:
			inner = append(inner, e.Params...)
		case *plan.Column, *plan.Variable:
			variable, _ := e.(*plan.Variable)
			known := slices.ContainsFunc(inputs, func(input plan.Expr) bool { return plan.SameHead(input, e) })
			if !known && !slices.Contains(inner, variable) {
				inputs = append(inputs, e)
			}
		}
		return true
	})

	b := newBuilder(inputs)
	b.Exit([]plan.Expr{e.Body})
	return &lambda{b.Finish(), len(e.Params), e.Type(), inputs[len(e.Params):]}
}

// closure is a lambda as one machine runs it.
type closure struct {
	*lambda
	machine *Machine

	captured []*vector.Vector // row for row with the outer tile
	gathered []*vector.Vector // row for row with the parameters
	params   *vector.Tile
	parents  []int32
	empty    *vector.Vector // the result when no row has one

	pace      pace
	all       vector.Bits
	collected *vector.Vector // the results, if they come in several tiles
}

func newClosure(l *lambda, flag *cancel.Flag, room Room, isRepeatable bool) *closure {
	c := &closure{lambda: l, machine: NewMachine(l.code.Program, flag), empty: vector.NewConst(l.result, nil)}
	c.machine.Room, c.machine.givesUp = room, isRepeatable
	for _, capture := range l.captures {
		c.gathered = append(c.gathered, vector.New(capture.Type()))
	}
	return c
}

func (c *call) bindLambdas(partition int, host Host) {
	for i, l := range c.origin.lambdas {
		if i == len(c.batch.Lambdas) {
			c.batch.Lambdas = append(c.batch.Lambdas, newClosure(l, c.batch.Cancel, c.room, c.repeatable))
		}
		c.batch.Lambdas[i].(*closure).machine.Bind(l.code, partition, host)
	}
}

// lendCaptures hands each closure its share of the values that follow the call's own arguments, and the call's room.
func (c *call) lendCaptures() {
	rest := c.args[len(c.batch.Args):]
	for _, l := range c.batch.Lambdas {
		closure := l.(*closure)
		closure.captured, rest = rest[:len(closure.captures)], rest[len(closure.captures):]
		closure.machine.Room.Bytes = c.room.Bytes
	}
}

var _ function.Lambda = (*closure)(nil)

func (c *closure) Apply(params *vector.Tile, parents []int32) (*vector.Vector, int, error) {
	c.params, c.parents = params, parents
	live := params.Live
	if live == nil {
		c.all = c.all.All(params.Len)
		live = c.all
	}

	if !c.IsRepeatable() {
		return c.applyToAll(live)
	}

	result := c.empty
	failed, err := c.pace.run(live, func(live vector.Bits) (int, error) {
		m := c.machine
		m.Start(c, c.params.Len, live)

		// The result may be a view of little, but the caller will copy it.
		if tile, _, _ := m.Next(); tile != nil {
			result = tile.Columns[0]
			if row := result.Overflow(tile.Live, m.Room.Bytes); row > 0 {
				m.postpone(row)
			}
		}
		return m.failed, m.err
	})
	return result, failed, err
}

// applyToAll is Apply for a lambda that cannot leave rows for later.
func (c *closure) applyToAll(live vector.Bits) (*vector.Vector, int, error) {
	m := c.machine
	m.Start(c, c.params.Len, live)

	tile, _, _ := m.Next()
	if tile == nil {
		return c.empty, m.failed, m.err
	}
	if len(m.rests) == 0 && tile.Columns[0].Overflow(tile.Live, limit.LambdaBytes.Most) == 0 {
		return tile.Columns[0], m.failed, m.err
	}

	if c.collected == nil {
		c.collected = vector.New(c.result)
	}
	c.collected.Reset(tile.Len)
	for before := c.collected.Made(); tile != nil; tile, _, _ = m.Next() {
		for row := range tile.Live.Rows() {
			if err := c.mayCollect(c.collected.Made() - before); err != nil {
				return c.empty, live.First(), err
			}
			c.collected.Set(row, tile.Columns[0], row)
		}
	}
	return c.collected, m.failed, m.err
}

// mayCollect returns an error if results of so many bytes are not to grow any more.
func (c *closure) mayCollect(bytes int) error {
	if huge := c.machine.Room.Huge; huge != nil && bytes > hugeBytes {
		return cmp.Or(limit.LambdaBytes.Check(bytes), huge())
	}
	return limit.LambdaBytes.Check(bytes)
}

func (c *closure) IsRepeatable() bool { return c.machine.givesUp }

// Column makes the closure its program's Input.
func (c *closure) Column(i int, _ vector.Bits) (*vector.Vector, error) {
	if i < c.arity {
		return c.params.Columns[i], nil
	}

	i -= c.arity
	c.gathered[i].Gather(c.captured[i], c.parents)
	return c.gathered[i], nil
}
