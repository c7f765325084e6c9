package schedule

import (
	"errors"

	"fuseline/engine/eval"
	"fuseline/engine/generate"
	"fuseline/engine/operator"
	"fuseline/engine/plan"
	"fuseline/engine/vector"
	"fuseline/fusion/stage"
)

// stepper is a step as a lane runs it.
type stepper interface {
	operator.Step

	// bind comes before each task, with the number that the task's partition has at this step.
	bind(partition int)
}

func (l *lane) newStepper(step *stage.Step) stepper {
	switch op := step.Op.(type) {
	case *stage.Program:
		key := machineKey{op.Code.Program, step.Depth}
		if l.machines[key] == nil {
			l.machines[key] = l.newMachine(op.Code)

			// A helper that had to wait out the caller's whole tile for each crossing would stand idle half the time.
			if l.stage.Wide && l.worker.isCaller {
				l.machines[key].Between = l.worker.run.crew.queue.Serve
			}
		}
		return &programStep{machine: l.machines[key], code: op.Code, host: l.worker, exits: make([]int64, len(op.Runs))}
	case *stage.Probe:
		return l.newProbe(op)
	case *stage.Generate:
		return plainStep{generate.New(op.Node, plan.Types(op.Repeated))}
	case *stage.Limit:
		return plainStep{&limitStep{limitState: l.worker.run.limits[step]}}
	case *stage.Scatter:
		return plainStep{l.worker.run.scatters[step]}
	default:
		return plainStep{&passStep{}}
	}
}

func (l *lane) newMachine(code *eval.Code) *eval.Machine {
	m := eval.NewMachine(code.Program, &l.worker.run.stopped)
	m.Room = eval.Room{Bytes: l.worker.run.config.TileBytes, Huge: l.enterHuge}
	return m
}

// plainStep is a step that is the same in every partition.
type plainStep struct{ operator.Step }

func (plainStep) bind(int) {}

type programStep struct {
	machine *eval.Machine
	code    *eval.Code
	host    eval.Host
	exits   []int64 // the rows out of each arm of a shared scan
}

func (s *programStep) bind(partition int)   { s.machine.Bind(s.code, partition, s.host) }
func (s *programStep) Push(in *vector.Tile) { s.machine.Start(in, in.Len, in.Live) }

func (s *programStep) Next() (*vector.Tile, error) {
	tile, exit, err := s.machine.Next()
	if tile != nil && len(s.exits) > 1 {
		s.exits[exit] += int64(tile.Live.Count())
	}
	return tile, err
}

// probeStep is a probe with a condition, which is a program too.
type probeStep struct {
	operator.Step
	condition programStep
}

func (s *probeStep) bind(partition int) { s.condition.bind(partition) }

func (l *lane) newProbe(op *stage.Probe) stepper {
	table := l.worker.run.joinTable(op.Build)
	if op.Condition == nil {
		return plainStep{table.NewProbe(nil)}
	}

	machine := l.newMachine(op.Condition)
	return &probeStep{
		Step:      table.NewProbe(&eval.Predicate{Machine: machine}),
		condition: programStep{machine: machine, code: op.Condition, host: l.worker},
	}
}

// passStep hands each tile on untouched. That is all that a fused union does.
type passStep struct {
	tile *vector.Tile
}

func (s *passStep) Push(in *vector.Tile) { s.tile = in }

func (s *passStep) Next() (*vector.Tile, error) {
	tile := s.tile
	s.tile = nil
	return tile, nil
}

// errEnough is a limit's word to its lane that the task can be dropped, with any error that was waiting in it.
var errEnough = errors.New("the limit has all its rows")

// limitState is a run's count for one limit. The stage is serial, so it needs no lock.
type limitState struct {
	skip, left int64 // left is plan.NoLimit if there is only an offset
}

type limitStep struct {
	*limitState
	passStep
	out vector.Tile
}

func (s *limitStep) Next() (*vector.Tile, error) {
	if s.left == 0 {
		return nil, errEnough
	}
	in, _ := s.passStep.Next()
	if in == nil {
		return nil, nil
	}

	s.out = vector.Tile{Len: in.Len, Live: append(s.out.Live[:0], in.Live...), Columns: in.Columns}
	if rows := int64(in.Live.Count()); s.skip == 0 && (s.left == plan.NoLimit || rows <= s.left) {
		s.left = max(s.left-rows, plan.NoLimit)
		return &s.out, nil
	}

	for row := range in.Live.Rows() {
		switch {
		case s.skip > 0:
			s.skip--
			s.out.Live.Clear(row)
		case s.left == 0:
			s.out.Live.Clear(row)
		case s.left > 0:
			s.left--
		}
	}
	return &s.out, nil
}
