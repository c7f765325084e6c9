package optimizer

import (
	"math"
	"math/bits"
	"slices"

	"fuseline/engine/library"
	"fuseline/engine/plan"
)

const (
	// maxSearched is the most relations whose every order is costed. More are first paired off greedily.
	maxSearched = 10

	// What a row costs on each side of a join, and coming out of it.
	buildCost, probeCost, outputCost = 4, 1, 1.5
)

// orderJoins rebuilds each cluster of inner joins in its cheapest order, and gives every join its keys and its build
// side. A join whose condition needs a guard stays where it is, because the joins below it are that guard.
func orderJoins(q *query, n plan.Node) plan.Node {
	join, isJoin := n.(*plan.Join)
	if isJoin && isMovable(join) {
		c := &cluster{query: q}
		output := join.Output()
		c.collect(join)
		return giving(c.assemble(), output)
	}

	for _, input := range n.Inputs() {
		*input = orderJoins(q, *input)
	}
	if isJoin && len(join.Keys) == 0 {
		q.complete(join)
	}
	return n
}

func isMovable(join *plan.Join) bool {
	return join.Kind == plan.Inner && len(join.Keys) == 0 && !join.BuildLeft &&
		(join.Condition == nil || !library.NeedsGuard(join.Condition))
}

// complete takes the keys out of a join's condition, and builds on the smaller side.
func (q *query) complete(join *plan.Join) {
	left, right := plan.SetOf(join.Left.Output()), plan.SetOf(join.Right.Output())
	var rest []plan.Expr
	for _, term := range plan.Conjuncts(join.Condition) {
		// A guarded key is computed for all the rows of its side, so no other term may stand before it as a guard.
		if key, ok := asKey(term, left, right); ok && (rest == nil || !takesDetour(term)) {
			join.Keys = append(join.Keys, key)
		} else {
			rest = append(rest, term)
		}
	}
	join.Condition = plan.Conjunction(rest)

	if join.Kind != plan.Single && !join.NullAware {
		join.BuildLeft = join.BuildLeft || q.estimate(join.Left).rows < q.estimate(join.Right).rows
	}
}

// cluster is inner joins, taken apart.
type cluster struct {
	*query
	relations []plan.Node
	terms     []plan.Expr
}

func (c *cluster) collect(n plan.Node) {
	if join, ok := n.(*plan.Join); ok && isMovable(join) {
		c.collect(join.Left)
		c.collect(join.Right)
		c.terms = append(c.terms, plan.Conjuncts(join.Condition)...)
	} else {
		c.relations = append(c.relations, orderJoins(c.query, n))
	}
}

// join joins two nodes on all the terms that they can now test.
func (c *cluster) join(left, right plan.Node) plan.Node {
	var terms []plan.Expr
	terms, c.terms = split(c.terms, plan.SetOf(slices.Concat(left.Output(), right.Output())).Covers)

	join := &plan.Join{Left: left, Right: right, Condition: plan.Conjunction(distinct(terms))}
	c.complete(join)
	return join
}

func (c *cluster) assemble() plan.Node {
	for len(c.relations) > maxSearched {
		i, j := c.bestPair()
		c.relations[i] = c.join(c.relations[i], c.relations[j])
		c.relations = slices.Delete(c.relations, j, j+1)
	}

	best := c.search()
	var build func(set uint) plan.Node
	build = func(set uint) plan.Node {
		if best[set].left == 0 {
			return c.relations[bits.TrailingZeros(set)]
		}
		return c.join(build(best[set].left), build(set&^best[set].left))
	}
	return build(uint(len(best) - 1))
}

// edge is the terms that tie some relations together.
type edge struct {
	between []int   // in order
	share   float64 // of the combinations of their rows
	hasKey  bool
}

func (c *cluster) edges() []edge {
	owners, columns := map[plan.ColumnID]int{}, make([]plan.ColumnSet, len(c.relations))
	for i, relation := range c.relations {
		columns[i] = plan.SetOf(relation.Output())
		for id := range columns[i] {
			owners[id] = i
		}
	}

	var edges []edge
	var pairs [][2]int
	keys := map[[2]int][]plan.JoinKey{}
	for _, term := range c.terms {
		between := ownersOf(term, owners)
		if len(between) == 2 {
			pair := [2]int(between)
			if key, ok := asKey(term, columns[pair[0]], columns[pair[1]]); ok {
				if keys[pair] = append(keys[pair], key); len(keys[pair]) == 1 {
					pairs = append(pairs, pair)
				}
				continue
			}
		}
		edges = append(edges, edge{between: between, share: rangeShare})
	}

	for _, pair := range pairs {
		share := matchShare(c.estimate(c.relations[pair[0]]), c.estimate(c.relations[pair[1]]), keys[pair])
		edges = append(edges, edge{pair[:], share, true})
	}
	return edges
}

func ownersOf(term plan.Expr, owners map[plan.ColumnID]int) (relations []int) {
	used := plan.ColumnSet{}
	used.AddUsed(term)
	for id := range used {
		relations = append(relations, owners[id])
	}
	slices.Sort(relations)
	return slices.Compact(relations)
}

// bestPair returns the two relations that a key ties together into the fewest rows, or the first two if none does.
func (c *cluster) bestPair() (i, j int) {
	i, j = 0, 1
	fewest := math.Inf(1)
	for _, e := range c.edges() {
		if !e.hasKey {
			continue
		}
		rows := c.estimate(c.relations[e.between[0]]).rows * c.estimate(c.relations[e.between[1]]).rows * e.share
		if rows < fewest {
			i, j, fewest = e.between[0], e.between[1], rows
		}
	}
	return i, j
}

// choice is the best way to join a set of relations.
type choice struct {
	left       uint // the relations on one side of the top join; 0 for a single one
	rows, cost float64
	neighbours uint // the relations that a key ties to one of the set
}

// search finds the cheapest tree for every set of relations, from the small sets up.
func (c *cluster) search() []choice {
	edges, best := c.edges(), make([]choice, 1<<len(c.relations))
	masks := make([]uint, len(edges))
	for i, e := range edges {
		for _, relation := range e.between {
			masks[i] |= 1 << relation
		}
	}

	for set := uint(1); set < uint(len(best)); set++ {
		b := &best[set]
		b.rows = 1
		for i, relation := range c.relations {
			if set>>i&1 != 0 {
				b.rows *= c.estimate(relation).rows
			}
		}
		for i, e := range edges {
			if masks[i]&^set == 0 {
				b.rows *= e.share
			}
			if e.hasKey && masks[i]&set != 0 {
				b.neighbours |= masks[i]
			}
		}
		b.rows = max(b.rows, 1)

		// Each split comes up once, with the first relation on the left.
		for left := (set - 1) & set; left > 0; left = (left - 1) & set {
			if left&set&-set == 0 {
				continue
			}
			if cost := joinCost(best[left], best[set&^left], set&^left) + b.rows*outputCost; b.left == 0 || cost < b.cost {
				b.left, b.cost = left, cost
			}
		}
	}
	return best
}

// keylessPenalty makes a join without a key the last resort: its estimate is the least to be trusted, and a wrong one
// costs the product of its sides.
const keylessPenalty = 1000

func joinCost(left, right choice, rightSet uint) float64 {
	cost := left.cost + right.cost + min(left.rows, right.rows)*buildCost + max(left.rows, right.rows)*probeCost
	if left.neighbours&rightSet == 0 {
		cost += left.rows * right.rows * keylessPenalty
	}
	return cost
}
