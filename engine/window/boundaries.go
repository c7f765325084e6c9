package window

import (
	"math/bits"
	"slices"

	"fuseline/engine/kernel"
	"fuseline/engine/memory"
	"fuseline/engine/plan"
	"fuseline/engine/sorting"
	"fuseline/engine/store"
	"fuseline/engine/vector"
)

// run is the positions from start up to end, which it leaves out.
type run struct {
	start, end int32
}

func (r run) len() int32 { return r.end - r.start }

// runFrom returns the run from a position up to the next of some starts.
func runFrom(position int32, starts vector.Bits) run {
	w := int(position+1) >> 6
	word := starts[w] &^ (1<<((position+1)&63) - 1)
	for word == 0 {
		w++
		word = starts[w]
	}
	return run{position, int32(w<<6 + bits.TrailingZeros64(word))}
}

func (m measure) seesPeers() bool {
	if f := Lookup(m.Call.Name); f != nil && !f.Framed {
		return f.seesPeers
	}
	return !m.Frame.Rows && (m.Frame.Start.Kind == plan.CurrentRow || m.Frame.End.Kind == plan.CurrentRow)
}

// findBoundaries finds where partitions start and, if a measure cares, where runs of peers do.
func (w *window) findBoundaries() (err error) {
	n := len(w.order)
	if w.partitionStarts, err = memory.Make[uint64](w.account, vector.Words(n+1)); err != nil {
		return err
	}
	if w.peerStarts, err = memory.Make[uint64](w.account, vector.Words(n+1)); err != nil {
		return err
	}

	var orderKeys []sorting.Key
	if slices.ContainsFunc(w.measures, measure.seesPeers) {
		orderKeys = w.orderKeys
	}

	err = w.parallel((n+store.MorselRows-1)/store.MorselRows, func(i int) error {
		morsel := run{int32(i * store.MorselRows), int32(min((i+1)*store.MorselRows, n))}
		for _, key := range w.partitionKeys {
			w.markChanges(w.partitionStarts, key.Column, morsel)
		}
		for _, key := range orderKeys {
			w.markChanges(w.peerStarts, key.Column, morsel)
		}
		return nil
	})

	w.partitionStarts.Set(n)
	w.peerStarts.Or(w.peerStarts, w.partitionStarts)
	return err
}

// markChanges adds the positions of a morsel at which a column differs from the position before.
func (w *window) markChanges(starts vector.Bits, column int, morsel run) {
	values := vector.New(w.rows.Type(column))
	var rows []int32
	var changes vector.Bits

	for first := int(morsel.start); first < int(morsel.end); first += vector.TileRows {
		n := min(vector.TileRows, int(morsel.end)-first)
		rows = append(append(rows[:0], w.order[max(first-1, 0)]), w.order[first:][:n]...)
		w.rows.Gather(values, column, rows)

		changes = changes.None(n)
		findChanges(changes, values)
		out := starts[first>>6:][:len(changes)]
		out.Or(out, changes)
	}
}

// findChanges sets changes, which is empty, to the rows of a stored vector that differ from the row after them.
func findChanges(changes vector.Bits, v *vector.Vector) {
	switch {
	case v.Form == vector.Coded:
		findChangedNumbers(changes, v.Codes)
	case v.Kind == vector.Int32:
		findChangedNumbers(changes, vector.Values[int32](v))
	case v.Kind == vector.Int64:
		findChangedNumbers(changes, vector.Values[int64](v))
	case v.Kind == vector.Float64:
		findChangedNumbers(changes, vector.Values[float64](v))
	default:
		for row := range v.Len - 1 {
			if vector.Compare(v, row, v, row+1) != 0 {
				changes.Set(row)
			}
		}
		return
	}

	for row := 0; v.Nulls != nil && row < v.Len-1; row++ {
		if here, next := v.Nulls.Has(row), v.Nulls.Has(row+1); here != next {
			changes.Set(row)
		} else if here {
			changes.Clear(row)
		}
	}
}

func findChangedNumbers[T int32 | int64 | float64](changes vector.Bits, values []T) {
	kernel.Compare(kernel.NotEqual, changes, values[:len(values)-1], values[1:])
}

func (w *window) cutSections(fewest int32) {
	for start, n := int32(0), int32(len(w.order)); start < n; {
		end := runFrom(start+min(fewest, n-start)-1, w.partitionStarts).end
		w.sections, start = append(w.sections, run{start, end}), end
	}
}
