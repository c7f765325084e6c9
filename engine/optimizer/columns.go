package optimizer

import (
	"slices"

	"fuseline/engine/plan"
)

// pruneColumns drops every column that nothing reads, and with it the work of computing it. A shared plan keeps what
// any of its readers needs, so readers go first.
func pruneColumns(q *query) {
	readers := map[*plan.Node][]*plan.Reuse{}
	live := map[*plan.Node]bool{&q.root: true}

	for _, tree := range slices.Backward(q.trees()) {
		if !live[tree] {
			continue
		}

		wanted := (*tree).Output()
		if readers[tree] != nil {
			wanted = narrowShared(wanted, readers[tree])
		}
		*tree = trimTo(*tree, wanted)

		if q.isOneTree {
			return
		}
		eachNode(*tree, func(n plan.Node) {
			if reuse, ok := n.(*plan.Reuse); ok {
				live[&reuse.Shared.Plan], readers[&reuse.Shared.Plan] = true, append(readers[&reuse.Shared.Plan], reuse)
			}
			eachSubquery(n, func(subquery *plan.Subquery) { live[&subquery.Plan] = true })
		})
	}
}

// narrowShared returns the columns of a shared plan that are read, and points its readers at their new places.
func narrowShared(output []*plan.Column, readers []*plan.Reuse) (kept []*plan.Column) {
	places := map[int]int{}
	for _, reader := range readers {
		reader.Fields = slices.Clone(reader.Fields)
		for i, field := range reader.Fields {
			if _, ok := places[field]; !ok {
				places[field], kept = len(kept), append(kept, output[field])
			}
			reader.Fields[i] = places[field]
		}
	}
	return kept
}

// trimTo returns a node whose output is exactly the wanted columns of n.
func trimTo(n plan.Node, wanted []*plan.Column) plan.Node {
	return giving(trim(n, plan.SetOf(wanted)), wanted)
}

// trim returns n without what is not needed, though it may still give more than that. It adds to needed what the nodes
// on the way read; no column is defined twice in a tree, so one set serves them all.
func trim(n plan.Node, needed plan.ColumnSet) plan.Node {
	unneeded := func(column *plan.Column) bool { return !needed[column.ID] }

	switch n := n.(type) {
	case *plan.Scan:
		n.Fields, n.Columns = alongside(n.Fields, n.Columns, needed), needed.Keep(n.Columns)
	case *plan.Reuse:
		n.Fields, n.Columns = alongside(n.Fields, n.Columns, needed), needed.Keep(n.Columns)
	case *plan.Values:
		n.Rows, n.Columns = eachAlongside(n.Rows, n.Columns, needed), needed.Keep(n.Columns)
	case *plan.Expand:
		n.Projections, n.Columns = eachAlongside(n.Projections, n.Columns, needed), needed.Keep(n.Columns)
	case *plan.Project:
		n.Items = slices.DeleteFunc(n.Items, func(item plan.Item) bool { return unneeded(item.As) })
	case *plan.Aggregate:
		n.Measures = slices.DeleteFunc(n.Measures, func(m plan.Measure) bool { return unneeded(m.As) })
		if len(n.Keys)+len(n.Measures) == 0 {
			return &plan.Values{Rows: [][]plan.Expr{{}}}
		}
	case *plan.Window:
		n.Measures = slices.DeleteFunc(n.Measures, func(m plan.WindowMeasure) bool { return unneeded(m.As) })
		if len(n.Measures) == 0 {
			return trim(n.Input, needed)
		}
	case *plan.Recursion:
		n.Anchor, n.Step = trimTo(n.Anchor, n.Anchor.Output()), trimTo(n.Step, n.Step.Output())
		return n
	case *plan.Union:
		for i, branch := range n.Branches {
			n.Branches[i] = trimTo(branch, alongside(branch.Output(), n.Columns, needed))
		}
		n.Columns = needed.Keep(n.Columns)
		return n
	}

	for _, slot := range n.Exprs() {
		needed.AddUsed(*slot)
	}
	switch n := n.(type) {
	case *plan.Window: // it holds all the columns of its input
		n.Input = trimTo(n.Input, needed.Keep(n.Input.Output()))
		return n
	case *plan.Exchange:
		n.Input = trimTo(n.Input, n.Input.Output())
		return n
	}

	for _, input := range n.Inputs() {
		*input = trim(*input, needed)
	}
	return n
}

// alongside returns the values that stand in the places of the needed columns.
func alongside[T any](values []T, columns []*plan.Column, needed plan.ColumnSet) []T {
	kept := make([]T, 0, len(values))
	for i, column := range columns {
		if needed[column.ID] {
			kept = append(kept, values[i])
		}
	}
	return kept
}

func eachAlongside(rows [][]plan.Expr, columns []*plan.Column, needed plan.ColumnSet) [][]plan.Expr {
	kept := make([][]plan.Expr, len(rows))
	for i, row := range rows {
		kept[i] = alongside(row, columns, needed)
	}
	return kept
}
