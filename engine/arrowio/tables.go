package arrowio

import (
	"fmt"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"

	"fuseline/engine/errs"
	"fuseline/engine/source"
	"fuseline/engine/types"
)

// Stream is a sequence of batches that the host provides. Its methods, and the Release of its batches, are called only
// on the host's thread.
type Stream interface {
	// Next returns a batch for the caller to release, or nil after the last.
	Next() (arrow.RecordBatch, error)
	Close()
}

// shape is what the three kinds of table have in common.
type shape struct {
	schema *arrow.Schema
	fields []types.Field
	rows   int64
}

func shapeOf(schema *arrow.Schema, rows int64) shape {
	return shape{schema, FieldsOf(schema.Fields()), rows}
}

func (s *shape) Schema() []types.Field { return s.fields }
func (s *shape) Partitions() int       { return 1 }
func (s *shape) Stats() source.Stats   { return source.Stats{Rows: s.rows} }

// StreamTable is a stream that can be scanned once.
type StreamTable struct {
	shape

	mu     sync.Mutex
	stream Stream // nil once a scan has taken it
}

// NewStreamTable returns a table that owns the stream. rows is an estimate, or negative.
func NewStreamTable(schema *arrow.Schema, stream Stream, rows int64) *StreamTable {
	return &StreamTable{shape: shapeOf(schema, rows), stream: stream}
}

func (t *StreamTable) String() string { return "Arrow stream" }
func (t *StreamTable) OneShot() bool  { return true }

// Scan implements source.Table.
func (t *StreamTable) Scan(request source.Request) (source.Scan, error) {
	stream := t.take()
	if stream == nil {
		return nil, errs.InputConsumed.New("An Arrow stream can be read only once, and this one has been read already.")
	}
	return &streamScan{readers: newReaders(t.schema, request), stopped: request.Err, stream: stream}, nil
}

// Close closes the stream unless a scan has taken it. It must be called on the host's thread.
func (t *StreamTable) Close() {
	if stream := t.take(); stream != nil {
		stream.Close()
	}
}

func (t *StreamTable) take() Stream {
	t.mu.Lock()
	defer t.mu.Unlock()

	stream := t.stream
	t.stream = nil
	return stream
}

// ReplayTable asks the host for a new stream in each scan.
type ReplayTable struct {
	shape
	open func() (Stream, error)
}

// NewReplayTable returns a table of the streams that open gives, which is called on the host's thread. rows is an
// estimate, or negative.
func NewReplayTable(schema *arrow.Schema, open func() (Stream, error), rows int64) *ReplayTable {
	return &ReplayTable{shapeOf(schema, rows), open}
}

func (t *ReplayTable) String() string { return "Arrow source" }
func (t *ReplayTable) OneShot() bool  { return false }

// Scan implements source.Table.
func (t *ReplayTable) Scan(request source.Request) (source.Scan, error) {
	return &streamScan{readers: newReaders(t.schema, request), stopped: request.Err, open: t.open}, nil
}

// BatchTable is batches in memory. Scanning it never calls the host.
type BatchTable struct {
	shape
	batches []arrow.RecordBatch
	morsels [][]piece
}

// NewBatchTable returns a table that owns the batches.
func NewBatchTable(schema *arrow.Schema, batches []arrow.RecordBatch) *BatchTable {
	t := &BatchTable{shape: shapeOf(schema, 0), batches: batches}

	// Small batches share a morsel.
	room := 0
	for _, batch := range batches {
		t.rows += batch.NumRows()
		for _, p := range piecesOf(batch) {
			if p.rows > room {
				t.morsels, room = append(t.morsels, nil), morselRows
			}
			last := &t.morsels[len(t.morsels)-1]
			*last, room = append(*last, p), room-p.rows
		}
	}
	return t
}

// Collect reads a stream to its end, on the host's thread, and returns its batches as a table.
func Collect(schema *arrow.Schema, stream Stream) (*BatchTable, error) {
	var batches []arrow.RecordBatch
	var dictionaries sharedDictionaries
	defer dictionaries.release()

	for {
		batch, err := stream.Next()
		if err != nil {
			releaseAll(batches)
			return nil, err
		}
		if batch == nil {
			return NewBatchTable(schema, batches), nil
		}

		dictionaries.share(batch)
		batches = append(batches, batch)
	}
}

func (t *BatchTable) String() string { return fmt.Sprintf("Arrow table of %d rows", t.rows) }
func (t *BatchTable) OneShot() bool  { return false }

// Scan implements source.Table.
func (t *BatchTable) Scan(request source.Request) (source.Scan, error) {
	return &batchScan{readers: newReaders(t.schema, request), morsels: t.morsels}, nil
}

// Close releases the batches. It must be called on the host's thread, after every scan has ended.
func (t *BatchTable) Close() { releaseAll(t.batches) }
