package optimizer

import (
	"slices"

	"fuseline/engine/aggregate"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// An aggregate goes below a join if it is expected to leave at most one row in minShrink of at least minEagerRows.
const (
	minShrink    = 4
	minEagerRows = 100_000

	// A row that fetches many strings costs so much more than the early aggregate that a smaller gain will do.
	manyStrings, minShrinkOfManyStrings = 4, 1.25
)

// aggregateEagerly groups the rows that probe a join before they fetch its strings, only to be grouped by them:
//
//	Aggregate sum(price) by name (Join sales, customers on customer = id)
//
// becomes
//
//	Aggregate sum_final(s) by name (Join (Aggregate sum_partial(price) AS s by customer (sales)), customers ...)
//
// A group meets the same partners as each of its rows did, so it counts as often.
func aggregateEagerly(q *query, root plan.Node) plan.Node {
	return bottomUp(root, func(n plan.Node) plan.Node {
		node, ok := n.(*plan.Aggregate)
		if !ok || len(node.Measures) == 0 {
			return n
		}

		skipProjections(node, func(item plan.Item) bool { _, ok := item.Expr.(*plan.Column); return ok })
		if union, ok := node.Input.(*plan.Union); ok {
			q.groupBranches(node, union)
		} else {
			q.groupProbeSide(node)
		}
		return n
	})
}

// skipProjections has an aggregate compute for itself the projections below it, as long as all their items pass a test.
func skipProjections(node *plan.Aggregate, passes func(plan.Item) bool) {
	for {
		project, ok := node.Input.(*plan.Project)
		if !ok || slices.ContainsFunc(project.Items, func(item plan.Item) bool { return !passes(item) }) {
			return
		}
		redefine(node, definitions(project.Items))
		node.Input = project.Input
	}
}

// mayGroupEarly reports whether the measures may see rows that the join drops, and the join groups in place of rows.
func mayGroupEarly(node *plan.Aggregate, join *plan.Join) bool {
	return !isGuarded(node) && !isGuarded(join) && !aggregate.NeedsOrder(node) &&
		!slices.ContainsFunc(node.Measures, canOverflow)
}

// canOverflow reports whether the first phase of a measure can fail on a total that the whole would not reach.
func canOverflow(m plan.Measure) bool {
	isSum := m.Call.Name == "sum" || m.Call.Name == "sum_partial"
	return slices.ContainsFunc(m.Call.Args, func(arg plan.Expr) bool {
		return arg.Type().IsInterval() || arg.Type().ID == types.BigIntID && m.Call.Mode != plan.Legacy && isSum
	})
}

// groupProbeSide reports whether it did so. If not, it has changed nothing.
func (q *query) groupProbeSide(node *plan.Aggregate) bool {
	join, ok := node.Input.(*plan.Join)
	if !ok || join.Kind != plan.Inner || !mayGroupEarly(node, join) {
		return false
	}

	probe, build := &join.Left, join.Right
	if join.BuildLeft {
		probe, build = &join.Right, join.Left
	}

	used := usedBy(&plan.Aggregate{Keys: node.Keys})
	strings := 0
	for _, column := range used.Keep(build.Output()) {
		if vector.KindOf(column.T) == vector.String {
			strings++
		}
	}
	if strings == 0 {
		return false
	}

	shrink := float64(minShrink)
	if strings >= manyStrings {
		shrink = minShrinkOfManyStrings
	}
	for id := range usedBy(join) {
		used[id] = true
	}

	output, before := (*probe).Output(), q.estimate(*probe)
	keys := plan.Refs(used.Keep(output))
	if len(keys) == 0 || slices.ContainsFunc(keys, func(key plan.Expr) bool { return !isExact(key) }) ||
		before.rows < minEagerRows || before.together(keys).distinct*shrink > before.rows {
		return false
	}
	phases := inPhases(node.Measures, nil, plan.SetOf(output))
	if phases == nil {
		return false
	}

	first, renamed := &plan.Aggregate{Input: *probe, Measures: phases.first}, map[plan.ColumnID]plan.Expr{}
	items := phases.fields
	for _, key := range used.Keep(output) {
		column := plan.NewColumn(key.Name, key.T)
		first.Keys, renamed[key.ID] = append(first.Keys, plan.Item{Expr: key, As: column}), column
		items = append(items, plan.Item{Expr: column, As: column})
	}

	*probe, node.Measures = &plan.Project{Input: first, Items: items}, phases.second
	redefine(join, renamed)
	redefine(node, renamed)
	return true
}
