// Package optimizer rewrites a resolved plan into one that gives the same rows for less work.
//
// Every pass keeps to the rule of guards: an expression that can fail, takes a detour or is volatile never comes to
// see a row that a filter or a join before it would have dropped. library.NeedsGuard says which those are. The one
// exception is a term that Spark moves down, where it guards something else: see overtakers.
package optimizer

import (
	"cmp"
	"slices"

	"fuseline/engine/cancel"
	"fuseline/engine/errs"
	"fuseline/engine/plan"
)

// pass rewrites a query. The output columns of its root stay as they are.
type pass struct {
	name     string
	apply    func(*query)
	polishes bool // it also suits a plan whose filters and joins are where its host wants them
}

// passes run in this order.
var passes = []pass{
	{name: "fold constants", apply: onEachTree(foldConstants), polishes: true},
	{name: "turn subqueries into joins", apply: joinSubqueries, polishes: true},
	{name: "push filters down", apply: pushFilters},
	{name: "drop the groups whose NULL key nothing keeps", apply: dropNullGroups},
	{name: "aggregate before grouping sets", apply: onEachTree(aggregateFirst), polishes: true},
	{name: "merge projections and unions", apply: onEachTree(merge), polishes: true},
	{name: "leave what can fail to the readers of a shared plan", apply: deferToReaders},
	{name: "defer projections that can fail", apply: onEachTree(deferProjections), polishes: true},
	{name: "order joins", apply: onEachTree(orderJoins)},
	{name: "aggregate before a join or a union", apply: onEachTree(aggregateEagerly)},
	{name: "keep out of a join's table what no probe can reach", apply: onEachTree(reduceBuildSides)},
	{name: "read a table once for several aggregates", apply: mergeAggregates},
	{name: "drop unused columns", apply: pruneColumns, polishes: true},
	{name: "compute a repeated subplan once", apply: reuseRepeats},
}

// onEachTree makes a pass of a rewrite that keeps a tree's output columns as they are.
func onEachTree(rewrite func(*query, plan.Node) plan.Node) func(*query) {
	return func(q *query) {
		for _, tree := range q.trees() {
			*tree = rewrite(q, *tree)
		}
	}
}

// query is a plan, with what the passes learn of it.
type query struct {
	root      plan.Node
	estimates map[plan.Node]*estimate
	joined    map[plan.Node]plan.Expr // the value of each subquery that has become a join: BETWEEN holds one twice
	isOneTree bool                    // known to have no shared plan and no subquery
	cancel    *cancel.Flag
	err       error
}

// Optimize returns the optimized plan. It takes the given one apart. Once the flag is raised, it fails after the pass
// that it is in.
func Optimize(root plan.Node, flag *cancel.Flag) (plan.Node, error) {
	return rewrite(root, passes, flag)
}

// Polish is Optimize for a plan that a host has optimized itself.
func Polish(root plan.Node, flag *cancel.Flag) (plan.Node, error) {
	return rewrite(root, slices.DeleteFunc(slices.Clone(passes), func(p pass) bool { return !p.polishes }), flag)
}

func rewrite(root plan.Node, passes []pass, flag *cancel.Flag) (plan.Node, error) {
	q := &query{root: root, estimates: map[plan.Node]*estimate{}, cancel: flag}
	for _, p := range passes {
		if err := q.run(p); err != nil {
			return nil, err
		}
	}
	return q.root, nil
}

// run names the pass in the error for a fault of ours.
func (q *query) run(p pass) (err error) {
	defer func() {
		if errs.Internal.Matches(err) {
			err = errs.Internal.New("In the pass %q: %s", p.name, errs.From(err).Message)
		}
	}()
	defer errs.Recover(&err)

	p.apply(q)
	return cmp.Or(q.cancel.Err(), q.err)
}

func (q *query) fail(err error) {
	if q.err == nil {
		q.err = err
	}
}

// trees returns the places that hold the query's trees: its shared plans and subqueries, each before those that read
// it, and last its root.
func (q *query) trees() []*plan.Node {
	if q.isOneTree {
		return []*plan.Node{&q.root}
	}

	var trees []*plan.Node
	seen := map[*plan.Node]bool{}

	var visitTree func(*plan.Node)
	visitTree = func(tree *plan.Node) {
		if seen[tree] {
			return
		}
		seen[tree] = true

		eachNode(*tree, func(n plan.Node) {
			if reuse, ok := n.(*plan.Reuse); ok {
				visitTree(&reuse.Shared.Plan)
			}
			eachSubquery(n, func(subquery *plan.Subquery) { visitTree(&subquery.Plan) })
		})
		trees = append(trees, tree)
	}

	visitTree(&q.root)
	q.isOneTree = len(trees) == 1
	return trees
}

// share returns a new shared plan.
func (q *query) share(name string, n plan.Node) *plan.Shared {
	q.isOneTree = false
	return &plan.Shared{Name: name, Plan: n}
}

// reading returns a node that gives the columns of a shared plan, from the first given on, as its own.
func reading(shared *plan.Shared, first int, columns []*plan.Column) *plan.Reuse {
	reuse := &plan.Reuse{Shared: shared, Columns: columns}
	for i := range columns {
		reuse.Fields = append(reuse.Fields, first+i)
	}
	return reuse
}
