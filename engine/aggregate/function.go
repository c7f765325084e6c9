package aggregate

import (
	"slices"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// Function declares an aggregate function.
type Function struct {
	Name    string
	Aliases []string
	Doc     string // one line for the reference page

	// Example is a call, its FROM clause and its result: "SELECT " and its SQL make a query of one row.
	Example function.Example

	// Internal marks a function that SQL cannot name.
	Internal bool

	// Ordered marks a function whose result depends on the order of its rows.
	Ordered bool

	// Collects marks a function whose state grows with its rows, or is large. A window keeps just one such state.
	Collects bool

	resolve resolver
	bind    binder

	// within, if the function takes WITHIN GROUP, turns that order into arguments. It may name another function.
	within func(m *plan.Measure, order []plan.SortKey) error

	// buffer, if the function can be computed in phases, says how Spark lays out the state of a resolved measure.
	buffer func(m *plan.Measure) buffer

	takesIgnoreNulls bool
}

// resolver checks and casts the arguments of a measure, which is its own to change, and sets its type. Resolving the
// result again must change nothing.
type resolver func(r *function.Resolver, m *plan.Measure) error

// binder says how to compute a resolved measure.
type binder func(m *plan.Measure) recipe

// Functions holds every aggregate function.
var Functions = withPhases(slices.Concat(
	countFunctions, sumFunctions, extremeFunctions, pickFunctions, logicFunctions, momentFunctions, pairFunctions,
	collecting(collectFunctions, listaggFunctions, percentileFunctions, cardinalityFunctions, bitmapFunctions),
))

// collecting marks families of functions that keep all their values, or much else.
func collecting(families ...[]Function) []Function {
	functions := slices.Concat(families...)
	for i := range functions {
		functions[i].Collects = true
	}
	return functions
}

var byName = map[string]*Function{}

func init() {
	for i := range Functions {
		for _, name := range slices.Concat([]string{Functions[i].Name}, Functions[i].Aliases) {
			if byName[name] != nil {
				panic("aggregate: two functions are named " + name)
			}
			byName[name] = &Functions[i]
		}
	}
}

// Lookup returns the function with the given lower-case name or alias, or nil.
func Lookup(name string) *Function { return byName[name] }

// Resolve checks a measure whose arguments are resolved, casts them as Spark does, and sets the type of its call. It
// may rewrite the measure into one that means the same.
func Resolve(r *function.Resolver, m *plan.Measure) error { return ResolveWithin(r, m, nil) }

// ResolveWithin is Resolve for a measure that has the clause WITHIN GROUP (ORDER BY order), unless order is empty. The
// order, which is resolved, becomes part of the arguments.
func ResolveWithin(r *function.Resolver, m *plan.Measure, order []plan.SortKey) error {
	f := Lookup(strings.ToLower(m.Call.Name))
	if f == nil {
		name := types.QuoteName(m.Call.Name)
		return errs.UnresolvedRoutine.New("There is no aggregate function %s.", name).At(m.Call.Pos)
	}

	m.Call = *r.Own(&m.Call, f.Name)
	if err := f.resolveWithin(r, m, order); err != nil {
		return errs.From(err).At(m.Call.Pos)
	}
	return nil
}

func (f *Function) resolveWithin(r *function.Resolver, m *plan.Measure, order []plan.SortKey) error {
	switch {
	case m.IgnoreNulls && !f.takesIgnoreNulls:
		return errs.AggregateClause.New("`%s` does not take IGNORE NULLS.", f.Name)
	case len(order) == 0:
	case f.within == nil:
		return errs.AggregateClause.New("`%s` does not take WITHIN GROUP.", f.Name)
	default:
		if err := f.within(m, order); err != nil {
			return err
		}
		f = Lookup(m.Call.Name)
	}
	return f.resolve(r, m)
}

// NeedsOrder reports whether an aggregate must see its rows in order, and so through one writer.
func NeedsOrder(node *plan.Aggregate) bool {
	return slices.ContainsFunc(node.Measures, func(m plan.Measure) bool { return Lookup(m.Call.Name).Ordered })
}
