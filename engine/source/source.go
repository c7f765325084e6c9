// Package source says how rows enter a stage.
//
// A Table is scanned; a Scan is cut into morsels, the units of work that workers claim; a morsel is read a tile at a
// time, and within a tile a column at a time, so that a reader need not decode what a filter has ruled out. The cut
// never depends on the number of threads, and morsels come in row order.
package source

import (
	"fuseline/engine/memory"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// Table is a set of rows that queries read. It is safe for concurrent use. Two scans read the same table if their
// Tables are equal under ==, so implement it on a pointer.
type Table interface {
	// String describes the table in a few words, for explain.
	String() string
	Schema() []types.Field

	// Partitions returns the number of logical partitions, which is what spark_partition_id and its kin see.
	Partitions() int

	// OneShot reports whether the table can be scanned only once. A second Scan is then an error.
	OneShot() bool

	// Stats returns what is cheaply known of the table's size. It serves estimates only.
	Stats() Stats

	// Scan starts a pass over the table. It does no real work, and never calls the host.
	Scan(Request) (Scan, error)
}

// Stats estimates a table's contents.
type Stats struct {
	Rows    int64         // negative if unknown
	Columns []ColumnStats // by field, or nil
}

// ColumnStats estimates one column.
type ColumnStats struct {
	Bounds
	Distinct int64 // zero if unknown
}

// Bounds is what is known for certain of one column in a run of rows. The zero Bounds knows nothing.
type Bounds struct {
	// Min and Max are boxed values that enclose all the others in the order of vector.Compare, or nil if unknown.
	Min, Max any

	NoNulls, OnlyNulls bool

	// Values, if not nil, can rule out single values between Min and Max, as a Bloom filter does.
	Values ValueSet
}

// Exactly returns the bounds of a column that has one boxed value in every row.
func Exactly(value any) Bounds {
	return Bounds{Min: value, Max: value, NoNulls: value != nil, OnlyNulls: value == nil}
}

// ValueSet holds at least the values of a column. Asking may be slow, so a filter looks at Min and Max first.
type ValueSet interface {
	MayHold(boxed any) bool
}

// Request is what a query wants of a table.
type Request struct {
	Fields []int  // the columns to read, as indexes into the schema; readers and filters number them in this order
	Filter Filter // may be nil

	Budget  *memory.Budget // for a source's large buffers; may be nil
	Stopped func() error   // returns an error once the run is canceled, for work that outlasts a tile; may be nil
}

// Err returns what Stopped does, if there is one.
func (r Request) Err() error {
	if r.Stopped == nil {
		return nil
	}
	return r.Stopped()
}

// Filter tells a source which rows the query will drop anyway. Using it is optional. It is safe for concurrent use.
type Filter interface {
	// Columns returns the columns that the filter looks at.
	Columns() []int

	// MayMatch reports whether a run of rows with the given bounds can hold one that passes.
	MayMatch(bounds func(column int) Bounds) bool

	// MayMatchValues reports whether a row can pass whose column is NULL or one of the given values.
	MayMatchValues(column int, values *vector.Vector) bool
}

// Scan is one pass over a table. Its methods are called by one goroutine at a time.
type Scan interface {
	// Next returns the next morsel, or nil after the last. The caller opens every morsel that it gets.
	Next(Host) (Morsel, error)

	// Close ends the pass, after all its readers have been closed. It is called on the host's thread.
	Close()
}

// Morsel is a run of rows within one partition: a millisecond or a few of work.
type Morsel interface {
	Partition() int
	Open(Host) (Reader, error)
}

// Reader reads one morsel, on one goroutine at a time.
type Reader interface {
	// Next moves to the next tile and returns its number of rows, at most limit. It returns 0 at the end.
	Next(limit int) (int, error)

	// Column returns a column of the current tile, good until the next call of Next. Only the live rows need be
	// right. It is called once for a column of a tile, or not at all. Only if that fails may it be called again, for
	// fewer rows.
	Column(i int, live vector.Bits) (*vector.Vector, error)

	Close()
}

// Host is the way to the thread that is asking for results.
type Host interface {
	// Do runs call on that thread and waits for it. Everything that enters the host goes through it.
	Do(call func() error) error
}

// Direct is the Host of code that is on the host's thread already.
type Direct struct{}

// Do implements Host.
func (Direct) Do(call func() error) error { return call() }
