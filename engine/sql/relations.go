package sql

import (
	"strconv"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// fromClause = FROM relation {"," joined extensions} {lateralView}
//
// A comma binds as tightly as JOIN, as it does in Spark: the condition in "a, b JOIN c ON ..." sees a.
func (p *parser) fromClause() plan.Node {
	defer p.leave(p.enter())

	p.expect("from")
	from := p.relation()
	for p.accept(",") {
		from = p.extensions(&plan.Join{Kind: plan.Inner, Left: from, Right: p.joined()})
		p.link()
	}
	return p.lateralViews(from)
}

// relation = [LATERAL] relationPrimary extensions
func (p *parser) relation() plan.Node {
	p.accept("lateral") // There is nothing to its left.
	return p.extensions(p.relationPrimary())
}

// extensions = {join | pivot | unpivot}
func (p *parser) extensions(left plan.Node) plan.Node {
	for ; ; p.link() {
		switch {
		case joinStarts[p.word]:
			left = p.join(left)
		case p.at("pivot", "("):
			left = p.pivot(left)
		case p.at("unpivot"):
			left = p.unpivot(left)
		default:
			return left
		}
	}
}

var joinStarts = setOf("join inner cross left right full semi anti natural")

// join = joinKind JOIN joined [ON expr | USING identifiers] | NATURAL joinKind JOIN joined
func (p *parser) join(left plan.Node) plan.Node {
	pos, natural := p.here(), p.accept("natural")
	cross := p.at("cross")
	kind := p.joinKind()
	p.expect("join")
	right := p.joined()

	_, lateral := right.(*plan.Lateral)
	switch {
	case natural && (cross || lateral || kind == plan.Semi || kind == plan.Anti):
		p.fail(pos, errs.IncompatibleJoin.New("A NATURAL join cannot be CROSS, SEMI, ANTI or LATERAL."))
	case lateral && p.at("using"):
		p.fail(p.pos, errs.UnsupportedFeature.Sub("LATERAL_JOIN_USING").New("A LATERAL join cannot have USING."))
	case lateral && kind != plan.Inner && kind != plan.LeftOuter:
		p.fail(pos, errs.InvalidLateralJoin.New("A LATERAL join must be INNER, CROSS or LEFT OUTER."))
	}

	switch {
	case natural:
		return &plan.UsingJoin{Kind: kind, Left: left, Right: right, Natural: true, Pos: pos}
	case p.accept("using"):
		return &plan.UsingJoin{Kind: kind, Left: left, Right: right, Columns: p.identifiers(), Pos: pos}
	case p.accept("on"):
		return &plan.Join{Kind: kind, Left: left, Right: right, Condition: p.expr()}
	default:
		return &plan.Join{Kind: kind, Left: left, Right: right}
	}
}

var outerJoins = map[string]plan.JoinKind{"left": plan.LeftOuter, "right": plan.RightOuter, "full": plan.FullOuter}

// joinKind = [INNER | CROSS | (LEFT | RIGHT | FULL) [OUTER] | [LEFT] (SEMI | ANTI)]
func (p *parser) joinKind() plan.JoinKind {
	switch {
	case p.accept("semi"), p.accept("left", "semi"):
		return plan.Semi
	case p.accept("anti"), p.accept("left", "anti"):
		return plan.Anti
	}

	kind, outer := outerJoins[p.acceptOne("inner", "cross", "left", "right", "full")]
	if !outer {
		return plan.Inner
	}
	p.accept("outer")
	return kind
}

// joined = [LATERAL] relationPrimary
func (p *parser) joined() plan.Node {
	pos := p.pos
	if !p.accept("lateral") {
		return p.relationPrimary()
	}

	if p.isIdentifier() && !p.at("values") && p.peek(1).word != "(" {
		p.fail(pos, errs.InvalidSyntax.Sub("LATERAL_WITHOUT_SUBQUERY_OR_TABLE_VALUED_FUNC").New(
			"LATERAL goes before a subquery or a table function."))
	}
	return &plan.Lateral{Input: p.relationPrimary(), Pos: pos}
}

// relationPrimary = (inlineTable | enclosedRelation | table) [sample] tableAlias
func (p *parser) relationPrimary() plan.Node {
	defer p.leave(p.enter())

	pos := p.pos
	var relation plan.Node
	var isSubquery bool
	switch {
	case p.at("values") && p.atQuery() && !joinWords[p.peek(1).word] && !p.startsClause(1):
		relation = p.inlineTable()
	case p.at("("):
		relation, isSubquery = p.enclosedRelation()
	default:
		relation = p.table()
	}

	if p.at("tablesample") {
		relation = p.sample(relation)
	}
	if aliased := p.tableAlias(relation); aliased != relation || !isSubquery {
		return aliased
	}
	return &plan.Aliased{Input: relation, Pos: pos}
}

// enclosedRelation = "(" query ")" | "(" relation ")"
//
// Both may start with a query in parentheses, so that is read as a relation first, and the token after it decides.
func (p *parser) enclosedRelation() (relation plan.Node, isSubquery bool) {
	p.expect("(")
	defer p.expect(")")

	if p.atQuery() {
		return p.query(), true
	}

	relation = p.relation()
	if subquery, ok := relation.(*plan.Aliased); ok && subquery.Name == "" && subquery.Columns == nil {
		return p.queryAfter(subquery.Input), true
	}
	return relation, false
}

// tableAlias = [[AS] identifier [identifiers]]
func (p *parser) tableAlias(relation plan.Node) plan.Node {
	if joinWords[p.word] {
		return relation
	}

	pos := p.pos
	name, found := p.alias()
	if !found {
		return relation
	}

	aliased := &plan.Aliased{Input: relation, Name: name, Pos: pos}
	if p.at("(") {
		aliased.Columns = p.identifiers()
	}
	return aliased
}

// inlineTable = VALUES expr, ...
func (p *parser) inlineTable() plan.Node {
	p.expect("values")
	return &plan.Values{Rows: list(p, func() []plan.Expr { return members(p.expr()) })}
}

// fileFormats are the qualifiers that make the rest of a name a path. Those that cannot be read are here too, so that
// they are refused as formats and not as unknown tables.
var fileFormats = setOf("parquet csv json arrow orc avro text xml binaryfile delta iceberg")

// table = qualifiedName | tableFunction | (format "." `path` | string) [WITH options]
func (p *parser) table() plan.Node {
	pos := p.pos
	switch {
	case p.kind == stringToken:
		return p.files(pos, "", p.stringValue())
	case fileFormats[p.word] && p.peek(1).word == "." && p.peek(2).kind == quotedToken:
		format := p.next().word
		p.next()
		return p.files(pos, format, p.identifier())
	case !p.isIdentifier():
		p.expected("a table or a subquery")
	}

	name := p.qualifiedName()
	switch {
	case p.at("("):
		return &plan.TableFunction{Name: functionName(name), Args: p.arguments(), Pos: pos}
	case p.at("-"):
		p.refuseHyphen(pos)
	case p.at("version", "as", "of"), p.at("timestamp", "as", "of"), p.at("for", "version"), p.at("for", "timestamp"):
		p.refuse("time travel (AS OF)")
	}
	return &plan.Table{Name: name, Pos: pos}
}

// arguments = "(" [argument, ...] ")"
func (p *parser) arguments() []plan.Expr {
	if p.accept("(", ")") {
		return nil
	}

	return enclosedList(p, func() plan.Expr {
		if p.at("table") && p.atQuery() {
			p.refuse("tables as arguments")
		}
		return p.argument()
	})
}

func (p *parser) files(pos errs.Pos, format, path string) plan.Node {
	files := &plan.Files{Format: format, Paths: []string{path}, Pos: pos}
	if p.at("with", "(") {
		p.next()
		files.Options = p.options()
	}
	return files
}

// options = "(" (qualifiedName | string) ["="] (string | number | TRUE | FALSE), ... ")"
func (p *parser) options() map[string]string {
	options := map[string]string{}

	p.expect("(")
	for more := true; more; more = p.accept(",") {
		var key string
		if p.kind == stringToken {
			key = string(appendUnquoted(nil, p.next().text))
		} else {
			key = strings.Join(p.qualifiedName(), ".")
		}

		if p.accept("="); p.kind == numberToken || p.at("true") || p.at("false") {
			options[key] = strings.ToLower(p.next().text)
		} else {
			options[key] = p.stringValue()
		}
	}
	p.expect(")")
	return options
}

// sample = TABLESAMPLE "(" share ")" [REPEATABLE "(" integer ")"]
// share  = number PERCENT | expr ROWS | BUCKET integer OUT OF integer
func (p *parser) sample(input plan.Node) plan.Node {
	sample := &plan.Sample{Input: input, Pos: p.next().pos}
	var result plan.Node = sample

	p.expect("(")
	switch {
	case p.kind == numberToken && p.peek(1).word == "percent":
		percent, err := strconv.ParseFloat(p.text, 64)
		if err != nil {
			p.expected("a plain number")
		}
		p.next()
		p.next()
		sample.Upper = percent / 100
	case p.accept("bucket"):
		bucket := p.integer()
		p.expect("out", "of")
		sample.Upper = float64(bucket) / float64(p.integer())
		if p.at("on") {
			p.refuse("TABLESAMPLE with BUCKET ... ON")
		}
	default:
		result = &plan.Slice{Input: input, Count: p.expr(), Pos: sample.Pos}
		if !p.accept("rows") {
			p.expected("PERCENT or ROWS")
		}
	}
	p.expect(")")

	if fits := sample.Upper <= 1; !fits {
		p.fail(sample.Pos, errs.Syntax.New("A sample is between 0 and 100 percent of the rows."))
	}
	if p.accept("repeatable", "(") {
		sample.Seed = plan.NewLiteral(int64(p.integer()), types.BigInt)
		p.expect(")")
	}
	return result
}
