package sql

import (
	"strconv"

	"fuseline/engine/errs"
	"fuseline/engine/limit"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// primary = literal | parameter | star | parenthesized | lambda | case | reference
func (p *parser) primary() plan.Expr {
	switch {
	case p.atNumber():
		return p.number()
	case p.kind == stringToken:
		return plan.NewLiteral(p.stringValue(), types.String)
	case p.at("?"), p.at(":"):
		return p.parameter()
	case p.at("*"):
		return p.star(p.pos, nil)
	case p.atLambda():
		return p.lambda()
	case p.at("("):
		return p.parenthesized()
	case p.accept("null"):
		return plan.Null(types.Void)
	case p.at("true"), p.at("false"):
		return plan.Bool(p.next().word == "true")
	case p.at("case") && startsExpr(p.peek(1)):
		return p.caseExpr()
	case p.atInterval():
		return p.interval()
	case p.at("from") && p.atQuery(), !p.isIdentifier():
		p.expected("an expression")
		return plan.Null(types.Void)
	case p.peek(1).kind == stringToken:
		return p.typedLiteral()
	default:
		return p.reference()
	}
}

// reference = qualifiedName ["." star | functionCall]
func (p *parser) reference() plan.Expr {
	pos, parts := p.here(), p.qualifiedName()
	switch {
	case p.accept("."):
		return p.star(pos, parts)
	case p.at("("):
		return p.functionCall(pos, functionName(parts))
	default:
		return &plan.Name{Parts: parts, Pos: pos}
	}
}

// star = "*" [EXCEPT "(" qualifiedName, ... ")"]
func (p *parser) star(pos errs.Pos, qualifier []string) plan.Expr {
	p.expect("*")

	star := &plan.Star{Qualifier: qualifier, Pos: pos}
	if p.at("except", "(") && p.peek(2).isIdentifier() && !p.startsQuery(2) {
		p.next()
		star.Except = enclosedList(p, p.qualifiedName)
	}
	return star
}

// parameter = "?" | ":" identifier
func (p *parser) parameter() plan.Expr {
	param := &plan.Param{Pos: p.pos}
	if p.next().word == "?" {
		p.positional++
		param.Name = strconv.Itoa(p.positional)
	} else {
		p.named = true
		param.Name = p.identifier()
	}

	if p.named && p.positional > 0 {
		p.fail(param.Pos, errs.MixedParameters.New("A query may have ? parameters or :name parameters, but not both."))
	}
	return param
}

// parenthesized = "(" query ")" | "(" expr ")" | "(" namedExpr "," namedExpr, ... ")"
func (p *parser) parenthesized() plan.Expr {
	pos := p.next().pos
	defer p.expect(")")

	query, first := p.queryOrExpr()
	if query != nil {
		return &plan.Subquery{Kind: plan.Scalar, Plan: query, Pos: pos}
	}
	if !p.at(",") && !p.at("as") && (!p.isIdentifier() || p.peek(1).word != ",") {
		return first
	}

	first = p.withAlias(first)
	p.expect(",")
	return call(pos, "struct", append([]plan.Expr{first}, list(p, p.namedExpr)...)...)
}

// queryOrExpr parses whichever follows an opening parenthesis. Both may start with a query in parentheses, so that is
// read as a subquery first, and the token after it decides.
func (p *parser) queryOrExpr() (plan.Node, plan.Expr) {
	if p.atQuery() {
		return p.query(), nil
	}

	e := p.expr()
	if subquery, ok := e.(*plan.Subquery); ok && subquery.Kind == plan.Scalar && p.atQueryTail() {
		return p.queryAfter(subquery.Plan), nil
	}
	return nil, e
}

func (p *parser) atLambda() bool {
	if p.isIdentifier() {
		return p.peek(1).word == "->"
	}

	for i := 1; p.at("(") && p.peek(i).isIdentifier(); i += 2 {
		if next := p.peek(i + 1).word; next != "," {
			return next == ")" && p.peek(i+2).word == "->"
		}
	}
	return false
}

// lambda = (identifier | identifiers) "->" expr
func (p *parser) lambda() plan.Expr {
	param := func() *plan.Variable { return &plan.Variable{Name: p.identifier()} }

	lambda := &plan.Lambda{}
	if p.at("(") {
		lambda.Params = enclosedList(p, param)
	} else {
		lambda.Params = []*plan.Variable{param()}
	}

	p.expect("->")
	lambda.Body = p.expr()
	return lambda
}

// case = CASE [expr] WHEN expr THEN expr {WHEN expr THEN expr} [ELSE expr] END
func (p *parser) caseExpr() plan.Expr {
	pos := p.next().pos

	var value plan.Expr
	if !p.at("when") {
		value = p.expr()
	}

	var args []plan.Expr
	for len(args) == 0 || p.at("when") {
		p.expect("when")
		args = append(args, p.expr())
		p.expect("then")
		args = append(args, p.expr())
		p.checkCount(limit.Terms, len(args))
	}
	if p.accept("else") {
		args = append(args, p.expr())
	}
	p.expect("end")

	if value != nil {
		return &plan.SimpleCase{Value: value, Args: args, Pos: pos}
	}
	return call(pos, plan.Case, args...)
}
