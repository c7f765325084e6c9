package main

// #include "bridge.h"
import "C"

import (
	"cmp"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"

	"fuseline/engine/errs"
	"fuseline/fusion"
)

// run is what a fuseline_run stands for.
//
// Its work is held apart from the object itself: by the handle or else by the stream, and by a call that is under way.
// So a close in the middle of a call leaves the ending to that call, and a handle outlasts its stream.
type run struct {
	holders
	engine *fusion.Run
	query  *query
	work   holders

	mu       sync.Mutex
	busy     bool // a call is under way
	streamed bool // a stream has taken over from the handle
	disowned bool // the handle or stream that held the work has let go
	failure  error
}

func (*run) kind() string { return "run" }

// resultStream is what the ArrowArrayStream of a run stands for.
type resultStream struct {
	holders
	run *run
}

func (*resultStream) kind() string { return "stream" }

//export goRunStart
func goRunStart(h C.uintptr_t, given *C.fuseline_bindings, out *C.uintptr_t) *C.failure {
	return serve(func() error {
		b := &bindings{}
		defer func() { b.drop() }()

		if err := b.load(given); err != nil {
			return err
		}
		if out == nil {
			return need(out, "output")
		}

		return using(h, func(q *query) error {
			started, err := q.engine.Start(b.Bindings)
			if err != nil {
				return err
			}

			q.hold()
			*out, b.holdings = issue(newRun(q, started, append(b.holdings, q))), nil
			return nil
		})
	})
}

func newRun(q *query, started *fusion.Run, uses holdings) *run {
	r := &run{engine: started, query: q}
	r.work.end = func() {
		defer uses.drop()
		started.Close()
	}
	return r
}

//export goRunNext
func goRunNext(h C.uintptr_t, out *C.struct_ArrowArray) *C.failure {
	return serveWith(h, func(r *run) error { return r.next(false, out) })
}

func (r *run) next(throughStream bool, out *C.struct_ArrowArray) error {
	if out == nil {
		return need(out, "output")
	}
	if err := r.beginNext(throughStream); err != nil {
		return err
	}
	defer r.work.drop()

	beginWork()
	defer endWork()

	var batch arrow.RecordBatch
	err := recovering(func() (err error) {
		batch, err = r.engine.Next()
		return err
	})

	r.mu.Lock()
	r.busy, r.failure = false, err
	r.mu.Unlock()

	if batch != nil {
		defer batch.Release()
		exportBatch(batch, out)
	}
	return err
}

func (r *run) beginNext(throughStream bool) error {
	r.mu.Lock()
	defer r.mu.Unlock()

	switch {
	case r.streamed && !throughStream:
		return errStreamed
	case r.disowned:
		return errClosed
	case r.busy:
		return errBusy
	case r.failure != nil:
		return r.failure
	}
	r.busy = true
	r.work.hold()
	return nil
}

var (
	errBusy     = errs.InvalidCall.New("The run is already at work on a batch; it gives one at a time.")
	errStreamed = errs.InvalidCall.New("The run has been handed to a stream, which gives its batches.")
	errClosed   = errs.InvalidHandle.New("The run has been closed.")
)

//export goRunStream
func goRunStream(h C.uintptr_t, out *C.struct_ArrowArrayStream) *C.failure {
	return serveWith(h, func(r *run) error {
		r.mu.Lock()
		defer r.mu.Unlock()

		switch {
		case out == nil:
			return need(out, "output")
		case r.streamed:
			return errStreamed
		case r.disowned:
			return errClosed
		}
		r.streamed = true
		C.open_result_stream(out, issue(&resultStream{run: r}))
		return nil
	})
}

//export goStreamSchema
func goStreamSchema(h C.uintptr_t, out *C.struct_ArrowSchema) *C.failure {
	return serveWith(h, func(s *resultStream) error { return s.run.query.exportSchema(out) })
}

//export goStreamNext
func goStreamNext(h C.uintptr_t, out *C.struct_ArrowArray) *C.failure {
	return serveWith(h, func(s *resultStream) error { return s.run.next(true, out) })
}

//export goStreamRelease
func goStreamRelease(h C.uintptr_t) *C.failure {
	return serve(func() error {
		s, err := revoke[*resultStream](h)
		if err == nil {
			s.run.disown(true)
		}
		return err
	})
}

//export goRunClose
func goRunClose(h C.uintptr_t) *C.failure {
	return serve(func() error {
		r, err := revoke[*run](h)
		if err == nil {
			r.disown(false)
		}
		return err
	})
}

// disown lets go of the work, if the handle or the stream, whichever is asking, is the one that holds it.
func (r *run) disown(asStream bool) {
	r.mu.Lock()
	owns, busy := r.streamed == asStream, r.busy
	r.disowned = r.disowned || owns
	r.mu.Unlock()

	if !owns {
		return
	}
	if busy {
		r.engine.Cancel()
	}
	r.work.drop()
}

// holdWork reports whether the run still has its work, which it then keeps until the caller drops it.
func (r *run) holdWork() bool {
	r.mu.Lock()
	defer r.mu.Unlock()

	if !r.disowned {
		r.work.hold()
	}
	return !r.disowned
}

//export goRunError
func goRunError(h C.uintptr_t) *C.failure {
	return serveWith(h, func(r *run) error {
		r.mu.Lock()
		defer r.mu.Unlock()
		return r.failure
	})
}

//export goRunCancel
func goRunCancel(h C.uintptr_t) *C.failure {
	return serveWith(h, func(r *run) error {
		r.engine.Cancel()
		return nil
	})
}

//export goRunProgress
func goRunProgress(h C.uintptr_t, rows *C.int64_t, fraction *C.double) *C.failure {
	return serveWith(h, func(r *run) error {
		if err := cmp.Or(need(rows, "output"), need(fraction, "output")); err != nil {
			return err
		}
		read, done := r.engine.Progress()
		*rows, *fraction = C.int64_t(read), C.double(done)
		return nil
	})
}

//export goRunProfile
func goRunProfile(h C.uintptr_t, out **C.char) *C.failure {
	return serveWith(h, func(r *run) error { return giveText(out, string(r.engine.Profile())) })
}

//export goRunExplain
func goRunExplain(h C.uintptr_t, out **C.char) *C.failure {
	return serveWith(h, func(r *run) error { return giveText(out, r.engine.Explain()) })
}
