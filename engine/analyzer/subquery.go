package analyzer

import (
	"slices"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// correlation ties a subquery to the query around it. As in Spark, it reaches one level out and no further.
type correlation struct {
	binder  *binder        // of the clause that holds the subquery
	columns []*plan.Column // that the subquery reads
	names   []string       // of those columns, at each use
}

func (c *correlation) has(column *plan.Column) bool {
	return c != nil && slices.Contains(c.columns, column)
}

// nested analyzes a query that can read the columns that b can.
func (b *binder) nested(query plan.Node) (*relation, *correlation, error) {
	inner := *b.scope
	inner.outer = &correlation{binder: b}

	// What varies with the outer row is settled within the subquery.
	varying := b.varying
	result, err := inner.analyze(query)
	b.varying = varying

	return result, inner.outer, err
}

func (b *binder) lookupOuter(name *plan.Name) (*plan.Column, []string, error) {
	if b.outer == nil {
		return nil, nil, nil
	}

	column, rest, err := b.outer.binder.lookup(name)
	if column == nil || err != nil {
		return nil, nil, err
	}

	b.outer.names = append(b.outer.names, name.Parts[len(name.Parts)-len(rest)-1])
	return b.correlate(column), rest, nil
}

// correlate records the use of a column of the outer query, and returns the column that the subquery is to read. A
// subquery's plan is not rewritten when the expression around it is lifted, so that is the key's own from the start.
func (b *binder) correlate(column *plan.Column) *plan.Column {
	if g := b.outer.binder.grouping; g != nil {
		if key := g.keys.find(column); key != nil {
			column = key
		}
	}

	if b.varying++; !b.outer.has(column) {
		b.outer.columns = append(b.outer.columns, column)
	}
	return column
}

func (b *binder) bindSubquery(written *plan.Subquery) (plan.Expr, error) {
	switch {
	case b.variables != nil:
		return nil, errs.UnsupportedSubquery.Sub("HIGHER_ORDER_FUNCTION").New("A lambda cannot hold a subquery.").
			At(written.Pos)
	case b.clause == inValues:
		return nil, errs.UnsupportedSubquery.Sub("SCALAR_SUBQUERY_IN_VALUES").New("VALUES cannot hold a subquery.").
			At(written.Pos)
	}

	args, err := b.bindAll(written.Args)
	if err != nil {
		return nil, err
	}
	result, outer, err := b.nested(written.Plan)
	if err != nil {
		return nil, err
	}

	b.note(written, strings.Join(outer.names, ", "))
	b.costly++
	subquery := &plan.Subquery{Kind: written.Kind, Plan: result.node, Args: args, Outer: outer.columns, Pos: written.Pos}
	switch {
	case written.Kind == plan.Exists:
	case written.Kind == plan.InQuery:
		if subquery.Plan, err = b.matchTypes(args, result); err == nil && b.isNullConstant(args) {
			return b.nullAmong(subquery)
		}
	case len(result.fields) != 1:
		err = errs.ScalarSubqueryColumns.New("A subquery that is used as a value must have one column, not %d.",
			len(result.fields))
	default:
		subquery.Plan, err = result.settle()
	}
	return subquery, placed(err, written.Pos)
}

func (s *session) isNullConstant(args []plan.Expr) bool {
	literal, _ := s.evaluate(args[0])
	return len(args) == 1 && literal != nil && literal.Value == nil
}

// nullAmong is NULL IN (subquery), which Spark settles before it makes a join of any other IN.
func (s *session) nullAmong(subquery *plan.Subquery) (plan.Expr, error) {
	switch {
	case !s.resolver.ANSI():
		return plan.Null(types.Boolean), nil
	case len(subquery.Outer) > 0:
		return subquery, nil
	default:
		exists := &plan.Subquery{Kind: plan.Exists, Plan: subquery.Plan, Pos: subquery.Pos}
		return s.call(subquery.Pos, plan.Case, exists, plan.Null(types.Boolean), plan.Bool(false))
	}
}

// matchTypes casts the values on the left of IN, in place, and the columns on its right to the same types.
func (b *binder) matchTypes(args []plan.Expr, rows *relation) (plan.Node, error) {
	if len(args) != len(rows.fields) {
		return nil, errs.TypeMismatch.Sub("IN_SUBQUERY_LENGTH_MISMATCH").New(
			"IN has %d values on its left, but its subquery has %d columns.", len(args), len(rows.fields))
	}

	for i, f := range rows.fields {
		left, right := args[i].Type(), f.column.T
		common := b.commonType(left, right)

		switch {
		case common == nil:
			return nil, errs.TypeMismatch.Sub("IN_SUBQUERY_DATA_TYPE_MISMATCH").New(
				"IN cannot compare %s with column %d of its subquery, which is %s.", left.SQL(), i+1, right.SQL())
		case common.Find(types.MapID) != nil:
			return nil, errs.TypeMismatch.Sub("INVALID_ORDERING_TYPE").New("IN cannot compare values of type %s.", common.SQL())
		}
		args[i] = b.resolver.Cast(args[i], common)
	}

	rows, err := convert(rows, func(i int, e plan.Expr) plan.Expr { return b.resolver.Cast(e, args[i].Type()) })
	if err != nil {
		return nil, err
	}
	return rows.settle()
}

// ownerOf says whose rows an aggregate function in a subquery aggregates. It is the outer query's if all its names are.
func (b *binder) ownerOf(f *plan.Function) (outer bool, err error) {
	var hasLocal, hasOuter bool
	plan.Walk(f, func(e plan.Expr) bool {
		if name, ok := e.(*plan.Name); ok && len(name.Parts) > 0 {
			if column, _, err := b.lookupField(name); column != nil || err != nil {
				hasLocal = true
			} else if column, _, _ := b.outer.binder.lookupField(name); column != nil {
				hasOuter = true
			}
		}
		return !isLambda(e)
	})

	if hasLocal && hasOuter {
		return false, errs.UnsupportedSubquery.Sub("AGGREGATE_FUNCTION_MIXED_OUTER_LOCAL_REFERENCES").New(
			"%s cannot aggregate columns of both a subquery and the query around it.", quote(f.Name))
	}
	return hasOuter, nil
}

func (b *binder) bindOuterAggregate(f *plan.Function) (plan.Expr, error) {
	owner := b.outer.binder
	if owner.grouping == nil || !owner.grouping.active {
		return nil, errs.UnsupportedSubquery.Sub("CORRELATED_REFERENCE").New(
			"%s aggregates only columns of the outer query, which has no groups at that point.", quote(f.Name))
	}

	column, err := owner.addAggregate(f)
	if err != nil {
		return nil, err
	}
	return b.correlate(column), nil
}
