package analyzer

import (
	"fuseline/engine/errs"
	"fuseline/engine/plan"
)

// placeAt moves all that can fail in a view's resolved plan to the place where the query names the view. Its own
// positions are in the text that defined it, and would point at some innocent part of the query's.
func placeAt(node plan.Node, pos errs.Pos, done map[plan.Node]bool) {
	if done[node] {
		return
	}
	done[node] = true

	for _, input := range node.Inputs() {
		placeAt(*input, pos, done)
	}
	for _, slot := range node.Exprs() {
		*slot = plan.Rewrite(*slot, func(e plan.Expr) plan.Expr { return copyAt(e, pos, done) })
	}
}

func copyAt(e plan.Expr, pos errs.Pos, done map[plan.Node]bool) plan.Expr {
	switch e := e.(type) {
	case *plan.Call:
		moved := *e
		moved.Pos = pos
		return &moved
	case *plan.Detour:
		moved := *e
		moved.Pos = pos
		return &moved
	case *plan.Subquery:
		placeAt(e.Plan, pos, done)
		moved := *e
		moved.Pos = pos
		return &moved
	default:
		return e
	}
}
