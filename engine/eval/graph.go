package eval

import (
	"slices"

	"fuseline/engine/library"
	"fuseline/engine/plan"
	"fuseline/engine/vector"
)

// node is an expression in a graph in which what is written twice stands once, and columns have given way to their
// definitions.
type node struct {
	expr plan.Expr // only its head counts
	args []*node
	hash uint64

	input  int     // for a column or a variable: its place in the input
	lambda *lambda // for a lambda, whose args are what it captures

	guarded   bool // something in it can fail, is a detour or is volatile
	volatile  bool
	free      bool // all of it is cheap and cannot fail, so it may as well run on every row
	private   bool // it reads an input that only one arm does
	projected bool // a projection gave it a name

	value     int    // what holds it since it was last emitted
	scope     *scope // and under which mask
	emissions int
	certain   bool // the exit being compiled needs it in every row
}

// graph interns expressions.
type graph struct {
	columns   map[plan.ColumnID]*node
	variables map[*plan.Variable]*node
	nodes     map[uint64][]*node
}

func newGraph(inputs []plan.Expr) graph {
	g := graph{columns: make(map[plan.ColumnID]*node, len(inputs)), nodes: map[uint64][]*node{}}
	for i, input := range inputs {
		n := &node{expr: input, input: i, hash: uint64(i), free: true}
		if column, ok := input.(*plan.Column); ok {
			g.columns[column.ID] = n
			continue
		}

		if g.variables == nil {
			g.variables = map[*plan.Variable]*node{}
		}
		g.variables[input.(*plan.Variable)] = n
	}
	return g
}

func (g *graph) intern(e plan.Expr) *node {
	switch e := e.(type) {
	case *plan.Column:
		if g.columns[e.ID] == nil {
			panic("eval: the column " + e.Name + " is not among the inputs")
		}
		return g.columns[e.ID]
	case *plan.Variable:
		return g.variables[e]
	case *plan.Lambda:
		return g.internLambda(e)
	case *plan.Call:
		if lowered := library.Lowered(e); lowered != plan.Expr(e) {
			return g.intern(lowered)
		}
	}

	hash, args := plan.HashHead(e), g.internAll(e.Operands())
	for _, arg := range args {
		hash = hash*31 + arg.hash
	}
	for _, n := range g.nodes[hash] {
		if plan.SameHead(n.expr, e) && slices.Equal(n.args, args) {
			return n
		}
	}

	n := &node{expr: e, args: args, hash: hash}
	if n.classify(); !n.volatile {
		g.nodes[hash] = append(g.nodes[hash], n)
	}
	return n
}

func (g *graph) internAll(exprs []plan.Expr) []*node {
	nodes := make([]*node, len(exprs))
	for i, e := range exprs {
		nodes[i] = g.intern(e)
	}
	return nodes
}

func (g *graph) internLambda(e *plan.Lambda) *node {
	l := compileLambda(e)
	n := &node{expr: e, args: g.internAll(l.captures), lambda: l, hash: plan.Hash(e)}
	n.guarded, n.volatile = library.NeedsGuard(e.Body), library.IsVolatile(e.Body)
	n.inherit()
	return n
}

func (n *node) classify() {
	switch e := n.expr.(type) {
	case *plan.Call:
		f := library.Lookup(e.Name)
		n.volatile = f.Volatile
		n.guarded = f.Volatile || library.CanFail(e)
		n.free = !n.guarded && (f.Cheap && n.isFixedWidth() || e.Name == plan.And || e.Name == plan.Or)
	case *plan.Detour:
		n.guarded, n.volatile = true, !e.Function.Deterministic
	default:
		n.free = true
	}
	n.inherit()
}

func (n *node) inherit() {
	for _, arg := range n.args {
		n.guarded = n.guarded || arg.guarded
		n.volatile = n.volatile || arg.volatile
		n.private = n.private || arg.private
		n.free = n.free && arg.free
	}
}

// isFixedWidth reports whether n's arguments and its result are all fixed-width.
func (n *node) isFixedWidth() bool {
	varies := func(n *node) bool { return !vector.KindOf(n.expr.Type()).IsFixed() }
	return !varies(n) && !slices.ContainsFunc(n.args, varies)
}

// neverNull reports whether n is a literal other than NULL.
func (n *node) neverNull() bool {
	literal, ok := n.expr.(*plan.Literal)
	return ok && literal.Value != nil
}

// order returns n's arguments in the order in which Spark evaluates them, and whether a NULL ends that early.
func (n *node) order() (args []*node, strict bool) {
	call, ok := n.expr.(*plan.Call)
	if !ok {
		return n.args, false
	}

	f := library.Lookup(call.Name)
	if f.DivisorFirst {
		return []*node{n.args[1], n.args[0]}, !f.SeesNulls
	}
	return n.args, !f.SeesNulls
}

// markCertain marks n, and what it needs in every row that needs n, and adds them to marked.
func (n *node) markCertain(marked []*node) []*node {
	if n.certain || !n.guarded || n.lambda != nil {
		return marked
	}
	n.certain, marked = true, append(marked, n)

	args, strict := n.order()
	for _, arg := range args {
		marked = arg.markCertain(marked)
		if isGuard(n.expr) || strict && !arg.neverNull() {
			break
		}
	}
	return marked
}

func isGuard(e plan.Expr) bool {
	call, ok := e.(*plan.Call)
	return ok && (call.Name == plan.And || call.Name == plan.Or || call.Name == plan.Case || call.Name == plan.Coalesce)
}
