package stage

import (
	"slices"

	"fuseline/engine/eval"
	"fuseline/engine/join"
	"fuseline/engine/library"
	"fuseline/engine/operator"
	"fuseline/engine/plan"
	"fuseline/fusion/program"
)

// side is one input of a join.
type side struct {
	node    plan.Node
	keys    []plan.Expr
	payload []*plan.Column // what the condition or the steps above need of it
}

func (s side) columns() []plan.Expr { return slices.Concat(s.keys, plan.Refs(s.payload)) }

// feedJoin cuts the build side off as a stage, and makes the probe a step of this one.
func (c *cutter) feedJoin(node *plan.Join, wanted []*plan.Column, f flow) int {
	tested := plan.ColumnSet{}
	if node.Condition != nil {
		tested.AddUsed(node.Condition)
	}
	probe, build := sidesOf(node, wanted, tested)
	testedColumns := tested.Keep(slices.Concat(probe.payload, build.payload))

	spec := join.Spec{
		Kind: node.Kind, BuildLeft: node.BuildLeft, NullAware: node.NullAware,
		Keys: plan.Types(probe.keys), Probe: plan.Types(probe.payload), Build: plan.Types(build.payload),
		Condition: locate(testedColumns, probe, build), Output: locate(wanted, probe, build),
	}
	for _, key := range node.Keys {
		spec.NullSafe = append(spec.NullSafe, key.NullSafe)
	}

	op := &Probe{Node: node, Spec: spec}
	if node.Condition != nil {
		c.prepareConstants(node.Condition)
		op.Condition = eval.CompilePredicate(node.Condition, testedColumns)
		if c.addSites(op.Condition, f); library.IsVolatile(node.Condition) {
			f = f.throughState()
		}
	}

	// A host may count on the order of the rows that meet a broadcast, which spilling would lose.
	resides := lastingInput(build.node) != nil
	sink := Sink{Kind: Held, Name: "join table", Open: func(rt operator.Runtime) operator.Sink {
		table := join.NewTable(rt, spec)
		if resides {
			table.Reside()
		}
		return table
	}}
	keeping, building := keepingOf(op, build), flow{}
	if keeping == nil {
		building.sieves = passSieves(node, f.sieves, build, probe)
	}
	op.Build = c.cutStage(sink, build.node, build.columns(), building)
	op.Build.Keeping = keeping

	below := c.addStep(op, f)
	below.wanted, below.sieves = 0, append(passSieves(node, f.sieves, probe, build), op.sieves(probe)...)
	partitions := c.feed(program.Below(probe.node, probe.columns()), below)
	op.LastPartition = f.base + max(partitions-1, 0)

	if spec.HasRemainder() {
		// These rows continue the last partition.
		f = c.addRun(identity(wanted), wanted, f)
		f.base = op.LastPartition
		c.attach(Source{Stage: op.Build, Columns: wanted, Remainder: true}, f)
	}
	return max(partitions, 1)
}

func sidesOf(node *plan.Join, wanted []*plan.Column, tested plan.ColumnSet) (probe, build side) {
	used := plan.SetOf(wanted)
	for id := range tested {
		used[id] = true
	}

	probe = side{node: node.Left, payload: used.Keep(node.Left.Output())}
	build = side{node: node.Right, payload: used.Keep(node.Right.Output())}
	for _, key := range node.Keys {
		probe.keys, build.keys = append(probe.keys, key.Left), append(build.keys, key.Right)
	}

	if node.BuildLeft {
		return build, probe
	}
	return probe, build
}

func locate(columns []*plan.Column, probe, build side) []join.Column {
	places := map[plan.ColumnID]join.Column{}
	for i, column := range probe.payload {
		places[column.ID] = join.Column{Side: join.ProbeSide, Index: i}
	}
	for i, column := range build.payload {
		places[column.ID] = join.Column{Side: join.BuildSide, Index: i}
	}

	located := make([]join.Column, len(columns))
	for i, column := range columns {
		place, ok := places[column.ID]
		if !ok {
			place = join.Column{Side: join.MarkSide}
		}
		located[i] = place
	}
	return located
}

// DropsUnmatched reports whether a probe row without a match has no effect at all.
func (p *Probe) DropsUnmatched() bool {
	switch p.Node.Kind {
	case plan.Inner, plan.Semi:
		return true
	case plan.RightOuter:
		return !p.Node.BuildLeft
	case plan.FullOuter:
		return false
	default:
		return p.Node.BuildLeft && !p.Node.NullAware
	}
}
