package schedule

import (
	"fuseline/engine/operator"
	"fuseline/engine/source"
)

// conveyor runs a stage into an outlet. Workers pack their tasks into parcels, which it passes on in row order, and in
// between they do the outlet's jobs. So even a stage that runs on one thread has helpers for those.
type conveyor struct {
	run    *Run
	work   *dispenser
	outlet operator.Outlet

	// These are under the crew's lock.
	loads map[int]*load // by task
	head  int           // the task whose parcels go straight on
	ended bool
}

// load is what a task has packed ahead of its turn.
type load struct {
	parcels []operator.Parcel
	ended   bool
}

// convey sends all of a dispenser's rows through an outlet.
func (r *Run) convey(work *dispenser, outlet operator.Outlet) {
	c := &conveyor{run: r, work: work, outlet: outlet, loads: map[int]*load{}}
	r.together(r.config.Threads, c.serve)
}

// serve is one worker's part.
func (c *conveyor) serve(w *worker) error {
	l := w.newLane(c.work.stage)
	defer l.close()

	packer, packs := c.outlet.NewWriter().(operator.Packer), w.isCaller || c.run.workersFor(c.work.stage) > 1
	pack := func(source.Host) error { return c.pack(l, packer) }

	for {
		var job func(source.Host) error
		c.run.crew.await(w.isCaller, func() bool {
			if c.run.Err() != nil || c.outlet.IsDone() {
				return true
			}
			if job = c.outlet.Job(); job == nil && packs && c.mayPack(l) {
				job = pack
			}
			return job != nil
		})
		if job == nil {
			return nil
		}

		if err := job(w.host); err != nil {
			return err
		}
		c.run.crew.announce(c.deliver)

		if err := w.pause(); err != nil {
			return err
		}
	}
}

// mayPack reports whether a lane may pack a parcel now or, if it has no task, takes the turn to claim one.
func (c *conveyor) mayPack(l *lane) bool {
	if l.task == nil {
		return c.outlet.HasRoom(c.head == c.work.claimed) && c.work.takeTurn()
	}
	return c.outlet.HasRoom(c.head == l.task.number)
}

// pack claims a task if the lane has none, and otherwise makes a parcel.
func (c *conveyor) pack(l *lane, packer operator.Packer) error {
	if l.task == nil {
		t, _, err := c.work.useTurn(l.worker)
		if t != nil {
			l.begin(t)
		}
		return err
	}

	number := l.task.number
	for l.task != nil && !packer.IsFull() {
		tile, err := l.next()
		if tile != nil {
			err = packer.Write(tile)
		}
		if err != nil {
			return err
		}
	}

	parcel, err := packer.Take()
	if err != nil {
		return err
	}
	c.run.crew.announce(func() {
		if c.loads[number] == nil {
			c.loads[number] = &load{}
		}
		c.loads[number].parcels, c.loads[number].ended = append(c.loads[number].parcels, parcel), l.task == nil
	})
	return nil
}

// deliver passes on the parcels whose turn has come.
func (c *conveyor) deliver() {
	for next := c.loads[c.head]; next != nil; next = c.loads[c.head] {
		for _, parcel := range next.parcels {
			c.outlet.Accept(parcel)
		}
		if next.parcels = nil; !next.ended {
			return
		}
		delete(c.loads, c.head)
		c.head++
	}

	if !c.ended && c.work.ended && c.head == c.work.claimed {
		c.ended = true
		c.outlet.End()
	}
}
