package optimizer

import (
	"cmp"
	"slices"
	"strings"

	"fuseline/engine/plan"
)

// A cascade has a stage for each grouping set, which is worth it only for some.
const fewestCascaded, mostCascaded = 4, 64

// level is groups by some keys. Its plan gives those, the fields of their buffers, and then any finished measures.
type level struct {
	shared *plan.Shared
	keys   []*plan.Column
	fields int
}

// groupingSet is what one projection of an Expand gives besides the fields, and the keys that it reads.
type groupingSet struct {
	row  []plan.Expr
	keys []*plan.Column
}

// cascade returns what stands for top, the aggregate of the copies that split makes of the finest groups. It takes each
// set's groups from the fewest that will do, so that a rollup by a, b and c groups by a and b once, and only those
// groups again by a. The last columns of split are the fields of the phases.
func (q *query) cascade(top *plan.Aggregate, split *plan.Expand, finest *plan.Aggregate, phases *phases) plan.Node {
	if n := len(split.Projections); n < fewestCascaded || n > mostCascaded || readsLastRound(finest) || !phases.canMerge() {
		return top
	}

	allKeys, own := finest.Output()[:len(finest.Keys)], len(split.Columns)-len(phases.fields)
	var sets []groupingSet
	for _, row := range split.Projections {
		sets = append(sets, groupingSet{row[:own], usedBy(&plan.Expand{Projections: [][]plan.Expr{row[:own]}}).Keep(allKeys)})
	}
	slices.SortStableFunc(sets, func(a, b groupingSet) int { return cmp.Compare(len(b.keys), len(a.keys)) })

	// Where top would only finish one buffer for each of many groups, every level does that for its own.
	union, results := &plan.Union{Columns: split.Columns}, []plan.Measure(nil)
	finishes := len(sets[0].keys) == len(allKeys) && keepsGroupsApart(top, sets) && q.hasManyGroups(finest)
	if finishes {
		results = withNewColumns(phases.whole)
		union.Columns = slices.Concat(split.Columns[:own], top.Output()[len(top.Keys):])
	}

	levels := []level{q.newLevel(finest, allKeys, phases.fields, results)}
	for _, set := range sets {
		source := levels[0]
		for _, l := range levels {
			if len(plan.SetOf(l.keys).Keep(set.keys)) == len(set.keys) {
				source = l
			}
		}
		if len(set.keys) < len(source.keys) && (len(set.keys) > 0 || finishes) {
			source = q.coarsen(source, set.keys, phases, finishes)
			levels = append(levels, source)
		}
		union.Branches = append(union.Branches, source.branch(set, union.Columns))
	}

	if finishes {
		return &plan.Project{Input: union, Items: slices.Concat(top.Keys, plan.Pass(union.Columns[own:]))}
	}
	top.Input = union
	return top
}

// keepsGroupsApart reports whether no two groups of the sets have the same keys in top, and its measures are results.
func keepsGroupsApart(top *plan.Aggregate, sets []groupingSet) bool {
	isComputed := func(e plan.Expr) bool { _, isColumn := e.(*plan.Column); return !isColumn && isVariable(e) }
	if slices.ContainsFunc(top.Keys, func(key plan.Item) bool { return isComputed(key.Expr) }) ||
		slices.ContainsFunc(sets, func(set groupingSet) bool { return slices.ContainsFunc(set.row, isComputed) }) ||
		slices.ContainsFunc(top.Measures, func(m plan.Measure) bool { return !strings.HasSuffix(m.Call.Name, "_final") }) {
		return false
	}

	// Some column must number the sets.
	for column := range sets[0].row {
		numbers := map[any]bool{}
		for _, set := range sets {
			if literal, ok := set.row[column].(*plan.Literal); ok && literal.T.IsInteger() {
				numbers[literal.Value] = true
			}
		}
		if len(numbers) == len(sets) {
			return true
		}
	}
	return false
}

// hasManyGroups reports whether grouping an aggregate's result again would cost more than another set of its measures.
func (q *query) hasManyGroups(node *plan.Aggregate) bool {
	defer clear(q.estimates) // they are of joins that have no order yet

	return q.estimate(node).rows*minShrink >= q.estimate(node.Input).rows
}

func (q *query) newLevel(groups *plan.Aggregate, keys []*plan.Column, fields []plan.Item, results []plan.Measure) level {
	items := plan.Pass(groups.Output()[:len(keys)])
	for _, field := range fields {
		items = append(items, plan.Item{Expr: field.Expr, As: plan.NewColumn(field.As.Name, field.As.T)})
	}
	for _, result := range results {
		items = append(items, plan.Item{Expr: result.As, As: result.As})
	}
	groups.Measures = slices.Concat(groups.Measures, results)

	shared := q.share("grouping set", &plan.Project{Input: groups, Items: items})
	shared.Unordered = true
	return level{shared, keys, len(fields)}
}

func (q *query) coarsen(finer level, keys []*plan.Column, phases *phases, finishes bool) level {
	input, renamed := finer.read()
	fields := input.Columns[len(finer.keys):][:finer.fields]
	merged := phases.merging(fields)

	groups := &plan.Aggregate{Input: input, Measures: merged.first}
	for _, key := range keys {
		groups.Keys = append(groups.Keys, plan.Item{Expr: renamed[key.ID], As: plan.NewColumn(key.Name, key.T)})
	}
	if all := plan.Bool(true); len(keys) == 0 {
		// Without a key there would be a group even if there were no rows.
		groups.Keys = []plan.Item{{Expr: all, As: plan.NewColumn("all", all.Type())}}
	}

	var results []plan.Measure
	if finishes {
		results = phases.ending(fields)
	}
	return q.newLevel(groups, keys, merged.fields, results)
}

// read returns a new reader of a level, with its column for each key.
func (l level) read() (_ *plan.Reuse, keys map[plan.ColumnID]plan.Expr) {
	var columns []*plan.Column
	for _, column := range l.shared.Plan.Output() {
		columns = append(columns, plan.NewColumn(column.Name, column.T))
	}

	keys = map[plan.ColumnID]plan.Expr{}
	for i, key := range l.keys {
		keys[key.ID] = columns[i]
	}
	return reading(l.shared, 0, columns), keys
}

// branch returns the groups of a set, as a branch of a union that has the set's row and then the level's last columns.
func (l level) branch(set groupingSet, columns []*plan.Column) plan.Node {
	input, renamed := l.read()
	last := input.Columns[len(input.Columns)-len(columns)+len(set.row):]

	branch := &plan.Project{Input: input}
	for i, e := range slices.Concat(set.row, plan.Refs(last)) {
		as := plan.NewColumn(columns[i].Name, columns[i].T)
		branch.Items = append(branch.Items, plan.Item{Expr: plan.Substitute(e, renamed), As: as})
	}
	return branch
}
