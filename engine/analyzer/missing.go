package analyzer

import (
	"slices"

	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// The nodes of this file are a dataframe's ways with missing values, for which NaN is as good as NULL.

func (s *scope) fillNulls(n *plan.FillNulls, input *relation) (*relation, error) {
	b, changes := s.binder(input, inOperator), map[plan.Expr]plan.Expr{}
	for _, fill := range n.Fills {
		columns, err := b.wholeColumns([]plan.Expr{fill.Column}, n.Cast)
		if err != nil {
			return nil, err
		}
		value, err := b.bind(fill.Value)
		if err != nil {
			return nil, err
		}

		for _, column := range columns {
			if changes[column] != nil || !n.Cast && !sameKind(column.T, value.Type()) {
				continue
			}
			filled := &plan.Call{Name: plan.Coalesce, Args: []plan.Expr{withoutNaN(column), castTo(value, column.T)}}
			if changes[column], err = b.bind(filled); err != nil {
				return nil, err
			}
		}
	}
	return changed(input, changes), nil
}

func (s *scope) dropNulls(n *plan.DropNulls, input *relation) (*relation, error) {
	columns, err := s.binder(input, inOperator).bindArguments(n.Columns)
	if err != nil {
		return nil, err
	}

	present := make([]plan.Expr, len(columns))
	for i, column := range columns {
		present[i] = &plan.Call{Name: plan.NotNull, Args: []plan.Expr{withoutNaN(column)}}
	}

	// Without a count, each column's test stands alone, where a scan can use it.
	condition := &plan.Call{Name: plan.And, Args: append(present, plan.Bool(true), plan.Bool(true))}
	if n.AtLeast != nil {
		condition = &plan.Call{Name: plan.Ge, Args: []plan.Expr{countTrue(present), n.AtLeast}}
	}
	return s.filter(&plan.Filter{Condition: condition}, input)
}

// countTrue adds in halves, so that many tests do not make a deep expression.
func countTrue(tests []plan.Expr) plan.Expr {
	switch half := len(tests) / 2; len(tests) {
	case 0:
		return integer(0)
	case 1:
		return castTo(tests[0], types.Int)
	default:
		return &plan.Call{Name: "+", Args: []plan.Expr{countTrue(tests[:half]), countTrue(tests[half:])}}
	}
}

func (s *scope) replace(n *plan.Replace, input *relation) (*relation, error) {
	b := s.binder(input, inOperator)
	columns, err := b.wholeColumns(n.Columns, true)
	if err != nil {
		return nil, err
	}
	from, err := b.bindAll(n.From)
	if err != nil {
		return nil, err
	}

	changes := map[plan.Expr]plan.Expr{}
	for _, column := range columns {
		choice := &plan.SimpleCase{Value: column}
		for i, old := range from {
			if sameKind(column.T, old.Type()) {
				choice.Args = append(choice.Args, old, castTo(n.To[i], column.T))
			}
		}
		if choice.Args == nil {
			continue
		}

		choice.Args = append(choice.Args, column)
		if changes[column], err = b.bind(choice); err != nil {
			return nil, err
		}
	}
	return changed(input, changes), nil
}

// wholeColumns returns the columns that names and stars stand for. A field inside one is refused, or else ignored.
func (b *binder) wholeColumns(written []plan.Expr, refuseFields bool) ([]*plan.Column, error) {
	exprs, err := b.bindArguments(written)
	if err != nil {
		return nil, err
	}

	var columns []*plan.Column
	for _, e := range exprs {
		if column, ok := e.(*plan.Column); ok {
			columns = append(columns, column)
		} else if refuseFields {
			return nil, errs.UnsupportedFeature.Sub("REPLACE_NESTED_COLUMN").New(
				"Values can be replaced only in a whole column, not in a field inside one.")
		}
	}
	return columns, nil
}

func sameKind(column, value *types.Type) bool {
	return column.ID == value.ID && !column.IsNested() || column.IsNumeric() && value.IsNumeric()
}

// withoutNaN returns an unresolved expression over a resolved one, which is NULL where that is NaN.
func withoutNaN(e plan.Expr) plan.Expr {
	if t := e.Type(); slices.Contains([]types.ID{types.FloatID, types.DoubleID}, t.ID) {
		return &plan.Call{Name: "nanvl", Args: []plan.Expr{e, plan.Null(t)}}
	}
	return e
}

func castTo(e plan.Expr, t *types.Type) *plan.Call {
	return &plan.Call{Name: plan.Cast, Args: []plan.Expr{e}, T: t}
}

// changed returns a relation in which some columns have other values.
func changed(input *relation, changes map[plan.Expr]plan.Expr) *relation {
	p := newProjection(len(input.fields))
	for _, f := range input.fields {
		if e := changes[f.column]; e != nil {
			p.compute(f.name, e)
		} else {
			p.pass(f)
		}
	}

	result := p.over(input.node)
	result.beneath = input
	return result
}
