// Package store holds the rows that wait in a join, a sort, a window or a shared subplan.
//
// A Table is columns that grow at the end, and are read back by range or by row number. A column is cut into chunks of
// equal size, so growing never moves more than one of them. The chunks and the bytes of the strings are carved from
// the table's arena, which is counted against the budget and which the collector never scans. A table refers to nothing
// outside itself, so it is the unit that can be freed or written to disk.
//
// A column keeps the cheapest layout that its values allow. A wide decimal is stored in 64 bits until a value needs
// more, and strings that arrive dictionary-coded stay so until there are too many different ones.
//
// Each worker fills a table of its own, a share, and the shares are merged at the end. One that crowds the budget is
// written to a Shelf, which is rows on disk. A Buffer is the sink that does no more than that.
package store

import (
	"cmp"
	"math"
	"slices"

	"fuseline/engine/errs"
	"fuseline/engine/memory"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// MaxRows is the most rows that a table holds, and the most elements that the arrays of one column hold together.
const MaxRows = math.MaxInt32 - chunkRows

// Table is a list of rows. One goroutine at a time may change it; while none does, any number may read it.
// After an error it can only be freed.
type Table struct {
	arena   memory.Slabs
	columns []*column
	len     int

	mayWiden bool // it has strings or wide decimals

	live []int32 // the rows of the tile that is being appended
}

// NewTable returns an empty table whose memory comes from account.
func NewTable(account *memory.Account, columns []*types.Type) *Table {
	t := &Table{arena: memory.Slabs{Account: account}, columns: make([]*column, len(columns))}
	for i, columnType := range columns {
		t.columns[i] = newColumn(columnType, true)
		kind := vector.KindOf(columnType)
		t.mayWiden = t.mayWiden || kind == vector.String || kind == vector.Int128
	}
	return t
}

// Len returns the number of rows.
func (t *Table) Len() int { return t.len }

// Bytes returns the memory that the table holds.
func (t *Table) Bytes() int { return t.arena.Bytes() }

// Account returns where the table's memory comes from.
func (t *Table) Account() *memory.Account { return t.arena.Account }

// Crowds reports whether the table, which one of some workers is filling, should be spilled. Each of its rows will need
// perRow more bytes at the end.
func (t *Table) Crowds(perRow, workers int) bool {
	extra := perRow * t.len
	if t.mayWiden {
		// A column leaves its cheap layout all at once. An account has room for half as much again as it holds.
		extra = max(extra, vector.Int128.Width()*t.len-t.Bytes()/2)
	}
	return t.len > MaxRows/2/workers || t.arena.Account.Crowds(int64(t.Bytes()), int64(extra), workers)
}

// Type returns the type of a column.
func (t *Table) Type(column int) *types.Type { return t.columns[column].t }

// HasNulls reports whether a column may hold a NULL.
func (t *Table) HasNulls(column int) bool { return t.columns[column].nulls != nil }

// IsNull reports whether one value is NULL.
func (t *Table) IsNull(column, row int) bool {
	return t.HasNulls(column) && t.columns[column].nulls.Has(row)
}

// Append copies the live rows of a tile to the end. Columns beyond the table's are ignored.
func (t *Table) Append(in *vector.Tile) error {
	n := in.Live.Count()
	if n == 0 {
		return nil
	}
	if err := checkRows(t.len + n); err != nil {
		return err
	}
	if n < in.Len && len(t.columns) > 0 {
		t.live = in.Live.Select(t.live)
	}

	for i, c := range t.columns {
		if n < in.Len {
			c.staging().Gather(in.Columns[i], t.live)
		} else {
			c.staging().Alias(in.Columns[i])
		}
		if err := c.appendStaged(&t.arena, n); err != nil {
			return err
		}
	}
	t.len += n
	return nil
}

// Merge moves the rows of other, which has the same types and the same account, to the end of t, in no particular
// order. It copies less than one chunk. Nothing may use other afterwards.
func (t *Table) Merge(other *Table) error {
	if err := checkRows(t.len + other.len); err != nil {
		return err
	}
	t.arena.Adopt(&other.arena)

	// The end of other fills up the last chunk of t, so that the rest of its chunks can follow as they are.
	copied := min(-t.len&chunkMask, other.len)
	kept := other.len - copied

	for i, c := range t.columns {
		if copied > 0 {
			end := vector.New(c.t)
			other.Read(end, i, kept, copied)
			c.staging().Alias(end)
			if err := c.appendStaged(&t.arena, copied); err != nil {
				return err
			}
		}
		if err := c.adopt(&t.arena, other.columns[i], kept); err != nil {
			return err
		}
	}
	t.len += other.len
	return nil
}

// Keep replaces the rows with the given ones, in that order, and frees the memory of the rest. It gives up once
// stopped returns an error.
func (t *Table) Keep(rows []int32, stopped func() error) error {
	kept := Table{arena: memory.Slabs{Account: t.arena.Account}, len: len(rows), mayWiden: t.mayWiden}

	for _, old := range t.columns {
		c := newColumn(old.t, true)
		kept.columns = append(kept.columns, c)

		for some := range slices.Chunk(rows, vector.TileRows) {
			old.gather(c.staging(), some)
			if err := cmp.Or(c.appendStaged(&kept.arena, len(some)), stopped()); err != nil {
				return err
			}
		}
	}

	t.Free()
	*t = kept
	return nil
}

// Read sets out to n rows of a column, from start on. It lasts as long as the table stays unchanged. Values are
// borrowed, not copied, unless they are elements of arrays or lie on both sides of a multiple of MorselRows.
func (t *Table) Read(out *vector.Vector, column, start, n int) { t.columns[column].read(out, start, n) }

// Gather sets out to the given rows of a column, in that order. Row -1 gives NULL. Strings are borrowed, as by Read.
func (t *Table) Gather(out *vector.Vector, column int, rows []int32) {
	t.columns[column].gather(out, rows)
}

// Clear drops all the rows and gives back their memory. Nothing may use their values afterwards.
func (t *Table) Clear() {
	t.Free()
	t.dropRows()
}

// Recycle is Clear for a table that will be filled with about as many rows again.
func (t *Table) Recycle() {
	t.arena.Recycle()
	t.dropRows()
}

func (t *Table) dropRows() {
	for i, old := range t.columns {
		t.columns[i] = newColumn(old.t, true)
		t.columns[i].staged = old.staged
	}
	t.len = 0
}

// Free gives back the table's memory before its account closes. Nothing may use the table or its values afterwards.
func (t *Table) Free() { t.arena.Free() }

func checkRows(n int) error {
	if n > MaxRows {
		return errs.LimitExceeded.New("An operator can hold at most %d rows, or array elements in one column.", MaxRows)
	}
	return nil
}
