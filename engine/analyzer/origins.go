package analyzer

import (
	"slices"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/plan"
)

// A dataframe's column says which node it is of. This file has the cases that go beyond finding that node below.

// starOf returns the fields of the input that come from the node that a star is of.
func (b *binder) starOf(star *plan.Star) ([]item, error) {
	b.missedTrail = !b.keepsTrail

	var nearest *visit
	for i, v := range b.trail[b.input.trailStart:] {
		if v.node == star.Of && (nearest == nil || v.depth < nearest.depth) {
			nearest = &b.trail[b.input.trailStart+i]
		}
	}
	if nearest == nil {
		return nil, errs.CannotExpandStar.New("The * is of a dataframe that this one is not made from.")
	}

	return each(nearest.result.fields, func(f field) (item, error) {
		column := b.descendant(f.column, b.input)
		if column == nil {
			return item{}, errs.CannotExpandStar.New("The * is of a dataframe whose column %s is no longer there.", f)
		}
		return item{expr: column, name: f.name, qualifier: f.qualifier}, nil
	})
}

// lookupRelative finds a name that is of a node which is not below, but has the column unchanged from one that is. In
// Spark the two are the same column, so df.select(df.filter(...).a) works.
func (b *binder) lookupRelative(name *plan.Name) (*plan.Column, []string, error) {
	for relative := *name; relative.Of != nil && passesOn(relative.Of, name.Parts[0]); {
		relative.Of = *relative.Of.Inputs()[0]
		if column, rest, err := b.lookup(&relative); column != nil || err != nil {
			return column, rest, err
		}
	}
	return nil, nil, nil
}

// passesOn reports whether an unresolved node's column of some name is plainly its input's.
func passesOn(node plan.Node, name string) bool {
	isIt := func(other string) bool { return strings.EqualFold(other, name) }

	switch n := node.(type) {
	case *plan.Filter, *plan.Sort, *plan.Arrange, *plan.Slice, *plan.Sample, *plan.Drop, *plan.DropNulls,
		*plan.Deduplicate, *plan.Settings:
		return true
	case *plan.Aliased:
		return len(n.Columns) == 0
	case *plan.WithColumns:
		return !slices.ContainsFunc(n.Items, func(it plan.Item) bool { return isIt(it.As.Name) })
	case *plan.Rename:
		return !slices.ContainsFunc(n.Renames, func(r plan.Renaming) bool { return isIt(r.To) })
	case *plan.Select:
		return slices.ContainsFunc(n.Items, func(e plan.Expr) bool {
			item, ok := e.(*plan.Name)
			return ok && len(item.Parts) == 1 && isIt(item.Parts[0])
		})
	default:
		return false
	}
}

// pairSelfEqualities makes df.a == df.a, in the condition of a join of df to itself, compare one side with the other.
func (s *scope) pairSelfEqualities(condition plan.Expr, j sides) plan.Expr {
	if condition == nil || !s.keepsTrail {
		return condition
	}

	return plan.Rewrite(condition, func(e plan.Expr) plan.Expr {
		call, ok := e.(*plan.Call)
		if !ok || call.Name != plan.Eq && call.Name != plan.NullEq || len(call.Args) != 2 {
			return e
		}
		a, _ := call.Args[0].(*plan.Name)
		b, _ := call.Args[1].(*plan.Name)
		if a == nil || b == nil || a.Of == nil || a.Of != b.Of || !slices.Equal(a.Parts, b.Parts) {
			return e
		}

		paired, err := each([]*relation{j.left, j.right}, func(side *relation) (plan.Expr, error) {
			return s.binder(side, inJoin).bind(a)
		})
		if err != nil {
			return e
		}
		return call.With(paired)
	})
}
