package planjson

import (
	"slices"

	"fuseline/engine/plan"
)

// flatten takes the depth out of a chain of one set operator, or of AND or OR, as the parser does. A host that builds one
// in a loop makes it as deep as it is long.
func (d *decoder) flatten() {
	first := d.current.first
	if first == nil {
		return
	}

	switch link := d.current.value.(type) {
	case *plan.SetOp:
		// The analyzer follows such a chain without recursion.
		if before, ok := first.value.(*plan.SetOp); !ok || !link.Continues(before) {
			return
		}

	case *plan.Call:
		// Only one link takes over the operands of another, so that none is copied twice.
		before, ok := first.value.(*plan.Call)
		if !ok || first.continued || !continues(link, before) {
			return
		}
		link.Args = append(before.Args, link.Args[1:]...) //nolint:gocritic // before gives up its spare room next
		before.Args, first.continued = slices.Clip(before.Args), true

	default:
		return
	}
	d.current.depth = max(first.depth, d.current.othersDepth)
}

func continues(link, before *plan.Call) bool {
	return (link.Name == plan.And || link.Name == plan.Or) && link.Name == before.Name &&
		link.Env == before.Env && link.T == before.T && len(link.Args) > 1 && len(before.Args) > 1
}
