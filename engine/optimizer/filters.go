package optimizer

import (
	"slices"

	"fuseline/engine/library"
	"fuseline/engine/plan"
)

// maxGrowth is how many nodes a term may gain by taking in the definitions of a projection. It keeps a chain of
// projections, each using the last one twice, from doubling the term at every link.
const maxGrowth = 256

// maxGrownDepth is how deep that may make a term. It is rewritten at every link, so one that grows a little at each
// costs the square of this.
const maxGrownDepth = 48

// pushFilters moves each term of a filter as close to the scans as it may go, into every branch of a union:
//
//	Filter x > 1 (Union (Project a AS x ...) ...)   becomes   Union (Project a AS x (Filter a > 1 ...)) ...
//
// A term that needs a guard goes down only if all those before it do, and not below a join or a generator, unless it
// is an overtaker.
//
// A shared plan is filtered by what any of its readers wants, so readers go first.
func pushFilters(q *query) {
	wanted := map[*plan.Node][]plan.Expr{}
	for _, tree := range slices.Backward(q.trees()) {
		var terms []plan.Expr
		if conditions := wanted[tree]; conditions != nil {
			terms = termsOf(fold(plan.Test(plan.Or, append(conditions, plan.Bool(false))...)))
		}

		if *tree = push(*tree, terms); !q.isOneTree {
			noteWanted(*tree, plan.Bool(true), wanted)
		}
	}
}

// noteWanted adds, for each reader of a shared plan, the condition right above it, in terms of that plan's output.
func noteWanted(n plan.Node, condition plan.Expr, wanted map[*plan.Node][]plan.Expr) {
	switch n := n.(type) {
	case *plan.Filter:
		noteWanted(n.Input, n.Condition, wanted)
	case *plan.Reuse:
		output, defined := n.Shared.Plan.Output(), map[plan.ColumnID]plan.Expr{}
		for i, column := range n.Columns {
			defined[column.ID] = output[n.Fields[i]]
		}

		// A subquery in the condition may itself read the shared plan.
		terms, _ := split(plan.Conjuncts(condition), func(term plan.Expr) bool {
			return !library.IsVolatile(condition) && !library.NeedsGuard(term) && !hasSubquery(term)
		})
		implied := plan.Substitute(plan.Conjunction(append(terms, plan.Bool(true))), defined)
		wanted[&n.Shared.Plan] = append(wanted[&n.Shared.Plan], implied)
	default:
		for _, input := range n.Inputs() {
			noteWanted(*input, plan.Bool(true), wanted)
		}
	}
}

// push returns n filtered by the terms, in their order.
func push(n plan.Node, terms []plan.Expr) plan.Node {
	terms = slices.DeleteFunc(slices.Clone(terms), func(term plan.Expr) bool { return is(term, true) })
	if isEmpty(n) || slices.ContainsFunc(terms, func(term plan.Expr) bool { return !isVariable(term) }) {
		return emptied(n)
	}
	if len(terms) > 0 && isVolatile(n) {
		return settle(push(n, nil), terms)
	}

	switch n := n.(type) {
	case *plan.Filter:
		terms = append(termsOf(n.Condition), terms...)
		if join, ok := n.Input.(*plan.Join); ok && len(terms) >= longChain && !slices.ContainsFunc(terms, library.IsVolatile) {
			terms = deal(join, terms)
		}
		return push(n.Input, terms)
	case *plan.Project:
		return pushThroughProject(n, terms)
	case *plan.Union:
		return pushThroughUnion(n, terms)
	case *plan.Join:
		return pushThroughJoin(n, terms)
	case *plan.Aggregate:
		return pushThrough(n, &n.Input, terms, keyDefinitions(n))
	case *plan.Window:
		return pushThrough(n, &n.Input, terms, partitionColumns(n))
	case *plan.Sort:
		return pushThrough(n, &n.Input, terms, themselves(n.Input.Output()))
	case *plan.Generate:
		// An empty collection drops its row, so this is a guard.
		early := overtakers(terms, plan.SetOf(n.Input.Output()), n)
		free, guarded := split(terms, func(term plan.Expr) bool { return !library.NeedsGuard(term) || early[term] })
		return settle(pushThrough(n, &n.Input, free, themselves(n.Input.Output())), guarded)
	default:
		for _, input := range n.Inputs() {
			*input = push(*input, nil)
		}
		return settle(n, terms)
	}
}

// settle leaves terms above n, with the cheap ones that need no guard first.
func settle(n plan.Node, terms []plan.Expr) plan.Node {
	if isEmpty(n) {
		return n
	}

	if !slices.ContainsFunc(terms, library.IsVolatile) {
		cheap, rest := split(distinct(terms), library.IsCheap)
		terms = append(cheap, rest...)
	}
	return filtered(n, terms)
}

// divide returns the terms that go below a node, as rewrite gives them, and those that stay above it, which are the
// ones for which it gives nil and the guarded ones after those.
func divide(terms []plan.Expr, rewrite func(plan.Expr) plan.Expr) (below, above []plan.Expr) {
	for _, term := range terms {
		var moved plan.Expr
		if above == nil || !library.NeedsGuard(term) {
			moved = rewrite(term)
		}

		if moved == nil {
			above = append(above, term)
		} else {
			below = append(below, plan.Conjuncts(moved)...)
		}
	}
	return below, above
}

// overtakers returns the terms over some columns that can fail, and yet go down ahead of the other terms and of a join.
// Spark sends them all down, where they guard whatever can fail there. So where the given parts of the plan hold such
// a thing they must go here too, and they then fail only where Spark does. Nothing overtakes a detour or a volatile term.
func overtakers(terms []plan.Expr, columns plan.ColumnSet, below ...plan.Node) map[plan.Expr]bool {
	early := map[plan.Expr]bool{}
	for _, term := range terms {
		if !columns.Covers(term) || !library.NeedsGuard(term) {
			continue
		}
		if takesDetour(term) || library.IsVolatile(term) {
			break
		}
		early[term] = true
	}

	if len(early) == 0 || !slices.ContainsFunc(below, holdsGuarded) {
		return nil
	}
	return early
}

// holdsGuarded reports whether an expression anywhere in a tree needs a guard.
func holdsGuarded(n plan.Node) bool {
	return isGuarded(n) || slices.ContainsFunc(n.Inputs(), func(input *plan.Node) bool { return holdsGuarded(*input) })
}

// pushThrough sends below a node the terms that read only columns with a definition in terms of its input.
func pushThrough(n plan.Node, input *plan.Node, terms []plan.Expr, defined map[plan.ColumnID]plan.Expr) plan.Node {
	known := plan.ColumnSet{}
	for id := range defined {
		known[id] = true
	}
	if early := overtakers(terms, known, n); len(early) > 0 {
		first, rest := split(terms, func(term plan.Expr) bool { return early[term] || known.Covers(term) && !library.NeedsGuard(term) })
		terms = append(first, rest...)
	}

	below, above := divide(terms, func(term plan.Expr) plan.Expr {
		if !known.Covers(term) || len(defined) == 0 || library.IsVolatile(term) {
			return nil
		}
		return substituted(term, defined)
	})

	// What stays above may still say something of the columns that could go below.
	for _, term := range above {
		if implied := impliedFor(term, known); implied != nil && len(known) > 0 {
			below = append(below, plan.Conjuncts(substituted(implied, defined))...)
		}
	}

	*input = push(*input, below)
	return settle(n, above)
}

// substituted returns a term with definitions in place of its columns, folded again, or nil if it grows too much.
func substituted(term plan.Expr, defined map[plan.ColumnID]plan.Expr) plan.Expr {
	result := plan.Substitute(term, defined)
	if result == term {
		return term
	}

	room := maxGrowth
	plan.Walk(term, func(plan.Expr) bool { room++; return true })
	plan.Walk(result, func(plan.Expr) bool { room--; return room >= 0 })
	if room < 0 || room < maxGrowth && depthExceeds(result, maxGrownDepth) {
		return nil
	}
	return fold(result)
}

func depthExceeds(e plan.Expr, depth int) bool {
	return depth < 0 || slices.ContainsFunc(e.Operands(), func(operand plan.Expr) bool { return depthExceeds(operand, depth-1) })
}

func pushThroughProject(n *plan.Project, terms []plan.Expr) plan.Node {
	var below, above []plan.Expr
	if len(terms) > 0 {
		defined := definitions(n.Items)
		below, above = divide(terms, func(term plan.Expr) plan.Expr { return substituted(term, defined) })
	}

	if n.Input = push(n.Input, below); isEmpty(n.Input) {
		return emptied(n)
	}
	return settle(n, above)
}

func pushThroughUnion(n *plan.Union, terms []plan.Expr) plan.Node {
	below, above := divide(terms, func(term plan.Expr) plan.Expr {
		if library.IsVolatile(term) {
			return nil
		}
		return term
	})

	for i, branch := range n.Branches {
		var own []plan.Expr
		if len(below) > 0 {
			defined := inBranch(n, branch)
			for _, term := range below {
				own = append(own, plan.Substitute(term, defined))
			}
		}
		n.Branches[i] = push(branch, own)
	}

	if n.Branches = slices.DeleteFunc(n.Branches, isEmpty); len(n.Branches) == 0 {
		return emptied(n)
	}
	return settle(n, above)
}

// keyDefinitions has floats too, as in Spark, although a term below can tell the -0.0 in a group of 0.0.
func keyDefinitions(n *plan.Aggregate) map[plan.ColumnID]plan.Expr {
	defined := map[plan.ColumnID]plan.Expr{}
	for _, key := range n.Keys {
		defined[key.As.ID] = key.Expr
	}
	return defined
}

func partitionColumns(n *plan.Window) map[plan.ColumnID]plan.Expr {
	defined := map[plan.ColumnID]plan.Expr{}
	for _, key := range n.PartitionBy {
		if column, ok := key.(*plan.Column); ok {
			defined[column.ID] = column
		}
	}
	return defined
}

// isExact reports whether values of e that are equal are also the same.
func isExact(e plan.Expr) bool { return !e.Type().IsFloating() && !e.Type().IsNested() }

func themselves(columns []*plan.Column) map[plan.ColumnID]plan.Expr {
	defined := make(map[plan.ColumnID]plan.Expr, len(columns))
	for _, column := range columns {
		defined[column.ID] = column
	}
	return defined
}
