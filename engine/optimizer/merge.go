package optimizer

import (
	"slices"

	"fuseline/engine/library"
	"fuseline/engine/plan"
)

// maxMergedDepth keeps a long chain of projections from becoming one expression as deep as the chain is long.
const maxMergedDepth = 32

// merge makes one node of two projections, and of a union inside a union:
//
//	Project y + 1 (Project a * 2 AS y)   becomes   Project a * 2 + 1
//	Union (Union a b) c                  becomes   Union a b c
//
// Neither saves work at run time, since a stage fuses them anyway. They let later passes, and shared scans, see further.
func merge(_ *query, root plan.Node) plan.Node { return mergeBelow(root) }

func mergeBelow(n plan.Node) plan.Node {
	if union, ok := n.(*plan.Union); ok {
		union.Branches = appendBranches(nil, union)
	}
	for _, input := range n.Inputs() {
		*input = mergeBelow(*input)
	}

	if project, ok := n.(*plan.Project); ok {
		if below, ok := project.Input.(*plan.Project); ok {
			mergeProjections(project, below)
		}
	}
	return n
}

// appendBranches works from the top, so that a long chain of unions of two is flattened in linear time.
func appendBranches(branches []plan.Node, union *plan.Union) []plan.Node {
	for _, branch := range union.Branches {
		if inner, ok := withoutRenames(branch).(*plan.Union); ok && areAlike(inner, union) {
			branches = appendBranches(branches, inner)
		} else {
			branches = append(branches, branch)
		}
	}
	return branches
}

// areAlike reports whether two unions can be one. A host that labels a union counts on its branches.
func areAlike(a, b *plan.Union) bool { return a.Aligned == b.Aligned && a.Label == "" && b.Label == "" }

// withoutRenames skips the projections that give their input's columns in order. A union goes by position.
func withoutRenames(n plan.Node) plan.Node {
	for {
		project, ok := n.(*plan.Project)
		if !ok || !slices.EqualFunc(project.Items, project.Input.Output(), func(item plan.Item, column *plan.Column) bool {
			return plan.SameHead(item.Expr, column)
		}) {
			return n
		}
		n = project.Input
	}
}

func mergeProjections(top, below *plan.Project) {
	defined := definitions(below.Items)
	uses := map[plan.ColumnID]int{}
	for _, item := range top.Items {
		plan.Walk(item.Expr, func(e plan.Expr) bool {
			if column, ok := e.(*plan.Column); ok {
				uses[column.ID]++
			}
			return true
		})
	}

	for id, e := range defined {
		if library.IsVolatile(e) || uses[id] > 1 && len(e.Operands()) > 0 || depthExceeds(e, maxMergedDepth) {
			return
		}
	}
	for i, item := range top.Items {
		top.Items[i].Expr = plan.Substitute(item.Expr, defined)
	}
	top.Input = below.Input
}
