package stage

import (
	"slices"

	"fuseline/engine/plan"
)

// Loop is the rounds of a recursion.
type Loop struct {
	*plan.Rounds
	Columns int
	Wanted  int64 // the rows after which it may stop, unless 0

	// Round gives the first round. From then on its sink is the latest one, which is where the body finds it.
	Round *Stage

	// Body is the stages of one round. The last gives its rows.
	Body  []*Stage
	Steps []*Step
}

// IsDriven reports whether a stage is run by another, and not in its own turn.
func (s *Stage) IsDriven() bool { return s.Sink.Kind == HandOver || s.InLoop }

func (c *cutter) cutRecursion(node *plan.Recursion, above flow) *Stage {
	open := openBuffer(plan.Types(node.Columns))
	cutRound := func(name string, rows plan.Node) *Stage {
		return c.cutHeld(name, nil, rows, plan.Refs(rows.Output()), flow{ordered: true}, open)
	}

	loop := &Loop{Rounds: node.Rounds, Columns: len(node.Columns), Wanted: above.wanted}
	loop.Round = cutRound("latest round", node.Anchor)
	c.rounds[node.Rounds] = loop.Round

	firstStage, firstStep := len(c.graph.Stages), len(c.graph.Steps)
	last := cutRound("next round", node.Step)
	loop.Steps = slices.Clone(c.graph.Steps[firstStep:])

	changes := changing(c.graph.Stages[firstStage:], append(c.volatileIn(last, loop), loop.Round, last)...)
	for _, stage := range c.graph.Stages[firstStage:] {
		if changes[stage] && !stage.IsDriven() {
			stage.InLoop, loop.Body = true, append(loop.Body, stage)
		}
	}

	stage := &Stage{Sink: Sink{Kind: Held, Name: "recursion", Open: open}, Loop: loop}
	c.graph.Stages = append(c.graph.Stages, stage)
	return stage
}

// volatileIn returns the stages of a step that draw new values in every round. A shared plan or another recursion is no
// part of the step, although the step reads it.
func (c *cutter) volatileIn(last *Stage, loop *Loop) (volatile []*Stage) {
	seen := map[*Stage]bool{loop.Round: true}
	for _, stage := range c.shared {
		seen[stage] = true
	}

	var visit func(*Stage)
	visit = func(stage *Stage) {
		if seen[stage] || stage.Loop != nil {
			return
		}
		if seen[stage] = true; stage.Volatile {
			volatile = append(volatile, stage)
		}
		stage.EachNeed(visit)
	}
	visit(last)
	return volatile
}

// changing returns the stages that every round must run anew: the given ones, and those that need one that changes.
// The others run once, before the loop. A join's table that marks its matches serves only one pass of probes, so it
// changes with the stage that probes it.
func changing(stages []*Stage, given ...*Stage) map[*Stage]bool {
	changes := map[*Stage]bool{}
	for _, stage := range given {
		changes[stage] = true
	}

	for known := 0; known < len(changes); {
		known = len(changes)
		for _, stage := range stages {
			stage.EachNeed(func(needed *Stage) {
				if changes[needed] {
					changes[stage] = true
				}
			})
			if changes[stage] {
				stage.eachRemainder(func(table *Stage) { changes[table] = true })
			}
		}
	}
	return changes
}

// eachRemainder visits the join tables whose remainder a stage reads, itself or through a hand-over.
func (s *Stage) eachRemainder(visit func(*Stage)) {
	for _, branch := range s.Branches {
		switch from := branch.Source.Stage; {
		case branch.Source.Remainder:
			visit(from)
		case from != nil && from.Sink.Kind == HandOver:
			from.eachRemainder(visit)
		}
	}
}

// rereadBranches returns the branches that a run may read more than once.
func (c *cutter) rereadBranches() map[*Branch]bool {
	reread := map[*Branch]bool{}
	for _, stage := range c.graph.Stages {
		if stage.InLoop || stage.Sink.Kind == HandOver && len(c.rounds) > 0 {
			for _, branch := range stage.Branches {
				reread[branch] = true
			}
		}
	}
	return reread
}
