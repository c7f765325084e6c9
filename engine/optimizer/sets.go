package optimizer

import (
	"slices"

	"fuseline/engine/aggregate"
	"fuseline/engine/plan"
)

// aggregateFirst groups the rows by all the keys of some grouping sets before it makes a copy of them for each set:
//
//	Aggregate sum(v) by a, b, set (Expand ...)
//
// becomes
//
//	Aggregate sum_final(s) by a, b, set (Expand (Aggregate sum_partial(v) AS s by a, b ...))
//
// So the copies are of groups, not of rows.
func aggregateFirst(q *query, root plan.Node) plan.Node {
	return bottomUp(root, func(n plan.Node) plan.Node {
		if node, ok := n.(*plan.Aggregate); ok && !aggregate.NeedsOrder(node) && !isVolatile(node) {
			if expand, ok := node.Input.(*plan.Expand); ok && len(expand.Projections) > 1 && !isVolatile(expand) {
				return q.splitAround(node, expand)
			}
		}
		return n
	})
}

// splitAround changes nothing unless every measure can be computed in phases, from what all the projections agree on.
func (q *query) splitAround(node *plan.Aggregate, expand *plan.Expand) plan.Node {
	common, same := map[plan.ColumnID]plan.Expr{}, plan.ColumnSet{}
	for i, column := range expand.Columns {
		first := expand.Projections[0][i]
		if !slices.ContainsFunc(expand.Projections, func(row []plan.Expr) bool { return !plan.Equal(row[i], first) }) {
			common[column.ID], same[column.ID] = first, true
		}
	}

	keyed := plan.ColumnSet{}
	for _, key := range node.Keys {
		keyed.AddUsed(key.Expr)
	}
	split := &plan.Expand{
		Projections: eachAlongside(expand.Projections, expand.Columns, keyed), Columns: keyed.Keep(expand.Columns),
	}

	first := &plan.Aggregate{Input: expand.Input}
	for _, column := range usedBy(split).Keep(expand.Input.Output()) {
		if !isExact(column) {
			return node
		}
		first.Keys = append(first.Keys, plan.Item{Expr: column, As: plan.NewColumn(column.Name, column.T)})
	}
	if len(first.Keys) == 0 {
		return node
	}

	phases := inPhases(node.Measures, common, same)
	if phases == nil {
		return node
	}
	first.Measures = phases.first
	for _, field := range phases.fields {
		for row := range split.Projections {
			split.Projections[row] = append(split.Projections[row], field.Expr)
		}
		split.Columns = append(split.Columns, field.As)
	}

	keys := map[plan.ColumnID]plan.Expr{}
	for _, key := range first.Keys {
		keys[key.Expr.(*plan.Column).ID] = key.As
	}
	redefine(split, keys)
	split.Input, node.Input, node.Measures = first, split, phases.second
	return q.cascade(node, split, first, phases)
}
