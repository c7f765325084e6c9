package analyzer

import (
	"cmp"
	"slices"

	"fuseline/engine/errs"
	"fuseline/engine/plan"
)

// steps holds the nodes of a block that lie between its aggregate, or its input, and its final projection.
//
// They are found in the order of the text and must run in the order of their needs, so each has a depth: more than that
// of every column that it reads, and at least that of its kind.
type steps struct {
	list   []step
	depths map[plan.ColumnID]int // of the columns that steps define
}

type step struct {
	depth int
	node  plan.Node // without its input as yet
}

// The least depth of each kind of step. An alias that is computed early has none of its own.
const (
	havingDepth = (iota + 1) << 24
	generatorDepth
	windowDepth
	qualifyDepth
)

// maxSteps bounds a cost that is quadratic, since each step passes on the columns of all before it.
const maxSteps = 2000

func (s *steps) depthOf(exprs ...plan.Expr) int {
	depth := 0
	for _, e := range exprs {
		plan.Walk(e, func(e plan.Expr) bool {
			if column, ok := e.(*plan.Column); ok {
				depth = max(depth, s.depths[column.ID])
			}
			return len(s.depths) > 0
		})
	}
	return depth
}

// depthFor returns the depth of a node that reads what it does, and is of a kind with the given least depth.
func (s *steps) depthFor(node plan.Node, least int) int {
	for _, slot := range node.Exprs() {
		least = max(least, s.depthOf(*slot)+1)
	}
	return least
}

func (s *steps) add(depth int, node plan.Node) { s.list = append(s.list, step{depth, node}) }

func (s *steps) defined(depth int, columns ...*plan.Column) {
	if s.depths == nil {
		s.depths = map[plan.ColumnID]int{}
	}
	for _, column := range columns {
		s.depths[column.ID] = depth
	}
}

// compute adds an item to the first projection that can have it.
func (s *steps) compute(it plan.Item) {
	depth := s.depthOf(it.Expr) + 1
	s.defined(depth, it.As)

	for _, existing := range s.list {
		if project, ok := existing.node.(*plan.Project); ok && existing.depth == depth {
			project.Items = append(project.Items, it)
			return
		}
	}
	s.add(depth, &plan.Project{Items: []plan.Item{it}})
}

// stack puts the steps on top of a node. If that is an aggregate, g lifts their expressions.
func (s *steps) stack(node plan.Node, g *grouping) (plan.Node, error) {
	if len(s.list) > maxSteps {
		return nil, errs.LimitExceeded.New("A select list may have %d different windows, generators and aliases that "+
			"build on each other, and this one has %d.", maxSteps, len(s.list))
	}

	slices.SortStableFunc(s.list, func(a, b step) int { return cmp.Compare(a.depth, b.depth) })
	for _, next := range s.list {
		for _, slot := range next.node.Exprs() {
			var stray *plan.Column
			if *slot, stray = g.lift(*slot); stray != nil {
				return nil, g.missingAggregation(stray, nil)
			}
		}

		if project, ok := next.node.(*plan.Project); ok {
			project.Items = append(plan.Pass(node.Output()), project.Items...)
		}
		*next.node.Inputs()[0], node = node, next.node
	}
	return node, nil
}
