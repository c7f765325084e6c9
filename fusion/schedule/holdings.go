package schedule

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"fuseline/engine/errs"
	"fuseline/engine/memory"
	"fuseline/engine/operator"
	"fuseline/engine/store"
	"fuseline/engine/vector"
	"fuseline/fusion/stage"
)

// holdings is what the sinks of a run have in memory, for whoever wants some of it back.
//
// A sink that is being filled spills by itself when it is crowded. One that has finished is told to: before a stage
// that would otherwise have too little, and when the host asks. The host may ask from inside a call that the run makes
// with any of these locks held, so on its behalf no lock is ever waited for.
type holdings struct {
	mu      sync.Mutex
	byStage []holding
}

type holding struct {
	budget    *memory.Budget
	isFilling bool
	writers   []*guardedWriter
	finished  operator.Spiller // nil if the sink has not finished, or cannot spill
	pins      int              // how many stages that read the sink are running
}

// guardedWriter keeps a worker and the host from using a writer at the same time.
type guardedWriter struct {
	operator.Writer
	spiller operator.Spiller

	mu      sync.Mutex
	isAsked atomic.Bool // the host found it busy
	err     error       // after one, the writer can only be freed
}

func (w *guardedWriter) Write(in *vector.Tile) error {
	w.mu.Lock()
	defer w.mu.Unlock()

	if w.err == nil {
		w.err = w.Writer.Write(in)
	}
	if w.err == nil && w.isAsked.Load() {
		w.isAsked.Store(false)
		w.err = w.spiller.Spill()
	}
	return w.err
}

// stageRuntime is the run as one stage's operator sees it.
type stageRuntime struct {
	*Run
	budget *memory.Budget
}

func (s stageRuntime) Budget() *memory.Budget { return s.budget }

func (h *holdings) change(s *stage.Stage, change func(*holding)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	change(&h.byStage[s.ID])
}

// open makes the sink of a stage.
func (r *Run) open(s *stage.Stage) {
	if r.keeperOf(s) != nil {
		// The table will outlast the run, so it is neither the run's to count nor its to spill.
		r.sinks[s.ID] = s.Sink.Open(stageRuntime{r, r.config.Budget.Whole()})
		r.holdings.change(s, func(h *holding) { h.budget = r.config.Budget.Part() })
		return
	}

	budget := r.config.Budget.Part()
	r.holdings.change(s, func(h *holding) { h.budget, h.isFilling = budget, true })
	r.sinks[s.ID] = s.Sink.Open(stageRuntime{r, budget})
}

func (r *Run) newWriter(s *stage.Stage) operator.Writer {
	writer := r.sinks[s.ID].NewWriter()
	spiller, ok := writer.(operator.Spiller)
	if !ok {
		return writer
	}

	guarded := &guardedWriter{Writer: writer, spiller: spiller}
	r.holdings.change(s, func(h *holding) { h.writers = append(h.writers, guarded) })
	return guarded
}

// finish finishes the sink of a stage, once its writers are done.
func (r *Run) finish(s *stage.Stage) error {
	sink := r.sinks[s.ID]
	r.holdings.change(s, func(h *holding) { h.writers = nil })
	if err := r.Err(); err != nil {
		return err
	}
	if err := sink.Finish(); err != nil {
		return err
	}

	r.holdings.change(s, func(h *holding) {
		h.isFilling = false
		h.finished, _ = sink.(operator.Spiller)
	})
	r.config.Budget.Settle()
	return nil
}

func (r *Run) free(s *stage.Stage) {
	if sink := r.sinks[s.ID]; sink != nil {
		r.holdings.change(s, func(h *holding) { *h = holding{pins: h.pins} })
		r.sinks[s.ID] = nil
		sink.Close()
	}
}

// swap exchanges the sinks of two stages.
func (r *Run) swap(a, b *stage.Stage) {
	r.sinks[a.ID], r.sinks[b.ID] = r.sinks[b.ID], r.sinks[a.ID]
	r.holdings.change(a, func(h *holding) {
		other := &r.holdings.byStage[b.ID]
		h.budget, other.budget, h.finished, other.finished = other.budget, h.budget, other.finished, h.finished
	})
}

// enter makes room for a stage that is about to run, and pins the sinks that it reads.
func (r *Run) enter(s *stage.Stage) error {
	r.holdings.mu.Lock()
	defer r.holdings.mu.Unlock()

	err := r.Err()
	if err == nil {
		err = r.holdings.evict(r.config.Budget.IsTight)
	}
	s.EachNeed(func(needed *stage.Stage) { r.holdings.byStage[needed.ID].pins++ })
	return err
}

// leave undoes the pins of enter.
func (r *Run) leave(s *stage.Stage) {
	r.holdings.mu.Lock()
	defer r.holdings.mu.Unlock()
	s.EachNeed(func(needed *stage.Stage) { r.holdings.byStage[needed.ID].pins-- })
}

// evict spills finished sinks, the largest first, for as long as more memory is wanted.
func (h *holdings) evict(isWanted func() bool) error {
	if !isWanted() {
		return nil
	}

	var candidates []*holding
	for i := range h.byStage {
		held := &h.byStage[i]
		_, mayBeRead := held.finished.(*store.Evictable)
		if held.finished != nil && (held.pins == 0 || mayBeRead) && !held.budget.IsSmall(held.budget.Used()) {
			candidates = append(candidates, held)
		}
	}
	slices.SortFunc(candidates, func(a, b *holding) int { return cmp.Compare(b.budget.Used(), a.budget.Used()) })

	for _, held := range candidates {
		if err := held.finished.Spill(); err != nil || !isWanted() {
			return err
		}
	}
	return nil
}

// Spill moves rows to disk until the run has given back some bytes, or all that it can now, and returns how many it
// has. An error ends the run. It is safe from any goroutine, and from inside any call that the run makes.
func (r *Run) Spill(bytes int64) (freed int64, err error) {
	budget := r.config.Budget
	goal := budget.Used() - bytes

	freed = budget.Repay(func() (isQuiet bool) {
		if !r.holdings.mu.TryLock() {
			return false
		}
		defer r.holdings.mu.Unlock()

		if r.Err() == nil {
			isQuiet, err = r.holdings.spill(func() bool { return budget.Used() > goal })
		}
		if err != nil {
			r.stop(err) // before the lock is given up, so that no sink finishes without the rows that were lost
		}
		return isQuiet
	})
	memory.Trim()
	return freed, err
}

// spill reports whether no sink is left that may be counting on room to grow.
func (h *holdings) spill(isWanted func() bool) (isQuiet bool, err error) {
	defer errs.Recover(&err)
	if err := h.evict(isWanted); err != nil {
		return false, err
	}

	isQuiet = true
	for i := range h.byStage {
		held := &h.byStage[i]
		for _, w := range held.writers {
			if !isWanted() || held.budget.IsSmall(held.budget.Used()) {
				break
			}
			if err := w.spillNow(); err != nil {
				return false, err
			}
		}
		isQuiet = isQuiet && (!held.isFilling || held.budget.IsSmall(held.budget.Used()))
	}
	return isQuiet, nil
}

func (w *guardedWriter) spillNow() error {
	if !w.mu.TryLock() {
		w.isAsked.Store(true)
		return nil
	}
	defer w.mu.Unlock()

	if w.err == nil {
		w.err = w.spiller.Spill()
	}
	return w.err
}
