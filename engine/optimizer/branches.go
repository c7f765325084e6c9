package optimizer

import (
	"slices"

	"fuseline/engine/aggregate"
	"fuseline/engine/plan"
)

// groupBranches gives each branch of a union the first phase of the aggregate above it:
//
//	Aggregate sum(v) by k (Union a b)
//
// becomes
//
//	Aggregate sum_final(s) by k (Union (Aggregate sum_partial(v) AS s by k (a)) (Aggregate ... (b)))
//
// That alone gains nothing, since the branches of a fused union fill the aggregate's tables themselves. So it is done
// only if the first phase can then go on below a join in some branch, and there are few groups in all.
func (q *query) groupBranches(node *plan.Aggregate, union *plan.Union) {
	if !slices.ContainsFunc(union.Branches, endsInJoin) || union.Aligned || aggregate.NeedsOrder(node) ||
		isGuarded(node) || slices.ContainsFunc(node.Exprs(), func(e *plan.Expr) bool { return hasSubquery(*e) }) ||
		slices.ContainsFunc(node.Keys, func(key plan.Item) bool { return !isExact(key.Expr) }) ||
		slices.ContainsFunc(node.Measures, canOverflow) {
		return
	}

	split := &plan.Union{}
	var firsts []*plan.Aggregate
	var last *phases
	var rows, groups float64

	for _, branch := range union.Branches {
		first, defined := &plan.Aggregate{Input: branch}, inBranch(union, branch)
		if last = inPhases(node.Measures, defined, plan.SetOf(union.Columns)); last == nil {
			return
		}

		first.Measures = last.first
		for _, key := range node.Keys {
			as := plan.NewColumn(key.As.Name, key.As.T)
			first.Keys = append(first.Keys, plan.Item{Expr: plan.Substitute(key.Expr, defined), As: as})
		}
		skipProjections(first, isPlain)
		rows, groups = rows+q.estimate(branch).rows, groups+q.estimateAnew(first).rows

		items := slices.Concat(plan.Pass(first.Output()[:len(first.Keys)]), last.fields)
		firsts, split.Branches = append(firsts, first), append(split.Branches, &plan.Project{Input: first, Items: items})
	}
	if groups*minShrink > rows {
		return
	}

	gains := false
	for _, first := range firsts {
		gains = q.groupProbeSide(first) || gains
	}
	if !gains {
		return
	}

	// The second phase reads the union in place of the last branch.
	defined := map[plan.ColumnID]plan.Expr{}
	for i, column := range split.Branches[len(firsts)-1].Output() {
		split.Columns = append(split.Columns, plan.NewColumn(column.Name, column.T))
		if defined[column.ID] = split.Columns[i]; i < len(node.Keys) {
			node.Keys[i].Expr = column
		}
	}
	node.Input, node.Measures = split, last.second
	redefine(node, defined)
}

func endsInJoin(n plan.Node) bool {
	if project, ok := n.(*plan.Project); ok {
		return endsInJoin(project.Input)
	}
	_, ok := n.(*plan.Join)
	return ok
}

// isPlain reports whether an item is a column or a constant, as the label of a branch is.
func isPlain(item plan.Item) bool {
	return len(item.Expr.Operands()) == 0 && !needsGuard(item) && !hasSubquery(item.Expr)
}
