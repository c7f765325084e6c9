package join

import (
	"fuseline/engine/kernel"
	"fuseline/engine/keys"
	"fuseline/engine/vector"
)

// finder looks keys up in a table. A worker has its own.
type finder struct {
	table *Table

	packer  packer
	hasher  keys.Hasher
	hashes  []int64
	lookups lookups

	stored                          []*vector.Vector
	differing, compared, same, next vector.Bits
}

// wordsOf returns the words of n keys. It may clear rows of live that can have no match.
func (f *finder) wordsOf(columns []*vector.Vector, n int, live vector.Bits) []int64 {
	if packing := f.table.packing; packing != nil {
		return packing.pack(columns, n, live, &f.packer)
	}

	f.hashes = sized(f.hashes, n)
	for row, hash := range f.hasher.Hash(columns, n, live) {
		f.hashes[row] = int64(hash & f.table.hashMask)
	}
	return f.hashes
}

// find clears the rows of live whose key the build side lacks. If they are wanted, it sets the numbers of the other
// rows' keys; a row that is not live gets the number of some key.
func (f *finder) find(columns []*vector.Vector, live vector.Bits, numbers []int32, wanted bool) {
	t := f.table
	t.dropNullKeys(live, columns)
	words := f.wordsOf(columns, len(numbers), live)

	if t.packing != nil && !wanted {
		t.index.find(words, live, nil, &f.lookups)
		return
	}

	clear(numbers)
	t.index.find(words, live, numbers, &f.lookups)
	if t.packing != nil {
		return
	}

	// Two keys seldom have one hash. When they do, one is filed under the next word.
	for found := live; found.Any(); found = f.next {
		strangers := f.strangers(columns, found, numbers)
		for row := range strangers.Rows() {
			words[row]++
		}
		live.AndNot(live, strangers)

		f.next = append(f.next[:0], strangers...)
		t.index.find(words, f.next, numbers, &f.lookups)
		live.Or(live, f.next)
	}
}

// strangers returns those of the given rows whose key is not that of the build row beside them.
func (f *finder) strangers(columns []*vector.Vector, rows vector.Bits, buildRows []int32) vector.Bits {
	n := len(buildRows)
	f.differing, f.compared, f.same = f.differing.None(n), f.compared.Sized(n), f.same.Sized(n)
	if f.stored == nil {
		f.stored = f.table.newKeyVectors()
	}

	for key, column := range columns {
		f.table.rows.Gather(f.stored[key], key, buildRows)
		ours, theirs := column.Flat(n), f.stored[key].Decoded()

		ours.Present(f.compared, rows)
		theirs.Present(f.compared, f.compared)
		compareValues(f.same, ours, theirs, f.compared)
		f.same.And(f.same, f.compared)

		if ours.Nulls != nil && theirs.Nulls != nil {
			f.compared.And(ours.Nulls, theirs.Nulls)
			f.same.Or(f.same, f.compared)
		}
		f.compared.AndNot(rows, f.same)
		f.differing.Or(f.differing, f.compared)
	}
	return f.differing
}

// compareValues sets same to the rows in which two flat vectors have the same key. Only the given rows need be right.
func compareValues(same vector.Bits, a, b *vector.Vector, rows vector.Bits) {
	copy(same, rows)

	switch n := b.Len; {
	case a.Kind == vector.Int64 && b.Kind == vector.Int64:
		kernel.Compare(kernel.Equal, same, vector.Values[int64](a)[:n], vector.Values[int64](b))
	case a.Kind == vector.Int32:
		kernel.Compare(kernel.Equal, same, vector.Values[int32](a)[:n], vector.Values[int32](b))
	case a.Kind == vector.String:
		xs, ys := vector.Values[string](a), vector.Values[string](b)
		for row := range rows.Rows() {
			if xs[row] != ys[row] {
				same.Clear(row)
			}
		}
	default:
		for row := range rows.Rows() {
			if !keys.Equal(a, row, b, row) {
				same.Clear(row)
			}
		}
	}
}
