package stage

import (
	"slices"

	"fuseline/engine/plan"
	"fuseline/engine/source"
)

// spool gives each one-shot table that is read more than once a first stage of its own, which keeps its rows for them.
func (c *cutter) spool() {
	var tables []source.Table
	readers := map[source.Table][]*Source{}
	reread := c.rereadBranches()
	for _, branch := range c.graph.Branches {
		if table := branch.Source.Table; table != nil {
			if input, ok := table.(*source.Placeholder); ok && readers[table] == nil {
				c.graph.Inputs = append(c.graph.Inputs, input)
			}
			readers[table] = append(readers[table], &branch.Source)
			if table.OneShot() && (len(readers[table]) > 1 || reread[branch]) && !slices.Contains(tables, table) {
				tables = append(tables, table)
			}
		}
	}

	stages := c.graph.Stages
	c.graph.Stages = nil
	for _, table := range tables {
		c.spoolTable(table, readers[table])
	}
	c.graph.Stages = append(c.graph.Stages, stages...)
}

func (c *cutter) spoolTable(table source.Table, readers []*Source) {
	scan := &plan.Scan{Table: table, Name: readers[0].Name}
	places := map[int]int{}
	for _, reader := range readers {
		for i, field := range reader.Fields {
			if _, ok := places[field]; !ok {
				places[field] = len(scan.Fields)
				scan.Fields, scan.Columns = append(scan.Fields, field), append(scan.Columns, reader.Columns[i])
			}
		}
	}
	stage := c.cutHeld("spool", nil, scan, plan.Refs(scan.Columns), flow{ordered: true}, openBuffer(plan.Types(scan.Columns)))

	for _, reader := range readers {
		fields := slices.Clone(reader.Fields)
		for i, field := range fields {
			fields[i] = places[field]
		}
		*reader = Source{Stage: stage, Name: reader.Name, Columns: reader.Columns, Fields: fields}
	}
}

// finish numbers the stages, and finds the last that needs each one's sink.
func (c *cutter) finish() {
	for id, stage := range c.graph.Stages {
		stage.ID = id
	}

	freed := map[*Stage]bool{}
	for _, stage := range slices.Backward(c.graph.Stages) {
		if stage.IsDriven() {
			continue
		}
		stage.EachNeed(func(needed *Stage) {
			if !freed[needed] && needed.Sink.Kind == Held {
				freed[needed], stage.Frees = true, append(stage.Frees, needed)
			}
		})
	}
}

// EachNeed visits the stages whose operators this one reads, itself or through a stage that it drives.
func (s *Stage) EachNeed(visit func(*Stage)) {
	if s.Loop != nil {
		visit(s.Loop.Round)
		for _, inner := range s.Loop.Body {
			visit(inner)
			inner.EachNeed(visit)
		}
	}

	seen := map[*Step]bool{}
	for _, branch := range s.Branches {
		switch from := branch.Source.Stage; {
		case from == nil:
		case from.Sink.Kind == HandOver:
			from.EachNeed(visit)
		default:
			visit(from)
		}

		for _, run := range branch.First.Op.(*Program).Runs {
			for _, sieve := range run.Sieves {
				if key, ok := sieve.Token.(Key); ok {
					visit(key.Build)
				}
			}
		}
		for step := branch.First; step != nil && !seen[step]; step = step.Next {
			seen[step] = true
			if probe, ok := step.Op.(*Probe); ok {
				visit(probe.Build)
			}
		}
	}
}
