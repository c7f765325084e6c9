// Package program finds the runs of filters and projections in a plan, and compiles each run into one program.
package program

import (
	"slices"

	"fuseline/engine/eval"
	"fuseline/engine/library"
	"fuseline/engine/plan"
)

// Run is the filters and projections between one node and the next that is neither, and what is wanted of them.
type Run struct {
	Base  plan.Node
	Steps []plan.Node // in the order in which rows meet them, without the items that nothing uses
	Exits [][]plan.Expr

	// Inputs are the columns of Base that the run reads.
	Inputs []*plan.Column

	// Sieves come after the filters that cost next to nothing, and before the others.
	Sieves []Sieve

	exprs []plan.Expr
}

// Sieve is a join's filter on one of a run's inputs.
type Sieve struct {
	Column *plan.Column
	Token  any

	// Guarded says that something between here and the join can fail, so that no row may be made up on the way.
	Guarded bool
}

// Below returns the run that ends at top. Each exit is a list of expressions over top's output, and makes a row from
// each of top's.
func Below(top plan.Node, exits ...[]plan.Expr) *Run {
	used := plan.ColumnSet{}
	for _, exit := range exits {
		for _, e := range exit {
			used.AddUsed(e)
		}
	}

	r := &Run{Base: top, Exits: exits}
	for {
		switch node := r.Base.(type) {
		case *plan.Filter:
			used.AddUsed(node.Condition)
			r.Steps, r.Base = append(r.Steps, node), node.Input
		case *plan.Project:
			if items := needed(node.Items, used); len(items) > 0 {
				r.Steps = append(r.Steps, &plan.Project{Items: items})
			}
			r.Base = node.Input
		default:
			slices.Reverse(r.Steps)
			r.Inputs = used.Keep(r.Base.Output())
			return r
		}
	}
}

// needed returns the items that define a used column, and adds what they use in turn.
func needed(items []plan.Item, used plan.ColumnSet) []plan.Item {
	var kept []plan.Item
	for _, item := range items {
		if used[item.As.ID] && !plan.SameHead(item.Expr, item.As) {
			kept = append(kept, item)
		}
	}
	for _, item := range kept {
		used.AddUsed(item.Expr)
	}
	return kept
}

// Exprs returns every expression of the run.
func (r *Run) Exprs() []plan.Expr {
	if r.exprs == nil {
		for _, step := range r.Steps {
			for _, slot := range step.Exprs() {
				r.exprs = append(r.exprs, *slot)
			}
		}
		for _, exit := range r.Exits {
			r.exprs = append(r.exprs, exit...)
		}
	}
	return r.exprs
}

// IsVolatile reports whether the run has state, so that it must see its rows in order.
func (r *Run) IsVolatile() bool { return slices.ContainsFunc(r.Exprs(), library.IsVolatile) }

// IsIdentity reports whether the run only hands its inputs on, as they come.
func (r *Run) IsIdentity() bool {
	return len(r.Steps) == 0 && len(r.Exits) == 1 && slices.EqualFunc(r.Exits[0], plan.Refs(r.Inputs), plan.SameHead)
}

// Origin returns the input that a column is a plain copy of, or nil.
func (r *Run) Origin(column *plan.Column) *plan.Column {
	for _, step := range slices.Backward(r.Steps) {
		project, ok := step.(*plan.Project)
		if !ok {
			continue
		}

		if i := slices.IndexFunc(project.Items, func(item plan.Item) bool { return item.As.ID == column.ID }); i >= 0 {
			if column, ok = project.Items[i].Expr.(*plan.Column); !ok {
				return nil
			}
		}
	}
	return column
}

// Condition returns the leading filters, which every row that gets anywhere has passed, or nil if there are none.
func (r *Run) Condition() plan.Expr {
	var terms []plan.Expr
	for _, step := range r.Steps {
		filter, ok := step.(*plan.Filter)
		if !ok {
			break
		}

		for _, term := range plan.Conjuncts(filter.Condition) {
			if library.IsVolatile(term) {
				return plan.Conjunction(terms)
			}
			terms = append(terms, term)
		}
	}
	return plan.Conjunction(terms)
}

// Compile compiles a run whose input tiles have the given columns.
func Compile(r *Run, columns []*plan.Column) *eval.Code {
	b := eval.NewBuilder(columns)
	r.Build(b)
	return b.Finish()
}

// Build adds the run to a program.
func (r *Run) Build(b *eval.Builder) {
	sieves := r.Sieves
	sift := func() {
		for _, sieve := range sieves {
			b.Sieve(sieve.Column, sieve.Token)
		}
		sieves = nil
	}

	for _, step := range r.Steps {
		switch step := step.(type) {
		case *plan.Project:
			b.Project(step.Items)
		case *plan.Filter:
			for _, term := range plan.Conjuncts(step.Condition) {
				if len(sieves) > 0 && !library.IsCheap(term) {
					sift()
				}
				b.Filter(term)
			}
		}
	}

	sift()
	for _, exit := range r.Exits {
		b.Exit(exit)
	}
}
