package window

import (
	"math"
	"slices"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// Function declares a function that is only a window function. Each needs a window that has an ORDER BY.
type Function struct {
	Name string
	Doc  string // one line for the reference page

	// Example is a call, its FROM clause and its result: "SELECT " and its SQL make a query of one row.
	Example function.Example

	// Framed marks a function that looks only at its frame, as an aggregate does. The others ignore it.
	Framed bool

	// resolve checks and casts the arguments of a measure, which is its own to change, and sets its type. Resolving
	// the result again must change nothing.
	resolve func(r *function.Resolver, m *plan.Measure) error

	// bind returns the evaluator of a job.
	bind func(j *job) evaluator

	takesIgnoreNulls bool
}

// Functions holds every window function.
var Functions = slices.Concat(rankFunctions, offsetFunctions)

// Lookup returns the function with the given lower-case name, or nil.
func Lookup(name string) *Function {
	i := slices.IndexFunc(Functions, func(f Function) bool { return f.Name == name })
	if i < 0 {
		return nil
	}
	return &Functions[i]
}

// Resolve checks a call of one of the Functions whose arguments are resolved, casts them as Spark does, fills in those
// that were left out, and sets the type of the call. It leaves the frame alone.
func Resolve(r *function.Resolver, m *plan.WindowMeasure) error {
	f := Lookup(strings.ToLower(m.Call.Name))
	if f == nil {
		name := types.QuoteName(m.Call.Name)
		return errs.UnresolvedRoutine.New("There is no window function %s.", name).At(m.Call.Pos)
	}
	m.Call = *r.Own(&m.Call, f.Name)

	var err error
	switch {
	case m.Distinct:
		err = errs.AggregateClause.New("`%s` does not take DISTINCT.", f.Name)
	case m.Filter != nil:
		err = errs.AggregateClause.New("`%s` does not take FILTER.", f.Name)
	case m.IgnoreNulls && !f.takesIgnoreNulls:
		err = errs.AggregateClause.New("`%s` does not take IGNORE NULLS.", f.Name)
	default:
		err = f.resolve(r, &m.Measure)
	}

	if err != nil {
		return errs.From(err).At(m.Call.Pos)
	}
	return nil
}

// resolveCount makes an argument a constant int, which must be at least least.
func resolveCount(r *function.Resolver, call *plan.Call, i int, least int32) error {
	if err := r.Expect(call, i, types.Int); err != nil {
		return err
	}
	literal, err := r.Constant(call, i)
	if err != nil {
		return err
	}

	if count, ok := literal.Value.(int32); !ok || count < least {
		return errs.TypeMismatch.Sub("VALUE_OUT_OF_RANGE").New("Argument %d of `%s` must be from %d to %d.",
			i+1, call.Name, least, math.MaxInt32)
	}
	return nil
}

// count returns an argument that resolveCount has seen.
func count(call *plan.Call, i int) int { return int(call.Args[i].(*plan.Literal).Value.(int32)) }
