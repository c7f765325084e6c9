package comparison

import (
	"fuseline/engine/function"
	"fuseline/engine/kernel"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// inSet is IN with its literals in an array, as the second argument. The other items follow.
const inSet = "in_set"

// maxScanned is the most literals that are quicker to compare with, one by one, than to look up.
const maxScanned = 8

// packLiterals makes one argument of the literals of a long list, so that a tile costs the same however many they are.
func packLiterals(call *plan.Call) *plan.Call {
	if len(call.Args)-1 <= maxScanned {
		return nil
	}

	var members []any
	args := []plan.Expr{call.Args[0], nil}
	for _, item := range call.Args[1:] {
		if literal, ok := item.(*plan.Literal); ok && literal.Value != nil {
			members = append(members, literal.Value)
		} else {
			args = append(args, item)
		}
	}
	if len(members) <= maxScanned {
		return nil
	}

	args[1] = plan.NewLiteral(members, types.Array(call.Args[0].Type()))
	return plan.Test(inSet, args...)
}

// membership is the kernel of IN, with a set or without.
type membership struct {
	set   set
	stamp uint64 // of the array that is in the set

	open, found, unknown, rows, equal vector.Bits
}

func bindIn(function.Signature) function.Kernel { return new(membership).run }

func bindInSet(s function.Signature) function.Kernel {
	return (&membership{set: newSet(s.Args[0])}).run
}

func (m *membership) run(b *function.Batch) {
	x, items, n := b.Args[0], b.Args[1:], b.Len
	m.open, m.rows, m.equal = m.open.Sized(n), m.rows.Sized(n), m.equal.Sized(n)
	m.found, m.unknown = m.found.None(n), m.unknown.None(n)

	x.Present(m.open, b.Live)
	if len(items) > 0 {
		m.unknown.AndNot(b.Live, m.open)
	}

	if m.set != nil {
		m.lookUp(x, items[0])
		items = items[1:]
	}
	for _, item := range items {
		m.open.AndNot(m.open, m.found)
		m.scan(x, item, n)
	}

	kernel.BitsToBools(function.Results[bool](b), m.found)
	if m.unknown.AndNot(m.unknown, m.found); m.unknown.Any() {
		b.Out.AddNulls(m.unknown)
	}
}

// lookUp finds the open rows in a constant array. That changes only when the kernel moves on to another branch.
func (m *membership) lookUp(x, array *vector.Vector) {
	if array.Stamp == 0 || array.Stamp != m.stamp {
		m.set.fill(array.Children[0])
		m.stamp = array.Stamp
	}
	m.set.find(m.found, x, m.open)
}

// scan compares the open rows with one item.
func (m *membership) scan(x, item *vector.Vector, n int) {
	if item.Present(m.rows, m.open); m.rows.Any() {
		test(kernel.Equal, m.equal, x, item, m.rows, n)
		m.found.Or(m.found, m.equal)
	}
	if item.Nulls != nil {
		m.rows.AndNot(m.open, m.rows)
		m.unknown.Or(m.unknown, m.rows)
	}
}
