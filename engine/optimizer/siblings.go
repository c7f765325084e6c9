package optimizer

import (
	"slices"

	"fuseline/engine/aggregate"
	"fuseline/engine/library"
	"fuseline/engine/plan"
	"fuseline/engine/prune"
)

// mergeAggregates computes in one scan the aggregates without keys that read the same table, wherever they stand:
//
//	(SELECT sum(v) FROM t WHERE x < 5), (SELECT count(*) FROM t WHERE x > 9)
//
// both come to read
//
//	SELECT sum(v) FILTER (WHERE x < 5), count(*) FILTER (WHERE x > 9) FROM t WHERE x < 5 OR x > 9
//
// As with the branches of a union, only those with the same footprint are merged: others may read less apart.
func mergeAggregates(q *query) {
	var keys []prune.Footprint
	families := map[prune.Footprint][]*sibling{}
	for _, place := range q.aggregates() {
		if s := asSibling(place); s != nil {
			k := prune.FootprintOf(s.scan, s.condition)
			if families[k] = append(families[k], s); len(families[k]) == 2 {
				keys = append(keys, k)
			}
		}
	}

	for _, k := range keys {
		q.mergeSiblings(families[k])
	}
}

// sibling is an aggregate without keys, right above a scan.
type sibling struct {
	place     *plan.Node
	node      *plan.Aggregate
	items     []plan.Item // of a projection between them
	condition plan.Expr
	scan      *plan.Scan
}

func asSibling(place *plan.Node) *sibling {
	s := &sibling{place: place, node: (*place).(*plan.Aggregate), condition: plan.Bool(true)}
	if len(s.node.Keys) > 0 || aggregate.NeedsOrder(s.node) {
		return nil
	}

	below := s.node.Input
	if project, ok := below.(*plan.Project); ok {
		s.items, below = project.Items, project.Input
	}
	if filter, ok := below.(*plan.Filter); ok {
		s.condition, below = filter.Condition, filter.Input
	}
	if s.scan, _ = below.(*plan.Scan); s.scan == nil || library.NeedsGuard(s.condition) {
		return nil
	}

	// A subquery might be a sibling itself, and cannot be needed before the scan that computes it.
	eachNode(s.node, func(n plan.Node) {
		if isVolatile(n) || slices.ContainsFunc(n.Exprs(), func(e *plan.Expr) bool { return hasSubquery(*e) }) {
			s = nil
		}
	})
	return s
}

func (q *query) mergeSiblings(siblings []*sibling) {
	scan := &plan.Scan{Table: siblings[0].scan.Table, Name: siblings[0].scan.Name}
	merged := &plan.Aggregate{}
	shared := q.share("aggregates of "+scan.Name, merged)

	var conditions []plan.Expr
	for _, s := range siblings {
		own, projected := s.readFrom(scan), definitions(s.items)
		condition := plan.Substitute(s.condition, own)
		conditions = append(conditions, condition)

		*s.place = reading(shared, len(merged.Measures), s.node.Output())
		for _, slot := range s.node.Exprs() {
			*slot = plan.Substitute(plan.Substitute(*slot, projected), own)
		}
		for _, measure := range s.node.Measures {
			measure.Filter = filterAfter(condition, measure.Filter)
			measure.As = plan.NewColumn(measure.As.Name, measure.As.T)
			merged.Measures = append(merged.Measures, measure)
		}
	}
	merged.Input = push(scan, termsOf(fold(plan.Test(plan.Or, append(distinct(conditions), plan.Bool(false))...))))
}

// filterAfter returns a measure's filter, which may be nil, for only the rows that pass a condition.
func filterAfter(condition, filter plan.Expr) plan.Expr {
	switch {
	case is(condition, true):
		return filter
	case filter != nil && library.NeedsGuard(filter):
		return plan.Test(plan.Case, condition, filter, plan.Bool(false)) // an AND would go on after a NULL
	default:
		return plan.Conjunction(append(plan.Conjuncts(condition), plan.Conjuncts(filter)...))
	}
}

// readFrom adds the sibling's fields to another scan, and returns the columns that they have there.
func (s *sibling) readFrom(scan *plan.Scan) map[plan.ColumnID]plan.Expr {
	columns := map[plan.ColumnID]plan.Expr{}
	for i, column := range s.scan.Columns {
		at := slices.Index(scan.Fields, s.scan.Fields[i])
		if at < 0 {
			at = len(scan.Fields)
			scan.Fields, scan.Columns = append(scan.Fields, s.scan.Fields[i]), append(scan.Columns, column)
		}
		columns[column.ID] = scan.Columns[at]
	}
	return columns
}
