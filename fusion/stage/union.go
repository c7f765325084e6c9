package stage

import (
	"slices"

	"fuseline/engine/plan"
	"fuseline/fusion/program"
	"fuseline/fusion/sharing"
)

// feedUnion leads every branch of a union to one step. A branch computes only the wanted columns, and is free to hold
// joins, further unions, or anything else.
func (c *cutter) feedUnion(node *plan.Union, wanted []*plan.Column, f flow) int {
	union := &Union{Inlets: make([][]Inlet, len(node.Branches)), Label: node.Label}
	f = c.addStep(union, f)

	places := positions(node.Columns, wanted)
	runs, numbers := make([]*program.Run, len(node.Branches)), map[*program.Run]int{}
	for i, branch := range node.Branches {
		output := branch.Output()
		runs[i] = program.Below(branch, plan.Refs(pick(output, places)))
		runs[i].Sieves = moveSieves(f.sieves, func(column *plan.Column) *plan.Column {
			return output[indexOf(node.Columns, column)]
		})
		numbers[runs[i]] = i
	}

	total := 0
	for _, group := range c.group(runs, f) {
		branch := f
		if !node.Aligned {
			branch.base += total
		}

		known := len(c.inlets[f.next])
		partitions := c.feedBranch(group, wanted, branch)
		for arm, run := range group {
			for _, step := range c.inlets[f.next][known:] {
				union.Inlets[numbers[run]] = append(union.Inlets[numbers[run]], Inlet{step, arm})
			}
		}

		if node.Aligned {
			total = max(total, partitions)
		} else {
			total += partitions
		}
	}

	// Branches run one after another, so state above an aligned union would see each partition several times over.
	if node.Aligned && f.volatile && total > 1 {
		c.refuse("A nondeterministic expression above an aligned union of several partitions, in one run,")
	}
	return total
}

// group returns the runs that are read together. Sharing interleaves rows, so it needs a sink that ignores order.
func (c *cutter) group(runs []*program.Run, f flow) [][]*program.Run {
	if c.FuseUnions && !f.ordered {
		return sharing.Group(runs)
	}
	return slices.Collect(slices.Chunk(runs, 1))
}

func (c *cutter) feedBranch(runs []*program.Run, columns []*plan.Column, f flow) int {
	if len(runs) > 1 {
		return c.feedShared(runs, f)
	}

	run := runs[0]
	f.sieves, run.Sieves = run.Sieves, nil
	if c.FuseUnions {
		return c.feed(run, f)
	}

	below := f
	below.stage, below.next, below.base = &Stage{Sink: Sink{Kind: HandOver, Name: "hand-over"}}, nil, 0
	partitions := c.feed(run, below)
	c.graph.Stages = append(c.graph.Stages, below.stage)

	// The stage above drives this one, and cannot wait for a join's probes to end in the middle of claiming a morsel.
	hasRemainder := slices.ContainsFunc(below.stage.Branches, func(b *Branch) bool { return b.Source.Remainder })
	f.stage.Serial = f.stage.Serial || below.stage.Serial || hasRemainder
	f.stage.Volatile = f.stage.Volatile || below.stage.Volatile
	c.addBranch(Source{Stage: below.stage, Columns: columns}, identity(columns), f)
	return partitions
}

func identity(columns []*plan.Column) *program.Run {
	return &program.Run{Inputs: columns, Exits: [][]plan.Expr{plan.Refs(columns)}}
}

func (c *cutter) feedShared(runs []*program.Run, f flow) int {
	for _, run := range runs {
		f.sieves = run.Sieves
		run.Sieves = c.enter(run, f).sieves
	}

	scan := sharing.Compile(runs)
	c.attach(Source{
		Table: scan.Table, Name: scan.Name, Columns: scan.Columns, Fields: scan.Fields, Condition: scan.Condition,
	}, c.addProgram(scan.Code, f, runs...))
	return len(runs) * scan.Table.Partitions()
}
