package text

import (
	"slices"
	"sync"

	"fuseline/engine/files"
	"fuseline/engine/memory"
	"fuseline/engine/source"
	"fuseline/engine/types"
)

// Format is what a grammar knows of the files of a table.
type Format struct {
	Name    string
	Fields  []types.Field
	Rows    int64 // an estimate
	Framing func(file int) Framing

	// NewDecoder returns a decoder for some of the Fields, among which the one for corrupt records is not.
	NewDecoder func(fields []int, account *memory.Account) Decoder
}

// Decoder turns blocks into rows. It serves one goroutine at a time.
type Decoder interface {
	Start(*Block) error

	// Decode replaces the batch, which comes without faults, with the next rows of the block: about limit of them, and
	// none only at its end.
	Decode(batch *Batch, limit int) error
}

// Table returns the table of the files.
func (s *Settings) Table(format Format) source.Table {
	begin := func(request source.Request) files.Pass {
		account := request.Budget.Open("reader of " + s.Name)
		sc := &scan{pass: &pass{s, format.Framing, account, request.Stopped, blockSizeFor(request)}, format: format, file: -1}
		sc.choose(request.Fields)
		return sc
	}
	return s.Listing.Table(files.Contents{Format: format.Name, Fields: format.Fields, Rows: format.Rows, Begin: begin})
}

// blockSizeFor gives many columns a larger block. A tile ends with its block and has a cost for each column, so with
// ever fewer rows in a block, the cost would grow as the square of the columns.
func blockSizeFor(request source.Request) int {
	const columnsPerBlock, mostBlocks, blocksPerLimit = 500, 32, 64

	blocks := min(max(len(request.Fields)/columnsPerBlock, 1), mostBlocks)
	return int(request.Budget.Portion(blocksPerLimit, int64(BlockSize), int64(blocks*BlockSize)))
}

// scan is a files.Pass.
type scan struct {
	*pass

	format  Format
	decoded []int // fields
	places  []int // by column: its place among those, or corrupt

	file   int
	cutter *cutter // nil if the file is one piece

	mu   sync.Mutex
	idle []*reader
}

// corrupt is the place of the column for corrupt records.
const corrupt = -1

func (s *scan) choose(fields []int) {
	corruptField := s.settings.corruptField(s.format.Fields)
	for _, field := range fields {
		if field == corruptField {
			s.places = append(s.places, corrupt)
		} else {
			s.places, s.decoded = append(s.places, len(s.decoded)), append(s.decoded, field)
		}
	}

	// As in Spark, only the columns that are read can be at fault. Spark refuses to read this one alone, since it would
	// say nothing; here it then speaks for all.
	if len(s.decoded) == 0 && slices.Contains(s.places, corrupt) {
		for field := range s.format.Fields {
			if field != corruptField {
				s.decoded = append(s.decoded, field)
			}
		}
	}
}

func (s *scan) Next(host source.Host, file int) (_ files.Piece, err error) {
	if file != s.file {
		if s.file, s.cutter = file, nil; s.isOnePiece(file) {
			r := s.newReader()
			r.wholeFile = file
			return r, nil
		}
		if s.cutter, err = s.newCutter(host, file); err != nil {
			return nil, err
		}
	}
	if s.cutter == nil || !s.cutter.hasMore() {
		return nil, nil
	}

	r := s.newReader()
	if err := s.cutter.next(host, &r.block); err != nil {
		return nil, err
	}
	return r, nil
}

// isOnePiece reports whether the worker that decodes a file had better read it too, because there are enough others for
// the rest of the workers. Then they decompress in parallel.
func (s *scan) isOnePiece(file int) bool {
	const manyFiles, smallBlocks = 16, 4

	all := s.settings.Files
	return len(all) >= manyFiles && all[file].Size <= int64(smallBlocks*BlockSize)*int64(len(all)/manyFiles)
}

// newReader passes readers from morsel to morsel, which keeps their memory warm.
func (s *scan) newReader() *reader {
	s.mu.Lock()
	defer s.mu.Unlock()

	if last := len(s.idle) - 1; last >= 0 {
		r := s.idle[last]
		s.idle = s.idle[:last]
		return r
	}
	return &reader{scan: s, wholeFile: -1}
}

func (s *scan) giveBack(r *reader) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.idle = append(s.idle, r)
}

func (s *scan) Close() {
	if s.cutter != nil {
		s.cutter.close()
	}
	s.account.Close()
}
