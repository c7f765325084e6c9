package sql

import (
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/limit"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

func functionName(parts []string) string { return strings.ToLower(strings.Join(parts, ".")) }

// functionCall = "(" special ")" | "(" [DISTINCT | ALL] [argument, ...] [IGNORE NULLS] ")" modifiers
func (p *parser) functionCall(pos errs.Pos, name string) plan.Expr {
	p.expect("(")

	special, first := p.special(pos, name)
	if special != nil {
		p.expect(")")
		return special
	}

	function := &plan.Function{Name: name, Pos: pos}
	if first == nil && !p.at(")") {
		function.Distinct = p.quantifier()
		first = p.argument()
	}
	if first != nil {
		function.Args = []plan.Expr{first}
		for p.accept(",") {
			function.Args = append(function.Args, p.argument())
			p.checkCount(limit.Terms, len(function.Args))
		}
	}
	function.IgnoreNulls = p.nullTreatment()
	p.expect(")")

	if withUnit := p.unitCall(function); withUnit != nil {
		return withUnit
	}
	p.modifiers(function)
	return function
}

// quantifier = [DISTINCT | ALL]
func (p *parser) quantifier() (distinct bool) {
	if !p.at("distinct") && !p.at("all") || !startsExpr(p.peek(1)) {
		return false
	}
	return p.next().word == "distinct"
}

// argument = [identifier "=>"] expr
func (p *parser) argument() plan.Expr {
	if !p.isIdentifier() || p.peek(1).word != "=>" {
		return p.expr()
	}

	name := p.identifier()
	p.next()
	return &plan.NamedArg{Name: name, Value: p.expr()}
}

// nullTreatment = [(IGNORE | RESPECT) NULLS]
func (p *parser) nullTreatment() (ignore bool) {
	return !p.accept("respect", "nulls") && p.accept("ignore", "nulls")
}

// modifiers = [WITHIN GROUP "(" ORDER BY sortKey, ... ")"] [FILTER "(" WHERE expr ")"] nullTreatment [OVER window]
func (p *parser) modifiers(function *plan.Function) {
	if p.accept("within", "group", "(") {
		p.expect("order", "by")
		function.WithinGroup = list(p, p.sortKey)
		p.expect(")")
	}
	if p.accept("filter", "(") {
		p.expect("where")
		function.Filter = p.expr()
		p.expect(")")
	}
	if p.nullTreatment() {
		function.IgnoreNulls = true
	}
	if p.at("over") && startsExpr(p.peek(1)) {
		p.next()
		p.over(function)
	}
}

// special parses the arguments of a function that has a syntax of its own. Most of those can be called in the ordinary
// way too, which shows only after the first argument: then it returns that argument instead of a result.
//
//	CAST, TRY_CAST       expr AS dataType
//	STRUCT               [namedExpr, ...]
//	EXISTS               query
//	EXTRACT              identifier FROM value
//	POSITION             value IN value
//	SUBSTRING, SUBSTR    value FROM value [FOR value]
//	OVERLAY              value PLACING value FROM value [FOR value]
//	TRIM                 [BOTH | LEADING | TRAILING] [value] FROM value
func (p *parser) special(pos errs.Pos, name string) (result, first plan.Expr) {
	switch {
	case name == "struct" && p.at(")"):
		return call(pos, name), nil
	case p.at(")"):
		return nil, nil
	}

	switch name {
	case "cast", "try_cast":
		return p.cast(pos, name), nil
	case "struct":
		return call(pos, name, list(p, p.namedExpr)...), nil
	case "exists":
		return p.exists(pos)
	case "trim":
		return p.trim(pos)
	case "extract":
		if p.isIdentifier() && p.peek(1).word == "from" {
			field := plan.NewLiteral(p.identifier(), types.String)
			return p.keywordArguments(call(pos, name, field), "from"), nil
		}
	case "position":
		if first = p.value(); p.at("in") {
			return p.keywordArguments(call(pos, name, first), "in"), nil
		}
		return nil, p.operators(first, orLevel, predicateLevel)
	case "substring", "substr":
		if first = p.argument(); p.at("from") {
			return p.keywordArguments(call(pos, "substring", first), "from", "for"), nil
		}
	case "overlay":
		if first = p.argument(); p.at("placing") {
			return p.keywordArguments(call(pos, name, first), "placing", "from", "for"), nil
		}
	}
	return nil, first
}

// keywordArguments adds to a call the value after each keyword. FOR may be left out.
func (p *parser) keywordArguments(call *plan.Call, keywords ...string) plan.Expr {
	for _, keyword := range keywords {
		if keyword != "for" || p.at(keyword) {
			p.expect(keyword)
			call.Args = append(call.Args, p.value())
		}
	}
	return call
}

func (p *parser) cast(pos errs.Pos, name string) plan.Expr {
	cast := call(pos, plan.Cast, p.expr())
	if name == "try_cast" {
		cast.Mode = plan.Try
	}

	p.expect("as")
	if p.at("interval", ")") {
		p.next()
		return &plan.Function{Name: plan.CastToCalendar, Args: cast.Args, Pos: pos}
	}
	cast.T = p.dataType()
	return cast
}

func (p *parser) exists(pos errs.Pos) (result, first plan.Expr) {
	query, first := p.queryOrExpr()
	if subquery, ok := first.(*plan.Subquery); ok && subquery.Kind == plan.Scalar && p.at(")") {
		query = subquery.Plan
	}

	if query == nil {
		return nil, first
	}
	return &plan.Subquery{Kind: plan.Exists, Plan: query, Pos: pos}, nil
}

var trimSides = map[string]string{"both": "trim", "leading": "ltrim", "trailing": "rtrim"}

func (p *parser) trim(pos errs.Pos) (result, first plan.Expr) {
	trim := call(pos, "trim")

	name, hasSide := trimSides[p.word]
	if hasSide = hasSide && (startsExpr(p.peek(1)) || p.peek(1).word == "from"); hasSide {
		p.next()
		trim.Name = name
	}

	if !p.at("from") || !startsExpr(p.peek(1)) {
		if first = p.argument(); !hasSide && !p.at("from") {
			return nil, first
		}
		trim.Args = []plan.Expr{first}
	}
	return p.keywordArguments(trim, "from"), nil
}

var (
	unitFunctions = map[string]string{
		"timestampadd": "timestampadd", "dateadd": "timestampadd", "date_add": "timestampadd",
		"timestampdiff": "timestampdiff", "datediff": "timestampdiff", "date_diff": "timestampdiff",
		"timediff": "timestampdiff",
	}
	datetimeUnits = setOf("year quarter month week day dayofyear hour minute second millisecond microsecond")
)

// unitCall returns what a call such as dateadd(DAY, 1, d) stands for, or nil if the function is not of that kind.
func (p *parser) unitCall(function *plan.Function) plan.Expr {
	name := unitFunctions[function.Name]
	if name == "" {
		return nil
	}

	if len(function.Args) == 3 {
		if unit, ok := function.Args[0].(*plan.Name); ok && datetimeUnits[functionName(unit.Parts)] {
			return call(function.Pos, name, plan.NewLiteral(unit.Parts[0], types.String), function.Args[1], function.Args[2])
		}
		if unit, ok := function.Args[0].(*plan.Literal); ok && unit.T.ID == types.StringID {
			p.fail(function.Pos, errs.InvalidParameter.Sub("DATETIME_UNIT").New(
				"The first argument of %s must be a unit without quotes, such as DAY or HOUR.", function.Name))
		}
	}
	if strings.HasPrefix(function.Name, "time") {
		p.fail(function.Pos, errs.UnresolvedRoutine.New(
			"There is a function %s only of a unit, such as DAY or HOUR, and two more arguments.", function.Name))
	}
	return nil
}
