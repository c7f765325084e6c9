package optimizer

import (
	"slices"

	"fuseline/engine/aggregate"
	"fuseline/engine/eval"
	"fuseline/engine/function"
	"fuseline/engine/library"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// aggregateFirst groups the rows by all the keys of some grouping sets before it makes a copy of them for each set:
//
//	Aggregate sum(v) by a, b, set (Expand ...)
//
// becomes
//
//	Aggregate sum_final(s) by a, b, set (Expand (Aggregate sum_partial(v) AS s by a, b ...))
//
// So the copies are of groups, not of rows.
func aggregateFirst(_ *query, root plan.Node) plan.Node {
	return bottomUp(root, func(n plan.Node) plan.Node {
		if node, ok := n.(*plan.Aggregate); ok && !aggregate.NeedsOrder(node) && !isVolatile(node) {
			if expand, ok := node.Input.(*plan.Expand); ok && len(expand.Projections) > 1 && !isVolatile(expand) {
				splitAround(node, expand)
			}
		}
		return n
	})
}

// splitAround changes nothing unless every measure can be computed in phases, from what all the projections agree on.
func splitAround(node *plan.Aggregate, expand *plan.Expand) {
	common, same := map[plan.ColumnID]plan.Expr{}, plan.ColumnSet{}
	for i, column := range expand.Columns {
		first := expand.Projections[0][i]
		if !slices.ContainsFunc(expand.Projections, func(row []plan.Expr) bool { return !plan.Equal(row[i], first) }) {
			common[column.ID], same[column.ID] = first, true
		}
	}

	keyed := plan.ColumnSet{}
	for _, key := range node.Keys {
		keyed.AddUsed(key.Expr)
	}
	split := &plan.Expand{
		Projections: eachAlongside(expand.Projections, expand.Columns, keyed), Columns: keyed.Keep(expand.Columns),
	}

	first := &plan.Aggregate{Input: expand.Input}
	for _, column := range usedBy(split).Keep(expand.Input.Output()) {
		if !isExact(column) {
			return
		}
		first.Keys = append(first.Keys, plan.Item{Expr: column, As: plan.NewColumn(column.Name, column.T)})
	}
	if len(first.Keys) == 0 {
		return
	}

	finals := make([]plan.Measure, len(node.Measures))
	for i, measure := range node.Measures {
		partial, ok := partialOf(measure, common, same)
		if !ok {
			return
		}
		first.Measures = append(first.Measures, partial)
		if finals[i], ok = finalOf(measure, partial.As, split); !ok {
			return
		}
	}

	keys := map[plan.ColumnID]plan.Expr{}
	for _, key := range first.Keys {
		keys[key.Expr.(*plan.Column).ID] = key.As
	}
	redefine(split, keys)
	split.Input, node.Input, node.Measures = first, split, finals
}

func resolverFor(measure plan.Measure) *function.Resolver {
	return &function.Resolver{Env: measure.Call.Env, Lookup: library.Lookup, Evaluate: eval.Constant}
}

func partialOf(measure plan.Measure, common map[plan.ColumnID]plan.Expr, same plan.ColumnSet) (plan.Measure, bool) {
	partial := measure
	partial.Call.Name, partial.Call.T, partial.Call.Args = measure.Call.Name+"_partial", nil, slices.Clone(measure.Call.Args)

	holder := &plan.Aggregate{Measures: []plan.Measure{partial}}
	if measure.Distinct || slices.ContainsFunc(holder.Exprs(), func(e *plan.Expr) bool { return !same.Covers(*e) || hasSubquery(*e) }) {
		return partial, false
	}
	redefine(holder, common)

	partial = holder.Measures[0]
	if aggregate.Resolve(resolverFor(measure), &partial) != nil {
		return partial, false
	}
	partial.As = plan.NewColumn(measure.As.Name, partial.Call.T)
	return partial, true
}

// finalOf has every projection pass on the fields of a buffer, and returns the measure that finishes them.
func finalOf(measure plan.Measure, buffer *plan.Column, expand *plan.Expand) (plan.Measure, bool) {
	final := plan.Measure{Call: plan.Call{Name: measure.Call.Name + "_final", Env: measure.Call.Env, Pos: measure.Call.Pos}, As: measure.As}
	for _, arg := range measure.Call.Args {
		if measure.Call.Name != "count" {
			final.Call.Args = append(final.Call.Args, plan.Null(arg.Type()))
		}
	}

	for i, field := range buffer.T.Fields {
		read := &plan.Call{Name: "get_field", Args: []plan.Expr{buffer, plan.NewLiteral(int32(i), types.Int)}, T: field.Type}
		for row := range expand.Projections {
			expand.Projections[row] = append(expand.Projections[row], read)
		}
		column := plan.NewColumn(field.Name, field.Type)
		expand.Columns, final.Call.Args = append(expand.Columns, column), append(final.Call.Args, column)
	}

	err := aggregate.Resolve(resolverFor(measure), &final)
	return final, err == nil && final.Call.T.Equal(measure.As.T)
}
