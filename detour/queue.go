package detour

import (
	"time"

	"fuseline/engine/errs"
)

// patience is how long a worker watches for its answer before it goes to sleep. Most answers come sooner, and waking a
// sleeping thread costs both sides more than the call did.
const patience = 500 * time.Microsecond

// Queue carries calls from workers to the thread that is asking for results. Only there does a host find its
// thread-locals, and a host that holds a lock while it waits, as Python does, would deadlock on any other.
//
// A worker's call waits for as long as that thread is away, so whoever ends a run serves the queue until the workers
// have gone.
type Queue struct {
	requests chan *request
}

type request struct {
	call func() error
	done chan error
}

// NewQueue returns a queue for the given number of workers.
func NewQueue(workers int) *Queue { return &Queue{make(chan *request, workers)} }

// Do has the asking thread run call, and waits for it. With it the queue is a worker's source.Host.
func (q *Queue) Do(call func() error) error {
	r := &request{call, make(chan error, 1)}
	q.requests <- r

	for start := time.Now(); len(r.done) == 0 && time.Since(start) < patience; {
	}
	return <-r.done
}

// Serve runs the calls that are waiting now. When there are none it costs a load and a branch.
func (q *Queue) Serve() {
	for range len(q.requests) {
		(<-q.requests).serve()
	}
}

// ServeUntil runs calls as they come, until wake has a signal.
func (q *Queue) ServeUntil(wake <-chan struct{}) {
	for {
		select {
		case r := <-q.requests:
			r.serve()
		case <-wake:
			return
		}
	}
}

func (r *request) serve() {
	var err error
	defer func() { r.done <- err }()
	defer errs.Recover(&err)
	err = r.call()
}
