// Package optimizer rewrites a resolved plan into one that gives the same rows for less work.
//
// Every pass keeps to the rule of guards: an expression that can fail, takes a detour or is volatile never comes to
// see a row that a filter or a join before it would have dropped. library.NeedsGuard says which those are.
package optimizer

import (
	"fuseline/engine/plan"
)

// pass rewrites one tree. The tree's output columns stay as they are.
type pass struct {
	name  string
	apply func(*query, plan.Node) plan.Node
}

// passes run in this order, each on every tree of the query. Unused columns go last, in all the trees at once.
var passes = []pass{
	{"fold constants", foldConstants},
	{"turn subqueries into joins", joinSubqueries},
	{"push filters down", pushFilters},
	{"merge projections and unions", merge},
	{"defer projections that can fail", deferProjections},
	{"order joins", orderJoins},
}

// query is a plan, with what the passes learn of it.
type query struct {
	root      plan.Node
	estimates map[plan.Node]*estimate
	joined    map[plan.Node]plan.Expr // the value of each subquery that has become a join: BETWEEN holds one twice
	err       error
}

// Optimize returns the optimized plan. It takes the given one apart.
func Optimize(root plan.Node) (plan.Node, error) {
	q := &query{root: root, estimates: map[plan.Node]*estimate{}, joined: map[plan.Node]plan.Expr{}}
	for _, p := range passes {
		for _, tree := range q.trees() {
			if *tree = p.apply(q, *tree); q.err != nil {
				return nil, q.err
			}
		}
	}

	q.pruneColumns()
	return q.root, nil
}

func (q *query) fail(err error) {
	if q.err == nil {
		q.err = err
	}
}

// trees returns the places that hold the query's trees: its shared plans and subqueries, each before those that read
// it, and last its root.
func (q *query) trees() []*plan.Node {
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
	return trees
}
