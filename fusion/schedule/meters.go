package schedule

import (
	"sync/atomic"
	"time"

	"fuseline/detour"
	"fuseline/fusion/stage"
)

// Meters is what a run has counted, by the numbers of its graph. It is complete once the run is closed.
type Meters struct {
	Stages   []time.Duration // on the caller's clock
	Branches []atomic.Int64  // rows read
	Steps    []StepMeter
	Sites    []detour.Meter
}

// StepMeter is what one step has done, summed over the workers.
type StepMeter struct {
	Rows int64         // out
	Arms []int64       // rows out of each branch of a shared scan
	Time time.Duration // if the run is timed; a branch's first step includes its source
}

// NewMeters returns meters that have counted nothing.
func NewMeters(g *stage.Graph) *Meters {
	return &Meters{
		Stages:   make([]time.Duration, len(g.Stages)),
		Branches: make([]atomic.Int64, len(g.Branches)),
		Steps:    make([]StepMeter, len(g.Steps)),
		Sites:    make([]detour.Meter, len(g.Sites)),
	}
}

// ReadMeters lends the meters to read, which keeps nothing of them.
func (r *Run) ReadMeters(read func(*Meters)) {
	r.metersMu.Lock()
	defer r.metersMu.Unlock()
	read(r.meters)
}

func (r *Run) timeStage(s *stage.Stage, start time.Time) {
	r.ReadMeters(func(m *Meters) { m.Stages[s.ID] += time.Since(start) })
}

func (r *Run) collect(l *lane) {
	r.ReadMeters(func(m *Meters) {
		for step, station := range l.stations {
			total := &m.Steps[step.ID]
			total.Rows += station.meter.Rows
			total.Time += station.meter.Time

			if program, ok := station.stepper.(*programStep); ok && len(program.exits) > 1 {
				if total.Arms == nil {
					total.Arms = make([]int64, len(program.exits))
				}
				for arm, rows := range program.exits {
					total.Arms[arm] += rows
				}
			}
		}
	})
}
