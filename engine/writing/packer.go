package writing

import (
	"fuseline/engine/memory"
	"fuseline/engine/operator"
	"fuseline/engine/vector"
)

// pieceOverhead is about what it takes to keep track of a piece.
const pieceOverhead = 128

// piece is some consecutive rows of a folder, packed.
type piece struct {
	folder   string
	data     []byte // of the account
	rows     int
	endsFile bool
}

func (p *piece) size() int { return len(p.data) + pieceOverhead }

// packer is a worker's operator.Packer. Its parcels are lists of pieces.
type packer struct {
	*outlet
	encoder encoder

	pieces   []piece
	size     int            // of those
	rowBytes int            // what a row of the last piece took
	inFile   map[string]int // the rows of each folder's file so far, if they are counted

	tile    vector.Tile
	rows    []int32
	scratch []byte
}

// NewWriter implements operator.Sink.
func (o *outlet) NewWriter() operator.Writer {
	const cautiousGuess = 4 << 10

	p := &packer{outlet: o, encoder: o.format.newEncoder(o.rt.Err), rowBytes: cautiousGuess, inFile: map[string]int{}}
	if len(o.partitions) > 0 {
		return newFolderPacker(p)
	}
	return p
}

func (p *packer) Write(in *vector.Tile) error { return p.pack("", in) }
func (p *packer) IsFull() bool                { return p.size >= p.limits.parcel }

func (p *packer) Take() (operator.Parcel, error) {
	p.mu.Lock()
	defer p.mu.Unlock()

	parcel := p.pieces
	p.early += p.size
	p.pieces, p.size = nil, 0
	return parcel, nil
}

// storedColumns returns a tile without its partition columns.
func (p *packer) storedColumns(in *vector.Tile) *vector.Tile {
	p.tile.Len, p.tile.Live, p.tile.Columns = in.Len, in.Live, p.tile.Columns[:0]
	for _, column := range p.stored {
		p.tile.Columns = append(p.tile.Columns, in.Columns[column])
	}
	return &p.tile
}

// pack makes pieces of the live rows of a tile: one, unless the rows are large or a file ends among them.
func (p *packer) pack(folder string, tile *vector.Tile) (err error) {
	p.rows = tile.Live.Select(p.rows)

	for rest := p.rows; len(rest) > 0; {
		next := piece{folder: folder, rows: min(len(rest), max(p.limits.parcel/p.rowBytes, 1))}
		if p.CountsRows() {
			next.rows = min(next.rows, p.maxRecords-p.inFile[folder])
			p.inFile[folder] = (p.inFile[folder] + next.rows) % p.maxRecords
			next.endsFile = p.inFile[folder] == 0
		}

		if p.scratch, err = p.encoder.Pack(p.scratch[:0], tile, rest[:next.rows]); err != nil {
			return err
		}
		if next.data, err = keep(p.account, p.scratch); err != nil {
			return err
		}

		p.pieces, p.size = append(p.pieces, next), p.size+next.size()
		p.rowBytes, rest = len(next.data)/next.rows+1, rest[next.rows:]
	}
	return nil
}

// keep returns a copy of some bytes that counts against the budget.
func keep(account *memory.Account, data []byte) ([]byte, error) {
	kept, err := memory.Make[byte](account, len(data))
	copy(kept, data)
	return kept, err
}
