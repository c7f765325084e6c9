package sql

import (
	"slices"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/limit"
)

// parser keeps only its first error. From then on it sees the end of the text, so every rule returns soon, with
// something that is well formed and that nobody will read. No rule has to check for failure.
type parser struct {
	token         // the current one
	ahead []token // those after it that have been peeked at
	lexer lexer
	err   *errs.Error

	depth  int // how many rules are open around the current token
	height int // of the tallest thing parsed so far in the innermost of them

	branches   int  // the number of set operators so far, each of which adds one
	positional int  // the number of ? so far
	named      bool // whether there has been a :name

	windowUses []windowUse // those whose WINDOW clause is still to come
	overs      int         // the number of OVER clauses so far
}

func newParser(text string) *parser {
	p := &parser{lexer: newLexer(text)}
	p.token = p.lexer.next()
	return p
}

// finish checks what can be checked only at the end.
func (p *parser) finish() {
	if p.kind != endToken {
		p.expected("the end of the text")
	}
	if len(p.windowUses) > 0 {
		use := p.windowUses[0]
		p.fail(use.pos, errs.MissingWindow.New("No WINDOW clause defines the window %s.", shorten(use.name)))
	}
}

// next returns the current token and moves past it.
func (p *parser) next() token {
	current := p.token
	switch len(p.ahead) {
	case 0:
		p.token = p.lexer.next()
	case 1:
		p.token, p.ahead = p.ahead[0], p.ahead[:0]
	default:
		p.token, p.ahead = p.ahead[0], p.ahead[1:]
	}
	return current
}

// here is p.pos for a statement that also parses: Go orders calls, but not the reads of fields among them.
func (p *parser) here() errs.Pos { return p.pos }

// peek returns the token n places after the current one.
func (p *parser) peek(n int) token {
	if n == 0 {
		return p.token
	}
	for len(p.ahead) < n {
		p.ahead = append(p.ahead, p.lexer.next())
	}
	return p.ahead[n-1]
}

// at reports whether the given words or symbols come next, in that order.
func (p *parser) at(words ...string) bool {
	if p.word != words[0] {
		return false
	}

	for i, word := range words[1:] {
		if p.peek(i+1).word != word {
			return false
		}
	}
	return true
}

// accept moves past the given words or symbols if they come next.
func (p *parser) accept(words ...string) bool {
	if !p.at(words...) {
		return false
	}
	for range words {
		p.next()
	}
	return true
}

// acceptOne moves past whichever of the choices comes next and returns it, or returns "".
func (p *parser) acceptOne(choices ...string) string {
	if !slices.Contains(choices, p.word) {
		return ""
	}
	return p.next().word
}

func (p *parser) expect(words ...string) {
	for _, word := range words {
		if !p.accept(word) {
			p.expected("'" + strings.ToUpper(word) + "'")
		}
	}
}

func (p *parser) fail(pos errs.Pos, err *errs.Error) {
	if p.err == nil {
		p.err = err.At(pos)
	}
	p.token, p.ahead, p.lexer = token{}, nil, lexer{}
}

// expected fails at the current token, which is not what the grammar wants there.
func (p *parser) expected(what string) {
	switch {
	case p.err != nil:
	case p.kind == endToken:
		p.fail(p.pos, errs.Syntax.New("Syntax error at the end of the text: expected %s.", what))
	case p.kind == unclosedToken && strings.HasPrefix(p.text, "/*"):
		p.fail(p.pos, errs.UnclosedComment.New("This comment has no */ to close it."))
	case p.kind == unclosedToken:
		p.fail(p.pos, errs.Syntax.New("Syntax error at %s: the quote is never closed.", shorten(p.text)))
	default:
		p.fail(p.pos, errs.Syntax.New("Syntax error at '%s': expected %s.", shorten(p.text), what))
	}
}

// refuse fails at the current token, which starts something that is valid in Spark.
func (p *parser) refuse(feature string) {
	p.fail(p.pos, errs.UnsupportedFeature.New("Fuseline does not support %s.", feature))
}

// shorten makes a piece of the text fit in a message.
func shorten(text string) string {
	const most = 60
	if len(text) > most {
		text = text[:most] + "..."
	}
	return strings.ToValidUTF8(text, "")
}

// enter opens a rule that can recur or that holds a chain. Use it as: defer p.leave(p.enter()).
func (p *parser) enter() (siblings int) {
	siblings, p.height = p.height, 0
	p.depth++
	p.checkDepth()
	return siblings
}

func (p *parser) leave(siblings int) {
	p.depth--
	p.height = max(siblings, p.height+1)
}

// link counts one more node on top of all that the open rule has parsed.
func (p *parser) link() {
	p.height++
	p.checkDepth()
}

func (p *parser) checkDepth() {
	if p.depth+p.height > MaxDepth {
		p.fail(p.pos, errs.LimitExceeded.New("The SQL is nested or chained more than %d levels deep.", MaxDepth))
	}
}

// checkCount refuses a list as soon as it is too long, since the rest of the text may stand for gigabytes.
func (p *parser) checkCount(most limit.Limit, count int) {
	if err := most.Check(count); err != nil {
		p.fail(p.pos, errs.From(err))
	}
}

// list = item, ...
func list[T any](p *parser, item func() T) []T {
	items := []T{item()}
	for p.accept(",") {
		items = append(items, item())
		p.checkCount(limit.Terms, len(items))
	}
	return items
}

// enclosedList = "(" item, ... ")"
func enclosedList[T any](p *parser, item func() T) []T {
	p.expect("(")
	items := list(p, item)
	p.expect(")")
	return items
}
