package eval

import (
	"slices"

	"fuseline/engine/cancel"
	"fuseline/engine/function"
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
}

func newClosure(l *lambda, flag *cancel.Flag) *closure {
	c := &closure{lambda: l, machine: NewMachine(l.code.Program, flag), empty: vector.NewConst(l.result, nil)}
	for _, capture := range l.captures {
		c.gathered = append(c.gathered, vector.New(capture.Type()))
	}
	return c
}

func (c *call) bindLambdas(partition int, host Host) {
	for i, l := range c.origin.lambdas {
		if i == len(c.batch.Lambdas) {
			c.batch.Lambdas = append(c.batch.Lambdas, newClosure(l, c.batch.Cancel))
		}
		c.batch.Lambdas[i].(*closure).machine.Bind(l.code, partition, host)
	}
}

// lendCaptures hands each closure its share of the values that follow the call's own arguments.
func (c *call) lendCaptures() {
	rest := c.args[len(c.batch.Args):]
	for _, l := range c.batch.Lambdas {
		closure := l.(*closure)
		closure.captured, rest = rest[:len(closure.captures)], rest[len(closure.captures):]
	}
}

var _ function.Lambda = (*closure)(nil)

func (c *closure) Apply(params *vector.Tile, parents []int32) (*vector.Vector, int, error) {
	c.params, c.parents = params, parents
	c.machine.Start(c, params.Len, params.Live)

	tile, _, _ := c.machine.Next()
	if tile != nil {
		return tile.Columns[0], c.machine.failed, c.machine.err
	}
	return c.empty, c.machine.failed, c.machine.err
}

// Column makes the closure its program's Input.
func (c *closure) Column(i int, _ vector.Bits) (*vector.Vector, error) {
	if i < c.arity {
		return c.params.Columns[i], nil
	}

	i -= c.arity
	c.gathered[i].Gather(c.captured[i], c.parents)
	return c.gathered[i], nil
}
