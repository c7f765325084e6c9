package analyzer

import (
	"slices"
	"strings"

	"fuseline/engine/aggregate"
	"fuseline/engine/errs"
	"fuseline/engine/library"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

func (b *binder) bindAggregate(f *plan.Function) (plan.Expr, error) {
	if b.outer != nil {
		switch outer, err := b.ownerOf(f); {
		case err != nil:
			return nil, err
		case outer:
			return b.bindOuterAggregate(f)
		}
	}
	if b.grouping == nil {
		return nil, b.strayAggregate(f)
	}

	column, err := b.addAggregate(f)
	if err != nil {
		return nil, err
	}
	return column, nil
}

func (b *binder) strayAggregate(f *plan.Function) error {
	condition := errs.UnsupportedExpression
	switch b.clause {
	case inValues:
		return cannotEvaluateInline()
	case inWhere:
		condition = errs.AggregateInWhere
	case inGroupBy:
		condition = errs.GroupByAggregate
	case inAggregate:
		condition = errs.NestedAggregate
	}
	return condition.New("The aggregate function %s cannot stand in %s.", quote(f.Name), b.clause)
}

func (b *binder) addAggregate(f *plan.Function) (*plan.Column, error) {
	g := b.grouping
	inner := &binder{scope: b.scope, input: g.input, clause: inAggregate, block: b.block, spellings: b.spellings}

	volatile := b.volatile
	m, err := inner.bindMeasure(f)
	if err != nil {
		return nil, err
	}
	if b.volatile > volatile {
		if slices.ContainsFunc(m.Call.Args, callsVolatileBuiltIn) {
			return nil, errs.NondeterministicAggregate.New("The arguments of %s must be deterministic.", quote(f.Name))
		}
		if m.Filter != nil && library.IsVolatile(m.Filter) {
			return nil, errs.InvalidAggregateFilter.Sub("NON_DETERMINISTIC").New("A FILTER must be deterministic.")
		}
	}

	before := len(g.node.Measures)
	column, err := g.measure(m.Measure, m.within...)
	if b.reached = true; b.block != nil && len(g.node.Measures) > before {
		b.block.latest = column
	}
	return column, err
}

// boundMeasure is a measure that is not resolved yet, though what is inside it is.
type boundMeasure struct {
	plan.Measure
	within []plan.SortKey
}

// bindMeasure binds what is inside a call of an aggregate or window function.
func (b *binder) bindMeasure(f *plan.Function) (m boundMeasure, err error) {
	m.Measure = plan.Measure{Call: plan.Call{Name: f.Name, Pos: f.Pos}, Distinct: f.Distinct, IgnoreNulls: f.IgnoreNulls}

	// Only a resolved count stands for count(*) without arguments.
	if len(f.Args) == 0 && strings.EqualFold(f.Name, "count") {
		return m, errs.WrongArgCount.New("`count` needs an argument. count(*) counts the rows.").At(f.Pos)
	}

	if countsRows(f) {
		m.Call.Args = []plan.Expr{integer(1)}
	} else if m.Call.Args, err = b.bindArguments(f.Args); err != nil {
		return m, err
	}
	if m.within, err = each(f.WithinGroup, b.bindSortKey); err != nil || f.Filter == nil {
		return m, err
	}

	m.Filter, err = b.bind(f.Filter)
	switch {
	case errs.MisplacedWindow.Matches(err):
		return m, errs.InvalidAggregateFilter.Sub("CONTAINS_WINDOW_FUNCTION").New("A FILTER cannot hold a window function.")
	case errs.NestedAggregate.Matches(err):
		return m, errs.InvalidAggregateFilter.Sub("CONTAINS_AGGREGATE").New("A FILTER cannot hold an aggregate function.")
	case err == nil && m.Filter.Type().ID != types.BooleanID:
		return m, errs.InvalidAggregateFilter.Sub("NOT_BOOLEAN").New("A FILTER must be BOOLEAN, not %s.",
			m.Filter.Type().SQL())
	default:
		return m, err
	}
}

// countsRows reports whether a call is count(*).
func countsRows(f *plan.Function) bool {
	if len(f.Args) != 1 || f.Distinct || !strings.EqualFold(f.Name, "count") {
		return false
	}
	star, ok := f.Args[0].(*plan.Star)
	return ok && len(star.Qualifier) == 0 && len(star.Except) == 0
}

// measure resolves a measure whose arguments are bound, and returns its column. One that is asked for twice is computed
// once.
func (g *grouping) measure(m plan.Measure, within ...plan.SortKey) (*plan.Column, error) {
	g.activate()
	name := m.Call.Name

	if g.restriction != nil {
		m.Filter = plan.Conjunction(append([]plan.Expr{g.restriction}, plan.Conjuncts(m.Filter)...))
	}
	if err := aggregate.ResolveWithin(&g.resolver, &m, within); err != nil {
		return nil, err
	}

	if slices.ContainsFunc(m.Call.Args, library.NeedsGuard) {
		g.fallible++
	}

	hash := hashAlike(&m.Call)
	if m.Filter != nil {
		hash += hashAlike(m.Filter)
	}
	for _, known := range g.measures[hash] {
		if known.Distinct == m.Distinct && known.IgnoreNulls == m.IgnoreNulls &&
			alike(&known.Call, &m.Call) && alike(known.Filter, m.Filter) {
			return known.As, nil
		}
	}

	if g.measures == nil {
		g.measures = map[uint64][]plan.Measure{}
	}
	m.As = plan.NewColumn(name, m.Call.T)
	g.measures[hash] = append(g.measures[hash], m)

	if g.sets != nil {
		m = g.sets.reroute(m)
	}
	g.node.Measures = append(g.node.Measures, m)
	return m.As, nil
}

// callsVolatileBuiltIn leaves host functions out: they work wherever an expression can stand.
func callsVolatileBuiltIn(e plan.Expr) bool {
	return plan.Contains(e, func(e plan.Expr) bool {
		call, ok := e.(*plan.Call)
		return ok && library.Lookup(call.Name).Volatile
	})
}
