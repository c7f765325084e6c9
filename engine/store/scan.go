package store

import (
	"fuseline/engine/source"
	"fuseline/engine/vector"
)

// MorselRows is the number of rows in a morsel of stored rows.
const MorselRows = chunkRows

// Scan starts a pass over some columns of all the rows.
func (t *Table) Scan(columns []int) source.Scan {
	return Morsels(t.len, func(start, end int) source.Reader {
		return t.newReader(columns, nil, start, end)
	})
}

// ScanRows starts a pass over some columns of the given rows, in that order.
func (t *Table) ScanRows(columns []int, rows []int32) source.Scan {
	return Morsels(len(rows), func(start, end int) source.Reader {
		return t.newReader(columns, rows, start, end)
	})
}

// ReadRows returns one reader of some columns of the given rows, in that order. There is at least one.
func (t *Table) ReadRows(columns []int, rows []int32) source.Reader {
	return t.newReader(columns, rows, 0, len(rows))
}

// FirstColumns returns the numbers of the first n columns.
func FirstColumns(n int) []int {
	columns := make([]int, n)
	for i := range columns {
		columns[i] = i
	}
	return columns
}

// Morsels returns a scan of one partition that cuts n rows into runs of MorselRows, and reads each with open.
func Morsels(n int, open func(start, end int) source.Reader) source.Scan {
	return &scan{rest: morsel{end: n, open: open}}
}

type scan struct {
	rest morsel
}

func (s *scan) Next(source.Host) (source.Morsel, error) {
	if s.rest.start == s.rest.end {
		return nil, nil
	}

	next := s.rest
	next.end = min(next.end, next.start+MorselRows)
	s.rest.start = next.end
	return next, nil
}

func (*scan) Close() {}

// ScanOf returns a scan of some morsels, and then of those of rest unless that is nil. rest needs no closing.
func ScanOf(morsels []source.Morsel, rest source.Scan) source.Scan { return &listScan{morsels, rest} }

type listScan struct {
	morsels []source.Morsel
	rest    source.Scan
}

func (s *listScan) Next(host source.Host) (next source.Morsel, err error) {
	if len(s.morsels) > 0 {
		next, s.morsels = s.morsels[0], s.morsels[1:]
	} else if s.rest != nil {
		next, err = s.rest.Next(host)
	}
	return next, err
}

func (*listScan) Close() {}

type morsel struct {
	start, end int
	open       func(start, end int) source.Reader
}

func (morsel) Partition() int                            { return 0 }
func (m morsel) Open(source.Host) (source.Reader, error) { return m.open(m.start, m.end), nil }

type reader struct {
	table   *Table
	columns []int
	rows    []int32 // nil for the table's own order
	vectors []*vector.Vector

	start, len, end int
}

func (t *Table) newReader(columns []int, rows []int32, start, end int) *reader {
	vectors := make([]*vector.Vector, len(columns))
	return &reader{table: t, columns: columns, rows: rows, vectors: vectors, start: start, end: end}
}

func (r *reader) Next(limit int) (int, error) {
	r.start += r.len
	r.len = min(limit, r.end-r.start)
	return r.len, nil
}

func (r *reader) Column(i int, _ vector.Bits) (*vector.Vector, error) {
	if r.vectors[i] == nil {
		r.vectors[i] = vector.New(r.table.Type(r.columns[i]))
	}

	if r.rows == nil {
		r.table.Read(r.vectors[i], r.columns[i], r.start, r.len)
	} else {
		r.table.Gather(r.vectors[i], r.columns[i], r.rows[r.start:][:r.len])
	}
	return r.vectors[i], nil
}

func (*reader) Close() {}
