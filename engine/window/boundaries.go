package window

import (
	"math/bits"

	"fuseline/engine/kernel"
	"fuseline/engine/memory"
	"fuseline/engine/sorting"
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

// sort orders the rows, and finds where partitions and runs of peers start.
func (w *window) sort() (err error) {
	var steps []sorting.Step
	if w.order, steps, err = sorting.Groups(w.rt, w.account, w.rows, w.partitionKeys, w.orderKeys); err != nil {
		return err
	}
	defer memory.Free(w.account, steps)

	if w.partitionStarts, err = w.findStarts(steps, sorting.NewGroup); err != nil {
		return err
	}
	w.peerStarts, err = w.findStarts(steps, sorting.NewKey)
	return err
}

func (w *window) findStarts(steps []sorting.Step, least sorting.Step) (starts vector.Bits, err error) {
	if starts, err = memory.Make[uint64](w.account, vector.Words(len(steps)+1)); err != nil {
		return nil, err
	}
	kernel.CompareTo(kernel.GreaterOrEqual, starts[:vector.Words(len(steps))], steps, least)
	starts.Set(len(steps))
	return starts, nil
}

func (w *window) cutSections(rows int, fewest int32) {
	for start, n := int32(0), int32(rows); start < n; {
		end := runFrom(start+min(fewest, n-start)-1, w.partitionStarts).end
		w.sections, start = append(w.sections, run{start, end}), end
	}
}
