// Package aggregate groups rows and computes the aggregate functions.
//
// A measure is one call of an aggregate function. Its recipe names an accumulator, which folds rows into a state for
// each group, and a finisher, which makes the result of that state. Measures that fold the same values in the same way
// share a state: sum, avg and count of one expression add it up once. States have a fixed size and live beside their
// keys, in the records of package group; what has no fixed size is in an arena.
//
// A DISTINCT measure is a grouping of its own, by the keys and its arguments. When that is finished, its groups are fed
// to the measure as rows.
//
// # Phases
//
// Spark aggregates in phases, with a shuffle between them, and either side may run in either engine. So a function
// whose state Spark keeps in plain columns has three internal twins, which use Spark's layout for that buffer:
//
//	f_partial(arguments...)           the buffer, as a struct
//	f_merge(nulls..., buffer...)      the buffers merged, as a struct
//	f_final(nulls..., buffer...)      the result of f
//
// nulls is a NULL literal of the type of each argument of f, from which the types of the buffer and the result follow
// (count needs none), and buffer is a column for each field of the struct. The buffers are:
//
//	count                             count
//	min, max, bit_and, bit_or, ...    the result so far
//	sum                               the result so far; for a decimal, or under Try, sum and isEmpty
//	avg                               sum, count
//	first, last                       the value, valueSet
//	min_by, max_by                    the value, its rank
//	var_*, stddev_*                   n, avg, m2; skewness adds m3, and kurtosis m4
//	covar_*, regr_sxy                 n, xAvg, yAvg, ck; corr and regr_r2 add xMk, yMk
//	approx_count_distinct             the words of its registers; a relative error stays as it is among the nulls
//
// A sum that stands beside isEmpty or count is zero for no rows, and NULL once it has overflowed.
package aggregate

import (
	"slices"
	"sync/atomic"

	"fuseline/engine/aggregate/arena"
	"fuseline/engine/aggregate/group"
	"fuseline/engine/operator"
	"fuseline/engine/plan"
	"fuseline/engine/source"
	"fuseline/engine/store"
)

// aggregate is one run of a plan.Aggregate.
type aggregate struct {
	*scheme

	rt      operator.Runtime
	ordered bool

	groups  *group.Set
	uniques []*group.Set // by entry of distincts: the different values that its measures have in each group
	result  []group.Morsel
}

// New returns the operator for a node. Its tiles have a column for each entry of node.Exprs(), and its result has
// those of node.Output().
func New(rt operator.Runtime, node *plan.Aggregate) operator.Breaker {
	return newAggregate(rt, node, group.DefaultLimits)
}

func newAggregate(rt operator.Runtime, node *plan.Aggregate, limits group.Limits) *aggregate {
	a := &aggregate{scheme: newScheme(node), rt: rt, ordered: NeedsOrder(node)}
	a.groups = group.NewSet(rt, group.Config{
		Owner: "aggregate", Keys: a.keyTypes, StateWords: a.stateWords, Limits: limits, NewMerge: a.newMerge,
	})

	for _, d := range a.distincts {
		config := group.Config{Owner: "DISTINCT aggregate", Keys: slices.Concat(a.keyTypes, d.types), Limits: limits}
		a.uniques = append(a.uniques, group.NewSet(rt, config))
	}
	return a
}

func (a *aggregate) newWorkspace(buffers *arena.Writer) *workspace {
	return &workspace{account: a.groups.Account(), buffers: buffers, stopped: a.rt.Err}
}

func (a *aggregate) newMerge(buffers *arena.Writer) group.Merge {
	w := a.newWorkspace(buffers)
	var inOrder []int32

	return func(dst *group.Records, to []int32, src *group.Records) error {
		for len(inOrder) < len(to) {
			inOrder = append(inOrder, int32(len(inOrder)))
		}
		for _, f := range a.folds {
			if err := f.accumulator.merge(f.in(statesOf(dst)), to, f.in(statesOf(src)), inOrder, w); err != nil {
				return err
			}
		}
		return nil
	}
}

func statesOf(records *group.Records) states {
	words, stride := records.States()
	return states{words, stride}
}

// Finish implements operator.Sink.
func (a *aggregate) Finish() (err error) {
	// Without keys there is a group although there may be no row.
	if len(a.keyTypes) == 0 {
		if _, err := a.groups.NewFinder().FindConstant(nil); err != nil {
			return err
		}
	}

	if err := a.feedDistincts(); err != nil {
		return err
	}
	a.result, err = a.groups.Finish()
	return err
}

// feedDistincts hands each DISTINCT measure the different values that it has in each group.
func (a *aggregate) feedDistincts() error {
	var feeders []*feeder
	for i, u := range a.uniques {
		morsels, err := u.Finish()
		if err != nil {
			return err
		}

		workers := min(a.rt.Threads(), len(morsels))
		if a.ordered {
			workers = min(workers, 1)
		}
		for len(feeders) < workers {
			feeders = append(feeders, a.newFeeder())
		}

		var claimed atomic.Int64
		err = a.rt.Parallel(workers, func(worker int) (err error) {
			unpacker := u.NewUnpacker()
			for m := claimed.Add(1); err == nil && m <= int64(len(morsels)); m = claimed.Add(1) {
				if err = a.rt.Err(); err == nil {
					err = feeders[worker].feedMorsel(morsels[m-1], unpacker, a.distincts[i].folds)
				}
			}
			return err
		})
		if err != nil {
			return err
		}
		u.Close()
	}
	return nil
}

// Scan implements operator.Breaker.
func (a *aggregate) Scan() source.Scan {
	morsels := make([]source.Morsel, len(a.result))
	for i, groups := range a.result {
		morsels[i] = &reader{aggregate: a, groups: groups}
	}
	return store.ScanOf(morsels, nil)
}

// Close implements operator.Sink.
func (a *aggregate) Close() {
	a.groups.Close()
	for _, u := range a.uniques {
		u.Close()
	}
}
