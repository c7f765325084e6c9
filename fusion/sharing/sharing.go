// Package sharing lets the branches of a union that read the same table read it once.
//
// A shared scan is one program with an arm for each branch. The arms decode each column once and compute each common
// subexpression once, while each keeps its own mask. Rows come out tile by tile instead of branch by branch, so the
// caller shares only where nothing above can see their order.
package sharing

import (
	"fuseline/engine/eval"
	"fuseline/engine/plan"
	"fuseline/engine/prune"
	"fuseline/engine/source"
	"fuseline/fusion/program"
)

// Group sorts runs by their footprints, in the order of the groups' first members. Most groups have one.
func Group(runs []*program.Run) [][]*program.Run {
	readers := map[source.Table]int{}
	for _, run := range runs {
		if scan, ok := run.Base.(*plan.Scan); ok {
			readers[scan.Table]++
		}
	}

	var groups [][]*program.Run
	places := map[prune.Footprint]int{}
	for _, run := range runs {
		if scan, ok := run.Base.(*plan.Scan); ok && readers[scan.Table] > 1 && !run.IsVolatile() {
			k := prune.FootprintOf(scan, run.Condition())
			if place, ok := places[k]; ok {
				groups[place] = append(groups[place], run)
				continue
			}
			places[k] = len(groups)
		}
		groups = append(groups, []*program.Run{run})
	}
	return groups
}

// Scan is a table read once for several runs.
type Scan struct {
	plan.Scan           // every field that some run reads
	Condition plan.Expr // what a row must pass to matter to some run, or nil
	Code      *eval.Code
}

// Compile compiles a group into one program, whose exits are those of its runs, in order.
func Compile(runs []*program.Run) *Scan {
	first := runs[0].Base.(*plan.Scan)
	shared := &Scan{Scan: plan.Scan{Table: first.Table, Name: first.Name}}

	renames := make([][]plan.Item, len(runs))
	columns, readers := map[int]*plan.Column{}, map[plan.Expr]int{}
	for i, run := range runs {
		scan, inputs := run.Base.(*plan.Scan), plan.SetOf(run.Inputs)
		for j, column := range scan.Columns {
			if !inputs[column.ID] {
				continue
			}

			field := scan.Fields[j]
			if columns[field] == nil {
				columns[field] = plan.NewColumn(column.Name, column.T)
				shared.Fields, shared.Columns = append(shared.Fields, field), append(shared.Columns, columns[field])
			}
			renames[i] = append(renames[i], plan.Item{Expr: columns[field], As: column})
			readers[columns[field]]++
		}
	}

	b := eval.NewBuilder(shared.Columns)
	for i, run := range runs {
		var private []*plan.Column
		for _, rename := range renames[i] {
			if readers[rename.Expr] == 1 {
				private = append(private, rename.Expr.(*plan.Column))
			}
		}
		b.Arm(private, func() {
			b.Project(renames[i])
			run.Build(b)
		})
	}

	shared.Condition, shared.Code = anyCondition(runs, renames), b.Finish()
	return shared
}

func anyCondition(runs []*program.Run, renames [][]plan.Item) plan.Expr {
	conditions := make([]plan.Expr, len(runs))
	for i, run := range runs {
		condition := run.Condition()
		if condition == nil {
			return nil
		}

		shared := map[plan.ColumnID]plan.Expr{}
		for _, rename := range renames[i] {
			shared[rename.As.ID] = rename.Expr
		}
		conditions[i] = plan.Substitute(condition, shared)
	}
	return plan.Test(plan.Or, conditions...)
}
