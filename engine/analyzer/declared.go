package analyzer

import (
	"slices"

	"fuseline/engine/aggregate"
	"fuseline/engine/coerce"
	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// The nodes of this file come from a host that plans for itself. They are resolved one for one, and the types that they
// declare are verified.

// verify fails if the plan declares a type that is not the one found. The names of struct fields may differ.
func verify(declared, found *types.Type, name string) error {
	if declared == nil || coerce.SameShape(declared, found) {
		return nil
	}
	return errs.InvalidPlan.New("The plan declares %s as %s, but it is %s.", quote(name), declared.SQL(), found.SQL())
}

// declare returns a new column for a declaration, which may be nil.
func declare(declaration *plan.Column, name string, found *types.Type) (*plan.Column, error) {
	if declaration == nil {
		return plan.NewColumn(name, found), nil
	}
	return plan.NewColumn(declaration.Name, found), verify(declaration.T, found, declaration.Name)
}

func (b *binder) bindHostItem(written plan.Item) (it plan.Item, err error) {
	if it.Expr, err = b.bind(written.Expr); err != nil {
		return it, err
	}
	it.As, err = declare(written.As, plainName(written.Expr), it.Expr.Type())
	return it, err
}

func (s *scope) hostProject(n *plan.Project, input *relation) (*relation, error) {
	items, err := each(n.Items, s.binder(input, inOperator).bindHostItem)
	if err != nil {
		return nil, err
	}
	return relationOf(&plan.Project{Input: input.node, Items: items}, ""), nil
}

// bindHostMeasure binds what is inside a measure, and clears its declared type.
func (b *binder) bindHostMeasure(m plan.Measure) (_ plan.Measure, err error) {
	if m.Call.Args, err = b.bindAll(m.Call.Args); err != nil {
		return m, err
	}
	if m.Call.T = nil; m.Filter != nil {
		m.Filter, err = b.bindCondition(m.Filter)
	}
	return m, err
}

// declareMeasure gives a resolved measure its column.
func declareMeasure(written plan.Measure, m *plan.Measure) (err error) {
	if err := verify(written.Call.T, m.Call.T, written.Call.Name); err != nil {
		return err
	}
	m.As, err = declare(written.As, written.Call.Name, m.Call.T)
	return err
}

func (s *scope) hostAggregate(n *plan.Aggregate, input *relation) (*relation, error) {
	b := s.binder(input, inOperator)
	keys, err := each(n.Keys, b.bindHostItem)
	if err != nil {
		return nil, err
	}

	measures, err := each(n.Measures, func(written plan.Measure) (plan.Measure, error) {
		m, err := b.bindHostMeasure(written)
		if err != nil {
			return m, err
		}
		if err := aggregate.Resolve(&s.resolver, &m); err != nil {
			return m, err
		}
		err = declareMeasure(written, &m)
		return m, err
	})
	if err != nil {
		return nil, err
	}

	s.costly++
	return relationOf(&plan.Aggregate{Input: input.node, Keys: keys, Measures: measures}, ""), nil
}

func (s *scope) hostWindow(n *plan.Window, input *relation) (*relation, error) {
	b := s.binder(input, inOperator)
	result := &relation{node: input.node, fields: slices.Clip(input.fields)}

	// A RANGE frame may widen the order key, so each measure starts in a window of its own.
	var windows steps
	for _, written := range n.Measures {
		node, err := b.bindWindowSpec(n.PartitionBy, n.OrderBy)
		if err != nil {
			return nil, err
		}
		m, err := b.bindHostMeasure(written.Measure)
		if err != nil {
			return nil, err
		}
		if err := b.addWindowMeasure(node, boundMeasure{Measure: m}, &written.Frame); err != nil {
			return nil, err
		}
		if err := declareMeasure(written.Measure, &node.Measures[0].Measure); err != nil {
			return nil, err
		}

		column := node.Measures[0].As
		result.fields = append(result.fields, field{column: column, name: column.Name})
		windows.addWindow(node)
	}

	var err error
	result.node, err = windows.stack(input.node, nil)
	return result, err
}

func (s *scope) hostExpand(n *plan.Expand, input *relation) (*relation, error) {
	projections, err := each(n.Projections, s.binder(input, inOperator).bindAll)
	if err != nil {
		return nil, err
	}

	misfits := func(projection []plan.Expr) bool { return len(projection) != len(n.Columns) }
	if len(projections) == 0 || slices.ContainsFunc(projections, misfits) {
		return nil, errs.InvalidPlan.New("An expand needs projections, each with a value for its %d columns.", len(n.Columns))
	}

	node := &plan.Expand{Input: input.node, Projections: projections}
	for i, declaration := range n.Columns {
		t := declaration.T
		for _, projection := range projections {
			if found := projection[i].Type(); found.ID != types.VoidID {
				if err := verify(t, found, declaration.Name); err != nil {
					return nil, err
				}
				t = found
			}
		}
		if t == nil {
			t = types.Void
		}

		for _, projection := range projections {
			projection[i] = s.resolver.Cast(projection[i], t)
		}
		node.Columns = append(node.Columns, plan.NewColumn(declaration.Name, t))
	}
	return relationOf(node, ""), nil
}

func (s *scope) hostGenerate(n *plan.Generate, input *relation) (*relation, error) {
	collection, err := s.binder(input, inOperator).bind(n.Collection)
	if err != nil {
		return nil, err
	}
	g, err := explode(s.session, &plan.Call{Name: "explode", Args: []plan.Expr{collection}})
	if err != nil {
		return nil, err
	}

	node := g.node
	node.Input, node.Outer = input.node, n.Outer
	if len(n.Elements) > 0 && len(n.Elements) != len(node.Elements) {
		return nil, errs.InvalidPlan.New("The elements of %s take %d columns, not %d.",
			collection.Type().SQL(), len(node.Elements), len(n.Elements))
	}

	for i, declaration := range n.Elements {
		if node.Elements[i], err = declare(declaration, "col", node.Elements[i].T); err != nil {
			return nil, err
		}
	}
	if n.Position != nil {
		node.Position, err = declare(n.Position, "pos", types.Int)
	}
	return &relation{node: node, fields: slices.Concat(input.fields, fieldsOf(generated(node), ""))}, err
}

func (s *scope) hostJoinKeys(n *plan.Join, j sides) ([]plan.JoinKey, error) {
	switch {
	case n.NullAware && (len(n.Keys) != 1 || n.Condition != nil || n.Kind != plan.Anti && n.Kind != plan.Existence):
		return nil, errs.InvalidPlan.New("Only an anti or existence join, with one key and no condition, can be null-aware.")
	case len(n.Keys) == 0:
		return nil, nil
	case len(j.outer) > 0:
		return nil, errs.InvalidPlan.New("A lateral join takes a condition, not keys.")
	}

	return each(n.Keys, func(key plan.JoinKey) (_ plan.JoinKey, err error) {
		if key.Left, err = s.binder(j.left, inJoin).bind(key.Left); err != nil {
			return key, err
		}
		if key.Right, err = s.binder(j.right, inJoin).bind(key.Right); err != nil {
			return key, err
		}

		left, right := key.Left.Type(), key.Right.Type()
		common := s.commonType(left, right)
		if common == nil || common.Find(types.MapID) != nil {
			return key, errs.TypeMismatch.Sub("BINARY_OP_DIFF_TYPES").New("A join cannot match keys of types %s and %s.",
				left.SQL(), right.SQL())
		}
		key.Left, key.Right = s.resolver.Cast(key.Left, common), s.resolver.Cast(key.Right, common)
		return key, nil
	})
}
