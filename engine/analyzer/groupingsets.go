package analyzer

import (
	"slices"

	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// groupingSets lowers ROLLUP, CUBE and GROUPING SETS to one aggregate:
//
//	Project    the keys, and the columns that the measures read
//	Expand     a copy of each row for each set, with NULL for the keys outside it, and the set's id
//	Aggregate  by all the keys and the id
//
// The id has a bit for each key, the last key's lowest, which is 1 where the set leaves the key out.
type groupingSets struct {
	grouping *grouping
	project  *plan.Project
	expand   *plan.Expand

	computed exprTable // from an expression over the input to its column in project
	copies   exprTable // and to its column in expand, for measures
	keys     []*plan.Column
	id       *plan.Column
}

const maxGroupingKeys = 64

func newGroupingSets(g *grouping, count int) *groupingSets {
	project := &plan.Project{Input: g.node.Input}
	expand := &plan.Expand{Input: project, Projections: make([][]plan.Expr, count)}
	g.node.Input = expand
	return &groupingSets{grouping: g, project: project, expand: expand}
}

// addColumn gives the expansion a column that is e in every copy.
func (x *groupingSets) addColumn(e plan.Expr, name string) *plan.Column {
	computed := x.computed.find(e)
	if computed == nil {
		computed = plan.NewColumn(name, e.Type())
		x.computed.add(e, computed)
		x.project.Items = append(x.project.Items, plan.Item{Expr: e, As: computed})
	}
	return x.addVarying(name, e.Type(), func(int) plan.Expr { return computed })
}

func (x *groupingSets) addVarying(name string, t *types.Type, inSet func(int) plan.Expr) *plan.Column {
	for i, projection := range x.expand.Projections {
		x.expand.Projections[i] = append(projection, inSet(i))
	}
	x.grouping.work += len(x.expand.Projections)

	column := plan.NewColumn(name, t)
	x.expand.Columns = append(x.expand.Columns, column)
	return column
}

func (x *groupingSets) addKey(e plan.Expr, name string) *plan.Column {
	x.keys = append(x.keys, x.addColumn(e, name))
	return x.keys[len(x.keys)-1]
}

// finish blanks the keys outside each set, and adds the id. A set is indexes into columns.
func (x *groupingSets) finish(sets [][]int, columns []*plan.Column) error {
	if len(x.keys) > maxGroupingKeys {
		return errs.GroupingSizeLimit.New("Grouping sets may have %d keys in all, not %d.", maxGroupingKeys, len(x.keys))
	}

	ids, seen := make([]int64, len(sets)), map[int64]bool{}
	for i, set := range sets {
		members := plan.ColumnSet{}
		for _, index := range set {
			if index < 0 || index >= len(columns) {
				return errs.InvalidPlan.New("A grouping set refers to key %d of %d.", index, len(columns))
			}
			members[columns[index].ID] = true
		}

		for j, key := range x.keys {
			if ids[i] <<= 1; !members[key.ID] {
				ids[i] |= 1
				x.expand.Projections[i][j] = plan.Null(key.T)
			}
		}
		seen[ids[i]] = true
	}

	x.id = x.addVarying("grouping_id", types.BigInt, func(i int) plan.Expr { return bigint(ids[i]) })
	extra := []*plan.Column{x.id}

	// A set that is listed twice gives its rows twice.
	if len(seen) < len(sets) {
		extra = append(extra, x.addVarying("grouping_set", types.Int, func(i int) plan.Expr { return integer(i) }))
	}
	x.grouping.node.Keys = append(x.grouping.node.Keys, plan.Pass(extra)...)
	return nil
}

// reroute makes a measure read the input through the expansion.
func (x *groupingSets) reroute(m plan.Measure) plan.Measure {
	m.Call.Args, _ = each(m.Call.Args, func(arg plan.Expr) (plan.Expr, error) { return x.through(arg), nil })
	if m.Filter != nil {
		m.Filter = x.through(m.Filter)
	}
	return m
}

func (x *groupingSets) through(e plan.Expr) plan.Expr {
	name := "subquery"
	if column, ok := e.(*plan.Column); ok {
		name = column.Name
	} else if !isSubquery(e) {
		return plan.MapOperands(e, x.through)
	}

	copied := x.copies.find(e)
	if copied == nil {
		copied = x.addColumn(e, name)
		x.copies.add(e, copied)
	}
	return copied
}

// bindGroupingFunction binds grouping(key), which is the key's bit of the id, or grouping_id([keys]), which is the id.
func (b *binder) bindGroupingFunction(f *plan.Function) (plan.Expr, error) {
	if b.grouping == nil || b.grouping.sets == nil {
		return nil, errs.UnsupportedGrouping.New("%s needs GROUPING SETS, CUBE or ROLLUP.", quote(f.Name))
	}
	x := b.grouping.sets
	b.reached = true

	inner := &binder{scope: b.scope, input: b.grouping.input, clause: inGroupBy, block: b.block, spellings: b.spellings}
	if b.above {
		inner = b
	}
	keys, err := each(f.Args, func(arg plan.Expr) (*plan.Column, error) {
		e, err := inner.bind(arg)
		if err != nil {
			return nil, err
		}
		return b.grouping.keys.find(e), nil
	})

	switch {
	case err != nil:
		return nil, err
	case f.Name == "grouping_id" && len(keys) > 0 && !slices.Equal(keys, x.keys):
		return nil, errs.GroupingIDMismatch.New("The arguments of `grouping_id` must be all the keys, in their order.")
	case f.Name == "grouping_id":
		return x.id, nil
	case len(keys) != 1:
		return nil, errs.WrongArgCount.New("`grouping` takes 1 argument, not %d.", len(keys))
	case keys[0] == nil:
		return nil, errs.GroupingColumnMismatch.New("The argument of `grouping` must be one of the keys.")
	}

	shifted, err := b.call(f.Pos, "shiftright", x.id, integer(len(x.keys)-1-slices.Index(x.keys, keys[0])))
	if err != nil {
		return nil, err
	}
	bit, err := b.call(f.Pos, "&", shifted, bigint(1))
	if err != nil {
		return nil, err
	}

	// A bit cannot overflow, and a cast that cannot fail is free to move.
	return b.resolver.Resolve(&plan.Call{
		Name: plan.Cast, Args: []plan.Expr{bit}, T: types.TinyInt, Env: plan.Env{Mode: plan.Legacy},
	})
}
