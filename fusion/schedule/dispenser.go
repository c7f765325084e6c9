package schedule

import (
	"fuseline/engine/errs"
	"fuseline/engine/join"
	"fuseline/engine/operator"
	"fuseline/engine/source"
	"fuseline/engine/store"
	"fuseline/fusion/stage"
)

// task is a morsel that a worker has claimed.
type task struct {
	from   *dispenser
	branch *stage.Branch
	number int // its place in the stage's row order

	morsel source.Morsel
	below  *task      // in place of a morsel, the task of the stage that hands its rows over
	part   *join.Part // or a part of the join whose probe is the branch's first step
}

// partition returns the number of the task's partition at its source, among all of its stage's.
func (t *task) partition() int {
	switch {
	case t.below != nil:
		return t.branch.Base + t.below.partitionAtSink()
	case t.part != nil:
		return t.branch.Base
	default:
		return t.branch.Base + t.morsel.Partition()
	}
}

func (t *task) partitionAtSink() int {
	partition := t.partition()
	for step := t.branch.First; step != nil; step = step.Next {
		partition = step.PartitionAfter(partition)
	}
	return partition
}

// dispenser hands out the morsels of a stage, in row order.
//
// Finding the next may call the host, so it happens outside the crew's lock, by whichever worker has the turn.
type dispenser struct {
	run   *Run
	stage *stage.Stage

	// These are under the crew's lock.
	taken   bool // some worker has the turn
	ended   bool
	barred  bool // the next branch waits until no task is active
	claimed int
	active  int
	huge    hugeRows

	// These belong to whoever has the turn.
	branch int
	isRead bool // the branch has no more morsels
	owed   debts
	scan   source.Scan
	below  *dispenser
	opened []func() // what closes each scan and dispenser
}

func (r *Run) newDispenser(s *stage.Stage) *dispenser { return &dispenser{run: r, stage: s} }

// claim waits for the next task, and returns nil if there is none.
func (d *dispenser) claim(w *worker) (*task, error) {
	for {
		mine := false
		d.run.crew.await(w.isCaller, func() bool {
			if d.ended || d.run.Err() != nil {
				return true
			}
			mine = d.takeTurn()
			return mine
		})
		if !mine {
			return nil, d.run.Err()
		}

		if t, _, err := d.useTurn(w); t != nil || err != nil {
			return t, err
		}
	}
}

// takeTurn is called under the lock. If it returns true, useTurn must follow.
func (d *dispenser) takeTurn() bool {
	if d.taken || d.ended || d.barred && d.active > 0 {
		return false
	}
	d.taken = true
	return true
}

// useTurn looks for a task. It finds none at the end, and before a branch that has to wait. An error ends the stage,
// and takes the place in the row order that is returned with it.
func (d *dispenser) useTurn(w *worker) (t *task, number int, err error) {
	barred := false
	defer d.run.crew.announce(func() {
		d.taken, d.barred, d.ended, number = false, barred, t == nil && !barred, d.claimed
		if t != nil || err != nil {
			d.claimed++
		}
		if t != nil {
			t.number = number
			d.active++
		}
	})
	defer errs.Recover(&err) // or the others would take a panic for the end of the rows

	for ; d.branch < len(d.stage.Branches); d.branch, d.isRead, d.scan, d.below = d.branch+1, false, nil, nil {
		if err := d.run.Err(); err != nil {
			return nil, 0, err
		}

		branch := d.stage.Branches[d.branch]
		if !d.isRead && !d.run.isFutile(branch) {
			if branch.Source.Remainder && d.scan == nil && !d.barred {
				barred = true
				return nil, 0, nil
			}
			if t, err = d.nextOf(branch, w); t != nil || err != nil {
				return t, 0, err
			}
			d.run.crew.announce(func() { d.barred = false })
		}

		if !d.isRead {
			d.isRead, d.owed = true, d.debtsAfter(d.branch)
		}
		if t, barred, err = d.nextPart(); t != nil || barred || err != nil {
			return t, 0, err
		}
	}
	return nil, 0, nil
}

func (d *dispenser) nextOf(branch *stage.Branch, w *worker) (*task, error) {
	if from := branch.Source.Stage; from != nil && from.Sink.Kind == stage.HandOver {
		if d.below == nil {
			d.below = d.run.newDispenser(from)
			d.opened = append(d.opened, d.below.close)
		}
		below, err := d.below.claim(w)
		if below == nil {
			return nil, err
		}
		return &task{from: d, branch: branch, below: below}, nil
	}

	if d.scan == nil {
		scan, err := d.run.scan(&branch.Source)
		if err != nil {
			return nil, err
		}
		d.scan, d.opened = scan, append(d.opened, scan.Close)
	}
	morsel, err := d.scan.Next(w.host)
	if morsel == nil || err != nil {
		return nil, err
	}
	return &task{from: d, branch: branch, morsel: morsel}, nil
}

// finished is told of each task once its reader is closed.
func (d *dispenser) finished() { d.run.crew.announce(func() { d.active-- }) }

// close is for the caller, once no task is active.
func (d *dispenser) close() {
	for _, closeOne := range d.opened {
		closeOne()
	}
	d.opened = nil

	for _, branch := range d.stage.Branches {
		d.run.progress.passed[branch.ID].Store(true)
	}
}

func (r *Run) scan(from *stage.Source) (source.Scan, error) {
	switch {
	case from.Table != nil:
		table := from.Table
		if bound, ok := r.config.Tables[table]; ok {
			table = bound
		}
		return table.Scan(source.Request{Fields: from.Fields, Filter: r.pruner(from), Budget: r.Budget(), Stopped: r.Err})
	case from.Scatter != nil:
		return r.scatters[from.Scatter].Rest(), nil
	case from.Remainder:
		return r.joinTable(from.Stage).Remainder(), nil
	case from.Fields != nil:
		return r.sinks[from.Stage.ID].(*store.Buffer).ScanColumns(from.Fields), nil
	default:
		return r.sinks[from.Stage.ID].(operator.Breaker).Scan(), nil
	}
}

// isFutile reports whether no more rows of a branch can reach the sink: a limit has enough, or a join has no partners.
func (r *Run) isFutile(branch *stage.Branch) bool {
	for step := branch.First; step != nil; step = step.Next {
		switch op := step.Op.(type) {
		case *stage.Limit:
			if r.limits[step].left == 0 {
				return true
			}
		case *stage.Probe:
			if op.DropsUnmatched() && r.joinTable(op.Build).Rows() == 0 {
				return true
			}
		}
	}
	return false
}
