package window

import (
	"sort"

	"fuseline/engine/source"
	"fuseline/engine/store"
	"fuseline/engine/vector"
)

func (w *window) Scan() source.Scan {
	return store.Morsels(len(w.order), func(start, end int) source.Reader {
		return &reader{
			window: w, vectors: make([]*vector.Vector, w.passed+len(w.measures)), start: start, end: end,
			section: sort.Search(len(w.sections), func(i int) bool { return int(w.sections[i].end) > start }),
		}
	})
}

// reader reads a morsel of positions, in tiles that each lie within one section.
type reader struct {
	window  *window
	vectors []*vector.Vector

	section         int
	start, len, end int
}

func (r *reader) Next(limit int) (int, error) {
	if r.start, r.len = r.start+r.len, 0; r.start == r.end {
		return 0, nil
	}

	if r.start == int(r.window.sections[r.section].end) {
		r.section++
	}
	r.len = min(limit, r.end-r.start, int(r.window.sections[r.section].end)-r.start)
	return r.len, nil
}

func (r *reader) Column(i int, _ vector.Bits) (*vector.Vector, error) {
	w := r.window
	table, column := w.rows, i
	if i >= w.passed {
		table, column = w.results[r.section*len(w.measures)+i-w.passed], 0
	}
	if r.vectors[i] == nil {
		r.vectors[i] = vector.New(table.Type(column))
	}

	if i < w.passed {
		table.Gather(r.vectors[i], column, w.order[r.start:][:r.len])
	} else {
		table.Read(r.vectors[i], column, r.start-int(w.sections[r.section].start), r.len)
	}
	return r.vectors[i], nil
}

func (*reader) Close() {}
