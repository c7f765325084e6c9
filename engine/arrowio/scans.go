package arrowio

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/apache/arrow-go/v18/arrow"

	"fuseline/engine/errs"
	"fuseline/engine/source"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

const morselRows = 128 << 10

// piece is a run of rows in a batch.
type piece struct {
	batch       arrow.RecordBatch
	start, rows int
}

func piecesOf(batch arrow.RecordBatch) []piece {
	var pieces []piece
	for start, rows := 0, int(batch.NumRows()); start < rows; start += morselRows {
		pieces = append(pieces, piece{batch, start, min(morselRows, rows-start)})
	}
	return pieces
}

// batchScan is a pass over batches that are in memory already.
type batchScan struct {
	readers *readers
	morsels [][]piece
}

func (s *batchScan) Next(source.Host) (source.Morsel, error) {
	if len(s.morsels) == 0 {
		return nil, nil
	}

	next := &morsel{readers: s.readers, pieces: s.morsels[0]}
	s.morsels = s.morsels[1:]
	return next, nil
}

func (s *batchScan) Close() {}

// streamScan is a pass over a stream. Batches that have been read are released on the way to the next, which saves a
// crossing, and Close releases the rest, which works after a cancel too.
type streamScan struct {
	readers *readers
	stopped func() error
	open    func() (Stream, error)
	stream  Stream
	ended   bool

	dictionaries sharedDictionaries

	held    []*heldBatch
	waiting []piece // of the last batch held
}

// heldBatch is a batch that has not been released.
type heldBatch struct {
	batch  arrow.RecordBatch
	unread atomic.Int64 // morsels
}

func (s *streamScan) Next(host source.Host) (source.Morsel, error) {
	for len(s.waiting) == 0 {
		if err := s.stopped(); err != nil || s.ended {
			return nil, err
		}
		if err := host.Do(s.fetch); err != nil {
			return nil, err
		}
	}

	next := &morsel{readers: s.readers, pieces: s.waiting[:1], unread: &s.held[len(s.held)-1].unread}
	s.waiting = s.waiting[1:]
	return next, nil
}

// fetch runs on the host's thread.
func (s *streamScan) fetch() error {
	s.held = slices.DeleteFunc(s.held, func(h *heldBatch) bool {
		if h.unread.Load() > 0 {
			return false
		}
		h.batch.Release()
		return true
	})

	// A stream that has failed may not be asked again.
	s.ended = true
	if s.stream == nil {
		stream, err := s.open()
		if err != nil {
			return err
		}
		s.stream = stream
	}
	batch, err := s.stream.Next()
	if batch == nil {
		return err
	}

	s.dictionaries.share(batch)
	held := &heldBatch{batch: batch}
	s.ended, s.held, s.waiting = false, append(s.held, held), piecesOf(batch)
	held.unread.Store(int64(len(s.waiting)))
	return nil
}

func (s *streamScan) Close() {
	s.dictionaries.release()
	for _, h := range s.held {
		h.batch.Release()
	}
	if s.stream != nil {
		s.stream.Close()
	}
	s.held, s.waiting, s.stream, s.ended = nil, nil, nil, true
}

// readers lends out a Reader for each column of a scan. Passing them from morsel to morsel keeps their registers warm
// and their dictionaries stamped.
type readers struct {
	schema *arrow.Schema
	fields []int

	mu   sync.Mutex
	idle [][]*Reader
}

func newReaders(schema *arrow.Schema, request source.Request) *readers {
	return &readers{schema: schema, fields: request.Fields}
}

func (r *readers) borrow() []*Reader {
	r.mu.Lock()
	defer r.mu.Unlock()

	if last := len(r.idle) - 1; last >= 0 {
		set := r.idle[last]
		r.idle = r.idle[:last]
		return set
	}

	set := make([]*Reader, len(r.fields))
	for i, field := range r.fields {
		set[i] = NewReader(r.schema.Field(field).Type)
	}
	return set
}

func (r *readers) giveBack(set []*Reader) {
	r.mu.Lock()
	defer r.mu.Unlock()

	r.idle = append(r.idle, set)
}

// morsel is a source.Morsel, and once it is open its own source.Reader.
type morsel struct {
	readers *readers
	pieces  []piece
	unread  *atomic.Int64 // counted down at the end, if not nil

	columns []*Reader
	tile    piece
	rest    piece // of the piece that the tile is in
}

func (m *morsel) Partition() int { return 0 }

func (m *morsel) Open(source.Host) (source.Reader, error) {
	m.columns = m.readers.borrow()
	return m, nil
}

func (m *morsel) Next(limit int) (int, error) {
	if m.rest.rows == 0 {
		if len(m.pieces) == 0 {
			return 0, nil
		}
		m.rest, m.pieces = m.pieces[0], m.pieces[1:]
	}

	n := min(limit, m.rest.rows)
	m.tile = piece{m.rest.batch, m.rest.start, n}
	m.rest.start, m.rest.rows = m.rest.start+n, m.rest.rows-n
	return n, nil
}

func (m *morsel) Column(i int, live vector.Bits) (*vector.Vector, error) {
	field := m.readers.fields[i]
	v, err := m.columns[i].readLive(m.tile.batch.Column(field), m.tile.start, m.tile.rows, live)
	if err != nil {
		placed := *errs.From(err)
		placed.Message += fmt.Sprintf(" It is in the column %s.", types.QuoteName(m.readers.schema.Field(field).Name))
		return nil, &placed
	}
	return v, nil
}

func (m *morsel) Close() {
	if m.columns == nil {
		return
	}

	m.readers.giveBack(m.columns)
	m.columns = nil
	if m.unread != nil {
		m.unread.Add(-1)
	}
}
