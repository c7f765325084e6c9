package schedule

import (
	"time"

	"fuseline/engine/eval"
	"fuseline/engine/source"
	"fuseline/engine/vector"
	"fuseline/fusion/stage"
)

// How many times wider the tiles of a stage with a detour are. A crossing costs much less where no helper has to hand it
// to the caller.
const (
	wideTiles     = 8
	soleWideTiles = 2
)

// lane is one worker's way through a stage. It holds the worker's state for each step, and takes one task at a time
// from its source to the sink.
//
// A step may make any number of tiles from one. The lane keeps the steps that have more to give on a stack, and always
// asks the top one, so it can be left after any tile and taken up again later, on any goroutine.
type lane struct {
	worker   *worker
	stage    *stage.Stage
	tileRows int

	task   *task
	reader source.Reader // nil for a part of a join
	err    error         // why the task could not begin
	rows   int64         // read in this task, and not yet reported

	path    []*station // the task's steps, from the source on
	pending int        // how many of them hold a tile

	isWindingDown bool // next does not go back to the source, and then leaves the task under way

	metHuge, holdsHuge bool // see hugeRows

	stations map[*stage.Step]*station
	machines map[machineKey]*eval.Machine
	clock    stopwatch
}

// station is a lane's state for one step.
type station struct {
	step *stage.Step
	stepper
	meter StepMeter
}

// machineKey lets the steps that share a program share its registers too. Two steps at one depth are in different
// branches, so they never hold a tile at the same time.
type machineKey struct {
	program *eval.Program
	depth   int
}

func (w *worker) newLane(s *stage.Stage) *lane {
	l := &lane{
		worker: w, stage: s, tileRows: w.run.config.TileRows,
		stations: map[*stage.Step]*station{},
		machines: map[machineKey]*eval.Machine{},
		clock:    stopwatch{on: w.run.config.Timed},
	}
	switch {
	case s.Wide && w.run.config.Threads == 1:
		l.tileRows *= soleWideTiles
	case s.Wide:
		l.tileRows *= wideTiles
	}
	return l
}

// begin starts on a task. If it cannot, next says why.
func (l *lane) begin(t *task) {
	l.task, l.path, l.pending, l.rows = t, l.path[:0], 0, 0
	switch l.err = nil; {
	case t.below != nil:
		l.reader = l.worker.handOver(t.below)
	case t.morsel != nil:
		if l.reader, l.err = t.morsel.Open(l.worker.host); l.err != nil {
			l.reader = nil
			return
		}
	}

	partition := t.partition()
	for step := t.branch.First; step != nil; step = step.Next {
		if l.stations[step] == nil {
			l.stations[step] = &station{step: step, stepper: l.newStepper(step)}
		}
		l.stations[step].bind(l.worker.run.config.Partition + partition - step.Base)
		partition = step.PartitionAfter(partition)
		l.path = append(l.path, l.stations[step])
	}

	if t.part != nil {
		deferrerOf(l.path[0].stepper).Resume(t.part)
		l.pending = 1
	}
}

// next returns the task's next tile for the sink, or nil when the task is over. An error ends it too.
func (l *lane) next() (*vector.Tile, error) {
	tile, err := l.advance()
	if l.holdsHuge || err != nil {
		l.leaveHuge(err)
	}
	if tile == nil && (err != nil || !l.isWindingDown || l.pending > 0) {
		l.end()
	}
	return tile, err
}

func (l *lane) advance() (*vector.Tile, error) {
	if l.err != nil {
		return nil, l.err
	}

	for l.clock.restart(); ; {
		if err := l.worker.pause(); err != nil {
			return nil, err
		}

		if l.pending == 0 {
			if l.reader == nil || l.isWindingDown {
				return nil, nil
			}
			if l.rows >= reportedRows {
				l.report(l.task)
			}

			n, err := l.reader.Next(l.tileRows)
			if n == 0 || err != nil {
				return nil, err
			}
			l.path[0].stepper.(*programStep).machine.Start(l.reader, n, nil)
			l.pending, l.rows = 1, l.rows+int64(n)
		}

		top := l.path[l.pending-1]
		tile, err := top.Next()
		top.meter.Time += l.clock.lap()

		switch {
		case err == errEnough: //nolint:errorlint // a signal between two types of this package, never wrapped
			return nil, nil
		case err != nil:
			return nil, err
		case tile == nil:
			l.pending--
			continue
		}

		rows := tile.Live.Count()
		top.meter.Rows += int64(rows)
		switch {
		case rows == 0:
		case l.pending == len(l.path):
			return tile, nil
		default:
			l.path[l.pending].Push(tile)
			l.pending++
		}
	}
}

// end lets go of the task, if there is one.
func (l *lane) end() {
	t, reader := l.task, l.reader
	if t == nil {
		return
	}
	if l.holdsHuge {
		l.leaveHuge(nil) // after a panic
	}
	l.task, l.reader = nil, nil

	defer t.from.finished()
	l.report(t)
	if reader != nil {
		reader.Close()
	}
	if t.part != nil {
		t.part.Close()
	}
}

func (l *lane) report(t *task) {
	l.worker.run.meters.Branches[t.branch.ID].Add(l.rows)
	l.rows = 0
}

// close ends the lane, and adds what it counted to the run's meters.
func (l *lane) close() {
	l.end()
	l.worker.run.collect(l)

	handOvers := l.worker.handOvers
	l.worker.handOvers = nil
	for _, below := range handOvers {
		below.close()
	}
}

// stopwatch times steps, if it is on.
type stopwatch struct {
	on   bool
	last time.Time
}

func (s *stopwatch) restart() {
	if s.on {
		s.last = time.Now()
	}
}

func (s *stopwatch) lap() time.Duration {
	if !s.on {
		return 0
	}
	elapsed := time.Since(s.last)
	s.last = s.last.Add(elapsed)
	return elapsed
}
