package optimizer

import (
	"cmp"
	"slices"

	"fuseline/engine/plan"
)

// A cascade has a stage for each grouping set, which is worth it only for some.
const fewestCascaded, mostCascaded = 4, 64

// level is groups by some keys, with the fields of their buffers. The plan gives those in that order.
type level struct {
	shared *plan.Shared
	keys   []*plan.Column
}

// cascade stands in for the copies that split makes of the groups below it. It takes each set's groups from the fewest
// that will do, so that a rollup by a, b and c groups by a and b once, and only those groups again by a. The last
// columns of split are the fields of the phases. It returns nil if that will not do.
func (q *query) cascade(split *plan.Expand, finest *plan.Aggregate, phases *phases) plan.Node {
	if n := len(split.Projections); n < fewestCascaded || n > mostCascaded || readsLastRound(finest) ||
		phases.merging(nil) == nil {
		return nil
	}

	allKeys := finest.Output()[:len(finest.Keys)]
	ownColumns := len(split.Columns) - len(phases.fields)
	keysOf := func(row []plan.Expr) []*plan.Column {
		return usedBy(&plan.Expand{Projections: [][]plan.Expr{row[:ownColumns]}}).Keep(allKeys)
	}

	levels := []level{q.newLevel(finest, allKeys, phases.fields)}
	union := &plan.Union{Columns: split.Columns}
	for _, row := range slices.SortedStableFunc(slices.Values(split.Projections), func(a, b []plan.Expr) int {
		return cmp.Compare(len(keysOf(b)), len(keysOf(a)))
	}) {
		keys := keysOf(row)
		source := levels[0]
		for _, l := range levels {
			if len(plan.SetOf(l.keys).Keep(keys)) == len(keys) {
				source = l
			}
		}

		// An aggregate without keys would have a group even if there were no rows.
		if len(keys) > 0 && len(keys) < len(source.keys) {
			source = q.coarsen(source, keys, phases)
			levels = append(levels, source)
		}

		input, renamed, fields := source.read()
		branch := &plan.Project{Input: input}
		for i, e := range slices.Concat(row[:ownColumns], plan.Refs(fields)) {
			as := plan.NewColumn(split.Columns[i].Name, split.Columns[i].T)
			branch.Items = append(branch.Items, plan.Item{Expr: plan.Substitute(e, renamed), As: as})
		}
		union.Branches = append(union.Branches, branch)
	}
	return union
}

func (q *query) newLevel(groups *plan.Aggregate, keys []*plan.Column, fields []plan.Item) level {
	items := plan.Pass(groups.Output()[:len(keys)])
	for _, field := range fields {
		items = append(items, plan.Item{Expr: field.Expr, As: plan.NewColumn(field.As.Name, field.As.T)})
	}

	shared := q.share("grouping set", &plan.Project{Input: groups, Items: items})
	shared.Unordered = true
	return level{shared, keys}
}

func (q *query) coarsen(finer level, keys []*plan.Column, phases *phases) level {
	input, renamed, fields := finer.read()
	merged := phases.merging(fields)

	groups := &plan.Aggregate{Input: input, Measures: merged.first}
	for _, key := range keys {
		groups.Keys = append(groups.Keys, plan.Item{Expr: renamed[key.ID], As: plan.NewColumn(key.Name, key.T)})
	}
	return q.newLevel(groups, keys, merged.fields)
}

// read returns a new reader of a level, with its column for each key, and its fields.
func (l level) read() (_ *plan.Reuse, keys map[plan.ColumnID]plan.Expr, fields []*plan.Column) {
	var columns []*plan.Column
	for _, column := range l.shared.Plan.Output() {
		columns = append(columns, plan.NewColumn(column.Name, column.T))
	}

	keys = map[plan.ColumnID]plan.Expr{}
	for i, key := range l.keys {
		keys[key.ID] = columns[i]
	}
	return reading(l.shared, 0, columns), keys, columns[len(l.keys):]
}
