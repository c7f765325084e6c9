package optimizer

import (
	"cmp"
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
	ties    []*tie // the open ones that read it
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
		if len(between) == 0 {
			between = c.relations[:1] // a parameter or a subquery's value can be tested anywhere
		}
		for _, r := range between {
			r.ties = append(r.ties, t)
		}
	}
	return c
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
		relations[i] = c.owners[id]
	}
	slices.SortFunc(relations, func(a, b *relation) int { return cmp.Compare(a.place, b.place) })
	return slices.Compact(relations)
}

// join makes left the join of both relations, on all the terms that they can now test, and returns it.
func (c *cluster) join(left, right *relation) *relation {
	ties := slices.Concat(left.ties, right.ties)
	slices.SortFunc(ties, func(a, b *tie) int { return cmp.Compare(a.place, b.place) })
	isElsewhere := func(id plan.ColumnID) bool { return !left.columns[id] && !right.columns[id] }

	var terms []plan.Expr
	left.ties = nil
	for _, t := range slices.Compact(ties) {
		if slices.ContainsFunc(t.columns, isElsewhere) {
			left.ties = append(left.ties, t)
		} else {
			terms, t.tested = append(terms, t.term), true
		}
	}

	join := &plan.Join{Left: left.node, Right: right.node, Condition: plan.Conjunction(distinct(terms))}
	c.complete(join, left.columns, right.columns)

	left.node = join
	for id := range right.columns {
		left.columns[id], c.owners[id] = true, left
	}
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
