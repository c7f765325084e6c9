package sql

import (
	"slices"

	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// pipeline = ["|>" pipeOperator organization {"|>" pipeOperator organization} organization]
func (p *parser) pipeline(query plan.Node) plan.Node {
	if !p.at("|>") {
		return query
	}

	for ; p.accept("|>"); p.link() {
		windowUses := len(p.windowUses)
		query = p.organization(p.unionChain(p.pipeOperator(query)), windowUses)
	}
	return p.organization(query, len(p.windowUses))
}

// pipeOperator leaves the set operators and the clauses of organization to its caller.
//
//	SELECT [DISTINCT | ALL] namedExpr, ... | EXTEND namedExpr, ... | SET identifier "=" expr, ... |
//	DROP identifier, ... | AS identifier | WHERE expr | AGGREGATE aggregation | join | pivot | unpivot | sample
func (p *parser) pipeOperator(input plan.Node) plan.Node {
	block := &plan.Select{Input: input, RowByRow: true, Pos: p.pos}

	switch {
	case p.accept("select"):
		block.Distinct = p.quantifier()
		block.Items = list(p, p.namedExpr)
		return block
	case p.accept("extend"):
		block.Items = append([]plan.Expr{&plan.Star{}}, list(p, p.namedExpr)...)
		return block
	case p.accept("drop"):
		names := list(p, func() []string { return []string{p.identifier()} })
		block.Items = []plan.Expr{&plan.Star{Except: names, Pos: block.Pos}}
		return block
	case p.accept("set"):
		return p.assignments(input)
	case p.accept("as"):
		defer p.refuseHyphen(block.Pos)
		return &plan.Aliased{Input: input, Name: p.identifier(), Pos: block.Pos}
	case p.accept("where"):
		return p.pipedFilter(input)
	case p.accept("aggregate"):
		return p.aggregation(input, block.Pos)
	case joinStarts[p.word]:
		return p.join(input)
	case p.at("pivot"), p.at("unpivot"):
		return p.pipedReshaping(input)
	case p.at("tablesample"):
		return p.sample(input)
	case tailWords[p.word]:
		return input
	default:
		p.expected("a pipe operator, such as SELECT or WHERE")
		return input
	}
}

func (p *parser) pipedFilter(input plan.Node) plan.Node {
	filter := &plan.Filter{Input: sealed(input), Condition: p.expr()}
	if p.at("window") {
		p.fail(p.pos, errs.NotAllowedInPipeWhere.Sub("WINDOW_CLAUSE").New("The pipe operator WHERE takes no WINDOW clause."))
	}
	return filter
}

func (p *parser) pipedReshaping(input plan.Node) plan.Node {
	reshape, other := p.pivot, "unpivot"
	if p.at("unpivot") {
		reshape, other = p.unpivot, "pivot"
	}

	result := reshape(input)
	if p.at(other) {
		p.fail(p.pos, errs.NotAllowedInFrom.Sub("UNPIVOT_WITH_PIVOT").New("PIVOT and UNPIVOT each need a pipe operator."))
	}
	return result
}

// sealed returns a query with its own columns, but nothing beneath them that a filter could reach.
func sealed(query plan.Node) plan.Node {
	if block, ok := query.(*plan.Select); ok && (!block.RowByRow || !isStar(block.Items[0])) {
		return &plan.Aliased{Input: query}
	}
	return query
}

func isStar(e plan.Expr) bool {
	_, ok := e.(*plan.Star)
	return ok
}

// assignments replaces one column after another, so that each sees those before it.
func (p *parser) assignments(input plan.Node) plan.Node {
	for more := true; more; more = p.accept(",") {
		name := p.identifier()
		p.expect("=")
		input = &plan.WithColumns{Input: input, Items: []plan.Item{{Expr: p.expr(), As: &plan.Column{Name: name}}}, Existing: true}
		p.link()
	}
	return input
}

// aggregation = [namedExpr, ...] [GROUP BY namedExpr, ...]
//
// The keys come first in the result, and one that is an integer is the position of a column of the input.
func (p *parser) aggregation(input plan.Node, pos errs.Pos) plan.Node {
	block := &plan.Select{Input: input, Pos: pos}

	var measures []plan.Expr
	if !p.at("group", "by") {
		measures = list(p, p.namedExpr)
	}
	if p.accept("group", "by") {
		if p.at("all") {
			p.refuse("GROUP BY ALL in the pipe operator AGGREGATE")
		}
		block.Items = list(p, p.pipedKey)
	}

	for i, key := range block.Items {
		if literal, ok := key.(*plan.Literal); ok && literal.T.ID == types.IntID {
			block.Items[i] = &plan.Ordinal{Index: int(literal.Value.(int32)) - 1}
		}
		block.GroupBy = append(block.GroupBy, plan.NewLiteral(int32(i+1), types.Int))
	}
	block.Items = slices.Concat(block.Items, measures)
	return block
}

func (p *parser) pipedKey() plan.Expr {
	if !p.atAnalytics() {
		key := p.namedExpr()
		if !p.at("sets", "(") && !p.at("with") { // GROUPING has been taken for an alias
			return key
		}
	}

	p.refuse("grouping sets in the pipe operator AGGREGATE")
	return plan.Bool(true)
}
