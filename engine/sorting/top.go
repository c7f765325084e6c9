package sorting

import (
	"fuseline/engine/memory"
	"fuseline/engine/vector"
)

// spareRows is the fewest rows beyond the limit that a worker gathers before it drops any.
const spareRows = 128

// topWriter is a worker's way into a sort with a limit.
type topWriter struct {
	writer

	// threshold holds the keys of the last row that was kept, a vector for each. No later row that fails to come
	// before it can be in the result. It is nil until rows have been dropped.
	threshold []*vector.Vector

	standing
	wanted vector.Bits
}

func (w *topWriter) Write(in *vector.Tile) error {
	if w.limit == 0 {
		return nil
	}
	if w.threshold != nil {
		in = &vector.Tile{Len: in.Len, Live: w.sift(in), Columns: in.Columns}
	}

	switch err := w.rows.Append(in); {
	case err != nil:
		return err
	case w.runs.Crowds(w.rows):
		return w.Spill()
	case w.rows.Len() < w.limit+max(w.limit, spareRows):
		return nil
	default:
		return w.trim()
	}
}

// Spill implements operator.Spiller. The threshold goes with the rows, whose memory it is in.
func (w *topWriter) Spill() error {
	w.threshold = nil
	return w.writer.Spill()
}

// trim keeps only the first rows.
func (w *topWriter) trim() error {
	rows, err := order(w.rt, w.account, w.rows, w.keys, 1)
	if err != nil {
		return err
	}
	defer memory.Free(w.account, rows)

	if err := w.rows.Keep(rows[:w.limit], w.rt.Err); err != nil {
		return err
	}

	w.threshold = make([]*vector.Vector, len(w.keys))
	for i, key := range w.keys {
		last := vector.New(w.rows.Type(key.Column))
		w.rows.Read(last, key.Column, w.limit-1, 1)
		w.threshold[i] = last.Decoded()
	}
	w.offerCutoff(w.threshold[0])
	return nil
}

// sift returns the live rows that come before the threshold.
func (w *topWriter) sift(in *vector.Tile) vector.Bits {
	w.wanted = w.wanted.None(in.Len)
	w.start(in.Len, in.Live)

	for i, key := range w.keys {
		w.compare(key, in.Columns[key.Column].Flat(in.Len), w.threshold[i])
		w.before.And(w.before, w.tied)
		w.wanted.Or(w.wanted, w.before)

		if w.tied.And(w.tied, w.equal); !w.tied.Any() {
			break
		}
	}
	return w.wanted
}
