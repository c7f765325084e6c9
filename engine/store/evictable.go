package store

import (
	"sync"

	"fuseline/engine/errs"
	"fuseline/engine/operator"
	"fuseline/engine/source"
	"fuseline/engine/spill"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// Evictable lets the result of any breaker give up its memory, even in the middle of a scan: the result is read to
// disk, morsel for morsel, and the breaker is closed. The breaker's scans must all be cut alike, and need no closing.
type Evictable struct {
	operator.Breaker
	rt      operator.Runtime
	columns []*types.Type
	file    *spill.File

	mu        sync.Mutex
	open      int  // the morsels of the breaker that have been handed out, and not yet closed
	isWanted  bool // an eviction waits until there are none
	isEvicted bool
	morsels   []shelfMorsel
}

// NewEvictable wraps a breaker whose result has the given types, and which is alone in the runtime's budget.
func NewEvictable(rt operator.Runtime, owner string, breaker operator.Breaker, columns []*types.Type) *Evictable {
	return &Evictable{Breaker: breaker, rt: rt, columns: columns, file: rt.Folder().NewFile(owner)}
}

// Spill implements operator.Spiller, and may be called while the result is being read, from any goroutine. If a morsel
// is open it returns at once, and the eviction comes before a later one.
func (e *Evictable) Spill() error {
	if !e.mu.TryLock() {
		return nil
	}
	defer e.mu.Unlock()

	e.isWanted = true
	return e.evictIfWanted()
}

func (e *Evictable) evictIfWanted() error {
	if !e.isWanted || e.isEvicted || e.open > 0 {
		return nil
	}
	if budget := e.rt.Budget(); budget.IsSmall(budget.Used()) {
		e.isWanted = false // the breaker has spilled by itself, and only a morsel of it was in memory
		return nil
	}

	shelver, scan := Shelver{File: e.file, Err: e.rt.Err}, e.Breaker.Scan()
	for e.morsels = nil; ; {
		morsel, err := scan.Next(source.Direct{})
		if err != nil {
			return err
		}
		if morsel == nil {
			break
		}
		if err := e.shelve(morsel, &shelver); err != nil {
			return err
		}
	}

	e.isEvicted = true
	e.Breaker.Close()
	return nil
}

// shelve keeps an error that belongs to a row, such as a sum's overflow, for whoever reads that far.
func (e *Evictable) shelve(morsel source.Morsel, shelver *Shelver) error {
	shelf := &Shelf{}
	var failure error

	err := source.Drain(ScanOf([]source.Morsel{morsel}, nil), source.Direct{}, len(e.columns), vector.TileRows,
		func(tile *vector.Tile) error {
			failure = shelver.PutTile(shelf, tile)
			return failure
		})
	if failure != nil || errs.OutOfMemory.Matches(err) {
		return err
	}

	e.morsels = append(e.morsels, shelfMorsel{
		shelf: shelf, types: e.columns, columns: FirstColumns(len(e.columns)), end: shelf.Blocks(), err: err,
	})
	return nil
}

// Scan implements operator.Breaker.
func (e *Evictable) Scan() source.Scan { return &evictableScan{result: e} }

// Close implements operator.Sink.
func (e *Evictable) Close() {
	e.Breaker.Close()
	e.file.Close()
}

type evictableScan struct {
	result *Evictable
	inner  source.Scan
	given  int
}

func (s *evictableScan) Next(host source.Host) (source.Morsel, error) {
	e := s.result
	e.mu.Lock()
	defer e.mu.Unlock()

	if err := e.evictIfWanted(); err != nil {
		return nil, err
	}
	if s.given++; e.isEvicted {
		if s.given > len(e.morsels) {
			return nil, nil
		}
		return e.morsels[s.given-1], nil
	}

	if s.inner == nil {
		s.inner = e.Breaker.Scan()
	}
	morsel, err := s.inner.Next(host)
	if morsel == nil || err != nil {
		return nil, err
	}
	e.open++
	return &countedMorsel{Morsel: morsel, result: e}, nil
}

func (*evictableScan) Close() {}

// countedMorsel is a morsel of the breaker, which keeps it in memory until its reader is closed.
type countedMorsel struct {
	source.Morsel
	source.Reader
	result *Evictable
}

func (m *countedMorsel) Open(host source.Host) (_ source.Reader, err error) {
	if m.Reader, err = m.Morsel.Open(host); err != nil {
		m.leave()
		return nil, err
	}
	return m, nil
}

func (m *countedMorsel) Close() {
	m.Reader.Close()
	m.leave()
}

func (m *countedMorsel) leave() {
	m.result.mu.Lock()
	defer m.result.mu.Unlock()
	m.result.open--
}
