package optimizer

import (
	"slices"

	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// joinSubqueries turns each subquery into a join, except an uncorrelated scalar one, which is a constant of the run:
//
//	WHERE EXISTS (...), WHERE x IN (...)           a semi join
//	WHERE NOT EXISTS (...), WHERE x NOT IN (...)   an anti join
//	EXISTS or IN anywhere else                     an existence join, and its mark
//	a correlated scalar subquery                   an outer join, and its column
//	LATERAL (...)                                  a plain join
//
// It works from the outside in, so that the rows around a subquery never depend on a query further out.
func joinSubqueries(q *query) {
	done := map[*plan.Node]bool{}

	var visit func(*plan.Node)
	visitTree := func(tree *plan.Node) {
		if !done[tree] {
			done[tree] = true
			visit(tree)
		}
	}
	visit = func(place *plan.Node) {
		for hasJoins(*place) && q.err == nil {
			*place = q.joinAll(*place)
		}

		if reuse, ok := (*place).(*plan.Reuse); ok {
			visitTree(&reuse.Shared.Plan)
		}
		eachSubquery(*place, func(subquery *plan.Subquery) { visitTree(&subquery.Plan) })
		for _, input := range (*place).Inputs() {
			visit(input)
		}
	}

	visit(&q.root)
}

// hasJoins reports whether a node itself has something to turn into a join.
func hasJoins(n plan.Node) bool {
	_, isLateral := n.(*plan.LateralJoin)
	return isLateral || slices.ContainsFunc(n.Exprs(), func(slot *plan.Expr) bool { return needsJoin(*slot) })
}

func (q *query) joinAll(n plan.Node) plan.Node {
	q.joined = map[plan.Node]plan.Expr{}
	output := n.Output()

	switch n := n.(type) {
	case *plan.LateralJoin:
		return giving(q.joinLateral(n), output)
	case *plan.Filter:
		return giving(q.joinFilter(n.Input, plan.Conjuncts(n.Condition)), output)
	case *plan.Join:
		return giving(q.joinInCondition(n), output)
	case *plan.Values:
		return asExpand(n)
	}

	for _, slot := range n.Exprs() {
		*slot = q.joinValues(*slot, n.Inputs()[0])
	}
	return giving(n, output)
}

// asExpand returns some rows as projections of one empty row, which can be joined to.
func asExpand(n *plan.Values) plan.Node {
	return &plan.Expand{Input: &plan.Values{Rows: [][]plan.Expr{{}}}, Projections: n.Rows, Columns: n.Columns}
}

// joinLateral runs the right side once for all the left rows.
func (q *query) joinLateral(n *plan.LateralJoin) plan.Node {
	u := newUnnester(q, n.Left, n.Outer)
	right, b := u.unnest(n.Right)

	terms := append(u.matches(b), plan.Conjuncts(n.Condition)...)
	return &plan.Join{Kind: n.Kind, Left: u.input, Right: right, Condition: plan.Conjunction(terms)}
}

func (q *query) refuseSubquery(where string) {
	q.fail(errs.UnsupportedFeature.New("A correlated, IN or EXISTS subquery %s is not supported.", where))
}

func needsJoin(e plan.Expr) bool {
	return plan.Contains(e, func(e plan.Expr) bool { return asJoined(e) != nil })
}

func asJoined(e plan.Expr) *plan.Subquery {
	if subquery, ok := e.(*plan.Subquery); ok && (subquery.Kind != plan.Scalar || len(subquery.Outer) > 0) {
		return subquery
	}
	return nil
}

// asTest returns a term that is just an EXISTS or an IN, or the NOT of one.
func asTest(term plan.Expr) (subquery *plan.Subquery, negated bool) {
	if not := plan.AsCall(term, plan.Not); not != nil {
		term, negated = not.Args[0], true
	}
	if subquery = asJoined(term); subquery == nil || subquery.Kind == plan.Scalar {
		return nil, false
	}
	return subquery, negated
}

// joinFilter applies the plain terms first, as Spark does, so that the joins see few rows.
func (q *query) joinFilter(input plan.Node, terms []plan.Expr) plan.Node {
	joined, plain := split(terms, needsJoin)
	input = filtered(input, plain)

	for _, term := range joined {
		subquery, negated := asTest(term)
		switch {
		case subquery == nil || slices.ContainsFunc(subquery.Args, needsJoin):
			term = q.joinValues(term, &input)
			input = filtered(input, []plan.Expr{term})
		case negated:
			input = q.joinTest(input, subquery, plan.Anti, true)
		default:
			input = q.joinTest(input, subquery, plan.Semi, false)
		}
	}
	return input
}

func (q *query) joinInCondition(n *plan.Join) plan.Node {
	terms := q.joinConstantTests(n)
	if n.Kind == plan.Inner && len(n.Keys) == 0 {
		n.Condition = nil
		return q.joinFilter(n, terms)
	}

	// NOT IN goes as a whole, since it is not the negation of what IN gives here.
	var join func(plan.Expr) plan.Expr
	join = func(e plan.Expr) plan.Expr {
		if test, _ := asTest(e); test == nil && asJoined(e) == nil {
			return plan.MapOperands(e, join)
		}
		for _, side := range n.Inputs() {
			if plan.SetOf((*side).Output()).Covers(e) {
				return q.joinValues(e, side)
			}
		}
		q.refuseSubquery("that reads both sides of an outer, semi or anti join")
		return e
	}

	for _, slot := range n.Exprs() {
		*slot = join(*slot)
	}
	return n
}

// joinConstantTests returns the terms of a join's condition, and sees to each constant IN (subquery) among those that
// Spark does not push to one side. There, and nowhere else, it gives NULL for an unknown result.
func (q *query) joinConstantTests(n *plan.Join) []plan.Expr {
	j := &joinTerms{Join: n, left: plan.SetOf(n.Left.Output()), right: plan.SetOf(n.Right.Output())}
	constants := map[plan.ColumnID]plan.Expr{}
	addConstants(constants, n.Left)
	addConstants(constants, n.Right)

	terms := plan.Conjuncts(n.Condition)
	for i, term := range terms {
		known := plan.Substitute(term, constants)
		if onLeft := j.left.Covers(known); onLeft && !j.keepsLeft() || !onLeft && j.right.Covers(known) && !j.keepsRight() {
			continue
		}

		terms[i] = plan.Rewrite(term, func(e plan.Expr) plan.Expr {
			test := asJoined(e)
			if test == nil || len(test.Args) != 1 || len(test.Outer) > 0 || q.joined[test.Plan] != nil {
				return e
			}
			value := fold(plan.Substitute(test.Args[0], constants))
			if isVariable(value) {
				return e
			}

			join := q.joinTest(n.Left, test.With([]plan.Expr{value}).(*plan.Subquery), plan.Existence, true)
			join.Mark, n.Left = plan.NewColumn("exists", types.Boolean), join
			q.joined[test.Plan] = join.Mark
			return join.Mark
		})
	}
	n.Condition = plan.Conjunction(terms)
	return terms
}

// addConstants adds the columns that the projections on top of n give a constant.
func addConstants(constants map[plan.ColumnID]plan.Expr, n plan.Node) {
	project, ok := n.(*plan.Project)
	if !ok {
		return
	}

	addConstants(constants, project.Input)
	for _, item := range project.Items {
		if value := plan.Substitute(item.Expr, constants); !isVariable(value) {
			constants[item.As.ID] = value
		}
	}
}

// joinValues joins each subquery in e to the input, and returns e with the join's column in its place.
func (q *query) joinValues(e plan.Expr, input *plan.Node) plan.Expr {
	subquery, negated := asTest(e)
	if subquery == nil {
		e = plan.MapOperands(e, func(operand plan.Expr) plan.Expr { return q.joinValues(operand, input) })
		if scalar := asJoined(e); scalar != nil {
			if q.joined[scalar.Plan] == nil {
				q.joined[scalar.Plan] = q.joinScalar(scalar, input)
			}
			return q.joined[scalar.Plan]
		}
		return e
	}

	// Spark gives true or false here, never NULL: false for an unknown IN, and false for an unknown NOT IN too.
	if q.joined[subquery.Plan] == nil {
		subquery = plan.MapOperands(subquery, func(arg plan.Expr) plan.Expr { return q.joinValues(arg, input) }).(*plan.Subquery)
		join := q.joinTest(*input, subquery, plan.Existence, negated)
		join.Mark, *input = plan.NewColumn("exists", types.Boolean), join
		q.joined[subquery.Plan] = join.Mark
	}
	if negated {
		return plan.Test(plan.NullEq, q.joined[subquery.Plan], plan.Bool(false))
	}
	return q.joined[subquery.Plan]
}

// joinTest joins the rows of an EXISTS or an IN. For a negated IN, an unknown comparison counts as a match.
func (q *query) joinTest(input plan.Node, subquery *plan.Subquery, kind plan.JoinKind, negated bool) *plan.Join {
	d := q.decorrelate(input, subquery)
	join := &plan.Join{Kind: kind, Left: d.input, Right: d.plan}

	switch {
	case len(subquery.Args)+len(d.terms) == 0:
		join.Right = &plan.Limit{Input: d.plan, Count: 1}
	case negated && len(subquery.Args) == 1 && len(d.terms) == 0 && plan.SetOf(d.plan.Output()).Covers(d.values[0]):
		join.Keys, join.NullAware = []plan.JoinKey{{Left: subquery.Args[0], Right: d.values[0]}}, true
		return join
	}

	for i, arg := range subquery.Args {
		equal := plan.Test(plan.Eq, arg, d.values[i])
		if negated {
			equal = plan.Test(plan.Coalesce, equal, plan.Bool(true))
		}
		d.terms = append(d.terms, equal)
	}
	join.Condition = plan.Conjunction(d.terms)
	return join
}

// joinScalar joins a correlated scalar subquery to the input, and returns its value.
func (q *query) joinScalar(subquery *plan.Subquery, input *plan.Node) plan.Expr {
	value, below := plan.Expr(subquery.Plan.Output()[0]), subquery.Plan
	for project, ok := below.(*plan.Project); ok && canInline(project); project, ok = below.(*plan.Project) {
		value, below = plan.Substitute(value, definitions(project.Items)), project.Input
	}
	u := newUnnester(q, *input, subquery.Outer)

	// The usual case is one row of aggregates. It needs no row for an outer one without a group, since the outer join
	// supplies that, and the value can be computed above the join.
	if node, ok := below.(*plan.Aggregate); ok && len(node.Keys) == 0 {
		b := u.group(node)
		padded := u.padMeasures(node)
		*input = &plan.Join{Kind: plan.LeftOuter, Left: u.input, Right: node, Condition: plan.Conjunction(u.matches(b))}
		return plan.Substitute(value, padded)
	}

	value = subquery.Plan.Output()[0]
	right, b := u.unnest(subquery.Plan)
	*input = &plan.Join{Kind: plan.Single, Left: u.input, Right: right, Condition: plan.Conjunction(u.matches(b))}
	return value
}

func canInline(project *plan.Project) bool { return !isVolatile(project) && !hasJoins(project) }

// decorrelated is a subquery as the right side of a join.
type decorrelated struct {
	input, plan plan.Node
	values      []plan.Expr // what the subquery's columns have become
	terms       []plan.Expr // what ties its rows to the input's
}

// decorrelate serves a subquery whose rows are only tested, so that their number does not matter. Where the outer
// columns are read only by its top projections and filters, those become part of the join's condition.
func (q *query) decorrelate(input plan.Node, subquery *plan.Subquery) decorrelated {
	d := decorrelated{input: input, plan: subquery.Plan, values: plan.Refs(subquery.Plan.Output())}
	u := newUnnester(q, input, subquery.Outer)

	for u.isCorrelated(d.plan) && !isVolatile(d.plan) {
		if project, ok := d.plan.(*plan.Project); ok && canInline(project) {
			defined := definitions(project.Items)
			for i, value := range d.values {
				d.values[i] = plan.Substitute(value, defined)
			}
			for i, term := range d.terms {
				d.terms[i] = plan.Substitute(term, defined)
			}
			d.plan = project.Input
			continue
		}

		filter, ok := d.plan.(*plan.Filter)
		if !ok || u.isCorrelated(filter.Input) {
			break
		}
		inner, outer := divide(termsOf(filter.Condition), func(term plan.Expr) plan.Expr {
			if readsAny(term, u.outerSet) {
				return nil
			}
			return term
		})
		if slices.ContainsFunc(outer, func(term plan.Expr) bool { return needsJoin(term) && readsAny(term, u.outerSet) }) {
			break
		}
		d.plan, d.terms = filtered(filter.Input, inner), append(outer, d.terms...)
	}

	if u.isCorrelated(d.plan) {
		var b binding
		d.plan, b = u.unnest(d.plan)
		d.input, d.terms = u.input, append(u.matches(b), d.terms...)
	}
	return d
}
