package schedule

import (
	"slices"

	"fuseline/engine/join"
	"fuseline/fusion/stage"
)

// A probe whose table has spilled gives nothing for the rows that reach it. Once the last branch that leads to it has
// been read, the parts of its join become tasks, which enter the stage at the probe. Their rows may reach another such
// probe, so each join waits for those below it.

// debts is the joins whose turn it is, after one branch.
type debts struct {
	probes []*stage.Branch // a branch that starts at each, the lowest first
	parts  []*join.Part    // of the first of them
	isOpen bool            // its parts have been asked for
}

// spilledTable returns the table of a step, if it is a probe and that is on disk.
func (r *Run) spilledTable(step *stage.Step) *join.Table {
	if probe, ok := step.Op.(*stage.Probe); ok && r.joinTable(probe.Build).IsSpilled() {
		return r.joinTable(probe.Build)
	}
	return nil
}

// debtsAfter finds the probes that a branch leads to and the next does not. Those that lead to a step are side by side.
func (d *dispenser) debtsAfter(i int) (owed debts) {
	branches := d.stage.Branches

	var other *stage.Step
	if i+1 < len(branches) {
		other = branches[i+1].First
	}
	for step := branches[i].First; step != nil; step = step.Next {
		for other != nil && other.Depth > step.Depth {
			other = other.Next
		}
		if other == step {
			break
		}
		if d.run.spilledTable(step) != nil {
			entry := &stage.Branch{ID: branches[i].ID, First: step, Base: step.Op.(*stage.Probe).LastPartition}
			owed.probes = append(owed.probes, entry)
		}
	}
	return owed
}

// nextPart returns the next task of the joins that are owed, or else whether one must wait until no task is active.
func (d *dispenser) nextPart() (t *task, barred bool, err error) {
	for owed := &d.owed; len(owed.probes) > 0; *owed = (debts{probes: owed.probes[1:]}) {
		entry := owed.probes[0]
		if !owed.isOpen {
			if !d.barred {
				return nil, true, nil
			}
			if owed.parts, err = d.run.spilledTable(entry.First).Parts(); err != nil {
				return nil, false, err
			}
			owed.isOpen = true
		}

		if len(owed.parts) > 0 && !d.run.isFutile(entry) {
			t, owed.parts = &task{from: d, branch: entry, part: owed.parts[0]}, owed.parts[1:]
			return t, false, nil
		}
	}
	return nil, false, nil
}

// drivesDeferrer reports whether a stage that hands its rows over to s has a probe that defers. As with a remainder,
// only a lone worker can wait for that in the middle of claiming a morsel.
func (r *Run) drivesDeferrer(s *stage.Stage) bool {
	return slices.ContainsFunc(s.Branches, func(branch *stage.Branch) bool {
		below := branch.Source.Stage
		return below != nil && below.Sink.Kind == stage.HandOver &&
			(slices.ContainsFunc(below.Branches, r.defers) || r.drivesDeferrer(below))
	})
}

func (r *Run) defers(branch *stage.Branch) bool {
	for step := branch.First; step != nil; step = step.Next {
		if r.spilledTable(step) != nil {
			return true
		}
	}
	return false
}

func deferrerOf(s stepper) *join.Deferrer {
	if tested, ok := s.(*probeStep); ok {
		return tested.Step.(*join.Deferrer)
	}
	return s.(plainStep).Step.(*join.Deferrer)
}
