package sql

import (
	"strings"
	"unicode/utf8"

	"fuseline/engine/errs"
)

// identifier = word | `any text`
func (p *parser) identifier() string {
	switch {
	case p.kind == quotedToken:
		text := p.next().text
		return strings.ReplaceAll(text[1:len(text)-1], "``", "`")
	case p.kind != wordToken:
		p.expected("a name")
	case utf8.RuneCountInString(p.text) != len(p.text):
		p.fail(p.pos, errs.InvalidIdentifier.New("The name %s is not ASCII, so it needs back-quotes.", shorten(p.text)))
	}
	return p.next().text
}

// qualifiedName = namePart {"." namePart}
//
// It stops before a final ".*".
func (p *parser) qualifiedName() []string {
	parts := p.namePart()
	for p.at(".") && p.peek(1).word != "*" {
		p.next()
		parts = append(parts, p.namePart()...)
	}
	return parts
}

// namePart = identifier | IDENTIFIER "(" string {"||" string} ")"
func (p *parser) namePart() []string {
	pos := p.pos
	if !p.accept("identifier", "(") {
		return []string{p.identifier()}
	}

	var text strings.Builder
	for more := true; more; more = p.accept("||") {
		if p.kind != stringToken {
			p.refuse("IDENTIFIER of anything but string literals")
		}
		text.WriteString(p.stringValue())
	}
	p.expect(")")

	parts, err := parse(text.String(), func(p *parser) []string {
		parts := []string{p.identifier()}
		for p.accept(".") {
			parts = append(parts, p.identifier())
		}
		return parts
	})
	if err != nil {
		p.fail(pos, errs.Syntax.New("IDENTIFIER needs a name, and '%s' is none.", shorten(text.String())))
		return []string{""}
	}
	return parts
}

// identifiers = "(" identifier, ... ")"
func (p *parser) identifiers() []string { return enclosedList(p, p.identifier) }

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	// joinWords cannot name a relation without AS, whatever follows them.
	joinWords = setOf(`anti cross except full inner intersect join lateral left minus natural on right semi union
		using`)

	// infixWords follow an operand, so a word before one is a name.
	infixWords = setOf("and as between div from ilike in is like or regexp rlike")
)

func (p *parser) atClause() bool { return p.startsClause(0) }

// startsClause reports whether the token n places ahead starts a clause, and so is not an alias.
func (p *parser) startsClause(n int) bool {
	switch word := p.peek(n).word; word {
	case "group", "order", "sort", "cluster", "distribute":
		return p.peek(n+1).word == "by"
	case "window":
		return p.peek(n+1).isIdentifier() && p.peek(n+2).word == "as"
	case "pivot", "tablesample":
		return p.peek(n+1).word == "("
	case "unpivot":
		return p.peek(n+1).word == "(" || p.peek(n+2).word == "nulls"
	case "lateral":
		return p.peek(n+1).word == "view"
	case "select", "from", "where", "having", "qualify", "limit", "offset",
		"union", "except", "minus", "intersect", "for":
		next := p.peek(n + 1).word
		return next != "," && next != ")" && (next != "from" || word == "union")
	default:
		return false
	}
}

// alias = [[AS] identifier]
func (p *parser) alias() (name string, found bool) {
	if p.accept("as") || p.isIdentifier() && !p.atClause() {
		return p.identifier(), true
	}
	return "", false
}

// refuseHyphen fails if the name that has just been read goes on with a hyphen.
func (p *parser) refuseHyphen(pos errs.Pos) {
	if p.at("-") {
		p.fail(pos, errs.InvalidIdentifier.New("A name with a hyphen needs back-quotes."))
	}
}
