package schedule

import (
	"fuseline/detour"
	"fuseline/engine/eval"
	"fuseline/engine/function"
	"fuseline/engine/operator"
	"fuseline/engine/plan"
	"fuseline/engine/source"
	"fuseline/fusion/stage"
)

// worker is one goroutine's part in a run. It is the eval.Host of the programs that it runs.
type worker struct {
	run      *Run
	host     source.Host
	isCaller bool

	handOvers map[*stage.Stage]*lane
}

// fill takes morsels through a stage and into its sink, until there are none left.
func (w *worker) fill(work *dispenser) error {
	l := w.newLane(work.stage)
	defer l.close()

	var writer operator.Writer
	for {
		task, err := work.claim(w)
		if task == nil {
			return err
		}

		for l.begin(task); ; {
			tile, err := l.next()
			if err != nil {
				return err
			}
			if tile == nil {
				break
			}

			if writer == nil {
				writer = w.run.newWriter(work.stage)
			}
			if err := writer.Write(tile); err != nil {
				return err
			}
		}
	}
}

// pause is what a worker does between tiles. It returns an error if the run is ending.
func (w *worker) pause() error {
	if w.isCaller {
		w.run.crew.queue.Serve()
	}
	return w.run.Err()
}

func (w *worker) Round() int { return w.run.round }

func (w *worker) Constant(e plan.Expr) any { return w.run.constant(e) }

func (r *Run) constant(e plan.Expr) any {
	if subquery, ok := e.(*plan.Subquery); ok {
		return r.sinks[r.graph.Subqueries[subquery.Plan].ID].(*operator.Scalar).Value()
	}
	return r.config.Params[e.(*plan.Param).Name]
}

func (w *worker) Detour(site *eval.Site, partition int) function.Kernel {
	id := w.run.sites[site]
	crossing := &detour.Crossing{
		Detour:   site.Detour,
		Function: w.run.config.Functions[site.Detour.Function],
		Site:     detour.Site{ID: id, Partition: partition},
		Meter:    &w.run.meters.Sites[id],
		Host:     w.host,
		Stopped:  w.run.Err,
	}
	return crossing.Kernel()
}
