package optimizer

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"fuseline/engine/library"
	"fuseline/engine/plan"
)

const (
	// maxSearched is the most relations whose every order is costed. More are first paired off greedily.
	maxSearched = 10

	// maxPaired is the most relations whose joins are costed anew after each pairing.
	maxPaired = 20

	// What a row costs on each side of a join, and coming out of it.
	buildCost, probeCost, outputCost = 4, 1, 1.5
)

// orderJoins rebuilds each cluster of inner joins in its cheapest order, and gives every join its keys and its build
// side. A join whose condition needs a guard stays where it is, because the joins below it are that guard.
func orderJoins(q *query, n plan.Node) plan.Node {
	join, isJoin := n.(*plan.Join)
	if isJoin && isMovable(join) {
		output := join.Output()
		return giving(q.newCluster(join).assemble(), output)
	}

	for _, input := range n.Inputs() {
		*input = orderJoins(q, *input)
	}
	if isJoin && len(join.Keys) == 0 {
		left, right := readOfSides(join, nil)
		q.complete(join, left, right)
	}
	return n
}

func isMovable(join *plan.Join) bool {
	return join.Kind == plan.Inner && len(join.Keys) == 0 && !join.BuildLeft &&
		(join.Condition == nil || !library.NeedsGuard(join.Condition))
}

// complete takes the keys out of a join's condition, and builds on the smaller side.
func (q *query) complete(join *plan.Join, left, right plan.ColumnSet) {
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

func (c *cluster) assemble() plan.Node {
	c.thinOut()
	c.pairOff()

	best := c.search()
	var build func(set uint) *relation
	build = func(set uint) *relation {
		if best[set].left == 0 {
			return c.relations[bits.TrailingZeros(set)]
		}
		return c.join(build(best[set].left), build(set&^best[set].left))
	}
	return build(uint(len(best) - 1)).node
}

// thinOut joins relations in the order of what each pair would give by itself, until few enough are left to pair off.
func (c *cluster) thinOut() {
	count := len(c.relations)
	if count <= maxPaired {
		return
	}

	edges := c.edges(c.ties)
	slices.SortStableFunc(edges, func(a, b edge) int { return cmp.Compare(a.rows, b.rows) })
	for _, e := range edges {
		if e.hasKey && count > maxPaired && e.between[0].whole() != e.between[1].whole() {
			c.join(e.between[0].whole(), e.between[1].whole())
			count--
		}
	}
	c.relations = slices.DeleteFunc(c.relations, func(r *relation) bool { return r.into != nil })
}

// pairOff joins the two relations that a key ties together into the fewest rows, or the first two if none does, until
// few enough are left to search. Only the edges of the new relation are costed anew.
func (c *cluster) pairOff() {
	if len(c.relations) <= maxSearched {
		return
	}

	edges := c.edges(c.ties)
	for len(c.relations) > maxSearched {
		pair, fewest := c.relations[:2], math.Inf(1)
		for _, e := range edges {
			if e.hasKey && e.rows < fewest {
				pair, fewest = e.between, e.rows
			}
		}

		left, right := pair[0], pair[1]
		edges = slices.DeleteFunc(edges, func(e edge) bool {
			return slices.Contains(e.between, left) || slices.Contains(e.between, right)
		})
		c.relations = slices.DeleteFunc(c.relations, func(r *relation) bool { return r == right })
		edges = append(edges, c.edges(inOrder(c.join(left, right).ties))...)
	}
}

// choice is the best way to join a set of relations.
type choice struct {
	left       uint // the relations on one side of the top join; 0 for a single one
	rows, cost float64
	neighbours uint // the relations that a key ties to one of the set
}

// search finds the cheapest tree for every set of relations, from the small sets up.
func (c *cluster) search() []choice {
	edges, best := c.edges(c.ties), make([]choice, 1<<len(c.relations))
	masks := make([]uint, len(edges))
	for i, e := range edges {
		for _, relation := range e.between {
			masks[i] |= 1 << slices.Index(c.relations, relation)
		}
	}

	for set := uint(1); set < uint(len(best)); set++ {
		b := &best[set]
		b.rows = 1
		for i, relation := range c.relations {
			if set>>i&1 != 0 {
				b.rows *= c.estimate(relation.node).rows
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
