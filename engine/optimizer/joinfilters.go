package optimizer

import (
	"cmp"
	"maps"
	"slices"

	"fuseline/engine/library"
	"fuseline/engine/plan"
)

// joinTerms sorts the terms in and above a join by where they end up.
type joinTerms struct {
	*plan.Join
	left, right plan.ColumnSet

	toLeft, toRight, condition, above []plan.Expr

	earlyLeft, earlyRight map[plan.Expr]bool // the overtakers of each side
}

// readOfSides returns the columns of each side that a join, or terms above it, may read. It does not list the left
// side's output, which in a chain of joins is that of all before.
func readOfSides(n *plan.Join, terms []plan.Expr) (left, right plan.ColumnSet) {
	left, right = usedBy(n), plan.SetOf(n.Right.Output())
	for _, term := range terms {
		left.AddUsed(term)
	}

	maps.DeleteFunc(left, func(id plan.ColumnID, _ bool) bool { return right[id] || n.Mark != nil && id == n.Mark.ID })
	return left, right
}

// longChain is the number of terms from which they skip the links of a chain of joins that have no use for them.
const longChain = 8

// deal adds terms to the conditions of the inner joins down the left edge of n, as in FROM a, b, c WHERE ..., each to
// the lowest that can test it. It returns those that must pass every join on the way: the ones that need a guard, and
// the ones on a single column that another term reads, from which more may be inferred.
func deal(n *plan.Join, terms []plan.Expr) (passing []plan.Expr) {
	var chain []*plan.Join
	links, readers := map[plan.ColumnID]int{}, map[plan.ColumnID]int{}
	for ok := true; ok && isMovable(n); n, ok = n.Left.(*plan.Join) {
		for _, column := range n.Right.Output() {
			links[column.ID] = len(chain) + 1
		}
		for id := range usedBy(n) {
			readers[id]++
		}
		chain = append(chain, n)
	}
	if len(chain) < 2 {
		return terms
	}

	reads := make([]plan.ColumnSet, len(terms))
	for i, term := range terms {
		reads[i] = plan.ColumnSet{}
		reads[i].AddUsed(term)
		for id := range reads[i] {
			readers[id]++
		}
	}

	dealt := make([][]plan.Expr, len(chain))
	for i, term := range terms {
		link, passes := len(chain), len(reads[i]) == 0 || library.NeedsGuard(term)
		for id := range reads[i] {
			link, passes = min(link, cmp.Or(links[id], link)), passes || len(reads[i]) == 1 && readers[id] > 1
		}

		if passes {
			passing = append(passing, term)
		} else {
			dealt[link-1] = append(dealt[link-1], term)
		}
	}

	for i, join := range chain {
		join.Condition = plan.Conjunction(append(plan.Conjuncts(join.Condition), dealt[i]...))
	}
	return passing
}

func pushThroughJoin(n *plan.Join, terms []plan.Expr) plan.Node {
	j := &joinTerms{Join: n}
	j.left, j.right = readOfSides(n, terms)

	// A host that names the keys has planned the join itself. A NOT IN has its key from the start.
	if len(n.Keys) > 0 && !n.NullAware || isVolatile(n) {
		j.condition, j.above = plan.Conjuncts(n.Condition), terms
	} else {
		j.strengthen(terms)
		j.sort(terms)
		j.infer()
		j.rejectPadding()
	}

	n.Left, n.Right, n.Condition = push(n.Left, j.toLeft), push(n.Right, j.toRight), plan.Conjunction(j.condition)
	if isEmpty(n.Left) && !j.keepsRight() || isEmpty(n.Right) && !j.keepsLeft() {
		return emptied(n)
	}
	return settle(n, j.above)
}

// keepsLeft and keepsRight report whether a row of that side comes out although it has no match.
func (j *joinTerms) keepsLeft() bool {
	return j.Kind != plan.Inner && j.Kind != plan.Semi && j.Kind != plan.RightOuter
}

func (j *joinTerms) keepsRight() bool { return j.Kind == plan.RightOuter || j.Kind == plan.FullOuter }

// strengthen stops an outer join from padding rows that a term above it would only drop.
func (j *joinTerms) strengthen(terms []plan.Expr) {
	rejects := func(columns plan.ColumnSet) bool {
		return slices.ContainsFunc(terms, func(term plan.Expr) bool { return rejectsNulls(term, columns) })
	}

	if j.Kind == plan.FullOuter && rejects(j.left) {
		j.Kind = plan.LeftOuter
	}
	switch {
	case j.Kind == plan.FullOuter && rejects(j.right):
		j.Kind = plan.RightOuter
	case j.Kind == plan.LeftOuter && rejects(j.right), j.Kind == plan.RightOuter && rejects(j.left):
		j.Kind = plan.Inner
	}
}

func (j *joinTerms) sort(terms []plan.Expr) {
	own := termsOf(j.Condition)
	all := slices.Concat(own, terms)
	j.findOvertakers(all)
	if j.Kind == plan.Inner {
		j.sortInner(all)
		return
	}

	// A term of the condition may filter a side whose unmatched rows are dropped anyway.
	for _, term := range own {
		if !j.sendDown(term, !j.keepsLeft(), !j.keepsRight() && !j.NullAware) {
			j.condition = append(j.condition, term)
		}
	}

	// A term from above may filter a side that is never padded.
	for _, term := range terms {
		if !j.sendDown(term, !j.keepsRight(), j.Kind == plan.RightOuter) {
			j.above = append(j.above, term)
		}
	}
}

// findOvertakers counts the keys among what lies below, since they are computed for all the rows of their sides.
func (j *joinTerms) findOvertakers(terms []plan.Expr) {
	keys := &plan.Join{Left: &plan.Values{}, Right: &plan.Values{}, Keys: slices.Clone(j.Keys)}
	for _, term := range terms {
		if !library.NeedsGuard(term) {
			continue
		}
		if key, ok := asKey(term, j.left, j.right); ok {
			keys.Keys = append(keys.Keys, key)
		}
	}
	j.earlyLeft, j.earlyRight = overtakers(terms, j.left, keys, j.Left), overtakers(terms, j.right, keys, j.Right)
}

// sortInner keeps a guarded term above the join, unless it is a key. Spark computes a key for every row of its side,
// and no join can do without its keys, but one that takes a detour is used only if there is no other.
func (j *joinTerms) sortInner(terms []plan.Expr) {
	hasKey := slices.ContainsFunc(terms, func(term plan.Expr) bool { return j.isKey(term) && !takesDetour(term) })

	for _, term := range terms {
		switch {
		case j.sendDown(term, true, true):
		case !library.NeedsGuard(term), j.isKey(term) && (!hasKey || !takesDetour(term)):
			j.condition = append(j.condition, term)
		case j.left.Covers(term) && joinsByKey(j.Left, term):
			j.toLeft = append(j.toLeft, term)
		default:
			j.above = append(j.above, term)
		}
	}
}

func (j *joinTerms) isKey(term plan.Expr) bool {
	_, ok := asKey(term, j.left, j.right)
	return ok
}

// joinsByKey reports whether a term is a key of one of the inner joins down the left edge of n, as in FROM a, b, c.
func joinsByKey(n plan.Node, term plan.Expr) bool {
	join, ok := n.(*plan.Join)
	if !ok || join.Kind != plan.Inner {
		return false
	}

	left := plan.SetOf(join.Left.Output())
	if left.Covers(term) {
		return joinsByKey(join.Left, term)
	}
	_, isKey := asKey(term, left, plan.SetOf(join.Right.Output()))
	return isKey
}

func takesDetour(term plan.Expr) bool {
	return plan.Contains(term, func(e plan.Expr) bool { _, ok := e.(*plan.Detour); return ok })
}

// sendDown gives a term to the side that can take it whole, and otherwise gives each side what the term implies for it.
func (j *joinTerms) sendDown(term plan.Expr, mayLeft, mayRight bool) bool {
	if library.IsVolatile(term) {
		return false
	}

	offer := func(may, early bool, columns plan.ColumnSet, to *[]plan.Expr) bool {
		if !may {
			return false
		}
		implied := term
		if !early {
			implied = impliedFor(term, columns)
		}
		if implied != nil {
			*to = append(*to, plan.Conjuncts(implied)...)
		}
		return implied == term
	}
	return offer(mayLeft, j.earlyLeft[term], j.left, &j.toLeft) || offer(mayRight, j.earlyRight[term], j.right, &j.toRight)
}

// infer copies the terms on one column of an equality to the other:
//
//	a = b AND a > 5   gives   b > 5
func (j *joinTerms) infer() {
	fromLeft, fromRight := slices.Clone(j.toLeft), slices.Clone(j.toRight)

	for _, term := range j.condition {
		key, ok := asKey(term, j.left, j.right)
		if !ok || !isExact(key.Left) {
			continue
		}
		if !j.keepsRight() && !j.NullAware {
			j.toRight = append(j.toRight, carried(fromLeft, key.Left, key.Right)...)
		}
		if !j.keepsLeft() {
			j.toLeft = append(j.toLeft, carried(fromRight, key.Right, key.Left)...)
		}
	}
}

// rejectPadding tells an outer join below that the rows which it pads will match no key here, so that it can strengthen.
func (j *joinTerms) rejectPadding() {
	if j.Kind != plan.Inner && j.Kind != plan.Semi {
		return
	}

	for _, term := range j.condition {
		key, ok := asKey(term, j.left, j.right)
		if !ok || key.NullSafe {
			continue
		}
		if isPadded(j.Left, key.Left, maxTraced) {
			j.toLeft = append(j.toLeft, plan.Test(plan.NotNull, key.Left))
		}
		if isPadded(j.Right, key.Right, maxTraced) {
			j.toRight = append(j.toRight, plan.Test(plan.NotNull, key.Right))
		}
	}
}

// isPadded reports whether one of the joins at the top of n may put NULLs in a column.
func isPadded(n plan.Node, column plan.Expr, depth int) bool {
	join, isJoin := n.(*plan.Join)
	if _, isColumn := column.(*plan.Column); !isJoin || !isColumn || depth == 0 {
		return false
	}

	side, padding := join.Left, plan.RightOuter
	if slices.ContainsFunc(join.Right.Output(), func(c *plan.Column) bool { return plan.SameHead(c, column) }) {
		side, padding = join.Right, plan.LeftOuter
	}
	return join.Kind == padding || join.Kind == plan.FullOuter || isPadded(side, column, depth-1)
}

func carried(terms []plan.Expr, from, to plan.Expr) (copies []plan.Expr) {
	column, ok := from.(*plan.Column)
	if !ok || library.NeedsGuard(to) || !from.Type().Equal(to.Type()) {
		return nil
	}

	only := plan.ColumnSet{column.ID: true}
	for _, term := range terms {
		if only.Covers(term) && readsAny(term, only) && !library.NeedsGuard(term) {
			copies = append(copies, plan.Substitute(term, map[plan.ColumnID]plan.Expr{column.ID: to}))
		}
	}
	return copies
}
