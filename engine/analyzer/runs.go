package analyzer

import (
	"slices"

	"fuseline/engine/library"
	"fuseline/engine/plan"
)

// A loop of withColumn calls makes a run of nodes. With a projection for each, which passes on every column so far, its
// plan would grow with the square of its length. So a long run adds its columns to the projection that it has.

const (
	longRun = 64

	// mostInlined bounds an expression that is written out again where a later column reads it.
	mostInlined = 64
)

// run is a chain of WithColumns nodes, up to some relation.
type run struct {
	length  int
	top     *plan.Project               // the node of that relation
	defined map[plan.ColumnID]plan.Expr // what top computes; nil until it is needed
}

// continued returns the run that ends in a relation which a WithColumns has made of another.
func continued(input, result *relation) *run {
	top, _ := result.node.(*plan.Project)
	if input.run == nil {
		return &run{length: 1, top: top}
	}
	return &run{length: input.run.length + 1, top: top}
}

// extendRun resolves a WithColumns by adding to its input's projection. It gives nil if that cannot be done.
func (s *scope) extendRun(n *plan.WithColumns, input *relation) (*relation, error) {
	r := input.run
	if r == nil || r.length < longRun || r.top == nil || plan.Node(r.top) != input.node || len(n.Items) != 1 {
		return nil, nil
	}

	name := n.Items[0].As.Name
	var replaced []int
	if input.named(name, func(i int) { replaced = append(replaced, i) }); len(replaced) > 1 || n.Items[0].As.T != nil {
		return nil, nil
	}

	// The pipe operator SET adds no column, and keeps the keys that USING hid.
	if n.Existing && (replaced == nil || len(input.hidden) > 0) {
		return nil, nil
	}

	k := s.newBlock(input)
	k.items = []item{{written: n.Items[0].Expr, name: name, aliased: true, names: []string{name}}}
	alone, err := k.resolve(&plan.Select{})
	if err != nil || !r.absorb(alone.node) {
		return nil, err
	}

	result := &relation{node: r.top, index: input.index, beneath: input, run: r}
	if replaced == nil {
		result.fields = append(input.fields, alone.fields[0])
	} else {
		result.fields = slices.Clone(input.fields)
		result.fields[replaced[0]] = alone.fields[0]
	}
	return result, nil
}

// absorb moves the one item of a projection directly above the run's own into that, and reports whether it could.
func (r *run) absorb(node plan.Node) bool {
	project, ok := node.(*plan.Project)
	if !ok || project == r.top || project.Input != plan.Node(r.top) {
		return project == r.top
	}

	if r.defined == nil {
		r.defined = map[plan.ColumnID]plan.Expr{}
		for _, it := range r.top.Items {
			if it.Expr != plan.Expr(it.As) {
				r.defined[it.As.ID] = it.Expr
			}
		}
	}

	it := project.Items[0]
	if plan.Contains(it.Expr, func(e plan.Expr) bool {
		column, ok := e.(*plan.Column)
		return isSubquery(e) || ok && r.defined[column.ID] != nil && !canRepeat(r.defined[column.ID])
	}) {
		return false
	}

	it.Expr = plan.Substitute(it.Expr, r.defined)
	r.top.Items, r.defined[it.As.ID] = append(r.top.Items, it), it.Expr
	return true
}

// canRepeat reports whether an expression is small, and gives the same when it is computed again.
func canRepeat(e plan.Expr) bool {
	size := 0
	return !plan.Contains(e, func(e plan.Expr) bool {
		switch size++; e.(type) {
		case *plan.Detour, *plan.Subquery, *plan.Lambda:
			return true
		default:
			return size > mostInlined
		}
	}) && !library.IsVolatile(e)
}
