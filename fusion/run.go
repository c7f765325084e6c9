package fusion

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"

	"fuseline/detour"
	"fuseline/engine/errs"
	"fuseline/engine/exchange"
	"fuseline/engine/kernel"
	"fuseline/engine/memory"
	"fuseline/engine/plan"
	"fuseline/engine/source"
	"fuseline/engine/spill"
	"fuseline/engine/types"
	"fuseline/fusion/schedule"
)

// Bindings is what one run has of its own.
type Bindings struct {
	Parameters map[string]*plan.Literal   // for those that were left open
	Inputs     map[string]source.Table    // for those that the plan declares
	Functions  map[string]detour.Function // likewise

	Partition   int   // the number of the first partition
	Threads     int   // 0 for the connection's setting
	MemoryLimit int64 // 0 to share the connection's budget
	Timed       bool  // time each step for the profile, which costs a few percent

	// Lender, unless it is nil, must grant the run its memory. The run then has one thread, which is where it is called.
	Lender memory.Lender
}

// Run is one execution of a query. Next and Close take turns; the other methods are safe at any time.
type Run struct {
	query *Query
	run   *schedule.Run

	turn  sync.Mutex
	ended bool
	err   error
}

// Start returns a run that has not read anything yet.
func (q *Query) Start(b Bindings) (*Run, error) {
	config := schedule.Config{
		Schema: q.schema, Threads: cmp.Or(b.Threads, q.session.threads),
		TileRows: q.session.tileRows, TileBytes: q.session.tileBytes,
		Folder: spill.NewFolder(q.session.tempDir), Timed: b.Timed, Partition: b.Partition,
	}
	if config.Threads < 1 || config.Threads > maxThreads || b.Partition < 0 || b.MemoryLimit < 0 {
		return nil, errs.InvalidOption.New("A run needs 1 to %d threads, and a partition and a memory limit that are not negative.",
			maxThreads)
	}
	config.Budget, config.Threads = q.bindMemory(b, config.Threads)

	var err error
	if config.Params, err = q.bindParameters(b.Parameters); err != nil {
		return nil, err
	}
	if err = q.bindInputs(b.Inputs, &config); err != nil {
		return nil, err
	}
	if config.Functions, err = q.bindFunctions(b.Functions); err != nil {
		return nil, err
	}
	return &Run{query: q, run: schedule.NewRun(q.graph, config)}, nil
}

// Each worker has buffers that cannot spill, so a low limit has fewer workers: one for each memoryPerThread.
const (
	memoryPerThread = 32 << 20
	threadsAtLeast  = 4
)

// bindMemory returns the run's own budget, and how many of the threads it can afford.
func (q *Query) bindMemory(b Bindings, threads int) (*memory.Budget, int) {
	whole := q.session.budget
	if b.MemoryLimit > 0 {
		whole = memory.NewBudget(b.MemoryLimit)
	}
	if b.Lender != nil {
		return whole.PartOnLoan(b.Lender), 1
	}
	return whole.Part(), min(threads, int(whole.Portion(memoryPerThread, threadsAtLeast, maxThreads)))
}

func (q *Query) bindParameters(given map[string]*plan.Literal) (map[string]any, error) {
	values := map[string]any{}
	for _, param := range q.graph.Params {
		value := given[param.Name]
		switch {
		case value == nil:
			return nil, errs.UnboundInRun.New("The run was given no value for the parameter %s.", param.Name).At(param.Pos)
		case value.Value != nil && !value.T.SameValues(param.T):
			return nil, errs.UnboundInRun.New("The parameter %s was prepared as %s, but the run gave %s.",
				param.Name, param.T.SQL(), value.T.SQL()).At(param.Pos)
		}
		values[param.Name] = value.Value
	}
	return values, nil
}

func (q *Query) bindInputs(given map[string]source.Table, config *schedule.Config) (err error) {
	config.Tables, config.Keepers = map[source.Table]source.Table{}, map[source.Table]*schedule.Keeper{}
	for _, input := range q.graph.Inputs {
		table := given[input.Name]
		switch {
		case table == nil:
			return errs.UnboundInRun.New("The run was given no table for the input %s.", input.Name)
		case input.Lasting && table.OneShot():
			return errs.UnboundInRun.New("The input %s is lasting, but the run gave a table that can be read only once.", input.Name)
		}

		config.Keepers[input], _ = table.(*schedule.Keeper)
		if input.Blocks {
			if table, err = exchange.Table(table, input.Fields); err != nil {
				return err
			}
		}

		fits := func(got, want types.Field) bool { return got.Type.SameValues(want.Type) }
		if !slices.EqualFunc(table.Schema(), input.Fields, fits) {
			return errs.UnboundInRun.New("The input %s was declared as %s, but the run gave %s.",
				input.Name, types.Struct(input.Fields...), types.Struct(table.Schema()...))
		}
		config.Tables[input] = table
	}
	return nil
}

func (q *Query) bindFunctions(given map[string]detour.Function) (map[*plan.HostFunction]detour.Function, error) {
	functions := maps.Clone(q.functions)
	for _, site := range q.graph.Sites {
		switch f := site.Detour.Function; {
		case functions[f] != nil:
		case given[f.Name] != nil:
			functions[f] = given[f.Name]
		case q.session.catalog.Function(f.Name) != nil:
			functions[f] = q.session.catalog.Function(f.Name).Implementation.(detour.Function)
		default:
			return nil, errs.UnboundInRun.New("The run was given no code for the host function %s.", f.Name)
		}
	}
	return functions, nil
}

// Next works until there is a batch, and returns nil after the last. It makes the run's calls into the host, on the
// caller's goroutine. Once it has failed it fails in the same way every time.
func (r *Run) Next() (arrow.RecordBatch, error) {
	r.turn.Lock()
	defer r.turn.Unlock()

	if r.ended {
		return nil, r.err
	}
	if !r.query.session.simd {
		defer kernel.Disable()()
	}

	batch, err := r.run.Next()
	if batch == nil {
		r.end(err)
	}
	return batch, err
}

func (r *Run) end(err error) {
	r.ended, r.err = true, err
	r.run.Close()
}

// Cancel makes Next fail soon. It does not wait.
func (r *Run) Cancel() { r.run.Cancel() }

// Spill has the run give back some bytes by moving rows to disk, and returns how many it could. An error ends the run.
func (r *Run) Spill(bytes int64) (int64, error) { return r.run.Spill(bytes) }

// Close ends the run, and frees all that it holds. It may call the host, as Next does. It must not be called from
// inside a call that the run is making.
func (r *Run) Close() {
	r.run.Cancel()

	r.turn.Lock()
	defer r.turn.Unlock()
	if !r.ended {
		r.end(r.run.Err())
	}
}

// Progress returns the rows read so far, and about what part of the work is done, which is negative if unknown.
func (r *Run) Progress() (rows int64, fraction float64) { return r.run.Progress() }

func (r *Run) profile() (p *profile) {
	r.run.ReadMeters(func(meters *schedule.Meters) { p = describe(r.query.graph, meters) })
	p.PeakMemory, p.Spilled = r.run.Budget().Peak(), r.run.Folder().Written()
	return p
}

// Profile returns as JSON what Explain returns as text.
func (r *Run) Profile() []byte {
	text, _ := json.Marshal(r.profile()) // it holds only strings and finite numbers
	return text
}

// Explain is the query's Explain, with the rows and the time of each step.
func (r *Run) Explain() string { return r.profile().text() }
