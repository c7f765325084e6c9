package parquet

import (
	"fuseline/engine/decimal"
	"fuseline/engine/files"
	"fuseline/engine/source"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// estimate sums up the footers. It knows nothing if some are not read until a scan.
func (t *Table) estimate() source.Stats {
	rows, known := t.countRows()
	if !known {
		return source.Stats{Rows: -1}
	}

	summaries := make([]summary, len(t.fields))
	for i := range t.parts {
		p := &t.parts[i]
		binder := t.rules.binder(p.footer)
		for field := range summaries {
			t.summarize(&summaries[field], p, binder, field)
		}
	}

	stats := source.Stats{Rows: rows, Columns: make([]source.ColumnStats, len(t.fields))}
	for i, s := range summaries {
		stats.Columns[i] = source.ColumnStats{Bounds: s.bounds, Distinct: min(s.distinctValues(), rows)}
	}
	return stats
}

func (t *Table) countRows() (rows int64, known bool) {
	for _, p := range t.parts {
		if p.footer == nil {
			return 0, false
		}
		for i := range p.footer.RowGroups {
			rows += p.footer.RowGroups[i].Rows
		}
	}
	return rows, true
}

// summary is what is known of a column in the row groups that have been added to it.
type summary struct {
	bounds   source.Bounds
	started  bool
	distinct int64
}

func (t *Table) summarize(s *summary, p *part, binder *binder, field int) {
	if origin := t.origins[field]; origin >= 0 {
		s.add(source.Exactly(p.constants[origin]))
		return
	}

	var g *gauge
	if bound, err := binder.bindColumn(t.fields[field]); err == nil {
		g = newGauge(p.footer, bound)
	}

	for i := range p.footer.RowGroups {
		group := &p.footer.RowGroups[i]
		if group.Rows == 0 {
			continue
		}
		if !s.started && g != nil && g.leaf != nil && g.typ.ID == types.StringID && t.system == nil {
			s.distinct = countRepeatedValues(p.footer, group, g.leaf)
		}
		s.add(g.ofChunk(group))
	}
}

func (s *summary) add(next source.Bounds) {
	b := &s.bounds
	switch {
	case !s.started:
		s.bounds, s.started = next, true
	case next.OnlyNulls:
		b.NoNulls = false
	case b.OnlyNulls:
		*b = source.Bounds{Min: next.Min, Max: next.Max}
	default:
		b.Min, b.Max, b.NoNulls = outer(b.Min, next.Min, -1), outer(b.Max, next.Max, +1), b.NoNulls && next.NoNulls
	}
}

// outer returns the lesser (side -1) or the greater (side +1) of two bounds.
func outer(a, b any, side int) any {
	if a == nil || b != nil && vector.CompareBoxed(a, b) != -side {
		return a
	}
	return b
}

// distinctValues returns the size of a dictionary that seemed complete, or the number of whole values in the bounds.
func (s *summary) distinctValues() int64 {
	least, hasLeast := asInteger(s.bounds.Min)
	most, hasMost := asInteger(s.bounds.Max)
	if hasLeast && hasMost {
		return max(most-least+1, 0)
	}
	return s.distinct
}

func asInteger(boxed any) (int64, bool) {
	switch x := boxed.(type) {
	case int8:
		return int64(x), true
	case int16:
		return int64(x), true
	case int32:
		return int64(x), true
	case int64:
		return x, true
	case decimal.Int128:
		return x.Int64()
	default:
		return 0, false
	}
}

// countRepeatedValues returns the size of a chunk's dictionary if its values repeat so often that other chunks are
// likely to have the same, and otherwise 0.
func countRepeatedValues(f *footer, group *rowGroup, l *leaf) int64 {
	const leastRepeats = 4

	chunk := &group.Chunks[l.index].Meta
	if !chunk.isAllCoded() {
		return 0
	}
	handle, err := files.Open(nil, nil, f.file)
	if err != nil {
		return 0
	}
	in := &input{handle: handle, end: f.dataEnd}
	defer in.close()

	r := newChunkReader(in, chunk, l, nil)
	defer r.close()
	if size, err := r.pages.findDictionary(); err == nil && size > 0 && size*leastRepeats <= group.Rows {
		return size
	}
	return 0
}
