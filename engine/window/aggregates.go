package window

import (
	"fuseline/engine/aggregate"
	"fuseline/engine/vector"
)

// aggregator computes an aggregate over some frames, which follow those of the call before.
type aggregator interface {
	aggregate(out *vector.Vector, frames []run) error
}

// bindAggregate computes a frame once for a run of rows that share it, as peers and whole partitions do.
func bindAggregate(j *job) evaluator {
	var a aggregator = &collector{feeder: newFeeder(j), result: vector.New(j.Call.T)}
	if !aggregate.Lookup(j.Call.Name).Collects {
		a = newSlider(j)
	}

	framer, results := newFramer(j), vector.New(j.Call.T)
	var distinct []run
	var choices []int32

	return func(out *vector.Vector, places []place) error {
		frames, err := framer.frames(places)
		if err != nil {
			return err
		}

		distinct, choices = distinct[:0], choices[:0]
		for i, frame := range frames {
			if i == 0 || frame != distinct[len(distinct)-1] {
				distinct = append(distinct, frame)
			}
			choices = append(choices, int32(len(distinct)-1))
		}

		if len(distinct) == len(places) {
			return a.aggregate(out, distinct)
		}
		if err := a.aggregate(results, distinct); err != nil {
			return err
		}
		out.Gather(results, choices)
		return nil
	}
}

// feeder gathers changes to a job's states, and makes them a tile at a time. After an error it drops them.
type feeder struct {
	*job
	inputs []*vector.Vector
	live   vector.Bits

	addedRows, targets []int32 // the updates that wait
	to, from           []int32 // the merges, which come after them
	err                error
}

func newFeeder(j *job) feeder {
	f := feeder{job: j}
	for _, arg := range j.Call.Args {
		f.inputs = append(f.inputs, vector.New(arg.Type()))
	}
	return f
}

// add adds the rows at some positions to a state that no waiting merge touches.
func (f *feeder) add(state int32, positions run) {
	for position := positions.start; position < positions.end; position++ {
		f.addedRows, f.targets = append(f.addedRows, f.rowAt(position)), append(f.targets, state)
		if len(f.targets) == vector.TileRows {
			f.flush()
		}
	}
}

// merge adds one state to another, as if its rows came after that one's.
func (f *feeder) merge(to, from int32) {
	f.to, f.from = append(f.to, to), append(f.from, from)
	if len(f.to) == 4*vector.TileRows {
		f.flush()
	}
}

func (f *feeder) flush() {
	if f.err == nil {
		f.err = f.rt.Err()
	}
	if f.err == nil && len(f.targets) > 0 {
		for i, arg := range f.args {
			f.gather(f.inputs[i], arg, f.addedRows)
		}
		f.live = f.live.All(len(f.targets))
		f.err = f.states.Update(f.targets, f.inputs, f.live)
	}
	if f.err == nil && len(f.to) > 0 {
		f.err = f.states.Merge(f.to, f.from)
	}
	f.addedRows, f.targets, f.to, f.from = f.addedRows[:0], f.targets[:0], f.to[:0], f.from[:0]
}

// results sets out to the results of the first n states, once all that waits is done.
func (f *feeder) results(out *vector.Vector, n int) error {
	if f.flush(); f.err != nil {
		return f.err
	}
	return f.states.Results(out, 0, n)
}

// collector is the aggregator for states that grow with their rows, which it would cost too much to keep many of. It
// has one, which it starts again whenever the start of the frame moves.
type collector struct {
	feeder
	held    run
	result  *vector.Vector
	started bool
	added   int // rows since the buffers of the states were last freed
}

func (c *collector) aggregate(out *vector.Vector, frames []run) error {
	out.Reset(len(frames))

	for i, frame := range frames {
		if !c.started || frame != c.held {
			if err := c.collect(frame); err != nil {
				return err
			}
		}
		out.Set(i, c.result, 0)
	}
	return nil
}

func (c *collector) collect(frame run) error {
	switch {
	case c.started && frame.start == c.held.start:
	case c.started && c.added < 16*vector.TileRows:
		c.states.Clear(0, 1)
		c.held.end = frame.start
	default:
		c.err, c.started, c.added = c.states.Reset(1), true, 0
		c.held.end = frame.start
	}

	c.add(0, run{c.held.end, frame.end})
	c.added += int(frame.end - c.held.end)
	c.held = frame
	return c.results(c.result, 1)
}
