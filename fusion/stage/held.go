package stage

import (
	"slices"

	"fuseline/engine/aggregate"
	"fuseline/engine/library"
	"fuseline/engine/operator"
	"fuseline/engine/plan"
	"fuseline/engine/sorting"
	"fuseline/engine/store"
	"fuseline/engine/types"
	"fuseline/engine/window"
	"fuseline/fusion/program"
)

// cutHeld adds a stage that ends in an operator.
func (c *cutter) cutHeld(
	name string, node, input plan.Node, columns []plan.Expr, f flow, open func(operator.Runtime) operator.Sink,
) *Stage {
	return c.cutStage(Sink{Kind: Held, Name: name, Node: node, Open: open}, input, columns, f)
}

// feedHeld adds a branch that reads all the columns of an earlier stage's operator.
func (c *cutter) feedHeld(run *program.Run, stage *Stage, columns []*plan.Column, f flow) int {
	c.addBranch(Source{Stage: stage, Columns: columns}, run, f)
	return 1
}

func (c *cutter) cutAggregate(node *plan.Aggregate, above flow) *Stage {
	columns := make([]plan.Expr, 0, len(node.Keys)+len(node.Measures))
	for _, key := range node.Keys {
		columns = append(columns, key.Expr)
	}
	for _, measure := range node.Measures {
		columns = append(columns, guardedArgs(measure)...)
	}

	// A sieve on a key drops whole groups, so it may as well drop their rows.
	f := flow{ordered: aggregate.NeedsOrder(node)}
	f.sieves = moveSieves(above.sieves, func(column *plan.Column) (input *plan.Column) {
		if i := slices.IndexFunc(node.Keys, func(key plan.Item) bool { return key.As.ID == column.ID }); i >= 0 {
			input, _ = node.Keys[i].Expr.(*plan.Column)
		}
		return input
	})

	return c.cutHeld("aggregate", node, node.Input, columns, f, func(rt operator.Runtime) operator.Sink {
		return store.NewEvictable(rt, "aggregate", aggregate.New(rt, node), plan.Types(node.Output()))
	})
}

// guardedArgs returns the arguments of a measure and then its filter, which the arguments do not run ahead of.
func guardedArgs(measure plan.Measure) []plan.Expr {
	if measure.Filter == nil {
		return measure.Call.Args
	}

	args := slices.Clone(measure.Call.Args)
	for i, arg := range args {
		if library.NeedsGuard(arg) {
			args[i] = &plan.Call{Name: plan.Case, Args: []plan.Expr{measure.Filter, arg, plan.Null(arg.Type())}, T: arg.Type()}
		}
	}
	return append(args, measure.Filter)
}

func (c *cutter) cutSort(node *plan.Sort, payload []*plan.Column, above flow) *Stage {
	limit := int64(plan.NoLimit)
	if above.wanted > 0 {
		limit = above.wanted
	}

	columns := slices.Concat(plan.Refs(payload), exprsOf(node))
	cutoff, f := &Cutoff{}, flow{}
	if key, ok := node.Keys[0].Expr.(*plan.Column); ok && limit != plan.NoLimit && onlyScans(node.Input) {
		f.sieves = []program.Sieve{{Column: key, Token: cutoff}}
	}

	cutoff.Sort = c.cutHeld("sort", node, node.Input, columns, f, func(rt operator.Runtime) operator.Sink {
		return store.NewEvictable(rt, "sort", sorting.New(rt, plan.Types(payload), node.Keys, limit), plan.Types(payload))
	})
	return cutoff.Sort
}

// onlyScans reports whether a node takes its rows one by one from tables. Below anything else a cutoff could come
// too early, or have an outer join make a row with a NULL key.
func onlyScans(node plan.Node) bool {
	switch node.(type) {
	case *plan.Scan, *plan.Filter, *plan.Project, *plan.Union:
		return !slices.ContainsFunc(node.Inputs(), func(input *plan.Node) bool { return !onlyScans(*input) })
	default:
		return false
	}
}

func (c *cutter) cutWindow(node *plan.Window) *Stage {
	columns := slices.Concat(plan.Refs(node.Input.Output()), exprsOf(node))
	return c.cutHeld("window", node, node.Input, columns, flow{}, func(rt operator.Runtime) operator.Sink {
		return store.NewEvictable(rt, "window", window.New(rt, node), plan.Types(node.Output()))
	})
}

func exprsOf(node plan.Node) []plan.Expr {
	var exprs []plan.Expr
	for _, slot := range node.Exprs() {
		exprs = append(exprs, *slot)
	}
	return exprs
}

func (c *cutter) cutSubquery(subquery *plan.Subquery) {
	switch {
	case subquery.Kind != plan.Scalar || len(subquery.Outer) > 0:
		c.refuse("A correlated, IN or EXISTS subquery in this place")
	case c.graph.Subqueries[subquery.Plan] == nil:
		columns := plan.Refs(subquery.Plan.Output())
		c.graph.Subqueries[subquery.Plan] = c.cutHeld("subquery", nil, subquery.Plan, columns, flow{},
			func(operator.Runtime) operator.Sink { return &operator.Scalar{} })
	}
}

func (c *cutter) feedReuse(run *program.Run, node *plan.Reuse, f flow) int {
	if shared := node.Shared; c.shared[shared] == nil {
		output := shared.Plan.Output()
		c.shared[shared] = c.cutHeld("buffer", nil, shared.Plan, plan.Refs(output),
			flow{ordered: !shared.Unordered && hasOrder(shared.Plan)}, openBuffer(plan.Types(output)))
	}

	run.Sieves = f.sieves
	fields := pick(node.Fields, positions(node.Columns, run.Inputs))
	c.addBranch(Source{Stage: c.shared[node.Shared], Name: node.Shared.Name, Columns: run.Inputs, Fields: fields}, run, f)
	return 1
}

// hasOrder reports whether the rows of a node come in an order that a query may rely on.
func hasOrder(node plan.Node) bool {
	switch node.(type) {
	case *plan.Aggregate, *plan.Join:
		return false
	case *plan.Sort:
		return true
	default:
		inputs := node.Inputs()
		return len(inputs) == 0 || slices.ContainsFunc(inputs, func(input *plan.Node) bool { return hasOrder(*input) })
	}
}

func openBuffer(columns []*types.Type) func(operator.Runtime) operator.Sink {
	return func(rt operator.Runtime) operator.Sink { return store.NewBuffer(rt, columns) }
}
