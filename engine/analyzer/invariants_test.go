package analyzer_test

import (
	"fmt"
	"maps"
	"slices"

	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// inspector checks what Analyze promises of its result.
type inspector struct {
	nodes   map[plan.Node]bool
	defined plan.ColumnSet
	faults  []string
}

func faultsOf(root plan.Node) []string {
	i := inspector{nodes: map[plan.Node]bool{}, defined: plan.ColumnSet{}}
	i.node(root, nil)
	return i.faults
}

func (i *inspector) require(holds bool, format string, args ...any) {
	if !holds {
		i.faults = append(i.faults, fmt.Sprintf(format, args...))
	}
}

func (i *inspector) node(node plan.Node, outer []*plan.Column) {
	i.require(!i.nodes[node], "a %T has two parents", node)
	i.nodes[node] = true

	fromInputs := plan.ColumnSet{}
	for position, input := range node.Inputs() {
		if lateral, ok := node.(*plan.LateralJoin); ok && position == 1 {
			i.node(*input, lateral.Outer)
		} else {
			i.node(*input, outer)
		}
		maps.Copy(fromInputs, plan.SetOf((*input).Output()))
	}

	output := node.Output()
	i.require(len(plan.SetOf(output)) == len(output), "a %T gives a column twice", node)
	for _, column := range output {
		i.require(column.T.Find(types.UnsupportedID) == nil, "%s has an unsupported type", column.Name)
		i.require(fromInputs[column.ID] || !i.defined[column.ID], "%s is defined twice", column.Name)
		i.defined[column.ID] = true
	}

	maps.Copy(fromInputs, plan.SetOf(outer))
	for _, slot := range node.Exprs() {
		plan.Walk(*slot, func(e plan.Expr) bool { return i.expr(e, fromInputs) })
	}
	i.particulars(node)
}

func (i *inspector) expr(e plan.Expr, visible plan.ColumnSet) bool {
	i.require(e.Type() != nil, "a %T has no type", e)

	switch e := e.(type) {
	case *plan.Column:
		i.require(visible[e.ID], "%s is read where no input has it", e.Name)
	case *plan.Subquery:
		if !i.nodes[e.Plan] {
			i.node(e.Plan, e.Outer)
		}
	}
	return true
}

func (i *inspector) particulars(node plan.Node) {
	fits := func(found []*types.Type) {
		i.require(slices.EqualFunc(found, plan.Types(node.Output()), (*types.Type).Equal), "the types in a %T differ", node)
	}

	switch n := node.(type) {
	case *plan.Reuse:
		if !i.nodes[n.Shared.Plan] {
			i.node(n.Shared.Plan, nil)
		}
		fits(plan.Types(n.Shared.Plan.Output()))
	case *plan.Union, *plan.Recursion:
		for _, input := range n.Inputs() {
			fits(plan.Types((*input).Output()))
		}
	case *plan.Values:
		for _, row := range n.Rows {
			fits(plan.Types(row))
		}
	case *plan.Expand:
		for _, row := range n.Projections {
			fits(plan.Types(row))
		}
	case *plan.Project:
		for _, item := range n.Items {
			i.require(item.Expr.Type().Equal(item.As.T), "%s is not of its expression's type", item.As.Name)
		}
	}
}
