package stage

import (
	"slices"

	"fuseline/engine/eval"
	"fuseline/engine/join"
	"fuseline/engine/library"
	"fuseline/engine/operator"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/fusion/program"
)

// side is one input of a join.
type side struct {
	node    plan.Node
	keys    []plan.Expr
	used    []*plan.Column        // what the condition or the steps above need of it
	payload []*plan.Column        // those of them that are no key
	places  map[plan.ColumnID]int // where its tiles have each column
}

// carry gives a place to each of the side's columns that is used.
func (s *side) carry(used plan.ColumnSet) {
	s.used, s.places = used.Keep(s.node.Output()), map[plan.ColumnID]int{}
	for i, key := range s.keys {
		if column, ok := key.(*plan.Column); ok {
			s.places[column.ID] = i
		}
	}

	for _, column := range s.used {
		if _, ok := s.places[column.ID]; !ok {
			s.places[column.ID] = len(s.keys) + len(s.payload)
			s.payload = append(s.payload, column)
		}
	}
}

func (s side) columns() []plan.Expr { return slices.Concat(s.keys, plan.Refs(s.payload)) }

// feedJoin cuts the build side off as a stage, and makes the probe a step of this one.
func (c *cutter) feedJoin(node *plan.Join, wanted []*plan.Column, f flow) int {
	used, tested := plan.SetOf(wanted), plan.ColumnSet{}
	if node.Condition != nil {
		used.AddUsed(node.Condition)
		tested.AddUsed(node.Condition)
	}
	probe, build := sidesOf(node, used)
	testedColumns := tested.Keep(slices.Concat(probe.used, build.used))

	spec := join.Spec{
		Kind: node.Kind, BuildLeft: node.BuildLeft, NullAware: node.NullAware,
		Keys: plan.Types(probe.keys), Probe: plan.Types(probe.payload), Build: plan.Types(build.payload),
		Condition: locate(node, testedColumns, probe, build), Output: locate(node, wanted, probe, build),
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

func sidesOf(node *plan.Join, used plan.ColumnSet) (probe, build side) {
	probe, build = side{node: node.Left}, side{node: node.Right}
	for _, key := range node.Keys {
		probe.keys, build.keys = append(probe.keys, key.Left), append(build.keys, key.Right)
	}
	probe.carry(used)
	build.carry(used)

	if node.BuildLeft {
		return build, probe
	}
	return probe, build
}

func locate(node *plan.Join, columns []*plan.Column, probe, build side) []join.Column {
	located := make([]join.Column, len(columns))
	for i, column := range columns {
		inProbe, isProbes := probe.places[column.ID]
		inBuild, isBuilds := build.places[column.ID]

		switch {
		case isProbes:
			located[i] = join.Column{Side: join.ProbeSide, Index: inProbe}
		case !isBuilds:
			located[i] = join.Column{Side: join.MarkSide}
		case node.Kind == plan.Inner && inBuild < len(build.keys) && isInteger(column.T):
			// The probe's key has the same value, and is at hand.
			located[i] = join.Column{Side: join.ProbeSide, Index: inBuild}
		default:
			located[i] = join.Column{Side: join.BuildSide, Index: inBuild}
		}
	}
	return located
}

func isInteger(t *types.Type) bool { return t.IsInteger() || t.IsDatetime() }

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
