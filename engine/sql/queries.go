package sql

import (
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/limit"
	"fuseline/engine/plan"
)

func (p *parser) atQuery() bool { return p.startsQuery(0) }

// startsQuery reports whether the token n places ahead is the keyword that starts a query, and not a column's name.
func (p *parser) startsQuery(n int) bool {
	switch p.peek(n).word {
	case "select":
		return startsExpr(p.peek(n + 1))
	case "values":
		return startsExpr(p.peek(n+1)) && p.peek(n+1).word != "*"
	case "with", "table", "from":
		next := p.peek(n + 1)
		return startsExpr(next) && next.word != "not" && (next.kind != symbolToken || next.word == "(")
	default:
		return false
	}
}

var tailWords = setOf("union except minus intersect order sort cluster distribute limit offset")

// atQueryTail reports whether the current token continues the query before it.
func (p *parser) atQueryTail() bool { return p.at("|>") || tailWords[p.word] && p.atClause() }

// query = [with] queryBody
func (p *parser) query() plan.Node {
	defer p.leave(p.enter())

	if !p.at("with") {
		return p.queryBody()
	}
	with := p.with()
	with.Input = p.queryBody()
	return with
}

// with = WITH [RECURSIVE] definition, ...
func (p *parser) with() *plan.With {
	p.expect("with")
	with := &plan.With{Recursive: p.peek(1).isIdentifier() && p.peek(1).word != "as" && p.accept("recursive")}
	names := map[string]bool{}
	with.Definitions = list(p, func() plan.Definition { return p.definition(names, with.Recursive) })
	return with
}

// queryBody = unionChain organization pipeline
func (p *parser) queryBody() plan.Node {
	windowUses := len(p.windowUses)
	return p.pipeline(p.organization(p.unionChain(p.queryPrimary()), windowUses))
}

// queryAfter parses the rest of a query whose first primary has been read.
func (p *parser) queryAfter(first plan.Node) plan.Node {
	return p.pipeline(p.organization(p.unionChain(first), len(p.windowUses)))
}

// definition = identifier [identifiers] [MAX RECURSION LEVEL integer] [AS] "(" query ")"
func (p *parser) definition(names map[string]bool, recursive bool) plan.Definition {
	definition := plan.Definition{Pos: p.pos}
	definition.Name = p.identifier()

	key := strings.ToLower(definition.Name)
	if names[key] {
		p.fail(definition.Pos, errs.DuplicateCTE.New("The WITH clause defines %s twice.", shorten(definition.Name)))
	}
	names[key] = true

	if p.at("(") && p.peek(1).isIdentifier() && !p.startsQuery(1) {
		definition.Columns = p.identifiers()
	}
	if p.accept("max", "recursion", "level") {
		if !recursive {
			p.fail(definition.Pos, errs.Syntax.New("MAX RECURSION LEVEL needs WITH RECURSIVE."))
		}
		definition.MaxLevel = p.integer()
	}

	p.accept("as")
	p.expect("(")
	definition.Query = p.query()
	p.expect(")")

	p.link() // It may read the definition before it, and so on.
	return definition
}

var setOperators = map[string]plan.SetKind{
	"union": plan.UnionOp, "except": plan.ExceptOp, "minus": plan.ExceptOp, "intersect": plan.IntersectOp,
}

// unionChain = intersectChain {(UNION | EXCEPT | MINUS) [ALL | DISTINCT] intersectChain}
func (p *parser) unionChain(first plan.Node) plan.Node {
	return p.setChain(p.intersectChain(first), false, func() plan.Node {
		defer p.leave(p.enter())
		return p.intersectChain(p.queryPrimary())
	})
}

// intersectChain = queryPrimary {INTERSECT [ALL | DISTINCT] queryPrimary}
func (p *parser) intersectChain(first plan.Node) plan.Node {
	return p.setChain(first, true, p.queryPrimary)
}

// setChain makes one node of each run of the same operator.
func (p *parser) setChain(left plan.Node, intersections bool, branch func() plan.Node) plan.Node {
	var run *plan.SetOp
	for {
		kind, found := setOperators[p.word]
		if !found || (kind == plan.IntersectOp) != intersections {
			return left
		}

		pos, all := p.next().pos, p.acceptOne("all", "distinct") == "all"
		if run == nil || run.Kind != kind || run.All != all {
			run = &plan.SetOp{Kind: kind, All: all, Branches: []plan.Node{left}, Pos: pos}
			left = run
			p.link()
		}
		run.Branches = append(run.Branches, branch())

		p.branches++
		p.checkCount(limit.Branches, p.branches)
	}
}

// queryPrimary = selectBlock | fromClause [selectBlock] | TABLE table | inlineTable | "(" query ")"
func (p *parser) queryPrimary() plan.Node {
	defer p.leave(p.enter())

	switch {
	case p.at("select"):
		return p.selectBlock(nil)
	case p.at("from"):
		from := p.fromClause()
		if p.at("select") {
			return p.selectBlock(from)
		}
		if p.at("map") || p.at("reduce") {
			p.refuse("MAP and REDUCE with a script")
		}
		return from
	case p.accept("table"):
		return p.table()
	case p.at("values"):
		return p.tableAlias(p.inlineTable())
	case p.accept("("):
		defer p.expect(")")
		return p.query()
	case p.at("insert"):
		return p.refuseStatement("")
	default:
		p.expected("a query")
		return oneRow()
	}
}

func oneRow() plan.Node { return &plan.Values{Rows: [][]plan.Expr{nil}} }

// selectBlock parses a SELECT, whose FROM clause may have come before it.
//
//	SELECT [DISTINCT | ALL] namedExpr, ... [fromClause] {lateralView} [WHERE expr] [GROUP BY grouping] [HAVING expr]
//	windowClause [QUALIFY expr]
func (p *parser) selectBlock(from plan.Node) plan.Node {
	windowUses := len(p.windowUses)
	block := &plan.Select{Pos: p.next().pos, Input: from}

	if p.at("transform", "(") {
		defer p.refuseScript(p.pos)
	}
	block.Distinct = p.quantifier()
	block.Items = list(p, p.namedExpr)

	switch {
	case from != nil:
	case p.at("from"):
		block.Input = p.fromClause()
	default:
		block.Input = p.lateralViews(oneRow())
	}

	if p.accept("where") {
		block.Input = &plan.Filter{Input: block.Input, Condition: p.expr()}
	}
	if p.accept("group") {
		p.expect("by")
		p.grouping(block)
	}
	if p.accept("having") {
		block.Having = p.expr()
	}

	// The dialects that have QUALIFY disagree on whether WINDOW comes before it or after.
	windows := p.windowClause()
	if p.accept("qualify") {
		if block.Qualify = p.expr(); windows == nil {
			windows = p.windowClause()
		}
	}
	p.applyWindows(windowUses, windows)
	return block
}

// refuseScript fails if what looked like a call of transform with the alias USING is followed by a script's name.
func (p *parser) refuseScript(pos errs.Pos) {
	if p.kind == stringToken || p.at("format") {
		p.fail(pos, errs.UnsupportedFeature.New("Fuseline does not support TRANSFORM with a script."))
	}
}

// organization parses the clauses that order and cut a query. Its windows serve the uses from windowUses on.
//
//	[ORDER BY sortKey, ... | CLUSTER BY expr, ... | [DISTRIBUTE BY expr, ...] [SORT BY sortKey, ...]]
//	windowClause [LIMIT (ALL | expr)] [OFFSET expr]
func (p *parser) organization(query plan.Node, windowUses int) plan.Node {
	switch {
	case p.accept("order"):
		p.expect("by")
		query = &plan.Sort{Input: query, Keys: list(p, p.sortKey)}
	case p.at("cluster", "by"), p.at("distribute", "by"), p.at("sort", "by"):
		query = p.arrangement(query)
	}
	if p.at("cluster", "by") || p.at("distribute", "by") || p.at("sort", "by") {
		p.fail(p.pos, errs.UnsupportedFeature.Sub("COMBINATION_QUERY_RESULT_CLAUSES").New(
			"Of ORDER BY, CLUSTER BY, DISTRIBUTE BY and SORT BY, only the last two go together, in that order."))
	}
	p.applyWindows(windowUses, p.windowClause())

	slice := &plan.Slice{Input: query, Pos: p.pos}
	if p.accept("limit") && !p.accept("all") {
		slice.Count = p.expr()
	}
	if p.accept("offset") {
		slice.Offset = p.expr()
	}

	if slice.Count == nil && slice.Offset == nil {
		return query
	}
	return slice
}

func (p *parser) arrangement(query plan.Node) plan.Node {
	arrange := &plan.Arrange{Input: query}
	if p.accept("cluster", "by") {
		arrange.DistributeBy = list(p, p.expr)
		for _, e := range arrange.DistributeBy {
			arrange.SortBy = append(arrange.SortBy, plan.SortKey{Expr: e, NullsFirst: true})
		}
		return arrange
	}

	if p.accept("distribute", "by") {
		arrange.DistributeBy = list(p, p.expr)
	}
	if p.accept("sort", "by") {
		arrange.SortBy = list(p, p.sortKey)
	}
	return arrange
}

// sortKey = expr [ASC | DESC] [NULLS (FIRST | LAST)]
func (p *parser) sortKey() plan.SortKey {
	key := plan.SortKey{Expr: p.expr(), Descending: p.acceptOne("asc", "desc") == "desc"}
	key.NullsFirst = !key.Descending

	if p.accept("nulls") {
		if key.NullsFirst = p.accept("first"); !key.NullsFirst && !p.accept("last") {
			p.expected("FIRST or LAST")
		}
	}
	return key
}
