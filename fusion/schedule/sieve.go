package schedule

import (
	"fuseline/engine/eval"
	"fuseline/engine/join"
	"fuseline/engine/plan"
	"fuseline/engine/prune"
	"fuseline/engine/sorting"
	"fuseline/engine/source"
	"fuseline/engine/store"
	"fuseline/engine/vector"
	"fuseline/fusion/stage"
)

func (r *Run) joinTable(build *stage.Stage) *join.Table { return r.sinks[build.ID].(*join.Table) }

func (r *Run) keyFilter(token any) *join.KeyFilter {
	key, ok := token.(stage.Key)
	if !ok {
		return nil
	}
	return r.joinTable(key.Build).KeyFilter(key.Index)
}

func (w *worker) Sieve(token any) eval.Sieve {
	if cutoff, ok := token.(*stage.Cutoff); ok {
		return w.run.sinks[cutoff.Sort.ID].(*store.Evictable).Breaker.(sorting.Top).NewSieve()
	}

	filter := w.run.keyFilter(token)
	if filter == nil {
		return nil
	}

	var scratch join.FilterScratch
	return func(live vector.Bits, key *vector.Vector) { filter.Narrow(live, key, &scratch) }
}

// pruner returns what a table may use to skip rows: the branch's condition, now that its parameters and subqueries have
// values, and the key range of each join above.
func (r *Run) pruner(from *stage.Source) source.Filter {
	var terms []plan.Expr
	if from.Condition != nil {
		terms = append(terms, plan.Rewrite(from.Condition, func(e plan.Expr) plan.Expr {
			switch e.(type) {
			case *plan.Param, *plan.Subquery:
				return plan.NewLiteral(r.constant(e), e.Type())
			default:
				return e
			}
		}))
	}

	for _, sieve := range from.Sieves {
		filter := r.keyFilter(sieve.Token)
		if filter == nil {
			continue
		}
		if bounds := filter.Bounds(); bounds.Min != nil && bounds.Max != nil {
			terms = append(terms,
				plan.Test(plan.Ge, sieve.Column, plan.NewLiteral(bounds.Min, sieve.Column.T)),
				plan.Test(plan.Le, sieve.Column, plan.NewLiteral(bounds.Max, sieve.Column.T)))
		}
	}

	if terms == nil {
		return nil
	}
	return prune.New(plan.Conjunction(terms), from.Columns, &r.stopped)
}
