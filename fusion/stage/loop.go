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

	// A stage that does not depend on the latest round runs once, before the loop. But a join's table that marks its
	// matches serves only one pass of probes.
	changes := map[*Stage]bool{loop.Round: true, last: true}
	for _, step := range loop.Steps {
		if probe, ok := step.Op.(*Probe); ok && probe.Spec.HasRemainder() {
			changes[probe.Build] = true
		}
	}
	for _, stage := range c.graph.Stages[firstStage:] {
		stage.eachNeed(func(needed *Stage) { changes[stage] = changes[stage] || changes[needed] })
		if changes[stage] && !stage.IsDriven() {
			stage.InLoop, loop.Body = true, append(loop.Body, stage)
		}
	}

	stage := &Stage{Sink: Sink{Kind: Held, Name: "recursion", Open: open}, Loop: loop}
	c.graph.Stages = append(c.graph.Stages, stage)
	return stage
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
