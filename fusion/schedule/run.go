// Package schedule runs the stages of a query.
//
// A run does nothing by itself. Asking it for the next batch drives it, on the caller's goroutine: the caller is a
// worker like any other, and the others are optional helpers. Each worker claims a morsel, and takes its tiles through
// the stage's steps in a lane of its own. Between tiles, and whenever it has to wait, the caller serves the helpers'
// calls into the host.
package schedule

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"fuseline/detour"
	"fuseline/engine/cancel"
	"fuseline/engine/errs"
	"fuseline/engine/eval"
	"fuseline/engine/exchange"
	"fuseline/engine/memory"
	"fuseline/engine/operator"
	"fuseline/engine/plan"
	"fuseline/engine/source"
	"fuseline/engine/spill"
	"fuseline/engine/types"
	"fuseline/fusion/stage"
)

// Config is all that one run adds to a prepared query.
type Config struct {
	Schema    []types.Field
	Threads   int
	TileRows  int
	TileBytes int
	Budget    *memory.Budget // the run's own
	Folder    *spill.Folder
	Timed     bool // time each step, which costs a few percent

	Partition int                           // added to every partition's number
	Params    map[string]any                // boxed
	Tables    map[source.Table]source.Table // what stands in for each placeholder
	Keepers   map[source.Table]*Keeper      // for those of them that have one
	Functions map[*plan.HostFunction]detour.Function
}

// Run is one execution of a query. Cancel and Spill are safe from any goroutine; the others take one at a time.
type Run struct {
	graph  *stage.Graph
	config Config
	crew   crew

	stopped cancel.Flag // raised by an error too

	sinks    []operator.Sink // by stage, from when it starts until it is freed
	limits   map[*stage.Step]*limitState
	scatters map[*stage.Step]*exchange.Scatter
	sites    map[*eval.Site]int
	round    int     // of the recursion whose step is running
	stream   *stream // the last stage, once it has begun

	holdings holdings

	metersMu sync.Mutex
	meters   *Meters
	progress progress
}

// NewRun returns a run that has not begun.
func NewRun(graph *stage.Graph, config Config) *Run {
	r := &Run{
		graph: graph, config: config,
		sinks:    make([]operator.Sink, len(graph.Stages)),
		limits:   map[*stage.Step]*limitState{},
		scatters: map[*stage.Step]*exchange.Scatter{},
		sites:    make(map[*eval.Site]int, len(graph.Sites)),
		meters:   NewMeters(graph),
	}
	r.crew.init(config.Threads)
	r.progress.passed = make([]atomic.Bool, len(graph.Branches))
	r.holdings.byStage = make([]holding, len(graph.Stages))

	r.resetLimits(graph.Steps)
	for _, step := range graph.Steps {
		if op, ok := step.Op.(*stage.Scatter); ok {
			r.scatters[step] = exchange.NewScatter(config.Budget, op.Node)
		}
	}
	for id, site := range graph.Sites {
		r.sites[site] = id
	}
	return r
}

func (r *Run) resetLimits(steps []*stage.Step) {
	for _, step := range steps {
		if limit, ok := step.Op.(*stage.Limit); ok {
			r.limits[step] = &limitState{skip: limit.Offset, left: limit.Count}
		}
	}
}

// Next returns the next batch of the result, or nil after the last. After nil or an error, only Close is left to call.
func (r *Run) Next() (batch arrow.RecordBatch, err error) {
	defer errs.Recover(&err)

	if r.stream == nil {
		last := len(r.graph.Stages) - 1
		for _, s := range r.graph.Stages[:last] {
			if s.IsDriven() {
				continue
			}
			if keeper := r.keeperOf(s); keeper != nil {
				err = r.borrow(s, keeper)
			} else {
				err = r.fill(s)
			}
			if err != nil {
				return nil, err
			}
		}
		if r.graph.Stages[last].Sink.Kind == stage.Sent {
			return nil, r.fill(r.graph.Stages[last])
		}
		if err := r.enter(r.graph.Stages[last]); err != nil {
			return nil, err
		}
		r.stream = r.newStream(r.graph.Stages[last])
	}

	defer r.timeStage(r.stream.stage, time.Now())
	return r.stream.next()
}

// fill runs a stage into its operator.
func (r *Run) fill(s *stage.Stage) error {
	defer r.timeStage(s, time.Now())

	r.free(s)
	defer r.leave(s)
	if err := r.enter(s); err != nil {
		return err
	}
	r.open(s)

	if s.Loop != nil {
		r.together(1, func(*worker) error { return r.recur(s.Loop, r.newWriter(s)) })
	} else {
		work := r.newDispenser(s)
		if s.Sink.Kind == stage.Sent {
			r.convey(work, r.sinks[s.ID].(operator.Outlet))
		} else {
			r.together(r.workersFor(s), func(w *worker) error { return w.fill(work) })
		}
		work.close()
	}
	if err := r.Err(); err != nil {
		return err
	}

	for _, done := range s.Frees {
		r.free(done)
	}
	return r.finish(s)
}

func (r *Run) workersFor(s *stage.Stage) int {
	if s.Serial || r.drivesDeferrer(s) {
		return 1
	}
	return r.config.Threads
}

// Cancel makes the run end soon, with an error.
func (r *Run) Cancel() {
	r.stopped.Cancel()
	r.crew.announce(func() {})
}

// stop ends the run for the given reason, unless it has one already.
func (r *Run) stop(reason error) {
	r.stopped.Raise(reason)
	r.crew.announce(func() {})
}

// Close ends the run if it has not ended, waits for its helpers, and frees all that it holds.
func (r *Run) Close() {
	r.Cancel()
	r.crew.dismiss()

	if r.stream != nil {
		r.stream.close()
		r.stream = nil
	}
	for _, s := range r.graph.Stages {
		r.free(s)
	}
	for _, scatter := range r.scatters {
		scatter.Close()
	}
	r.config.Budget.Settle()
}

// Err implements operator.Runtime.
func (r *Run) Err() error { return r.stopped.Err() }

// Budget implements operator.Runtime.
func (r *Run) Budget() *memory.Budget { return r.config.Budget }

// Folder implements operator.Runtime.
func (r *Run) Folder() *spill.Folder { return r.config.Folder }

// Threads implements operator.Runtime.
func (r *Run) Threads() int { return r.config.Threads }

// Parallel implements operator.Runtime.
func (r *Run) Parallel(n int, task func(int) error) error {
	var next atomic.Int64
	r.together(min(n, r.config.Threads), func(*worker) error {
		for i := int(next.Add(1)) - 1; i < n && r.Err() == nil; i = int(next.Add(1)) - 1 {
			if err := task(i); err != nil {
				return err
			}
		}
		return nil
	})
	return r.Err()
}

// together runs job on n workers, the caller among them, and waits for them all. An error stops the run.
func (r *Run) together(n int, job func(*worker) error) {
	r.hire(n-1, job)
	r.attempt(r.caller(), job)
	r.crew.dismiss()
}

// hire starts job on n helpers.
func (r *Run) hire(n int, job func(*worker) error) {
	for range n {
		r.crew.start(func() { r.attempt(&worker{run: r, host: r.crew.queue}, job) })
	}
}

func (r *Run) caller() *worker { return &worker{run: r, host: source.Direct{}, isCaller: true} }

func (r *Run) attempt(w *worker, job func(*worker) error) {
	err := func() (err error) {
		defer errs.Recover(&err)
		return job(w)
	}()
	if err != nil {
		r.stop(err)
	}
}
