package optimizer

import (
	"cmp"
	"maps"
	"slices"

	"fuseline/engine/plan"
)

// cluster is inner joins, taken apart.
type cluster struct {
	*query
	relations []*relation
	ties      []*tie
	owners    map[plan.ColumnID]*relation
}

// relation is an input of a cluster, or several that have been joined.
type relation struct {
	node    plan.Node
	place   int // in the query, among the others
	columns plan.ColumnSet
	ties    []*tie    // those that read it and another, of which some may have been tested
	own     []*tie    // those that any join with it can test
	into    *relation // what it has become part of
}

// tie is a term of a cluster's conditions.
type tie struct {
	term    plan.Expr
	place   int
	columns []plan.ColumnID
	tested  bool // by some join
}

func (q *query) newCluster(top *plan.Join) *cluster {
	c := &cluster{query: q, owners: map[plan.ColumnID]*relation{}}
	c.collect(top)

	for _, t := range c.ties {
		between := c.between(t)
		if len(between) < 2 {
			home := append(between, c.relations[0])[0] // a parameter or a subquery's value can be tested anywhere
			home.own = append(home.own, t)
			continue
		}
		for _, r := range between {
			r.ties = append(r.ties, t)
		}
	}
	return c
}

// whole returns the relation that r is now part of.
func (r *relation) whole() *relation {
	if r.into == nil {
		return r
	}
	r.into = r.into.whole()
	return r.into
}

func inOrder(ties []*tie) []*tie {
	slices.SortFunc(ties, func(a, b *tie) int { return cmp.Compare(a.place, b.place) })
	return ties
}

func (c *cluster) collect(n plan.Node) {
	join, ok := n.(*plan.Join)
	if !ok || !isMovable(join) {
		n = orderJoins(c.query, n)
		r := &relation{node: n, place: len(c.relations), columns: plan.SetOf(n.Output())}
		for id := range r.columns {
			c.owners[id] = r
		}
		c.relations = append(c.relations, r)
		return
	}

	c.collect(join.Left)
	c.collect(join.Right)
	for _, term := range plan.Conjuncts(join.Condition) {
		t, used := &tie{term: term, place: len(c.ties)}, plan.ColumnSet{}
		used.AddUsed(term)
		for id := range used {
			t.columns = append(t.columns, id)
		}
		c.ties = append(c.ties, t)
	}
}

// between returns the relations that a tie reads, in order.
func (c *cluster) between(t *tie) []*relation {
	relations := make([]*relation, len(t.columns))
	for i, id := range t.columns {
		relations[i] = c.owners[id].whole()
	}
	slices.SortFunc(relations, func(a, b *relation) int { return cmp.Compare(a.place, b.place) })
	return slices.Compact(relations)
}

// join makes left the join of both relations, on all the terms that they can now test, and returns it. Its cost is
// that of the smaller one.
func (c *cluster) join(left, right *relation) *relation {
	small, large := right, left
	if len(left.columns)+len(left.ties) < len(right.columns)+len(right.ties) {
		small, large = left, right
	}

	testable := slices.Concat(left.own, right.own)
	isElsewhere := func(id plan.ColumnID) bool { return !left.columns[id] && !right.columns[id] }
	for _, t := range small.ties {
		switch {
		case t.tested:
		case !slices.ContainsFunc(t.columns, isElsewhere):
			testable = append(testable, t)
		case !readsAny(t.term, large.columns):
			large.ties = append(large.ties, t)
		}
	}

	var terms []plan.Expr
	for _, t := range inOrder(testable) {
		terms, t.tested = append(terms, t.term), true
	}
	join := &plan.Join{Left: left.node, Right: right.node, Condition: plan.Conjunction(distinct(terms))}
	c.complete(join, left.columns, right.columns)

	maps.Copy(large.columns, small.columns)
	left.node, left.columns, left.ties, left.own, right.into = join, large.columns, large.ties, nil, left
	return left
}

// edge is the terms that tie some relations together.
type edge struct {
	between []*relation
	share   float64 // of the combinations of their rows
	hasKey  bool
	rows    float64 // of the join, if it has a key
}

func (c *cluster) edges(ties []*tie) []edge {
	var edges []edge
	var pairs [][2]*relation
	keys := map[[2]*relation][]plan.JoinKey{}

	for _, t := range ties {
		if t.tested {
			continue
		}

		between := c.between(t)
		if len(between) == 2 {
			pair := [2]*relation(between)
			if key, ok := asKey(t.term, pair[0].columns, pair[1].columns); ok {
				if keys[pair] = append(keys[pair], key); len(keys[pair]) == 1 {
					pairs = append(pairs, pair)
				}
				continue
			}
		}
		edges = append(edges, edge{between: between, share: rangeShare})
	}

	for _, pair := range pairs {
		left, right := c.estimate(pair[0].node), c.estimate(pair[1].node)
		share := matchShare(left, right, keys[pair])
		edges = append(edges, edge{pair[:], share, true, left.rows * right.rows * share})
	}
	return edges
}
