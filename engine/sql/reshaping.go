package sql

import "fuseline/engine/plan"

// lateralViews = {LATERAL VIEW [OUTER] qualifiedName arguments identifier [[AS] identifier, ...]}
func (p *parser) lateralViews(input plan.Node) plan.Node {
	for ; p.at("lateral", "view"); p.link() {
		view := &plan.LateralView{Input: input}
		p.expect("lateral", "view")
		view.Outer = p.accept("outer")

		generator := &plan.Function{Pos: p.pos}
		generator.Name, generator.Args = functionName(p.qualifiedName()), p.arguments()
		view.Generator, view.Name = generator, p.identifier()

		if column, found := p.alias(); found {
			view.Columns = []string{column}
			for p.accept(",") {
				view.Columns = append(view.Columns, p.identifier())
			}
		}
		input = view
	}
	return input
}

// pivot = PIVOT "(" namedExpr, ... FOR (column | "(" column, ... ")") IN "(" namedExpr, ... ")" ")"
func (p *parser) pivot(input plan.Node) plan.Node {
	pivot := &plan.Pivot{Input: input, Pos: p.next().pos}
	p.expect("(")
	pivot.Aggregates = list(p, p.namedExpr)

	p.expect("for")
	pos, keys := p.here(), oneOrEnclosed(p, p.column)
	if pivot.Key = keys[0]; len(keys) > 1 {
		pivot.Key = call(pos, "struct", keys...)
	}

	p.expect("in")
	pivot.Values = enclosedList(p, p.namedExpr)
	p.expect(")")
	return pivot
}

// unpivot   = UNPIVOT [(INCLUDE | EXCLUDE) NULLS] "(" unpivoted ")" tableAlias
// unpivoted = (identifier | identifiers) FOR identifier IN "(" group, ... ")"
func (p *parser) unpivot(input plan.Node) plan.Node {
	unpivot := &plan.Unpivot{Input: input, Pos: p.next().pos}
	unpivot.IncludeNulls = !p.accept("exclude", "nulls") && p.accept("include", "nulls")

	p.expect("(")
	unpivot.ValueColumns = oneOrEnclosed(p, p.identifier)
	p.expect("for")
	unpivot.NameColumn = p.identifier()
	p.expect("in")
	unpivot.Groups = enclosedList(p, p.unpivotGroup)
	p.expect(")")

	return p.tableAlias(unpivot)
}

// group = (column | "(" column, ... ")") alias
func (p *parser) unpivotGroup() plan.UnpivotGroup {
	columns := oneOrEnclosed(p, p.column)
	label, _ := p.alias()
	return plan.UnpivotGroup{Columns: columns, Label: label}
}

// column = qualifiedName
func (p *parser) column() plan.Expr {
	pos := p.pos
	return &plan.Name{Parts: p.qualifiedName(), Pos: pos}
}

func oneOrEnclosed[T any](p *parser, item func() T) []T {
	if p.at("(") {
		return enclosedList(p, item)
	}
	return []T{item()}
}
