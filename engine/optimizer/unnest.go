package optimizer

import (
	"slices"

	"fuseline/engine/aggregate"
	"fuseline/engine/library"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// unnester rewrites a correlated plan into one that is run once for all the outer rows. The result has a further
// column for each outer column, saying for which of its values a row came out.
//
// Those columns start at the bottom of the plan. Where a filter equates each outer column with something of the plan's
// own, that something serves. Elsewhere the rows are paired with the domain: the distinct values of the outer columns.
type unnester struct {
	*query
	input    plan.Node // the outer rows
	outer    []*plan.Column
	outerSet plan.ColumnSet
	shared   *plan.Shared // the outer rows, once a domain needs them too
}

// binding is the columns that stand for the outer ones.
type binding struct {
	columns []*plan.Column
	noNulls bool
}

func newUnnester(q *query, input plan.Node, outer []*plan.Column) *unnester {
	return &unnester{query: q, input: input, outer: outer, outerSet: plan.SetOf(outer)}
}

func (u *unnester) isCorrelated(n plan.Node) bool {
	return slices.ContainsFunc(n.Exprs(), func(slot *plan.Expr) bool { return readsAny(*slot, u.outerSet) }) ||
		slices.ContainsFunc(n.Inputs(), func(input *plan.Node) bool { return u.isCorrelated(*input) })
}

// matches returns the terms that pair the outer rows with theirs.
func (u *unnester) matches(b binding) []plan.Expr { return equalities(u.outer, b) }

func equalities(columns []*plan.Column, b binding) []plan.Expr {
	name := plan.NullEq
	if b.noNulls {
		name = plan.Eq
	}

	terms := make([]plan.Expr, len(columns))
	for i, column := range columns {
		terms[i] = plan.Test(name, column, b.columns[i])
	}
	return terms
}

// rebind makes a node's own expressions read the binding in place of the outer columns.
func (u *unnester) rebind(n plan.Node, b binding) {
	defined := map[plan.ColumnID]plan.Expr{}
	for i, column := range u.outer {
		defined[column.ID] = b.columns[i]
	}
	redefine(n, defined)
}

// redefine puts columns in the place of others in a node's expressions, and in the correlated plans that it holds.
func redefine(n plan.Node, defined map[plan.ColumnID]plan.Expr) {
	inside := func(correlated plan.Node, outer []*plan.Column) {
		for i, column := range outer {
			outer[i] = plan.Substitute(column, defined).(*plan.Column)
		}
		eachNode(correlated, func(n plan.Node) { redefine(n, defined) })
	}

	if lateral, ok := n.(*plan.LateralJoin); ok {
		inside(lateral.Right, lateral.Outer)
	}
	eachSubquery(n, func(subquery *plan.Subquery) { inside(subquery.Plan, subquery.Outer) })
	for _, slot := range n.Exprs() {
		*slot = plan.Substitute(*slot, defined)
	}
}

// renewed returns items that give the values new columns, and the binding of those.
func (u *unnester) renewed(values []plan.Expr, noNulls bool) ([]plan.Item, binding) {
	items, b := make([]plan.Item, len(values)), binding{noNulls: noNulls}
	for i, value := range values {
		items[i] = plan.Item{Expr: value, As: plan.NewColumn(u.outer[i].Name, u.outer[i].T)}
		b.columns = append(b.columns, items[i].As)
	}
	return items, b
}

func (u *unnester) domain() (plan.Node, binding) {
	output := u.input.Output()
	if u.shared == nil {
		u.shared = u.share("outer rows", u.input)
		u.input = reading(u.shared, 0, output)
	}

	_, read := u.renewed(plan.Refs(u.outer), false)
	reuse := &plan.Reuse{Shared: u.shared, Columns: read.columns}
	for _, column := range u.outer {
		field := slices.IndexFunc(output, func(other *plan.Column) bool { return other.ID == column.ID })
		if field < 0 {
			u.refuseSubquery("that reads columns from two levels up")
		}
		reuse.Fields = append(reuse.Fields, field)
	}

	keys, b := u.renewed(plan.Refs(read.columns), false)
	return &plan.Aggregate{Input: reuse, Keys: keys}, b
}

func (u *unnester) unnest(n plan.Node) (plan.Node, binding) {
	if !u.isCorrelated(n) {
		domain, b := u.domain()
		return &plan.Join{Left: n, Right: domain}, b
	}

	switch n := n.(type) {
	case *plan.Filter:
		if bound, b := u.bindByEqualities(n); bound != nil {
			return bound, b
		}
	case *plan.Aggregate:
		return u.unnestAggregate(n)
	case *plan.Join:
		return u.unnestJoin(n)
	case *plan.Union:
		return u.unnestUnion(n)
	case *plan.Limit:
		return u.unnestLimit(n)
	case *plan.Recursion:
		u.refuseSubquery("inside a recursive query")
		return u.domain()
	case *plan.Values:
		return u.unnest(asExpand(n))
	}

	input := n.Inputs()[0]
	var b binding
	*input, b = u.unnest(*input)
	u.rebind(n, b)

	switch n := n.(type) {
	case *plan.LateralJoin:
		known := plan.SetOf(n.Outer)
		n.Outer = append(n.Outer, slices.DeleteFunc(slices.Clone(b.columns), func(c *plan.Column) bool { return known[c.ID] })...)
	case *plan.Project:
		n.Items = append(n.Items, plan.Pass(b.columns)...)
	case *plan.Window:
		n.PartitionBy = append(plan.Refs(b.columns), n.PartitionBy...)
	case *plan.Expand:
		for i, projection := range n.Projections {
			n.Projections[i] = slices.Concat(projection, plan.Refs(b.columns))
		}
		_, b = u.renewed(plan.Refs(b.columns), b.noNulls)
		n.Columns = slices.Concat(n.Columns, b.columns)
	case *plan.Sort:
		return n.Input, b
	}
	return n, b
}

// bindByEqualities unnests a filter without a domain, or returns nil if it cannot.
func (u *unnester) bindByEqualities(n *plan.Filter) (plan.Node, binding) {
	if u.isCorrelated(n.Input) {
		return nil, binding{}
	}

	own, values := plan.SetOf(n.Input.Output()), make([]plan.Expr, len(u.outer))
	var rest []plan.Expr
	for _, term := range termsOf(n.Condition) {
		key, ok := asKey(term, u.outerSet, own)
		i := slices.IndexFunc(u.outer, func(column *plan.Column) bool { return ok && plan.SameHead(key.Left, column) })
		if i >= 0 && values[i] == nil && !key.NullSafe && isExact(key.Left) && !library.NeedsGuard(key.Right) {
			values[i], term = key.Right, plan.Test(plan.NotNull, key.Right)
		}
		rest = append(rest, term)
	}
	if slices.Contains(values, nil) {
		return nil, binding{}
	}

	// A guarded term that reads an outer column would now see values that no outer row has.
	if slices.ContainsFunc(rest, func(term plan.Expr) bool { return readsAny(term, u.outerSet) && library.NeedsGuard(term) }) {
		return nil, binding{}
	}

	items, b := u.renewed(values, true)
	n.Input = &plan.Project{Input: n.Input, Items: append(plan.Pass(n.Input.Output()), items...)}
	n.Condition = plan.Conjunction(rest)
	u.rebind(n, b)
	return n, b
}

// group makes an aggregate give its groups for each outer value. An outer value without rows has no group.
func (u *unnester) group(n *plan.Aggregate) binding {
	var b binding
	n.Input, b = u.unnest(n.Input)
	u.rebind(n, b)

	keys, b := u.renewed(plan.Refs(b.columns), b.noNulls)
	n.Keys = append(n.Keys, keys...)
	return b
}

// padMeasures gives the measures new columns, and returns the old ones as they are above an outer join: where it pads,
// each is what its function gives for no rows.
func (u *unnester) padMeasures(n *plan.Aggregate) map[plan.ColumnID]plan.Expr {
	padded := map[plan.ColumnID]plan.Expr{}
	for i, measure := range n.Measures {
		column := plan.NewColumn(measure.As.Name, measure.As.T)
		n.Measures[i].As, padded[measure.As.ID] = column, column

		// A function that has a value for no rows, as count has, is never NULL.
		empty, err := aggregate.OfNothing(measure)
		if u.fail(err); empty != nil {
			args := []plan.Expr{column, plan.NewLiteral(empty, column.T)}
			padded[measure.As.ID] = &plan.Call{Name: plan.Coalesce, Args: args, T: column.T}
		}
	}
	return padded
}

func (u *unnester) unnestAggregate(n *plan.Aggregate) (plan.Node, binding) {
	if len(n.Keys) > 0 {
		return n, u.group(n)
	}

	items := plan.Pass(n.Output())
	grouped := u.group(n)
	padded := u.padMeasures(n)
	for i, item := range items {
		items[i].Expr = padded[item.As.ID]
	}

	domain, b := u.domain()
	join := &plan.Join{Kind: plan.LeftOuter, Left: domain, Right: n, Condition: plan.Conjunction(equalities(b.columns, grouped))}
	return &plan.Project{Input: join, Items: append(items, plan.Pass(b.columns)...)}, b
}

func (u *unnester) unnestJoin(n *plan.Join) (plan.Node, binding) {
	if n.Kind == plan.FullOuter {
		u.refuseSubquery("that reads outer columns below a full outer join")
	}

	// The binding comes from a side that is never padded. If the other side needs one too, the two must agree.
	first, second := &n.Left, &n.Right
	if n.Kind == plan.RightOuter || n.Kind == plan.Inner && !u.isCorrelated(n.Left) {
		first, second = second, first
	}

	var b, other binding
	*first, b = u.unnest(*first)
	if u.isCorrelated(*second) {
		*second, other = u.unnest(*second)
		n.Condition = plan.Conjunction(append(equalities(b.columns, other), plan.Conjuncts(n.Condition)...))
		if n.NullAware {
			u.refuseSubquery("that reads outer columns inside a NOT IN")
		}
	}
	u.rebind(n, b)
	return n, b
}

func (u *unnester) unnestUnion(n *plan.Union) (plan.Node, binding) {
	for i, branch := range n.Branches {
		output := branch.Output()
		branch, b := u.unnest(branch)
		n.Branches[i] = giving(branch, slices.Concat(output, b.columns))
	}

	_, b := u.renewed(plan.Refs(u.outer), false)
	n.Columns = slices.Concat(n.Columns, b.columns)
	return n, b
}

// unnestLimit numbers the rows of each outer value, in the order of the sort below if there is one.
func (u *unnester) unnestLimit(n *plan.Limit) (plan.Node, binding) {
	place := &n.Input
	for project, ok := (*place).(*plan.Project); ok; project, ok = (*place).(*plan.Project) {
		place = &project.Input
	}

	number := plan.NewColumn("row_number", types.Int)
	window := &plan.Window{Input: *place, Measures: []plan.WindowMeasure{{
		Measure: plan.Measure{Call: plan.Call{Name: "row_number", T: types.Int}, As: number},
		Frame:   plan.Frame{Rows: true, End: plan.Bound{Kind: plan.CurrentRow}},
	}}}
	if sort, ok := (*place).(*plan.Sort); ok {
		window.Input, window.OrderBy = sort.Input, sort.Keys
	}

	after := func(rows int64) plan.Expr {
		return plan.Test(plan.Gt, number, plan.NewLiteral(int32(min(rows, 1<<31-1)), types.Int))
	}
	terms := []plan.Expr{after(n.Offset)}
	if n.Count != plan.NoLimit {
		terms = append(terms, plan.Test(plan.Not, after(n.Offset+n.Count)))
	}
	*place = filtered(window, terms)
	return u.unnest(n.Input)
}
