package parquet

import (
	"fuseline/engine/files"
	"fuseline/engine/memory"
	"fuseline/engine/source"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// A row group is cut into slices so that a table of few still keeps the workers busy. Each slice decodes the
// dictionaries again and walks the headers of the pages before it, so slices are large and few.
const (
	wantedMorsels              = 16
	minSliceRows, maxSliceRows = 1 << 18, 1 << 21
	maxSlices                  = 64
)

type scan struct {
	table   *Table
	fields  []int
	filter  source.Filter
	budget  *memory.Budget
	stopped func() error

	nextPart  int
	sliceRows int64

	file      *boundFile // nil between parts
	gauges    []*gauge   // by column, for those that the filter looks at
	nextGroup int
	firstRow  int64 // of that group

	ready []*morsel
}

// boundFile is a part with the columns of a request found in it. Morsels share it, and only read it.
type boundFile struct {
	table     *Table
	fields    []int
	filter    source.Filter
	budget    *memory.Budget
	partition int

	*part
	footer   *footer
	bindings []*binding // by column; nil where it is not stored
}

// morsel is some rows of a row group.
type morsel struct {
	*boundFile

	group    *rowGroup
	firstRow int64 // of the group in its file
	rows     extent
	bounds   []source.Bounds // of the group, by column
}

func (m *morsel) Partition() int { return m.partition }

func (s *scan) Close() {}

func (s *scan) Next(host source.Host) (source.Morsel, error) {
	for len(s.ready) == 0 {
		switch err := s.stopped(); {
		case err != nil:
			return nil, err
		case s.file != nil && s.nextGroup < len(s.file.footer.RowGroups):
			s.addGroup()
		case s.nextPart == len(s.table.parts):
			return nil, nil
		default:
			if err := s.startPart(host); err != nil {
				return nil, err
			}
		}
	}

	next := s.ready[0]
	s.ready = s.ready[1:]
	return next, nil
}

func (s *scan) startPart(host source.Host) (err error) {
	t := s.table
	file := &boundFile{table: t, fields: s.fields, filter: s.filter, budget: s.budget, part: &t.parts[s.nextPart]}
	if !t.onePartition {
		file.partition = s.nextPart
	}
	s.nextPart++
	s.file, s.nextGroup, s.firstRow = nil, 0, 0

	if !files.MayMatch(s.filter, file.constant) {
		return nil
	}
	if file.footer = file.part.footer; file.footer == nil {
		if file.footer, err = readFooter(t.system, host, file.file); err != nil {
			return err
		}
	}
	if err := file.bind(); err != nil {
		return err
	}

	s.file, s.gauges = file, make([]*gauge, len(s.fields))
	if s.filter != nil {
		for _, i := range s.filter.Columns() {
			if b := file.bindings[i]; b != nil {
				s.gauges[i] = newGauge(file.footer, b)
			}
		}
	}
	return nil
}

// constant returns the type and the value of a column that is the same in all the part's rows, or else a nil type.
func (f *boundFile) constant(column int) (*types.Type, any) {
	if field := f.fields[column]; f.table.origins[field] >= 0 {
		return f.table.fields[field].Type, f.constants[f.table.origins[field]]
	}
	return nil, nil
}

func (f *boundFile) constantBounds(column int) source.Bounds {
	if t, value := f.constant(column); t != nil {
		return source.Exactly(value)
	}
	return source.Bounds{}
}

func (f *boundFile) bind() (err error) {
	binder := f.table.rules.binder(f.footer)
	f.bindings = make([]*binding, len(f.fields))
	for i, field := range f.fields {
		if f.table.origins[field] != stored {
			continue
		}
		if f.bindings[i], err = binder.bindColumn(f.table.fields[field]); err != nil {
			return err
		}
	}
	return nil
}

// eachLeaf visits the bindings whose leaves the request may read.
func (f *boundFile) eachLeaf(visit func(*binding)) {
	for _, b := range f.bindings {
		if b != nil {
			b.eachLeaf(visit)
		}
	}
}

// addGroup makes morsels of the next row group, unless it is not the part's or cannot match.
func (s *scan) addGroup() {
	group := &s.file.footer.RowGroups[s.nextGroup]
	whole := morsel{boundFile: s.file, group: group, firstRow: s.firstRow}
	s.nextGroup, s.firstRow = s.nextGroup+1, s.firstRow+group.Rows

	if middle := group.midpoint(); group.Rows == 0 || middle < s.file.bytes.start || middle >= s.file.bytes.end {
		return
	}
	if s.filter != nil {
		whole.bounds = s.boundsOf(group)
		if !s.filter.MayMatch(func(i int) source.Bounds { return whole.bounds[i] }) {
			return
		}
	}

	count := s.countSlices(group)
	size := group.Rows / count &^ (vector.TileRows - 1)
	for i := range count {
		slice := whole
		if slice.rows = (extent{i * size, (i + 1) * size}); i == count-1 {
			slice.rows.end = group.Rows
		}
		s.ready = append(s.ready, &slice)
	}
}

func (s *scan) boundsOf(group *rowGroup) []source.Bounds {
	bounds := make([]source.Bounds, len(s.fields))
	for _, i := range s.filter.Columns() {
		if bounds[i] = s.file.constantBounds(i); s.gauges[i] != nil {
			bounds[i] = s.gauges[i].ofChunk(group)
		}
	}
	return bounds
}

func (s *scan) countSlices(group *rowGroup) int64 {
	// The pages of a list do not say how many rows they hold, so a slice would have to decode all before it.
	hasLists := false
	s.file.eachLeaf(func(b *binding) { hasLists = hasLists || b.leaf.maxRepetition > 0 })
	if group.Rows < 2*minSliceRows || hasLists || s.table.onePartition || s.table.system != nil {
		return 1
	}

	if s.sliceRows == 0 {
		s.sliceRows = maxSliceRows
		if rows, known := s.table.countRows(); known {
			s.sliceRows = min(max(rows/wantedMorsels, minSliceRows), maxSliceRows)
		}
	}
	return min(max(group.Rows/s.sliceRows, 1), maxSlices)
}
