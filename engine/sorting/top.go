package sorting

import (
	"strings"

	"fuseline/engine/kernel"
	"fuseline/engine/memory"
	"fuseline/engine/vector"
)

// spareRows is the fewest rows beyond the limit that a worker gathers before it drops any.
const spareRows = 2 * vector.TileRows

// topWriter is a worker's way into a sort with a limit.
type topWriter struct {
	writer

	// threshold holds the keys of the last row that was kept, a vector for each. No later row that fails to come
	// before it can be in the result. It is nil until rows have been dropped.
	threshold []*vector.Vector

	wanted, tied, before, equal vector.Bits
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

	if err := w.rows.Keep(rows[:w.limit]); err != nil {
		return err
	}

	w.threshold = make([]*vector.Vector, len(w.keys))
	for i, key := range w.keys {
		last := vector.New(w.rows.Type(key.Column))
		w.rows.Read(last, key.Column, w.limit-1, 1)
		w.threshold[i] = last.Decoded()
	}
	return nil
}

// sift returns the live rows that come before the threshold.
func (w *topWriter) sift(in *vector.Tile) vector.Bits {
	w.wanted, w.tied = w.wanted.None(in.Len), append(w.tied[:0], in.Live...)
	w.before, w.equal = w.before.Sized(in.Len), w.equal.Sized(in.Len)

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

// compare sets before and equal to how the tied rows of a column stand to the threshold. Other rows are undefined.
func (w *topWriter) compare(key Key, column, threshold *vector.Vector) {
	if column.Kind != threshold.Kind || threshold.IsNull(0) {
		w.compareRows(key, column, threshold)
		return
	}

	switch column.Kind {
	case vector.Int32:
		compareNumbers[int32](w, key, column, threshold)
	case vector.Int64:
		compareNumbers[int64](w, key, column, threshold)
	case vector.Float32:
		compareNumbers[float32](w, key, column, threshold)
	case vector.Float64:
		compareNumbers[float64](w, key, column, threshold)
	case vector.String:
		w.compareStrings(key, column, vector.Values[string](threshold)[0])
	default:
		w.compareRows(key, column, threshold)
	}

	if column.Nulls != nil {
		w.equal.AndNot(w.equal, column.Nulls)
		if w.before.AndNot(w.before, column.Nulls); key.NullsFirst {
			w.before.Or(w.before, column.Nulls)
		}
	}
}

func compareNumbers[T int32 | int64 | float32 | float64](w *topWriter, key Key, column, threshold *vector.Vector) {
	relation := kernel.Less
	if key.Descending {
		relation = kernel.Greater
	}

	values, last := vector.Values[T](column), vector.Values[T](threshold)[0]
	kernel.CompareTo(relation, w.before, values, last)
	kernel.CompareTo(kernel.Equal, w.equal, values, last)
}

func (w *topWriter) compareStrings(key Key, column *vector.Vector, last string) {
	clear(w.before)
	clear(w.equal)

	values := vector.Values[string](column)
	for row := range w.tied.Rows() {
		if column.IsNull(row) {
			continue
		}
		if order := strings.Compare(values[row], last); order == 0 {
			w.equal.Set(row)
		} else if order > 0 == key.Descending {
			w.before.Set(row)
		}
	}
}

func (w *topWriter) compareRows(key Key, column, threshold *vector.Vector) {
	clear(w.before)
	clear(w.equal)

	for row := range w.tied.Rows() {
		if order := key.Compare(column, row, threshold, 0); order == 0 {
			w.equal.Set(row)
		} else if order < 0 {
			w.before.Set(row)
		}
	}
}
