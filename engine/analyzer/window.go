package analyzer

import (
	"slices"

	"fuseline/engine/aggregate"
	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/window"
)

func (b *binder) bindWindow(f *plan.Function) (plan.Expr, error) {
	switch {
	case b.clause == inValues:
		return nil, cannotEvaluateInline()
	case b.clause == inWhere || b.clause == inHaving || b.clause == inAggregate:
		return nil, errs.MisplacedWindow.New("The window function %s cannot stand in %s.", quote(f.Name), b.clause)
	case b.block == nil || b.clause != inItems && b.clause != inQualify:
		return nil, errs.UnsupportedExpression.New("The window function %s cannot stand in %s.", quote(f.Name), b.clause)
	case f.Distinct:
		return nil, errs.DistinctWindow.New("A window function does not take DISTINCT.")
	case f.Filter != nil:
		return nil, unsupportedSyntax(f, "FILTER together with OVER")
	}

	// A window sees other rows, and so not the parameters of a lambda around it.
	k := b.block
	inWindow, variables := k.inWindow, b.variables
	k.inWindow, b.variables = true, nil
	defer func() { k.inWindow, b.variables = inWindow, variables }()

	m, err := b.bindMeasure(f)
	if err != nil {
		return nil, err
	}
	node, err := b.bindWindowSpec(f.Over.PartitionBy, f.Over.OrderBy)
	if err != nil {
		return nil, err
	}
	if err := b.addWindowMeasure(node, m, f.Over.Frame); err != nil {
		return nil, err
	}

	if err := checkWindowUse(f, node.Measures[0].Frame); err != nil {
		return nil, err
	}

	k.latest = plan.NewColumn(f.Name, node.Measures[0].Call.T)
	node.Measures[0].As = k.latest
	k.addWindow(node)
	return k.latest, nil
}

// wholePartitionOnly are the aggregate functions that Spark lets see nothing less than a whole partition.
var wholePartitionOnly = []string{"median", "percentile_cont", "percentile_disc"}

// checkWindowUse refuses a window that means nothing to its function.
func checkWindowUse(f *plan.Function, frame plan.Frame) error {
	isWholeOnly := slices.Contains(wholePartitionOnly, f.Name) || len(f.WithinGroup) > 0 && f.Name != "mode"
	if isWholeOnly && (len(f.Over.OrderBy) > 0 || frame != defaultFrame(false)) {
		return errs.InvalidWindowForAggregate.New("The window of %s can have neither an ORDER BY nor a frame.", quote(f.Name))
	}

	declared := window.Lookup(f.Name)
	if declared == nil || declared.Framed || f.Over.Frame == nil {
		return nil
	}

	unframed := *f
	unframed.Over = &plan.Over{OrderBy: f.Over.OrderBy}
	if frame != impliedFrame(f.Name, &unframed) {
		return errs.UnusedFrame.New("%s does not take a frame.", quote(f.Name))
	}
	return nil
}

func (b *binder) bindWindowSpec(partitionBy []plan.Expr, orderBy []plan.SortKey) (node *plan.Window, err error) {
	b.costly++
	node = &plan.Window{}

	if node.PartitionBy, err = b.bindAll(partitionBy); err != nil {
		return nil, err
	}
	for _, key := range node.PartitionBy {
		if key.Type().Find(types.MapID) != nil {
			return nil, errs.NotOrderable.New("A window cannot be partitioned by values of type %s.", key.Type().SQL())
		}
	}

	node.OrderBy, err = each(orderBy, b.bindSortKey)
	return node, err
}

// addWindowMeasure resolves a measure whose arguments are bound, with the frame as written, and adds it to a window.
func (b *binder) addWindowMeasure(node *plan.Window, m boundMeasure, written *plan.Frame) error {
	measure := plan.WindowMeasure{Measure: m.Measure, Frame: defaultFrame(len(node.OrderBy) > 0)}

	var err error
	if written != nil {
		if measure.Frame, err = b.bindFrame(*written, node); err != nil {
			return err
		}
	}

	switch {
	case window.Lookup(m.Call.Name) == nil:
		err = aggregate.ResolveWithin(&b.resolver, &measure.Measure, m.within)
	case len(m.within) > 0:
		err = errs.AggregateClause.New("%s does not take WITHIN GROUP.", quote(m.Call.Name))
	case len(node.OrderBy) == 0:
		err = errs.WindowWithoutOrder.New("%s needs a window with an ORDER BY.", quote(m.Call.Name))
	default:
		err = window.Resolve(&b.resolver, &measure)
	}
	node.Measures = append(node.Measures, measure)
	return err
}

func defaultFrame(ordered bool) plan.Frame {
	if ordered {
		return plan.Frame{End: plan.Bound{Kind: plan.CurrentRow}}
	}
	return plan.Frame{Rows: true, End: plan.Bound{Kind: plan.UnboundedFollowing}}
}

// addWindow adds a window of one measure to the steps: to a window like it, if one can run at the same depth.
func (s *steps) addWindow(node *plan.Window) {
	depth := s.depthFor(node, windowDepth)
	s.defined(depth, node.Measures[0].As)

	sameKey := func(a, b plan.SortKey) bool {
		return a.Descending == b.Descending && a.NullsFirst == b.NullsFirst && alike(a.Expr, b.Expr)
	}
	for _, existing := range s.list {
		if other, ok := existing.node.(*plan.Window); ok && existing.depth == depth &&
			slices.EqualFunc(other.PartitionBy, node.PartitionBy, alike) &&
			slices.EqualFunc(other.OrderBy, node.OrderBy, sameKey) {
			other.Measures = append(other.Measures, node.Measures...)
			return
		}
	}
	s.add(depth, node)
}
