package stage

import (
	"slices"

	"fuseline/engine/library"
	"fuseline/engine/plan"
	"fuseline/engine/source"
	"fuseline/fusion/program"
)

// Scatter turns rows into the blocks of an exchange.
type Scatter struct {
	Node *plan.Exchange
}

func (*Scatter) isOp() {}

// feedExchange adds a scatter, and after the branches below it one for the rows that it still holds when they end.
func (c *cutter) feedExchange(run *program.Run, node *plan.Exchange, f flow) int {
	run.Inputs = node.Columns
	f = c.through(run, f)

	below := c.addStep(&Scatter{node}, f)
	scatter := below.next
	below.stage.Serial, below.ordered, below.sieves, below.wanted = true, true, nil, 0
	partitions := c.feed(program.Below(node.Input, slices.Concat(plan.Refs(node.Input.Output()), exprsOf(node))), below)

	f = c.addRun(identity(node.Columns), node.Columns, f)
	f.base += max(partitions-1, 0)
	c.attach(Source{Scatter: scatter, Columns: node.Columns}, f)
	return max(partitions, 1)
}

// Keeping says that the join table of a stage follows from a lasting input alone, so that runs may share it.
type Keeping struct {
	Input *source.Placeholder
	Probe *Probe

	// Columns are the table's, over stand-ins for the input's that are the same in every query.
	Columns []plan.Expr
}

// BuildsAlike reports whether two stages make the same table of the same rows.
func (k *Keeping) BuildsAlike(other *Keeping) bool {
	return k.Probe.Spec.BuildsAlike(other.Probe.Spec) && slices.EqualFunc(k.Columns, other.Columns, plan.Equal)
}

// keepingOf returns nil if a join's table depends on the run.
func keepingOf(probe *Probe, build side) *Keeping {
	input := lastingInput(build.node)
	if input == nil || probe.Spec.HasRemainder() {
		return nil
	}

	scan, standIns := build.node.(*plan.Scan), map[plan.ColumnID]plan.Expr{}
	for i, column := range scan.Columns {
		standIns[column.ID] = &plan.Column{ID: plan.ColumnID(-1 - scan.Fields[i]), T: column.T}
	}

	keeping := &Keeping{Input: input, Probe: probe}
	for _, e := range build.columns() {
		if library.IsVolatile(e) || plan.Contains(e, comesFromRun) {
			return nil
		}
		keeping.Columns = append(keeping.Columns, plan.Substitute(e, standIns))
	}
	return keeping
}

// lastingInput returns nil unless a node is a scan of one.
func lastingInput(node plan.Node) *source.Placeholder {
	if scan, ok := node.(*plan.Scan); ok {
		if input, ok := scan.Table.(*source.Placeholder); ok && input.Lasting {
			return input
		}
	}
	return nil
}

func comesFromRun(e plan.Expr) bool {
	switch e.(type) {
	case *plan.Param, *plan.Subquery, *plan.Detour:
		return true
	default:
		return false
	}
}
