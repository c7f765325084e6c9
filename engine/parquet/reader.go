package parquet

import (
	"errors"

	"fuseline/engine/errs"
	"fuseline/engine/files"
	"fuseline/engine/memory"
	"fuseline/engine/source"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// maxTileBytes shortens the tiles of very long values, such as documents or images.
const maxTileBytes = 16 << 20

// column reads one column of a row group, forwards.
type column interface {
	skip(rows int64) error
	read(rows int, live vector.Bits) (*vector.Vector, error)
	close()
}

// reader reads a morsel. Moving to a tile costs nothing: a column catches up when it is asked for.
type reader struct {
	*morsel

	in      *input
	pending []extent // the rows after the tile that pruning has left
	tile    extent
	maxRows int64

	columns   []column // nil until asked for
	positions []int64  // the next row of each
	failures  []error  // a column that has failed is in no state to go on

	chunks []*chunkReader // of all those columns
	meter  meter
}

// Open implements source.Morsel.
func (m *morsel) Open(host source.Host) (source.Reader, error) {
	handle, err := files.Open(m.table.system, host, m.footer.file)
	if err != nil {
		return nil, err
	}

	r := &reader{
		morsel: m, in: &input{handle: handle, end: m.footer.dataEnd, budget: m.budget}, pending: []extent{m.rows},
		columns: make([]column, len(m.fields)), positions: make([]int64, len(m.fields)),
		failures: make([]error, len(m.fields)), maxRows: m.longestTile(),
	}
	r.meter = meter{charge: memory.Charge{Budget: m.budget, Owner: "Parquet reader"}, held: r.size}
	r.in.meter = &r.meter

	if err := r.prepare(); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// prepare prunes the morsel, by the cheapest evidence first.
func (r *reader) prepare() error {
	if r.filter != nil {
		r.pending = r.passingRows()
	}
	if len(r.pending) == 0 || r.in.failure != nil {
		return r.in.failure
	}

	if r.in.handle.IsRemote() {
		if err := r.in.prefetch(r.chunkExtents()); err != nil {
			return err
		}
	}
	if r.filter == nil {
		return nil
	}

	passes, err := r.passesDictionaries()
	if !passes {
		r.pending = nil
	}
	return err
}

// longestTile returns how many rows fit in maxTileBytes, going by their average size.
func (m *morsel) longestTile() int64 {
	rowSize := int64(1)
	m.eachLeaf(func(b *binding) {
		chunk := &m.group.Chunks[b.leaf.index].Meta
		rowSize += min(max(chunk.InflatedSize/m.group.Rows, 0), maxTileBytes)
		rowSize += min(chunk.Entries/m.group.Rows-1, maxTileBytes) * entryBytes
	})
	return max(maxTileBytes/rowSize, 1)
}

func (m *morsel) chunkExtents() []extent {
	var extents []extent
	m.eachLeaf(func(b *binding) {
		chunk := &m.group.Chunks[b.leaf.index].Meta
		extents = append(extents, extent{chunk.start(), chunk.start() + chunk.Size})
	})
	return extents
}

func (r *reader) Next(limit int) (int, error) {
	if len(r.pending) == 0 {
		return 0, nil
	}
	if err := r.meter.count(0); err != nil {
		return 0, err
	}

	run := &r.pending[0]
	r.tile = extent{run.start, run.start + min(int64(limit), r.maxRows, run.end-run.start)}
	if run.start = r.tile.end; run.start == run.end {
		r.pending = r.pending[1:]
	}
	return int(r.tile.end - r.tile.start), nil
}

// size returns the memory of the pages that have been read and decompressed, and are still held.
func (r *reader) size() int64 {
	bytes := 0
	for _, chunk := range r.chunks {
		bytes += chunk.size()
	}
	for _, w := range r.in.prefetched {
		bytes += cap(w.data)
	}
	return int64(bytes)
}

func (r *reader) Column(i int, live vector.Bits) (*vector.Vector, error) {
	if r.failures[i] != nil {
		return nil, r.failures[i]
	}

	v, err := r.read(i, live)
	if err != nil {
		r.failures[i] = r.explain(i, err)
	}
	return v, r.failures[i]
}

func (r *reader) read(i int, live vector.Bits) (*vector.Vector, error) {
	c := r.column(i)
	if behind := r.tile.start - r.positions[i]; behind > 0 {
		if err := c.skip(behind); err != nil {
			return nil, err
		}
	}

	r.positions[i] = r.tile.end
	return c.read(int(r.tile.end-r.tile.start), live)
}

func (r *reader) column(i int) column {
	if r.columns[i] == nil {
		r.columns[i] = r.openColumn(i)
	}
	return r.columns[i]
}

func (r *reader) openColumn(i int) column {
	switch b, field := r.bindings[i], r.fields[i]; {
	case r.table.origins[field] == rowIndex:
		return &countingColumn{next: r.firstRow, out: vector.New(types.BigInt)}
	case b == nil || b.node == nil:
		_, value := r.constant(i)
		return constantColumn{vector.NewConst(r.table.fields[field].Type, value)}
	case b.leaf != nil:
		return newFlatColumn(r.openChunk(b))
	default:
		return newNestedColumn(b, r.openChunk)
	}
}

func (r *reader) openChunk(b *binding) *chunkReader {
	chunk := newChunkReader(r.in, &r.group.Chunks[b.leaf.index].Meta, b.leaf, b.conversion)
	r.chunks = append(r.chunks, chunk)
	return chunk
}

// explain names the file and the column in an error of the decoders, which know neither.
func (r *reader) explain(column int, err error) error {
	if _, explained := errors.AsType[*errs.Error](err); explained {
		return err
	}
	name := types.QuoteName(r.table.fields[r.fields[column]].Name)
	return errs.UnreadableFile.New("Cannot read column %s of %s: %w.", name, r.file.Path, err)
}

func (r *reader) Close() {
	for _, c := range r.columns {
		if c != nil {
			c.close()
		}
	}
	r.columns, r.chunks = nil, nil
	r.in.close()
	r.meter.charge.Close()
}

// constantColumn is a partition value, or a column that the file lacks.
type constantColumn struct {
	value *vector.Vector
}

func (c constantColumn) skip(int64) error                              { return nil }
func (c constantColumn) read(int, vector.Bits) (*vector.Vector, error) { return c.value, nil }
func (c constantColumn) close()                                        {}

// countingColumn numbers the rows of a file.
type countingColumn struct {
	next int64
	out  *vector.Vector
}

func (c *countingColumn) close() {}

func (c *countingColumn) skip(rows int64) error {
	c.next += rows
	return nil
}

func (c *countingColumn) read(rows int, _ vector.Bits) (*vector.Vector, error) {
	c.out.Reset(rows)
	numbers := vector.Values[int64](c.out)
	for i := range numbers {
		numbers[i] = c.next + int64(i)
	}
	c.next += int64(rows)
	return c.out, nil
}
