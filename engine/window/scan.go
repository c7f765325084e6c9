package window

import (
	"cmp"
	"slices"
	"sort"

	"fuseline/engine/source"
	"fuseline/engine/store"
	"fuseline/engine/vector"
)

func (w *window) Scan() source.Scan {
	if w.results == nil {
		morsels := make([]source.Morsel, len(w.sections))
		for i, section := range w.sections {
			morsels[i] = &sectionReader{window: w, section: section}
		}
		return store.ScanOf(morsels, nil)
	}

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

// sectionReader is a morsel whose results are not kept, and its reader. It runs the jobs of a section as it goes.
type sectionReader struct {
	window  *window
	section run

	storage storage
	pager   *pager // the same, if the rows are on the shelf
	jobs    []*job
	vectors []*vector.Vector

	places       []place
	next         place
	rows, buffer []int32 // of the current tile
}

func (*sectionReader) Partition() int { return 0 }

func (r *sectionReader) Open(source.Host) (source.Reader, error) {
	w := r.window
	if r.storage, r.next.position = w.rows, r.section.start; w.rows == nil {
		r.pager = w.newPager()
		r.storage = r.pager
	}

	for _, t := range w.shares.Types[:w.passed] {
		r.vectors = append(r.vectors, vector.New(t))
	}
	for i := range w.measures {
		r.jobs = append(r.jobs, w.newJob(&w.measures[i], r.section, r.storage))
		r.vectors = append(r.vectors, vector.New(w.measures[i].Call.T))
	}
	return r, nil
}

func (r *sectionReader) Next(limit int) (int, error) {
	start, end := r.next.position, r.section.end
	if start == end {
		return 0, nil
	}
	if r.pager != nil {
		end = min(end, r.pager.find(start).rows.end) // so that a tile of long rows is as short as their blocks
	}

	n := min(limit, vector.TileRows, int(end-start))
	r.places = slices.Grow(r.places[:0], n)[:n]
	r.next = r.window.locate(r.places, r.next)
	r.rows = r.window.rowsIn(run{start, r.next.position}, &r.buffer)

	for i, j := range r.jobs {
		if err := j.evaluate(r.vectors[r.window.passed+i], r.places); err != nil {
			return 0, cmp.Or(r.err(), err)
		}
	}
	return n, r.err()
}

func (r *sectionReader) Column(i int, _ vector.Bits) (*vector.Vector, error) {
	if i < r.window.passed {
		r.storage.Gather(r.vectors[i], i, r.rows)
	}
	return r.vectors[i], r.err()
}

func (r *sectionReader) err() error {
	if r.pager == nil {
		return nil
	}
	return r.pager.err
}

func (r *sectionReader) Close() {
	for _, j := range r.jobs {
		j.close()
	}
	*r = sectionReader{}
}
