package files

import (
	"cmp"
	"slices"

	"fuseline/engine/errs"
	"fuseline/engine/memory"
	"fuseline/engine/source"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// Contents is what a format knows of the files of a listing.
type Contents struct {
	Format string
	Fields []types.Field
	Rows   int64 // an estimate, or negative

	// Begin starts a pass for some of the Fields. The request has a Budget and a Stopped, but no Filter.
	Begin func(source.Request) Pass
}

// Pass is a format's part in a scan. Its methods are called by one goroutine at a time.
type Pass interface {
	// Next returns the next piece of a file, or nil after its last. Files are asked for in order, each to its end.
	Next(host source.Host, file int) (Piece, error)
	Close()
}

// Piece is a morsel of a file, without the partition columns.
type Piece interface {
	Open(source.Host) (source.Reader, error)
}

// Table returns the table that has the given contents and the listing's partition columns. Each file is a partition.
func (l *Listing) Table(contents Contents) source.Table {
	t := &table{listing: l, contents: contents}
	t.fields, t.origins = l.Columns(contents.Fields)
	return t
}

type table struct {
	listing  *Listing
	contents Contents
	fields   []types.Field
	origins  []int
}

func (t *table) String() string        { return t.contents.Format + " " + t.listing.Name }
func (t *table) Schema() []types.Field { return t.fields }
func (t *table) Partitions() int       { return max(len(t.listing.Files), 1) }
func (t *table) OneShot() bool         { return false }
func (t *table) Stats() source.Stats   { return source.Stats{Rows: t.contents.Rows} }

func (t *table) Scan(request source.Request) (source.Scan, error) {
	if err := CheckSupported(t.listing.Name, t.fields, request.Fields); err != nil {
		return nil, err
	}

	s := &scan{table: t, wanted: slices.Clone(request.Fields), filter: request.Filter, stopped: request.Err}
	stored := source.Request{Budget: cmp.Or(request.Budget, memory.NewBudget(0)), Stopped: request.Err}
	for _, field := range request.Fields {
		s.places = append(s.places, len(stored.Fields))
		if t.origins[field] == Stored {
			stored.Fields = append(stored.Fields, field)
		}
	}

	s.pass = t.contents.Begin(stored)
	return s, nil
}

// CheckSupported refuses to read a field of a table whose type has no counterpart here.
func CheckSupported(table string, fields []types.Field, wanted []int) error {
	for _, i := range wanted {
		if unsupported := fields[i].Type.Find(types.UnsupportedID); unsupported != nil {
			return errs.UnsupportedType.New(
				"Cannot read column %s of %s: its type is %s.", types.QuoteName(fields[i].Name), table, unsupported)
		}
	}
	return nil
}

// MayMatch reports whether a file can have a row that passes a filter, going by the columns that are constant in it.
// constant returns the type and the boxed value of such a column, and a nil type for any other.
func MayMatch(filter source.Filter, constant func(column int) (*types.Type, any)) bool {
	if filter == nil {
		return true
	}

	bounds := func(column int) source.Bounds {
		if t, value := constant(column); t != nil {
			return source.Exactly(value)
		}
		return source.Bounds{}
	}
	return filter.MayMatch(bounds) && !slices.ContainsFunc(filter.Columns(), func(column int) bool {
		t, value := constant(column)
		return t != nil && !filter.MayMatchValues(column, vector.Of(t, value))
	})
}

type scan struct {
	*table

	wanted  []int // fields, by column
	places  []int // of the stored columns among those of the pass
	filter  source.Filter
	stopped func() error
	pass    Pass

	file      int
	isStarted bool
}

func (s *scan) Close() { s.pass.Close() }

func (s *scan) Next(host source.Host) (source.Morsel, error) {
	for ; s.file < len(s.listing.Files); s.file, s.isStarted = s.file+1, false {
		if err := s.stopped(); err != nil {
			return nil, err
		}

		m := &morsel{scan: s, file: s.file}
		if !s.isStarted && !MayMatch(s.filter, m.constant) {
			continue
		}
		s.isStarted = true

		var err error
		if m.piece, err = s.pass.Next(host, s.file); err != nil {
			return nil, err
		}
		if m.piece != nil {
			return m, nil
		}
	}
	return nil, nil
}

// morsel adds the partition columns to a piece. Once it is open it is its own source.Reader.
type morsel struct {
	source.Reader

	scan      *scan
	file      int
	piece     Piece
	constants []*vector.Vector // by column
}

func (m *morsel) Partition() int { return m.file }

func (m *morsel) constant(column int) (*types.Type, any) {
	s, field := m.scan, m.scan.wanted[column]
	if s.origins[field] == Stored {
		return nil, nil
	}
	return s.fields[field].Type, s.listing.Partitions.Values[m.file][s.origins[field]]
}

func (m *morsel) Open(host source.Host) (_ source.Reader, err error) {
	m.constants = make([]*vector.Vector, len(m.scan.wanted))
	for column := range m.constants {
		if t, value := m.constant(column); t != nil {
			m.constants[column] = vector.NewConst(t, value)
		}
	}

	if m.Reader, err = m.piece.Open(host); err != nil {
		return nil, err
	}
	return m, nil
}

func (m *morsel) Column(i int, live vector.Bits) (*vector.Vector, error) {
	if m.constants[i] != nil {
		return m.constants[i], nil
	}
	return m.Reader.Column(m.scan.places[i], live)
}
