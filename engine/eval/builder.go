package eval

import (
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// scope is a stretch of a program that runs under one mask. The mask only ever narrows, so a value computed in a scope
// is good for the rest of it, and in the scopes inside it.
type scope struct {
	parent *scope
	mask   int
}

func (s *scope) within(outer *scope) bool {
	for ; s != nil; s = s.parent {
		if s == outer {
			return true
		}
	}
	return false
}

// Builder compiles steps, in the order in which rows meet them, into a program.
type Builder struct {
	graph
	code Code

	root  *scope // what every arm sees
	spine *scope // the rows that have passed the filters so far; root, outside an arm

	values    []value
	freeMasks []int
}

// value is the result of one instruction, before it has a register.
type value struct {
	t      *types.Type
	pinned bool // its register is never reused
}

// NewBuilder starts a program whose input has the given columns.
func NewBuilder(inputs []*plan.Column) *Builder { return newBuilder(plan.Refs(inputs)) }

func newBuilder(inputs []plan.Expr) *Builder {
	root := &scope{mask: rootMask}
	return &Builder{
		graph: newGraph(inputs),
		code:  Code{Program: &Program{masks: 1}},
		root:  root, spine: root,
	}
}

// Filter drops the rows for which the condition is not true.
func (b *Builder) Filter(condition plan.Expr) {
	for _, term := range plan.Conjuncts(condition) {
		b.narrow(opFilter, b.spine, b.emit(b.intern(term), b.spine))
	}
}

// Sieve lets a join drop the rows whose key cannot match. The Host is asked for the sieve by its token.
func (b *Builder) Sieve(key plan.Expr, token any) {
	b.narrow(opSieve, b.spine, b.emit(b.intern(key), b.spine))
	b.note(origin{sieve: token})
}

// Project defines columns for the later steps. Each is computed where it is first used, as in Spark's generated code,
// so that a row that is dropped before then raises nothing. Only a volatile one is computed here.
func (b *Builder) Project(items []plan.Item) {
	nodes := make([]*node, len(items))
	for i, item := range items {
		nodes[i] = b.intern(item.Expr)
	}

	for i, n := range nodes {
		if n.volatile {
			b.emit(n, b.spine)
			n.volatile, n.guarded = false, false // from here on it is only a value
		}
		n.projected = true
		b.columns[items[i].As.ID] = n
	}
}

// Exit sends the surviving rows out, as a tile of the given columns. Exits are numbered from 0.
func (b *Builder) Exit(columns []plan.Expr) {
	nodes := b.internAll(columns)
	var certain []*node
	for _, n := range nodes {
		certain = n.markCertain(certain)
	}

	args := make([]int, len(nodes))
	for i, n := range nodes {
		args[i] = b.emit(n, b.spine)
	}
	b.add(instruction{op: opExit, mask: b.spine.mask, out: none, args: args})

	for _, n := range certain {
		n.certain = false
	}
}

// Arm compiles steps whose filters hold for them alone. Several arms read one input and share subexpressions.
// The inputs that no other arm reads are private: only this arm's rows of them are asked for. Nothing in an arm may
// be volatile.
func (b *Builder) Arm(private []*plan.Column, steps func()) {
	for _, column := range private {
		b.columns[column.ID].private = true
	}

	b.spine = b.fork(b.root)
	steps()
	b.release(b.spine.mask)
	b.spine = b.root
}

// Finish returns the compiled steps. The builder is of no more use.
func (b *Builder) Finish() *Code {
	b.assignRegisters()
	code := b.code
	return &code
}

func (b *Builder) add(in instruction) int {
	b.code.Program.code = append(b.code.Program.code, in)
	return in.out
}

// note records where the last instruction came from.
func (b *Builder) note(o origin) {
	o.instruction = len(b.code.Program.code) - 1
	b.code.origins = append(b.code.origins, o)
}

func (b *Builder) newValue(t *types.Type, pinned bool) int {
	b.values = append(b.values, value{t, pinned})
	return len(b.values) - 1
}

func (b *Builder) newMask() int {
	if n := len(b.freeMasks); n > 0 {
		mask := b.freeMasks[n-1]
		b.freeMasks = b.freeMasks[:n-1]
		return mask
	}
	b.code.Program.masks++
	return b.code.Program.masks - 1
}

func (b *Builder) release(masks ...int) { b.freeMasks = append(b.freeMasks, masks...) }

// fork opens a scope that starts with the rows of its parent.
func (b *Builder) fork(parent *scope) *scope {
	s := &scope{parent, b.newMask()}
	b.add(instruction{op: opCopy, mask: parent.mask, other: s.mask, out: none})
	return s
}

func (b *Builder) narrow(op opcode, s *scope, by int) {
	b.add(instruction{op: op, mask: s.mask, out: none, args: []int{by}})
}
