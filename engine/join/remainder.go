package join

import (
	"fuseline/engine/plan"
	"fuseline/engine/source"
	"fuseline/engine/store"
	"fuseline/engine/vector"
)

// Remainder starts a pass over the rows that the build side gives, once all the probes have ended. Their columns are
// the Output. The spec must have a remainder.
func (t *Table) Remainder() source.Scan {
	if t.IsSpilled() {
		return store.ScanOf(nil, nil)
	}
	return store.Morsels(t.Rows(), t.readRemainder)
}

func (t *Table) readRemainder(start, end int) source.Reader {
	return &remainder{table: t, vectors: t.newAssembler(t.spec.Output).own, next: int32(start), end: int32(end)}
}

// remainder reads a morsel of build rows.
type remainder struct {
	table     *Table
	vectors   []*vector.Vector
	next, end int32
	rows      []int32 // those of the current tile
}

func (r *remainder) Next(limit int) (int, error) {
	r.rows = sized(r.rows, min(limit, int(r.end-r.next)))

	n := 0
	for ; n < len(r.rows) && r.next < r.end; r.next++ {
		r.rows[n] = r.next
		n += oneIf(r.gives(r.next))
	}
	r.rows = r.rows[:n]
	return n, nil
}

func (r *remainder) gives(row int32) bool {
	switch r.table.spec.Kind {
	case plan.Existence:
		return true
	case plan.Semi:
		return r.table.marks.has(row)
	default:
		return !r.isUnknown(row) && !r.table.marks.has(row)
	}
}

// isUnknown reports whether IN is NULL for a row, if it has no match.
func (r *remainder) isUnknown(row int32) bool {
	t := r.table
	return t.spec.NullAware && (t.right.anyNulls.Load() || t.right.anyRow.Load() && t.rows.IsNull(0, int(row)))
}

func (r *remainder) Column(i int, _ vector.Bits) (*vector.Vector, error) {
	t, out := r.table, r.vectors[i]

	switch column := t.spec.Output[i]; column.Side {
	case ProbeSide:
		out.ResetNull()
	case BuildSide:
		t.rows.Gather(out, column.Index, r.rows)
	default:
		out.Reset(len(r.rows))
		marks := vector.Values[bool](out)
		for at, row := range r.rows {
			if marks[at] = t.marks.has(row); !marks[at] && r.isUnknown(row) {
				out.SetNull(at)
			}
		}
	}
	return out, nil
}

func (*remainder) Close() {}
