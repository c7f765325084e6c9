package comparison

import (
	"fuseline/engine/function"
	"fuseline/engine/kernel"
	"fuseline/engine/vector"
)

// maxScanned is the longest list that is quicker to compare with, item by item, than to look up in.
const maxScanned = 8

// membership is the kernel of IN. The constants of a long list go into a set, and the other items are scanned.
type membership struct {
	set     set
	stamps  []uint64 // of each item when the set was built: zero for one that is not in it
	scanned []int    // the items that are not in the set

	open, found, unknown, rows, equal vector.Bits
}

func bindIn(s function.Signature) function.Kernel {
	m := &membership{}
	if len(s.Args)-1 > maxScanned {
		m.set = newSet(s.Args[0])
	}
	return m.run
}

func (m *membership) run(b *function.Batch) {
	x, items, n := b.Args[0], b.Args[1:], b.Len
	m.index(items)

	m.open, m.rows, m.equal = m.open.Sized(n), m.rows.Sized(n), m.equal.Sized(n)
	m.found, m.unknown = m.found.None(n), m.unknown.None(n)
	x.Present(m.open, b.Live)
	if len(items) > 0 {
		m.unknown.AndNot(b.Live, m.open)
	}

	if m.set != nil && m.open.Any() {
		m.set.find(m.found, x, m.open)
	}
	for _, i := range m.scanned {
		m.open.AndNot(m.open, m.found)
		m.scan(x, items[i], n)
	}

	kernel.BitsToBools(function.Results[bool](b), m.found)
	if m.unknown.AndNot(m.unknown, m.found); m.unknown.Any() {
		b.Out.AddNulls(m.unknown)
	}
}

// scan compares the rows that are still open with one item.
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

// index divides the items between the set and the scan, unless they are as they were.
func (m *membership) index(items []*vector.Vector) {
	fresh := len(m.stamps) == len(items)
	for i := 0; fresh && i < len(items); i++ {
		fresh = m.stamps[i] == m.stampOf(items[i])
	}
	if fresh {
		return
	}

	var members []*vector.Vector
	m.stamps, m.scanned = m.stamps[:0], m.scanned[:0]
	for i, item := range items {
		if m.stamps = append(m.stamps, m.stampOf(item)); m.stamps[i] == 0 {
			m.scanned = append(m.scanned, i)
		} else {
			members = append(members, item)
		}
	}
	if m.set != nil {
		m.set.fill(members)
	}
}

func (m *membership) stampOf(item *vector.Vector) uint64 {
	if m.set == nil || item.Form != vector.Const || item.IsNull(0) {
		return 0
	}
	return item.Stamp
}
