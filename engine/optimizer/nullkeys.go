package optimizer

import (
	"fuseline/engine/plan"
)

// dropNullGroups keeps from an aggregate the rows whose group a filter or a join above it drops for its NULL key:
//
//	Join (Aggregate sum(10 / x) by k ...) ... on k = id   gives   Aggregate sum(10 / x) by k (Filter isnotnull(k) ...)
//
// Spark infers such filters everywhere. Here a join drops NULL keys for nothing, so they are needed only as guards.
func dropNullGroups(q *query) {
	for _, tree := range q.trees() {
		needed := false
		eachNode(*tree, func(n plan.Node) { needed = needed || isGuardedAggregate(n) })
		if needed {
			dropNulls(*tree, plan.ColumnSet{})
		}
	}
}

func isGuardedAggregate(n plan.Node) bool {
	node, ok := n.(*plan.Aggregate)
	return ok && len(node.Keys) > 0 && isGuarded(node)
}

// dropNulls takes the columns whose NULLs are dropped above n, and adds to them on its way down.
func dropNulls(n plan.Node, dropped plan.ColumnSet) {
	if isVolatile(n) {
		for _, input := range n.Inputs() {
			dropNulls(*input, plan.ColumnSet{})
		}
		return
	}

	switch n := n.(type) {
	case *plan.Filter:
		addRejected(dropped, n.Condition, nil)
	case *plan.Project:
		for _, item := range n.Items {
			if dropped[item.As.ID] {
				addRejected(dropped, plan.Test(plan.NotNull, item.Expr), nil)
			}
		}
	case *plan.Union:
		for _, branch := range n.Branches {
			for i, column := range branch.Output() {
				dropped[column.ID] = dropped[n.Columns[i].ID]
			}
		}
	case *plan.Join:
		j := &joinTerms{Join: n}
		if !j.keepsLeft() {
			addRejected(dropped, n.Condition, plan.SetOf(n.Left.Output()))
		}
		if !j.keepsRight() && !n.NullAware {
			addRejected(dropped, n.Condition, plan.SetOf(n.Right.Output()))
		}
	case *plan.Aggregate:
		var terms []plan.Expr
		for _, key := range n.Keys {
			if dropped[key.As.ID] {
				terms = append(terms, plan.Test(plan.NotNull, key.Expr))
			}
		}
		if dropped = (plan.ColumnSet{}); len(terms) > 0 && isGuarded(n) {
			n.Input = push(n.Input, terms)
		} else {
			addRejected(dropped, plan.Conjunction(terms), nil)
		}
	case *plan.Sort, *plan.Generate:
	default:
		dropped = plan.ColumnSet{}
	}

	for _, input := range n.Inputs() {
		dropNulls(*input, dropped)
	}
}

// addRejected adds the columns for whose NULL a condition is never true. If among is not nil, it takes only from those.
func addRejected(dropped plan.ColumnSet, condition plan.Expr, among plan.ColumnSet) {
	const maxColumns = 16 // a term is searched once for each

	for _, term := range plan.Conjuncts(condition) {
		used := plan.ColumnSet{}
		if used.AddUsed(term); len(used) > maxColumns {
			continue
		}
		for id := range used {
			if (among == nil || among[id]) && rejectsNulls(term, plan.ColumnSet{id: true}) {
				dropped[id] = true
			}
		}
	}
}
