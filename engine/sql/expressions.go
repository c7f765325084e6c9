package sql

import (
	"unicode/utf8"

	"fuseline/engine/errs"
	"fuseline/engine/limit"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// level is how tightly an operator binds.
type level int

const (
	orLevel level = iota + 1
	andLevel
	notLevel
	predicateLevel
	comparisonLevel
	bitOrLevel
	bitXorLevel
	bitAndLevel
	shiftLevel
	sumLevel
	productLevel
	prefixLevel
)

// infixOperators has the level of each binary operator, and the function that it calls. All group from the left.
var infixOperators = map[string]struct {
	level    level
	function string
}{
	"or": {orLevel, plan.Or}, "and": {andLevel, plan.And},

	"=": {comparisonLevel, plan.Eq}, "==": {comparisonLevel, plan.Eq}, "<=>": {comparisonLevel, plan.NullEq},
	"!=": {comparisonLevel, plan.Ne}, "<>": {comparisonLevel, plan.Ne},
	"<": {comparisonLevel, plan.Lt}, "<=": {comparisonLevel, plan.Le}, "!>": {comparisonLevel, plan.Le},
	">": {comparisonLevel, plan.Gt}, ">=": {comparisonLevel, plan.Ge}, "!<": {comparisonLevel, plan.Ge},

	"|": {bitOrLevel, "|"}, "^": {bitXorLevel, "^"}, "&": {bitAndLevel, "&"},
	"<<": {shiftLevel, "shiftleft"}, ">>": {shiftLevel, "shiftright"}, ">>>": {shiftLevel, "shiftrightunsigned"},
	"+": {sumLevel, "+"}, "-": {sumLevel, "-"}, "||": {sumLevel, "concat"},
	"*": {productLevel, "*"}, "/": {productLevel, "/"}, "%": {productLevel, "%"}, "div": {productLevel, "div"},
}

var (
	prefixOperators = map[string]string{"-": "negative", "+": "positive", "~": "~"}
	negatable       = setOf("between in like ilike rlike regexp")
	exprSymbols     = setOf("( * + - ~ ! ? :")
)

func call(pos errs.Pos, name string, args ...plan.Expr) *plan.Call {
	return &plan.Call{Name: name, Args: args, Pos: pos}
}

// startsExpr reports whether an expression starts with t, rather than goes on after a name.
func startsExpr(t token) bool {
	if t.kind == symbolToken {
		return exprSymbols[t.word]
	}
	return t.kind != endToken && !infixWords[t.word]
}

// namedExpr = expr [[AS] identifier | AS identifiers]
func (p *parser) namedExpr() plan.Expr { return p.withAlias(p.expr()) }

func (p *parser) withAlias(e plan.Expr) plan.Expr {
	if p.at("as", "(") {
		p.next()
		return &plan.MultiAlias{Expr: e, Names: p.identifiers()}
	}
	if name, found := p.alias(); found {
		return &plan.Alias{Expr: e, Name: name}
	}
	return e
}

// expr = (NOT expr | operand) {infix expr | predicate}
func (p *parser) expr() plan.Expr { return p.exprFrom(orLevel) }

// value is an expression without predicates and logic.
func (p *parser) value() plan.Expr { return p.exprFrom(comparisonLevel) }

// exprFrom parses an expression whose operators bind at least as tightly as floor.
func (p *parser) exprFrom(floor level) plan.Expr {
	defer p.leave(p.enter())

	if floor <= notLevel && (p.word == "!" || p.word == "not" && startsExpr(p.peek(1))) {
		return p.operators(call(p.next().pos, plan.Not, p.exprFrom(notLevel)), floor, notLevel)
	}
	return p.operators(p.operand(), floor, prefixLevel)
}

// operators applies to left the operators that follow, while their levels lie between floor and ceiling.
func (p *parser) operators(left plan.Expr, floor, ceiling level) plan.Expr {
	for {
		operator := infixOperators[p.word]
		if p.atPredicate() {
			operator.level = predicateLevel
		}
		if operator.level < floor || operator.level > ceiling {
			return left
		}

		switch ceiling = operator.level; operator.level {
		case predicateLevel:
			left, ceiling = p.predicate(left), notLevel
		case andLevel, orLevel:
			chain := call(p.pos, operator.function, left)
			for p.accept(operator.function) {
				chain.Args = append(chain.Args, p.exprFrom(operator.level+1))
				p.checkCount(limit.Terms, len(chain.Args))
			}
			left = chain
		default:
			left = call(p.next().pos, operator.function, left, p.exprFrom(operator.level+1))
		}
		p.link()
	}
}

// operand = ("-" | "+" | "~") operand | primary {"[" expr "]" | "." identifier | "::" dataType}
func (p *parser) operand() plan.Expr {
	if function, ok := prefixOperators[p.word]; ok && !p.atNumber() {
		return call(p.next().pos, function, p.exprFrom(prefixLevel))
	}

	for e := p.primary(); ; p.link() {
		switch pos := p.pos; {
		case p.accept("["):
			e = &plan.Subscript{Base: e, Index: p.expr(), Pos: pos}
			p.expect("]")
		case p.accept("."):
			e = &plan.Member{Base: e, Name: p.identifier(), Pos: pos}
		case p.accept("::"):
			e = &plan.Call{Name: plan.Cast, Args: []plan.Expr{e}, T: p.dataType(), Pos: pos}
		case p.at(":"):
			p.refuse("paths into VARIANT values")
		case p.at("collate") && p.peek(1).isIdentifier() && !p.at("collate", "from"):
			p.refuse("collations")
		default:
			return e
		}
	}
}

func (p *parser) atPredicate() bool {
	return p.word == "is" || negatable[p.word] || (p.word == "not" || p.word == "!") && negatable[p.peek(1).word]
}

// predicate = IS [NOT] test | [NOT] (BETWEEN value AND value | IN inList | like | (RLIKE | REGEXP) value)
func (p *parser) predicate(left plan.Expr) plan.Expr {
	pos := p.pos
	if p.accept("is") {
		return p.test(pos, left, p.acceptNot())
	}

	var e plan.Expr
	negated := p.acceptNot()
	switch operator := p.next().word; operator {
	case "between":
		lower := p.value()
		p.expect("and")
		e = call(pos, "between", left, lower, p.value())
	case "in":
		e = p.inList(pos, left)
	case "rlike", "regexp":
		e = call(pos, "rlike", left, p.value())
	default:
		if p.at("any", "(") || p.at("some", "(") || p.at("all", "(") {
			like := &plan.LikeMany{Value: left, Negated: negated, IgnoreCase: operator == "ilike", Pos: pos}
			like.All = p.next().word == "all"
			like.Patterns = enclosedList(p, p.expr)
			return like
		}
		e = p.like(pos, operator, left)
	}
	return notIf(negated, pos, e)
}

// acceptNot takes ! for NOT, as Spark does.
func (p *parser) acceptNot() bool { return p.acceptOne("not", "!") != "" }

func notIf(negated bool, pos errs.Pos, e plan.Expr) plan.Expr {
	if negated {
		return call(pos, plan.Not, e)
	}
	return e
}

// test = NULL | UNKNOWN | TRUE | FALSE | DISTINCT FROM value
func (p *parser) test(pos errs.Pos, left plan.Expr, negated bool) plan.Expr {
	switch word := p.acceptOne("null", "unknown", "true", "false", "distinct"); word {
	case "null", "unknown":
		if negated {
			return call(pos, plan.NotNull, left)
		}
		return call(pos, plan.IsNull, left)
	case "true", "false":
		return notIf(negated, pos, call(pos, plan.NullEq, left, plan.Bool(word == "true")))
	case "distinct":
		p.expect("from")
		return notIf(!negated, pos, call(pos, plan.NullEq, left, p.value()))
	default:
		p.expected("NULL, TRUE, FALSE, UNKNOWN or DISTINCT FROM")
		return left
	}
}

// inList = "(" query ")" | "(" expr, ... ")"
func (p *parser) inList(pos errs.Pos, left plan.Expr) plan.Expr {
	p.expect("(")
	defer p.expect(")")

	query, first := p.queryOrExpr()
	if query != nil {
		return &plan.Subquery{Kind: plan.InQuery, Plan: query, Args: members(left), Pos: pos}
	}

	in := call(pos, plan.In, left, first)
	for p.accept(",") {
		in.Args = append(in.Args, p.expr())
		p.checkCount(limit.Terms, len(in.Args)-1)
	}
	return in
}

// members returns the values of a row such as (a, b AS c), or else e alone.
func members(e plan.Expr) []plan.Expr {
	row := plan.AsCall(e, "struct")
	if row == nil || len(row.Args) == 0 {
		return []plan.Expr{e}
	}

	for i, member := range row.Args {
		if alias, ok := member.(*plan.Alias); ok {
			row.Args[i] = alias.Expr
		}
	}
	return row.Args
}

// like = (LIKE | ILIKE) value [ESCAPE string]
func (p *parser) like(pos errs.Pos, operator string, left plan.Expr) plan.Expr {
	like := call(pos, operator, left, p.value())
	if p.at("escape") && p.peek(1).kind == stringToken {
		p.next()
		escapePos, escape := p.here(), p.stringValue()
		if utf8.RuneCountInString(escape) != 1 {
			p.fail(escapePos, errs.InvalidEscape.New("ESCAPE takes one character, not '%s'.", shorten(escape)))
		}
		like.Args = append(like.Args, plan.NewLiteral(escape, types.String))
	}
	return like
}
