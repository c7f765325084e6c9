package eval

import (
	"fuseline/engine/function"
	"fuseline/engine/library"
	"fuseline/engine/plan"
)

// maxEmissions is how often a projected column that can fail is compiled under separate guards, before it is computed
// once for all the rows. Without a cap, a chain of projections that each use the last in two arms of a CASE would
// double at every link. Spark computes such a column for all the rows as soon as it is used twice.
const maxEmissions = 16

// emit makes sure that n has been computed for the rows of s, and returns the value that holds it.
func (b *Builder) emit(n *node, s *scope) int {
	if n.scope != nil && s.within(n.scope) {
		return n.value
	}
	if n.guarded && n.scope != nil && !n.scope.within(b.spine) {
		n.emissions = 0 // those were in other arms
	}

	switch hoist := n.free || !n.guarded && n.emissions > 0; {
	case hoist && !n.private:
		s = b.root
	case hoist, n.certain, n.projected && n.emissions >= maxEmissions:
		s = b.spine
	}

	n.value, n.scope = b.emitIn(n, s), s
	n.emissions++
	return n.value
}

func (b *Builder) emitIn(n *node, s *scope) int {
	switch e := n.expr.(type) {
	case *plan.Column, *plan.Variable:
		return b.add(instruction{op: opLoad, mask: s.mask, out: b.newValue(nil, true), column: n.input})
	case *plan.Detour:
		return b.emitDetour(n, e, s)
	case *plan.Call:
		switch e.Name {
		case plan.And, plan.Or:
			return b.emitConnective(n, e.Name == plan.Or, s)
		case plan.Case, plan.Coalesce:
			return b.emitChoice(n, e.Name == plan.Case, s)
		default:
			return b.emitCall(n, e, s)
		}
	default:
		out := b.newValue(e.Type(), true)
		b.code.constants = append(b.code.constants, constant{out, e})
		return out
	}
}

func (b *Builder) emitConnective(n *node, or bool, s *scope) int {
	undecided, nulls := b.fork(s), b.newMask()
	b.add(instruction{op: opClear, mask: nulls, out: none})

	for i, term := range n.args {
		x := b.emit(term, after(i, s, undecided))
		b.add(instruction{op: opDecide, mask: undecided.mask, other: nulls, out: none, args: []int{x}, settling: or})
	}

	defer b.release(undecided.mask, nulls)
	out := b.newValue(n.expr.Type(), false)
	return b.add(instruction{op: opConclude, mask: undecided.mask, other: nulls, out: out, settling: or})
}

// emitChoice compiles a CASE, whose arguments come in pairs before the last, or a COALESCE, whose come singly.
func (b *Builder) emitChoice(n *node, paired bool, s *scope) int {
	rest := b.fork(s)
	merge := instruction{op: opMerge, mask: s.mask}

	last := len(n.args) - 1
	for i := 0; i < last; i++ {
		x := b.emit(n.args[i], after(i, s, rest))
		taken := &scope{rest, b.newMask()}
		if paired {
			b.add(instruction{op: opTakeTrue, mask: rest.mask, other: taken.mask, out: none, args: []int{x}})
			i++
			x = b.emit(n.args[i], taken)
		} else {
			b.add(instruction{op: opTakeSome, mask: rest.mask, other: taken.mask, out: none, args: []int{x}})
		}
		merge.args, merge.cases = append(merge.args, x), append(merge.cases, taken.mask)
	}
	merge.args, merge.cases = append(merge.args, b.emit(n.args[last], rest)), append(merge.cases, rest.mask)

	defer b.release(merge.cases...)
	merge.out = b.newValue(n.expr.Type(), false)
	return b.add(merge)
}

// after returns the scope for argument i of a guard. The first is not guarded, so it can be shared more widely.
func after(i int, outer, inner *scope) *scope {
	if i == 0 {
		return outer
	}
	return inner
}

func (b *Builder) emitCall(n *node, call *plan.Call, s *scope) int {
	values := b.emitOperands(n, s)

	var args []int
	var lambdas []*lambda
	repeatable, volatile := true, false
	for _, arg := range n.args {
		if arg.lambda == nil {
			args = append(args, values[arg])
			continue
		}

		args, lambdas = append(args, none), append(lambdas, arg.lambda)
		b.code.Sites = append(b.code.Sites, arg.lambda.code.Sites...)
		repeatable, volatile = repeatable && len(arg.lambda.code.Sites) == 0, volatile || arg.volatile
	}
	for _, arg := range n.args {
		if arg.lambda != nil {
			for _, capture := range arg.args {
				args = append(args, values[capture])
			}
		}
	}

	c := calleeOf(call)
	c.repeatable, c.oneByOne = repeatable && !volatile, volatile && c.function.InRounds
	c.everyRow, c.cheap = c.everyRow || lambdas != nil, c.function.Cheap && n.isFixedWidth()
	out := b.add(instruction{op: opCall, mask: s.mask, out: b.newValue(call.T, false), args: args, callee: c})
	b.note(origin{call: call, lambdas: lambdas})
	return out
}

func calleeOf(call *plan.Call) *callee {
	f := library.Lookup(call.Name)
	return &callee{
		function:  f,
		signature: function.Signature{Args: plan.Types(call.Args), Result: call.T, Env: call.Env},
		strict:    !f.SeesNulls, guarded: library.CanFail(call), everyRow: f.Volatile, volatile: f.Volatile,
	}
}

// emitOperands computes the arguments of a call, and what its lambdas capture. Spark does not evaluate those after a
// NULL, so where one of them needs a guard, the rows with a NULL before it are masked out.
func (b *Builder) emitOperands(n *node, outer *scope) map[*node]int {
	args, strict := n.order()
	values := make(map[*node]int, len(args))

	s := outer
	var unchecked []int
	for _, arg := range args {
		if arg.guarded && len(unchecked) > 0 {
			if s == outer {
				s = b.fork(outer)
				defer b.release(s.mask)
			}
			for _, earlier := range unchecked {
				b.narrow(opPresent, s, earlier)
			}
			unchecked = nil
		}

		if arg.lambda != nil {
			for _, capture := range arg.args {
				values[capture] = b.emit(capture, s)
			}
		} else if values[arg] = b.emit(arg, s); strict && !arg.neverNull() {
			unchecked = append(unchecked, values[arg])
		}
	}
	return values
}

func (b *Builder) emitDetour(n *node, detour *plan.Detour, s *scope) int {
	f := detour.Function
	c := &callee{
		signature: function.Signature{Args: plan.Types(detour.Args), Result: f.Returns},
		guarded:   true, everyRow: f.EveryRow || !f.Deterministic, volatile: !f.Deterministic,
	}
	args := b.emitAll(n.args, s)
	out := b.add(instruction{op: opCall, mask: s.mask, out: b.newValue(f.Returns, false), args: args, callee: c})

	site := &Site{detour}
	b.code.Sites = append(b.code.Sites, site)
	b.note(origin{site: site})
	return out
}

func (b *Builder) emitAll(nodes []*node, s *scope) []int {
	values := make([]int, len(nodes))
	for i, n := range nodes {
		values[i] = b.emit(n, s)
	}
	return values
}
