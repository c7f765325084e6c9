package optimizer

import (
	"slices"

	"fuseline/engine/library"
	"fuseline/engine/plan"
)

// deferProjections lifts what can fail out of the projections below a join or a generator, so that a row which is
// dropped there raises nothing, as in Spark's generated code:
//
//	Join (Project k, 10 / x AS q ...) ...   becomes   Project 10 / x AS q, ... (Join (Project k, x ...) ...)
//
// What the join itself reads stays below, and so does a side that an outer join pads.
func deferProjections(_ *query, root plan.Node) plan.Node {
	return bottomUp(root, func(n plan.Node) plan.Node {
		sides := slices.DeleteFunc(unpaddedInputs(n), func(side *plan.Node) bool {
			project, ok := (*side).(*plan.Project)
			return !ok || isVolatile(project) || !slices.ContainsFunc(project.Items, needsGuard)
		})
		if len(sides) == 0 {
			return n
		}

		output, used := n.Output(), usedBy(n)
		var lifted []plan.Item
		for _, side := range sides {
			lifted = append(lifted, lift((*side).(*plan.Project), used)...)
		}

		items, defined := plan.Pass(output), definitions(lifted)
		for i, item := range items {
			items[i].Expr = plan.Substitute(item.Expr, defined)
		}
		return &plan.Project{Input: n, Items: items}
	})
}

func needsGuard(item plan.Item) bool { return library.NeedsGuard(item.Expr) }

func unpaddedInputs(n plan.Node) []*plan.Node {
	switch n := n.(type) {
	case *plan.Generate:
		return n.Inputs()
	case *plan.Join:
		switch n.Kind {
		case plan.Inner:
			return n.Inputs()
		case plan.RightOuter:
			return []*plan.Node{&n.Right}
		case plan.FullOuter:
		default:
			return []*plan.Node{&n.Left}
		}
	}
	return nil
}

// lift takes the guarded items that are not used out of a projection, and has it pass on what they read.
func lift(project *plan.Project, used plan.ColumnSet) (lifted []plan.Item) {
	needs := plan.ColumnSet{}
	project.Items = slices.DeleteFunc(project.Items, func(item plan.Item) bool {
		if used[item.As.ID] || !needsGuard(item) {
			return false
		}
		lifted = append(lifted, item)
		needs.AddUsed(item.Expr)
		return true
	})

	for _, item := range project.Items {
		delete(needs, item.As.ID)
	}
	project.Items = append(project.Items, plan.Pass(needs.Keep(project.Input.Output()))...)
	return lifted
}
