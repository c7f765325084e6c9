package optimizer

import (
	"slices"

	"fuseline/engine/library"
	"fuseline/engine/plan"
)

// deferProjections lifts what can fail out of the projections below a join, a generator, a filter or a limit, so
// that a row which is dropped there raises nothing, as in Spark's generated code:
//
//	Join (Project k, 10 / x AS q ...) ...   becomes   Project 10 / x AS q, ... (Join (Project k, x ...) ...)
//
// What the join itself reads stays below, and so does a side that an outer join pads.
func deferProjections(_ *query, root plan.Node) plan.Node {
	return bottomUp(root, func(n plan.Node) plan.Node {
		if project, ok := n.(*plan.Project); ok {
			if below, ok := project.Input.(*plan.Project); ok {
				mergeProjections(project, below) // so that what has been lifted can go on
			}
			if union, ok := project.Input.(*plan.Union); ok && guardsBranches(project, union) {
				return intoBranches(project, union)
			}
		}

		sides := slices.DeleteFunc(unpaddedInputs(n), func(side *plan.Node) bool {
			project, ok := (*side).(*plan.Project)
			return !ok || isVolatile(project) || !slices.ContainsFunc(project.Items, needsGuard)
		})
		if len(sides) == 0 {
			return n
		}

		output, used := n.Output(), usedBy(n)
		var lifted []plan.Item
		for _, side := range sides {
			lifted = append(lifted, lift((*side).(*plan.Project), used)...)
		}

		items, defined := plan.Pass(output), definitions(lifted)
		for i, item := range items {
			items[i].Expr = plan.Substitute(item.Expr, defined)
		}
		return &plan.Project{Input: n, Items: items}
	})
}

// guardsBranches reports whether a projection may do without the value of something that can fail in a branch below.
func guardsBranches(project *plan.Project, union *plan.Union) bool {
	atTimes := plan.ColumnSet{}
	for _, item := range project.Items {
		if library.IsVolatile(item.Expr) || hasSubquery(item.Expr) {
			return false
		}
		addUsedAtTimes(atTimes, item.Expr)
	}

	return len(atTimes) > 0 && slices.ContainsFunc(union.Branches, func(branch plan.Node) bool {
		top, ok := branch.(*plan.Project)
		return ok && slices.ContainsFunc(alongside(top.Items, union.Columns, atTimes), needsGuard)
	})
}

// addUsedAtTimes adds the columns that e reads behind an operand that is no literal, which may decide it or be NULL.
func addUsedAtTimes(used plan.ColumnSet, e plan.Expr) {
	operands, guarded := e.Operands(), false
	if call, ok := e.(*plan.Call); ok && library.Lookup(call.Name).DivisorFirst {
		operands = []plan.Expr{operands[1], operands[0]}
	}

	for _, operand := range operands {
		if _, isLambda := operand.(*plan.Lambda); guarded || isLambda {
			used.AddUsed(operand)
		} else {
			addUsedAtTimes(used, operand)
			guarded = isVariable(operand)
		}
	}
}

// intoBranches has each branch of a union compute the projection above it, as in Spark.
func intoBranches(project *plan.Project, union *plan.Union) plan.Node {
	for i, branch := range union.Branches {
		own, defined := &plan.Project{Input: branch}, inBranch(union, branch)
		for _, item := range project.Items {
			as := plan.NewColumn(item.As.Name, item.As.T)
			own.Items = append(own.Items, plan.Item{Expr: plan.Substitute(item.Expr, defined), As: as})
		}
		if below, ok := branch.(*plan.Project); ok {
			mergeProjections(own, below)
		}
		union.Branches[i] = own
	}

	union.Columns = project.Output()
	return union
}

// deferToReaders takes what can fail out of the projection on top of a shared plan, and has each reader compute it, for
// the rows that it keeps.
func deferToReaders(q *query) {
	// What each field of a shared plan was, in terms of its output now.
	fields := map[*plan.Shared][]plan.Expr{}

	for _, tree := range q.trees() {
		*tree = bottomUp(*tree, func(n plan.Node) plan.Node {
			reuse, ok := n.(*plan.Reuse)
			if !ok {
				return n
			}
			if _, seen := fields[reuse.Shared]; !seen {
				fields[reuse.Shared] = liftFrom(reuse.Shared)
			}
			if fields[reuse.Shared] == nil {
				return n
			}
			return computing(reuse, fields[reuse.Shared])
		})
	}
}

// liftFrom returns nil if there is nothing to lift.
func liftFrom(shared *plan.Shared) (fields []plan.Expr) {
	project, ok := shared.Plan.(*plan.Project)
	if !ok || isVolatile(project) || !slices.ContainsFunc(project.Items, needsGuard) {
		return nil
	}

	output := project.Output()
	defined := definitions(lift(project, nil))
	for _, column := range output {
		fields = append(fields, plan.Substitute(column, defined))
	}
	return fields
}

// computing returns a projection that gives a reader's columns from the shared plan as it is now.
func computing(reuse *plan.Reuse, fields []plan.Expr) plan.Node {
	var columns []*plan.Column
	own := map[plan.ColumnID]plan.Expr{}
	for i, column := range reuse.Shared.Plan.Output() {
		columns = append(columns, plan.NewColumn(column.Name, column.T))
		own[column.ID] = columns[i]
	}

	project := &plan.Project{Input: reading(reuse.Shared, 0, columns)}
	for i, column := range reuse.Columns {
		project.Items = append(project.Items, plan.Item{Expr: plan.Substitute(fields[reuse.Fields[i]], own), As: column})
	}
	return project
}

func needsGuard(item plan.Item) bool { return library.NeedsGuard(item.Expr) }

func unpaddedInputs(n plan.Node) []*plan.Node {
	switch n := n.(type) {
	case *plan.Generate, *plan.Filter, *plan.Limit:
		return n.Inputs()
	case *plan.Join:
		switch n.Kind {
		case plan.Inner:
			return n.Inputs()
		case plan.RightOuter:
			return []*plan.Node{&n.Right}
		case plan.FullOuter:
		default:
			return []*plan.Node{&n.Left}
		}
	}
	return nil
}

// lift takes the guarded items that are not used out of a projection, and has it pass on what they read.
func lift(project *plan.Project, used plan.ColumnSet) (lifted []plan.Item) {
	needs := plan.ColumnSet{}
	project.Items = slices.DeleteFunc(project.Items, func(item plan.Item) bool {
		if used[item.As.ID] || !needsGuard(item) {
			return false
		}
		lifted = append(lifted, item)
		needs.AddUsed(item.Expr)
		return true
	})

	for _, item := range project.Items {
		delete(needs, item.As.ID)
	}
	project.Items = append(project.Items, plan.Pass(needs.Keep(project.Input.Output()))...)
	return lifted
}
