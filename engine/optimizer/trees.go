package optimizer

import (
	"slices"

	"fuseline/engine/library"
	"fuseline/engine/plan"
)

// eachNode visits the nodes of one tree, parents first.
func eachNode(n plan.Node, visit func(plan.Node)) {
	visit(n)
	for _, input := range n.Inputs() {
		eachNode(*input, visit)
	}
}

// eachSubquery visits the subqueries in a node's own expressions.
func eachSubquery(n plan.Node, visit func(*plan.Subquery)) {
	for _, slot := range n.Exprs() {
		plan.Walk(*slot, func(e plan.Expr) bool {
			if subquery, ok := e.(*plan.Subquery); ok {
				visit(subquery)
			}
			return true
		})
	}
}

func hasSubquery(e plan.Expr) bool {
	return plan.Contains(e, func(e plan.Expr) bool { _, ok := e.(*plan.Subquery); return ok })
}

// eachPlace visits the places that hold the nodes of a tree, inputs first.
func eachPlace(place *plan.Node, visit func(*plan.Node)) {
	for _, input := range (*place).Inputs() {
		eachPlace(input, visit)
	}
	visit(place)
}

// aggregates returns the places of all the query's aggregates.
func (q *query) aggregates() (places []*plan.Node) {
	for _, tree := range q.trees() {
		eachPlace(tree, func(place *plan.Node) {
			if _, ok := (*place).(*plan.Aggregate); ok {
				places = append(places, place)
			}
		})
	}
	return places
}

// bottomUp applies a rule to every node of a tree, inputs first.
func bottomUp(n plan.Node, rule func(plan.Node) plan.Node) plan.Node {
	eachPlace(&n, func(place *plan.Node) { *place = rule(*place) })
	return n
}

// usedBy returns the columns that a node's own expressions read.
func usedBy(n plan.Node) plan.ColumnSet {
	used := plan.ColumnSet{}
	for _, slot := range n.Exprs() {
		used.AddUsed(*slot)
	}
	return used
}

func readsAny(e plan.Expr, columns plan.ColumnSet) bool {
	return plan.Contains(e, func(e plan.Expr) bool {
		column, ok := e.(*plan.Column)
		return ok && columns[column.ID]
	})
}

// isVolatile reports whether one of a node's own expressions is.
func isVolatile(n plan.Node) bool {
	return slices.ContainsFunc(n.Exprs(), func(slot *plan.Expr) bool { return library.IsVolatile(*slot) })
}

// isGuarded reports whether one of a node's own expressions needs a guard.
func isGuarded(n plan.Node) bool {
	return slices.ContainsFunc(n.Exprs(), func(slot *plan.Expr) bool { return library.NeedsGuard(*slot) })
}

// filtered returns n under a filter of the given terms, if there are any.
func filtered(n plan.Node, terms []plan.Expr) plan.Node {
	if len(terms) == 0 {
		return n
	}
	return &plan.Filter{Input: n, Condition: plan.Conjunction(terms)}
}

// giving returns a node whose output is just the given columns of n.
func giving(n plan.Node, columns []*plan.Column) plan.Node {
	if slices.EqualFunc(n.Output(), columns, func(a, b *plan.Column) bool { return a.ID == b.ID }) {
		return n
	}
	return &plan.Project{Input: n, Items: plan.Pass(columns)}
}

// definitions returns the expression behind each column that some items compute.
func definitions(items []plan.Item) map[plan.ColumnID]plan.Expr {
	defined := make(map[plan.ColumnID]plan.Expr, len(items))
	for _, item := range items {
		if !plan.SameHead(item.Expr, item.As) {
			defined[item.As.ID] = item.Expr
		}
	}
	return defined
}

// inBranch returns what each column of a union is in one of its branches.
func inBranch(union *plan.Union, branch plan.Node) map[plan.ColumnID]plan.Expr {
	defined := make(map[plan.ColumnID]plan.Expr, len(union.Columns))
	for i, column := range branch.Output() {
		defined[union.Columns[i].ID] = column
	}
	return defined
}

func emptied(n plan.Node) plan.Node { return &plan.Values{Columns: n.Output()} }

func isEmpty(n plan.Node) bool {
	values, ok := n.(*plan.Values)
	return ok && len(values.Rows) == 0
}
