package store

import (
	"slices"

	"fuseline/engine/block"
	"fuseline/engine/source"
	"fuseline/engine/spill"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// blockBytes is about the most that a block of long rows holds. Whoever reads a shelf has a block in memory.
const blockBytes = 128 << 10

// Shelf is a list of rows on disk, in blocks of at most a tile. The zero Shelf is empty. Its files are not its own.
type Shelf struct {
	blocks []shelved
	rows   int
}

type shelved struct {
	file   *spill.File
	extent spill.Extent
	start  int // the number of its first row
}

// Len returns the number of rows.
func (s *Shelf) Len() int { return s.rows }

// Blocks returns the number of blocks.
func (s *Shelf) Blocks() int { return len(s.blocks) }

// Bytes returns the size of the blocks.
func (s *Shelf) Bytes() (bytes int64) {
	for _, b := range s.blocks {
		bytes += int64(b.extent.Size())
	}
	return bytes
}

// Start returns the number of the first row of a block, or for the block after the last the number of rows.
func (s *Shelf) Start(block int) int {
	if block == len(s.blocks) {
		return s.rows
	}
	return s.blocks[block].start
}

// Extend adds the rows of another shelf to the end.
func (s *Shelf) Extend(other *Shelf) {
	for _, b := range other.blocks {
		b.start += s.rows
		s.blocks = append(s.blocks, b)
	}
	s.rows += other.rows
}

// Shelver writes rows to a file. A worker has its own.
type Shelver struct {
	File *spill.File
	Err  func() error // that of the run

	encoder block.Encoder
	encoded []byte
	tile    vector.Tile
}

// PutTile adds the live rows of a tile to a shelf, as one block.
func (s *Shelver) PutTile(shelf *Shelf, tile *vector.Tile) (err error) {
	if err := s.Err(); err != nil {
		return err
	}
	if s.encoded, err = s.encoder.Append(s.encoded[:0], tile); err != nil {
		return err
	}
	extent, err := s.File.Append(s.encoded)
	if err != nil {
		return err
	}

	shelf.blocks = append(shelf.blocks, shelved{s.File, extent, shelf.rows})
	shelf.rows += tile.Live.Count()
	return nil
}

// Put adds all the rows of a table to a shelf.
func (s *Shelver) Put(shelf *Shelf, table *Table) error {
	for start, step := 0, table.BlockRows(); start < table.len; start += step {
		n := min(step, table.len-start)
		for i, column := range s.vectorsFor(table, n) {
			table.Read(column, i, start, n)
		}
		if err := s.PutTile(shelf, &s.tile); err != nil {
			return err
		}
	}
	return nil
}

// PutRows adds the given rows of a table to a shelf, in that order. Each block but the last has BlockRows of them.
func (s *Shelver) PutRows(shelf *Shelf, table *Table, rows []int32) error {
	for some := range slices.Chunk(rows, table.BlockRows()) {
		for i, column := range s.vectorsFor(table, len(some)) {
			table.Gather(column, i, some)
		}
		if err := s.PutTile(shelf, &s.tile); err != nil {
			return err
		}
	}
	return nil
}

// vectorsFor makes the shelver's tile one of n rows of a table. All the tables that it serves have the same types.
func (s *Shelver) vectorsFor(table *Table, n int) []*vector.Vector {
	for i := len(s.tile.Columns); i < len(table.columns); i++ {
		s.tile.Columns = append(s.tile.Columns, vector.New(table.Type(i)))
	}
	s.tile.Fill(n)
	return s.tile.Columns
}

// BlockRows returns how many of the table's rows make a block.
func (t *Table) BlockRows() int {
	return min(max(blockBytes*t.len/max(t.Bytes(), 1), 1), vector.TileRows)
}

// Fetcher reads blocks back, one at a time. A worker has its own.
type Fetcher struct {
	decoder *block.Decoder
	encoded []byte
	tile    vector.Tile
}

// NewFetcher returns a fetcher for rows of the given types.
func NewFetcher(columns []*types.Type) *Fetcher {
	return &Fetcher{decoder: block.NewDecoder(columns), tile: vector.Tile{Columns: make([]*vector.Vector, len(columns))}}
}

// Fetch returns a block as a tile, good until the next call. Its mask is the caller's to change.
func (f *Fetcher) Fetch(shelf *Shelf, block int) (_ *vector.Tile, err error) {
	if err := f.Open(shelf, block); err != nil {
		return nil, err
	}
	for i := range f.tile.Columns {
		if f.tile.Columns[i], err = f.Column(i); err != nil {
			return nil, err
		}
	}
	return &f.tile, nil
}

// Open is Fetch for a caller that may not need every column.
func (f *Fetcher) Open(shelf *Shelf, i int) error {
	if err := f.load(shelf, i); err != nil {
		return err
	}
	f.tile.Fill(f.decoder.Next(block.MaxRows))
	return nil
}

// Column returns a column of the block that is open. Only the first call decodes it.
func (f *Fetcher) Column(i int) (*vector.Vector, error) { return f.decoder.Column(i) }

func (f *Fetcher) load(shelf *Shelf, i int) error {
	b := &shelf.blocks[i]
	f.encoded = slices.Grow(f.encoded[:0], b.extent.Size())[:b.extent.Size()]
	if err := b.file.Read(f.encoded, b.extent); err != nil {
		return err
	}
	return f.decoder.Open(f.encoded)
}

// shelfMorsel is some blocks of a shelf, and their reader.
type shelfMorsel struct {
	shelf     *Shelf
	types     []*types.Type
	columns   []int
	next, end int
	err       error // comes after the rows

	fetcher *Fetcher
}

// morselBlocks is the number of blocks in a morsel.
const morselBlocks = MorselRows / vector.TileRows

// Morsels cuts some columns of the rows, which have the given types, into morsels.
func (s *Shelf) Morsels(types []*types.Type, columns []int) (morsels []source.Morsel) {
	for first := 0; first < len(s.blocks); first += morselBlocks {
		end := min(first+morselBlocks, len(s.blocks))
		morsels = append(morsels, shelfMorsel{shelf: s, types: types, columns: columns, next: first, end: end})
	}
	return morsels
}

func (shelfMorsel) Partition() int { return 0 }

func (m shelfMorsel) Open(source.Host) (source.Reader, error) {
	m.fetcher = NewFetcher(m.types)
	return shelfReader{&m}, nil
}

type shelfReader struct{ *shelfMorsel }

func (r shelfReader) Next(limit int) (int, error) {
	for {
		if n := r.fetcher.decoder.Next(limit); n > 0 {
			return n, nil
		}
		if r.next == r.end {
			return 0, r.err
		}
		if err := r.fetcher.load(r.shelf, r.next); err != nil {
			return 0, err
		}
		r.next++
	}
}

func (r shelfReader) Column(i int, _ vector.Bits) (*vector.Vector, error) {
	return r.fetcher.Column(r.columns[i])
}

func (shelfReader) Close() {}
