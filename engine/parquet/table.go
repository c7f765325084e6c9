// Package parquet reads Parquet files as a table.
//
// The words are the format's:
//
//	footer     the end of a file: its schema, and where everything else is
//	row group  a run of a file's rows; it is a morsel, unless it is so large that it is cut into several
//	leaf       a column of plain values; a nested column is stored as the leaves of its type
//	chunk      one leaf in one row group: a dictionary perhaps, and then pages
//	page       the unit of compression, and so the least that can be read
//	entry      a value of a leaf, or the lack of one, with its two levels
//	levels     how far down its path an entry is not NULL (definition), and at which list it goes on (repetition)
//
// and two of our own: a binding ties a column of the table to what one file has for it, and a conversion turns stored
// values into those of the column's type.
//
// Pages are decoded straight into tiles, and only when a tile's column is asked for. Plain values and strings are views
// of the page, and dictionary codes stay codes. That is why the decoder is written here: the libraries' readers copy
// every value at least once, and trust the sizes that a file claims. Thrift, Bloom filters and codecs are theirs.
package parquet

import (
	"cmp"
	"slices"
	"sync"

	"fuseline/engine/files"
	"fuseline/engine/memory"
	"fuseline/engine/source"
	"fuseline/engine/types"
)

// Table is a set of Parquet files. It holds no descriptor: each morsel opens its file, and fails if that has changed.
type Table struct {
	name    string
	fields  []types.Field
	origins []int // for each field: stored, rowIndex, or the place of its value among the constants of a part
	rules   rules

	system       files.System
	parts        []part
	onePartition bool // else each part is one

	statsOnce sync.Once
	stats     source.Stats
}

// The origins of a field that is not constant.
const (
	stored   = files.Stored
	rowIndex = -2
)

// part is the row groups of a file whose midpoints lie in a range of its bytes.
type part struct {
	file      files.Entry
	bytes     extent
	footer    *footer // nil if each scan reads it
	constants []any
}

func (t *Table) String() string        { return "parquet " + t.name }
func (t *Table) Schema() []types.Field { return t.fields }
func (t *Table) OneShot() bool         { return false }

// Partitions implements source.Table.
func (t *Table) Partitions() int {
	if t.onePartition {
		return 1
	}
	return max(len(t.parts), 1)
}

// Stats implements source.Table.
func (t *Table) Stats() source.Stats {
	t.statsOnce.Do(func() { t.stats = t.estimate() })
	return t.stats
}

// Scan implements source.Table.
func (t *Table) Scan(request source.Request) (source.Scan, error) {
	if err := files.CheckSupported(t.name, t.fields, request.Fields); err != nil {
		return nil, err
	}
	budget := cmp.Or(request.Budget, memory.NewBudget(0))
	return &scan{
		table: t, fields: slices.Clone(request.Fields), filter: request.Filter, budget: budget, stopped: request.Err,
	}, nil
}
