package parquet

import (
	"slices"
	"sort"

	"github.com/parquet-go/parquet-go/format"

	"fuseline/engine/source"
)

// A dictionary is tested if it is this small and its values repeat this often, so that a test that rules nothing out
// adds little to the work on the rows.
const (
	maxTestedDictionary = 64 << 10
	minTestedRepeats    = 32
)

// passingRows returns the rows of the morsel that its indexes leave. The footer's statistics have been looked at
// already. An index that is damaged is of no help, and no reason to fail.
func (r *reader) passingRows() []extent {
	if !r.passesBloomFilters() {
		return nil
	}
	return r.passingPages()
}

// filtered yields the flat columns of the file that the filter looks at.
func (r *reader) filtered(yield func(int, *binding) bool) {
	for _, i := range r.filter.Columns() {
		if b := r.bindings[i]; b != nil && b.leaf != nil && !yield(i, b) {
			return
		}
	}
}

func (r *reader) passesBloomFilters() bool {
	var buffers lease
	defer buffers.release()

	var bounds []source.Bounds
	for i, b := range r.filtered {
		if chunk := &r.group.Chunks[b.leaf.index].Meta; hasBloomFilter(chunk, b) {
			if bounds == nil {
				bounds = slices.Clone(r.bounds)
			}
			bounds[i].Values = &bloomFilter{in: r.in, offset: chunk.BloomOffset, width: b.leaf.width, buffers: &buffers}
		}
	}
	return bounds == nil || r.filter.MayMatch(func(i int) source.Bounds { return bounds[i] })
}

func (r *reader) passesDictionaries() (bool, error) {
	for i, b := range r.filtered {
		chunk := &r.group.Chunks[b.leaf.index].Meta
		if !chunk.isAllCoded() || chunk.DataOffset-chunk.start() > maxTestedDictionary {
			continue
		}

		c := r.column(i).(*flatColumn)
		size, err := c.pages.findDictionary()
		if err == nil && (size <= 0 || size*minTestedRepeats > r.group.Rows) {
			continue
		}
		if err == nil {
			err = c.loadDictionary()
		}
		if err != nil {
			return false, r.explain(i, err)
		}

		if !r.filter.MayMatchValues(i, c.narrowDict) {
			return false, nil
		}
	}
	return true, nil
}

// isAllCoded reports whether the footer says for certain that every value of the chunk is in its dictionary.
func (m *chunkMetadata) isAllCoded() bool {
	if len(m.PageCounts) > 0 {
		return !slices.ContainsFunc(m.PageCounts, func(pages format.PageEncodingStats) bool {
			return pages.PageType != format.DictionaryPage && pages.Count > 0 && !isCoded(pages.Encoding)
		})
	}

	return slices.ContainsFunc(m.Encodings, isCoded) && !slices.ContainsFunc(m.Encodings, func(e format.Encoding) bool {
		isForLevels := e == format.BitPacked || e == format.RLE && m.Physical != format.Boolean
		return !isCoded(e) && !isForLevels
	})
}

// pageBounds is a column's page index.
type pageBounds struct {
	column int
	starts []int64 // the first row of each page
	bounds []source.Bounds
}

// passingPages cuts the morsel wherever a page of a filtered column starts, and keeps the pieces that may pass.
func (r *reader) passingPages() []extent {
	var indexes []pageBounds
	cuts := []int64{r.rows.start, r.rows.end}
	for i, b := range r.filtered {
		if index, ok := r.readPageIndex(b); ok {
			index.column = i
			indexes, cuts = append(indexes, index), append(cuts, index.starts...)
		}
	}
	if len(indexes) == 0 {
		return []extent{r.rows}
	}

	cuts = slices.DeleteFunc(cuts, func(row int64) bool { return row < r.rows.start || row > r.rows.end })
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)

	var kept []extent
	bounds := slices.Clone(r.bounds)
	for k, start := range cuts[:len(cuts)-1] {
		for _, index := range indexes {
			page := sort.Search(len(index.starts), func(p int) bool { return index.starts[p] > start }) - 1
			bounds[index.column] = index.bounds[page]
		}

		switch last := len(kept) - 1; {
		case !r.filter.MayMatch(func(i int) source.Bounds { return bounds[i] }):
		case last >= 0 && kept[last].end == start:
			kept[last].end = cuts[k+1]
		default:
			kept = append(kept, extent{start, cuts[k+1]})
		}
	}
	return kept
}

func (r *reader) readPageIndex(b *binding) (index pageBounds, ok bool) {
	var buffers lease
	defer buffers.release()

	read := func(offset int64, size int32, into any) bool {
		if offset <= 0 {
			return false
		}
		data, err := r.in.read(offset, int(size))
		if buffers.adopt(data); err == nil {
			_, err = r.in.thrift.decode(data, into)
		}
		return err == nil
	}

	var offsets format.OffsetIndex
	var values columnIndex
	chunk := &r.group.Chunks[b.leaf.index]
	if chunk.ColumnIndexOffset <= 0 || !read(chunk.OffsetIndexOffset, chunk.OffsetIndexLength, &offsets) {
		return index, false
	}
	pages := len(offsets.PageLocations)
	if pages < 2 || offsets.PageLocations[0].FirstRowIndex != 0 ||
		!read(chunk.ColumnIndexOffset, chunk.ColumnIndexLength, &values) ||
		len(values.NullPages) != pages || len(values.Mins) != pages || len(values.Maxes) != pages {
		return index, false
	}

	g := newGauge(r.footer, b)
	for p, location := range offsets.PageLocations {
		end := r.group.Rows
		if p+1 < pages {
			end = offsets.PageLocations[p+1].FirstRowIndex
		}
		if end <= location.FirstRowIndex {
			return index, false
		}
		index.starts = append(index.starts, location.FirstRowIndex)
		index.bounds = append(index.bounds, values.bounds(g, p, end-location.FirstRowIndex))
	}
	return index, true
}

func (x *columnIndex) bounds(g *gauge, page int, rows int64) source.Bounds {
	var stats statistics
	if len(x.Nulls) == len(x.NullPages) {
		stats.Nulls.Set(x.Nulls[page])
	}
	if len(x.NaNs) == len(x.NullPages) {
		stats.NaNs.Set(x.NaNs[page])
	}

	// Some writers call a page of NaNs a page of NULLs.
	if !x.NullPages[page] {
		stats.Min, stats.Max = x.Mins[page], x.Maxes[page]
	} else if !stats.Nulls.Valid && !g.leaf.typ.IsFloating() {
		stats.Nulls.Set(rows)
	}
	return g.of(&stats, rows)
}
