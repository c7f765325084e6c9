package join

import (
	"slices"
	"sync"

	"fuseline/engine/keys"
	"fuseline/engine/memory"
	"fuseline/engine/spill"
	"fuseline/engine/store"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

const (
	partitionBits = 5
	fanOut        = 1 << partitionBits

	// dealtRows is how many rows are dealt out at a time: enough for a block in each partition.
	dealtRows = fanOut * vector.TileRows
)

// partitions is the rows of one side on disk, cut by some bits of the hashes of their keys.
type partitions struct {
	table *Table
	side  Side
	depth int // how many times the rows have been cut before
	file  *spill.File

	mu      sync.Mutex
	dealers []*dealer
	shelves [fanOut]store.Shelf // complete once seal has been called
}

func (t *Table) newPartitions(side Side, depth int) *partitions {
	return &partitions{table: t, side: side, depth: depth, file: t.rt.Folder().NewFile(owner)}
}

// dealer is one worker's way into some partitions.
type dealer struct {
	to      *partitions
	waiting *store.Table
	shelver store.Shelver
	shelves [fanOut]store.Shelf

	hasher keys.Hasher
	keys   vector.Tile
	rows   [fanOut][]int32
}

// newDealer returns a dealer whose rows wait in the given table.
func (p *partitions) newDealer(waiting *store.Table) *dealer {
	d := &dealer{to: p, waiting: waiting, shelver: store.Shelver{File: p.file, Err: p.table.rt.Err}}
	d.keys.Columns = p.table.newKeyVectors()

	p.mu.Lock()
	defer p.mu.Unlock()
	p.dealers = append(p.dealers, d)
	return d
}

// add takes the live rows of a tile.
func (d *dealer) add(in *vector.Tile) error {
	const least = 128 << 10

	if err := d.waiting.Append(in); err != nil || d.waiting.Len() < dealtRows && d.waiting.Bytes() < least {
		return err
	}

	rt := d.to.table.rt
	hasRoom := int64(d.waiting.Bytes()) < rt.Budget().Workspace(rt.Threads())/4 && !rt.Budget().IsTight()
	if hasRoom && d.waiting.Len() < dealtRows {
		return nil
	}
	return d.deal()
}

// deal writes the rows that wait to their partitions.
func (d *dealer) deal() error {
	for start := 0; start < d.waiting.Len(); start += dealtRows {
		d.assign(start, min(start+dealtRows, d.waiting.Len()))
		for p, rows := range d.rows {
			if err := d.shelver.PutRows(&d.shelves[p], d.waiting, rows); err != nil {
				return err
			}
		}
	}
	d.waiting.Clear()
	return nil
}

// assign lists some of the waiting rows by partition. It leaves out those that a NULL key makes of no use.
func (d *dealer) assign(start, end int) {
	t, tile := d.to.table, &d.keys
	shift := 64 - partitionBits*(d.to.depth+1)
	for p := range d.rows {
		d.rows[p] = d.rows[p][:0]
	}

	for ; start < end; start += tile.Len {
		tile.Fill(min(vector.TileRows, end-start))
		for key, column := range tile.Columns {
			d.waiting.Read(column, key, start, tile.Len)
		}
		if t.spec.NullAware && t.spec.BuildLeft == (d.to.side == ProbeSide) {
			t.right.note(tile.Columns[0].Nulls.Any())
		}

		for key, column := range tile.Columns {
			if !t.spec.isNullSafe(key) && !t.spec.keepsUnmatched(d.to.side) {
				column.Present(tile.Live, tile.Live)
			}
		}
		hashes := d.hasher.Hash(tile.Columns, tile.Len, tile.Live)
		for row := range tile.Live.Rows() {
			p := hashes[row] & t.hashMask >> shift % fanOut
			d.rows[p] = append(d.rows[p], int32(start+row))
		}
	}
}

// seal deals what still waits, once no worker is adding rows.
func (p *partitions) seal() error {
	for _, d := range p.dealers {
		if err := d.deal(); err != nil {
			return err
		}
		for i := range p.shelves {
			p.shelves[i].Extend(&d.shelves[i])
		}
	}
	p.dealers = nil
	return nil
}

// cut returns the rows of a partition as partitions of their own. The caller closes them, even after an error.
func (p *partitions) cut(i int, account *memory.Account) (*partitions, error) {
	smaller, columns := p.table.newPartitions(p.side, p.depth+1), p.table.spec.typesOf(p.side)
	d, fetcher := smaller.newDealer(store.NewTable(account, columns)), store.NewFetcher(columns)

	for block := range p.shelves[i].Blocks() {
		tile, err := fetcher.Fetch(&p.shelves[i], block)
		if err == nil {
			err = d.add(tile)
		}
		if err != nil {
			return smaller, err
		}
	}
	return smaller, smaller.seal()
}

func (p *partitions) rows() (rows int) {
	for i := range p.shelves {
		rows += p.shelves[i].Len()
	}
	return rows
}

func (p *partitions) close() {
	if p != nil {
		p.file.Close()
	}
}

// typesOf returns the types of one side's tiles.
func (s Spec) typesOf(side Side) []*types.Type {
	if side == BuildSide {
		return slices.Concat(s.Keys, s.Build)
	}
	return slices.Concat(s.Keys, s.Probe)
}
