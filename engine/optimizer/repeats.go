package optimizer

import (
	"fmt"
	"slices"

	"fuseline/engine/plan"
)

// reuseRepeats computes once each aggregate that the query spells out more than once, with all that is below it. Only
// aggregates are worth it: their results are small, and they are held in any case.
func reuseRepeats(q *query) {
	places := q.aggregates()
	if len(places) < 2 {
		return
	}

	forms := &forms{byKey: map[formKey][]*form{}, ofNode: map[plan.Node]*form{}}
	for _, place := range places {
		forms.of(*place).uses++
	}

	// From the top, so that what is inside a repeat, and goes with it, does not count as repeated itself.
	gone := map[plan.Node]bool{}
	for _, place := range slices.Backward(places) {
		n := *place
		f := forms.of(n)
		switch {
		case gone[n] || f.shared == nil && f.uses < 2:
			continue
		case f.shared == nil:
			f.shared = q.share("repeated aggregate", n)
		default:
			eachNode(n, func(inner plan.Node) {
				gone[inner] = true
				forms.of(inner).uses--
			})
		}
		*place = reading(f.shared, 0, n.Output())
	}
}

// form is what some subplans have in common that give the same rows: all but the identity of their columns.
type form struct {
	id     int
	exprs  []plan.Expr // over the positions of the inputs' columns
	uses   int
	shared *plan.Shared
}

type formKey struct {
	source any    // the table or the shared plan
	rest   string // the kind of node, its settings and the forms of its inputs
	hash   uint64 // of the expressions
}

type forms struct {
	byKey  map[formKey][]*form
	ofNode map[plan.Node]*form
}

func (fs *forms) of(n plan.Node) *form {
	if fs.ofNode[n] == nil {
		fs.ofNode[n] = fs.find(n)
	}
	return fs.ofNode[n]
}

func (fs *forms) find(n plan.Node) *form {
	key, reusable := keyOf(n)
	positions := map[plan.ColumnID]plan.Expr{}
	for i, input := range n.Inputs() {
		key.rest += fmt.Sprint(" ", fs.of(*input).id)
		for j, column := range (*input).Output() {
			positions[column.ID] = &plan.Column{ID: plan.ColumnID(i)<<32 | plan.ColumnID(j), T: column.T}
		}
	}

	f := &form{id: len(fs.ofNode)}
	if !reusable || isVolatile(n) {
		return f
	}
	for _, slot := range n.Exprs() {
		f.exprs = append(f.exprs, plan.Substitute(*slot, positions))
		key.hash = key.hash*31 + plan.Hash(f.exprs[len(f.exprs)-1])
	}

	for _, other := range fs.byKey[key] {
		if slices.EqualFunc(f.exprs, other.exprs, plan.Equal) {
			return other
		}
	}
	fs.byKey[key] = append(fs.byKey[key], f)
	return f
}

// keyOf returns all that a node holds besides its inputs and its expressions, or false for a kind that is never reused.
func keyOf(n plan.Node) (key formKey, reusable bool) {
	settings := []any{fmt.Sprintf("%T", n)}

	switch n := n.(type) {
	case *plan.Filter, *plan.Project:
	case *plan.Scan:
		key.source, settings = n.Table, append(settings, n.Fields)
	case *plan.Reuse:
		key.source, settings = n.Shared, append(settings, n.Fields)
	case *plan.Range:
		settings = append(settings, n.Start, n.End, n.Step, n.Slices)
	case *plan.Union:
		settings = append(settings, n.Aligned)
	case *plan.Expand:
		settings = append(settings, len(n.Projections))
	case *plan.Join:
		settings = append(settings, n.Kind, n.NullAware)
		for _, joinKey := range n.Keys {
			settings = append(settings, joinKey.NullSafe)
		}
	case *plan.Aggregate:
		settings = append(settings, len(n.Keys))
		for _, m := range n.Measures {
			settings = append(settings, m.Call.Name, m.Call.Env, len(m.Call.Args), m.Distinct, m.IgnoreNulls, m.Filter != nil)
		}
	default:
		return key, false
	}

	key.rest = fmt.Sprintln(settings...)
	return key, true
}
