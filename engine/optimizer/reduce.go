package optimizer

import (
	"fuseline/engine/plan"
)

const (
	// minReducedRows is the smallest build side that is worth a second join to shrink.
	minReducedRows = 100_000

	// maxTraced is how many nodes deep a key is followed.
	maxTraced = 16
)

// reduceBuildSides keeps out of a large table the rows that no probe can reach, because a small table further down has
// chosen the keys already:
//
//	Join (Join sales, few on item = id), stock on item = stocked
//
// becomes
//
//	Join (Join sales, Reuse few on item = id), (Semi stock, Reuse few on stocked = id) on item = stocked
//
// Sieves cannot do that, since they only go down, from tables that are built earlier.
func reduceBuildSides(q *query, root plan.Node) plan.Node {
	return bottomUp(root, func(n plan.Node) plan.Node {
		if join, ok := n.(*plan.Join); ok && dropsUnmatchedBuildRows(join) {
			for _, key := range join.Keys {
				q.reduceBuildSide(join, key)
			}
		}
		return n
	})
}

func dropsUnmatchedBuildRows(join *plan.Join) bool {
	switch join.Kind {
	case plan.Inner, plan.Semi:
		return true
	case plan.RightOuter:
		return join.BuildLeft
	case plan.FullOuter:
		return false
	default:
		return !join.BuildLeft && !join.NullAware
	}
}

// keyed is one side of a join, with one of its keys.
type keyed struct {
	side *plan.Node
	key  plan.Expr
}

func sidesOf(join *plan.Join, key plan.JoinKey) (probe, build keyed) {
	left, right := keyed{&join.Left, key.Left}, keyed{&join.Right, key.Right}
	if join.BuildLeft {
		return right, left
	}
	return left, right
}

func (q *query) reduceBuildSide(join *plan.Join, key plan.JoinKey) {
	probe, build := sidesOf(join, key)
	if _, isColumn := build.key.(*plan.Column); !isColumn || key.NullSafe {
		return
	}
	large := q.estimate(*build.side)
	if large.rows < minReducedRows {
		return
	}

	var chooser keyed
	fewest := large.together([]plan.Expr{build.key}).distinct / minShrink
	eachChooser(*probe.side, probe.key, maxTraced, func(candidate keyed) {
		if rows := q.estimate(*candidate.side).rows; rows < fewest && !readsLastRound(*candidate.side) {
			chooser, fewest = candidate, rows
		}
	})
	if chooser.side == nil {
		return
	}

	output := (*chooser.side).Output()
	shared := q.share("keys", *chooser.side)
	shared.Unordered, *chooser.side = true, reading(shared, 0, output)

	for field, column := range output {
		if plan.SameHead(chooser.key, column) {
			chosen := plan.NewColumn(column.Name, column.T)
			*build.side = &plan.Join{
				Kind: plan.Semi, Left: *build.side, Right: reading(shared, field, []*plan.Column{chosen}),
				Keys: []plan.JoinKey{{Left: build.key, Right: chosen}},
			}
			return
		}
	}
}

// eachChooser visits build sides below n whose keys include every value that a column has in n, apart from NULL.
func eachChooser(n plan.Node, column plan.Expr, depth int, visit func(keyed)) {
	if _, isColumn := column.(*plan.Column); !isColumn || depth == 0 {
		return
	}

	switch n := n.(type) {
	case *plan.Filter:
		eachChooser(n.Input, column, depth-1, visit)
	case *plan.Project:
		for _, item := range n.Items {
			if plan.SameHead(column, item.As) {
				eachChooser(n.Input, item.Expr, depth-1, visit)
			}
		}
	case *plan.Join:
		for _, key := range n.Keys {
			probe, build := sidesOf(n, key)
			_, isColumn := build.key.(*plan.Column)
			if (n.Kind == plan.Inner || n.Kind == plan.Semi) && isColumn &&
				(plan.SameHead(column, probe.key) || plan.SameHead(column, build.key)) {
				visit(build)
			}
		}
		eachChooser(n.Left, column, depth-1, visit)
		eachChooser(n.Right, column, depth-1, visit)
	}
}

// readsLastRound reports whether a tree gives other rows in each round of a recursion, and so cannot be computed once.
func readsLastRound(n plan.Node) (reads bool) {
	eachNode(n, func(n plan.Node) {
		_, is := n.(*plan.LastRound)
		reads = reads || is
	})
	return reads
}
