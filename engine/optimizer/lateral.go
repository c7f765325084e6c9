package optimizer

import "fuseline/engine/plan"

// joinLateral turns a lateral join into a plain one, whose right side is run once for all the left rows.
func (q *query) joinLateral(n *plan.LateralJoin) plan.Node {
	output := n.Output()

	u := newUnnester(q, n.Left, n.Outer)
	right, b := u.unnest(n.Right)
	terms := append(u.matches(b), plan.Conjuncts(n.Condition)...)

	join := &plan.Join{Kind: n.Kind, Left: u.input, Right: right, Condition: plan.Conjunction(terms)}
	if needsJoin(join.Condition) {
		return giving(q.joinInCondition(join), output)
	}
	return giving(join, output)
}
