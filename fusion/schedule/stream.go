package schedule

import (
	"github.com/apache/arrow-go/v18/arrow"

	"fuseline/engine/arrowio"
	"fuseline/engine/errs"
	"fuseline/engine/store"
	"fuseline/engine/vector"
	"fuseline/fusion/stage"
)

// A batch ends at whichever of these it reaches first, or with its morsel.
const (
	batchRows  = 64 << 10
	batchBytes = 4 << 20

	// With one thread the host reads each batch as soon as it is made, and does so fastest from that core's own cache.
	soleBatchBytes = 256 << 10
)

// batchesAhead is how many batches each worker may make before the host has asked for them.
const batchesAhead = 3

// stream is the last stage. Workers turn their tasks into batches, and the caller delivers those in row order.
//
// When the batches that wait reach their cap, only the worker on the oldest task goes on, and only while that task has
// none to deliver. So memory is bounded, the run always makes progress, and helpers park when the host stops asking.
type stream struct {
	run   *Run
	stage *stage.Stage
	work  *dispenser
	own   *producer // the caller's

	// These are under the crew's lock.
	outputs map[int]*output // by task
	head    int             // the task that is being delivered
	waiting int             // batches
	failed  bool            // a task has, so nobody will see the rows of one that is claimed now
}

// output is what a task has made and the host has not had yet.
type output struct {
	batches []arrow.RecordBatch
	ended   bool
	err     error // comes after the batches
}

// producer is one worker's part in the stream.
type producer struct {
	*lane
	writer *arrowio.Writer
	left   vector.Tile // the rows of the lane's last tile that were too large to write at once, if Len is not 0
	piece  vector.Bits
}

func (r *Run) newStream(s *stage.Stage) *stream {
	st := &stream{run: r, stage: s, work: r.newDispenser(s), outputs: map[int]*output{}}
	st.own = st.newProducer(r.caller())

	r.hire(r.workersFor(s)-1, func(w *worker) error {
		p := st.newProducer(w)
		defer p.close()

		for st.help(p) {
		}
		return nil
	})
	return st
}

func (st *stream) newProducer(w *worker) *producer {
	return &producer{lane: w.newLane(st.stage), writer: arrowio.NewWriter(st.run.config.Schema)}
}

// help does a helper's next piece of work, and reports whether there may be more.
func (st *stream) help(p *producer) bool {
	over := false
	st.run.crew.await(false, func() bool {
		over = st.run.Err() != nil || p.task == nil && (st.work.ended || st.failed)
		return over || st.mayWork(p)
	})

	if !over {
		st.produce(p)
	}
	return !over
}

// next has the caller work until the oldest task has something to deliver.
func (st *stream) next() (batch arrow.RecordBatch, err error) {
	for {
		delivered := false
		st.run.crew.await(true, func() bool {
			if err = st.run.Err(); err != nil {
				delivered = true
			} else {
				batch, delivered, err = st.deliver()
			}
			return delivered || st.mayWork(st.own)
		})

		if delivered {
			if batch != nil {
				st.run.crew.announce(func() { st.waiting-- })
			}
			return batch, err
		}
		st.produce(st.own)
	}
}

// deliver takes what comes next in row order, if it is there: a batch, an error, or the end.
func (st *stream) deliver() (batch arrow.RecordBatch, ok bool, err error) {
	for {
		out := st.outputs[st.head]
		switch {
		case out == nil:
			return nil, st.work.ended && st.head == st.work.claimed, nil
		case len(out.batches) > 0:
			batch, out.batches = out.batches[0], out.batches[1:]
			return batch, true, nil
		case !out.ended || out.err != nil:
			return nil, out.ended, out.err
		}

		delete(st.outputs, st.head)
		st.head++
		st.run.crew.changed.Broadcast()
	}
}

// mayWork reports whether a producer may make a batch now or, if it has no task, takes the turn to claim one.
func (st *stream) mayWork(p *producer) bool {
	hasRoom := st.waiting < batchesAhead*st.run.config.Threads
	if p.task == nil {
		return hasRoom && !st.failed && st.work.takeTurn()
	}

	out := st.outputs[st.head]
	return hasRoom || p.task.number == st.head && (out == nil || len(out.batches) == 0)
}

// produce claims a task if the producer has none, and otherwise makes a batch.
func (st *stream) produce(p *producer) {
	if p.task != nil {
		number := p.task.number
		batch, err := p.fillBatch()
		st.post(number, batch, p.task == nil, err)
		return
	}

	switch t, number, err := st.work.useTurn(p.worker); {
	case t != nil:
		p.begin(t)
	case err != nil:
		st.post(number, nil, true, err)
	}
}

func (p *producer) fillBatch() (batch arrow.RecordBatch, err error) {
	enough := batchBytes
	if p.worker.run.config.Threads == 1 {
		enough = soleBatchBytes
	}

	for err == nil && p.task != nil && p.writer.Rows() < batchRows && p.writer.Bytes() < enough {
		err = p.addTile()
	}
	if reader, ok := p.reader.(*store.EvictableReader); ok && err == nil {
		err = p.rest(reader)
	}

	if p.writer.Rows() > 0 {
		batch = p.writer.Finish()
	}
	return batch, err
}

// rest finishes the source's tile, if the batch has room for what that gives. The host can then have the memory of the
// source back while it has the batch.
func (p *producer) rest(reader *store.EvictableReader) (err error) {
	p.isWindingDown = true
	for err == nil && p.task != nil && p.pending > 0 && p.writer.Rows() < batchRows && p.writer.Bytes() < 2*batchBytes {
		err = p.addTile()
	}
	p.isWindingDown = false

	if p.task != nil && p.pending == 0 {
		reader.Rest()
	}
	return err
}

func (p *producer) addTile() (err error) {
	defer func() {
		if err != nil {
			p.left.Len = 0
			p.end()
		}
	}()
	defer errs.Recover(&err)

	if p.left.Len == 0 {
		tile, err := p.next()
		if tile == nil {
			return err
		}
		p.left = vector.Tile{Len: tile.Len, Live: append(p.left.Live[:0], tile.Live...), Columns: tile.Columns}
	}

	piece := p.takePiece()
	return p.writer.Append(&piece)
}

// takePiece takes the first rows from what is left. A tile that repeats one large value may not fit in any batch.
func (p *producer) takePiece() vector.Tile {
	p.piece = append(p.piece[:0], p.left.Live...)
	piece := vector.Tile{Len: p.left.Len, Live: p.piece, Columns: p.left.Columns}

	for _, column := range piece.Columns {
		if row := column.Overflow(piece.Live, p.worker.run.config.TileBytes); row > 0 {
			piece.Live.ClearFrom(row)
		}
	}
	if p.left.Live.AndNot(p.left.Live, piece.Live); !p.left.Live.Any() {
		p.left.Len = 0
	}
	return piece
}

func (st *stream) post(number int, batch arrow.RecordBatch, ended bool, err error) {
	st.run.crew.announce(func() {
		if st.outputs[number] == nil {
			st.outputs[number] = &output{}
		}

		out := st.outputs[number]
		out.ended, out.err, st.failed = ended, err, st.failed || err != nil
		if batch != nil {
			out.batches = append(out.batches, batch)
			st.waiting++
		}
	})
}

// close is for the caller, once the helpers have gone.
func (st *stream) close() {
	st.own.close()
	st.work.close()

	for _, out := range st.outputs {
		for _, batch := range out.batches {
			batch.Release()
		}
	}
	clear(st.outputs)
}
