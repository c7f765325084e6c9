package store

import (
	"slices"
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
	open      int                // the morsels of the breaker that have been handed out, and not yet closed
	resting   []*EvictableReader // those of them whose rows are not in use
	isWanted  bool               // an eviction waits until all are
	isEvicted bool
	morsels   []shelfMorsel
}

// NewEvictable wraps a breaker whose result has the given types, and which is alone in the runtime's budget.
func NewEvictable(rt operator.Runtime, owner string, breaker operator.Breaker, columns []*types.Type) *Evictable {
	return &Evictable{Breaker: breaker, rt: rt, columns: columns, file: rt.Folder().NewFile(owner)}
}

// Spill implements operator.Spiller, and may be called while the result is being read, from any goroutine. If a tile
// is in use it returns at once, and the eviction comes before a later morsel.
func (e *Evictable) Spill() error {
	if !e.mu.TryLock() {
		return nil
	}
	defer e.mu.Unlock()

	e.isWanted = true
	return e.evictIfWanted()
}

func (e *Evictable) evictIfWanted() error {
	if !e.isWanted || e.isEvicted || e.open > len(e.resting) {
		return nil
	}

	shelver := &Shelver{File: e.file, Err: e.rt.Err}
	for len(e.resting) > 0 {
		r := e.resting[0]
		e.resting, e.open, r.isCounted = e.resting[1:], e.open-1, false

		rest, err := e.shelve(opened{r.reader}, shelver)
		if r.reader, _ = rest.Open(nil); err != nil {
			return err
		}
	}
	if budget := e.rt.Budget(); budget.IsSmall(budget.Used()) {
		e.isWanted = false // the breaker has spilled by itself, and only a morsel of it was in memory
		return nil
	}

	scan := e.Breaker.Scan()
	for e.morsels = nil; ; {
		morsel, err := scan.Next(source.Direct{})
		if err != nil {
			return err
		}
		if morsel == nil {
			break
		}
		shelved, err := e.shelve(morsel, shelver)
		if err != nil {
			return err
		}
		e.morsels = append(e.morsels, shelved)
	}

	e.isEvicted = true
	e.Breaker.Close()
	return nil
}

// shelve reads a morsel to disk. An error that belongs to a row, such as a sum's overflow, is kept in its place.
func (e *Evictable) shelve(morsel source.Morsel, shelver *Shelver) (_ shelfMorsel, failure error) {
	shelf := &Shelf{}
	err := source.Drain(ScanOf([]source.Morsel{morsel}, nil), source.Direct{}, len(e.columns), vector.TileRows,
		func(tile *vector.Tile) error {
			failure = shelver.PutTile(shelf, tile)
			return failure
		})
	if errs.OutOfMemory.Matches(err) {
		failure = err
	}

	columns := FirstColumns(len(e.columns))
	return shelfMorsel{shelf: shelf, types: e.columns, columns: columns, end: shelf.Blocks(), err: err}, failure
}

// opened is what is left of a morsel that is being read.
type opened struct{ reader source.Reader }

func (opened) Partition() int                            { return 0 }
func (o opened) Open(source.Host) (source.Reader, error) { return o.reader, nil }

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
	return &EvictableReader{Morsel: morsel, result: e, isCounted: true}, nil
}

func (*evictableScan) Close() {}

// EvictableReader is a morsel of the breaker, and its reader. It keeps the result in memory, unless it is resting.
type EvictableReader struct {
	source.Morsel
	result    *Evictable
	reader    source.Reader // an eviction may replace it during a rest
	isCounted bool          // among those that are open
	isResting bool
}

// Open implements source.Morsel.
func (r *EvictableReader) Open(host source.Host) (_ source.Reader, err error) {
	if r.reader, err = r.Morsel.Open(host); err != nil {
		r.leave()
		return nil, err
	}
	return r, nil
}

// Rest says that nothing uses the current tile any more, so the result may be evicted before the next is asked for.
func (r *EvictableReader) Rest() {
	e := r.result
	e.mu.Lock()
	defer e.mu.Unlock()

	if r.isCounted && !r.isResting {
		e.resting, r.isResting = append(e.resting, r), true
	}
}

func (r *EvictableReader) wake() {
	if e := r.result; r.isResting {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.resting, r.isResting = slices.DeleteFunc(e.resting, func(other *EvictableReader) bool { return other == r }), false
	}
}

// Next implements source.Reader.
func (r *EvictableReader) Next(limit int) (int, error) {
	r.wake()
	return r.reader.Next(limit)
}

// Column implements source.Reader.
func (r *EvictableReader) Column(i int, live vector.Bits) (*vector.Vector, error) {
	return r.reader.Column(i, live)
}

// Close implements source.Reader.
func (r *EvictableReader) Close() {
	r.wake()
	r.reader.Close()
	r.leave()
}

func (r *EvictableReader) leave() {
	r.result.mu.Lock()
	defer r.result.mu.Unlock()

	if r.isCounted {
		r.result.open--
	}
}
