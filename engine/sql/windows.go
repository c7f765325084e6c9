package sql

import (
	"slices"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/plan"
)

// windowUse is a function that names its window. The definition comes later in the text.
type windowUse struct {
	function *plan.Function
	name     string
	pos      errs.Pos
}

// over = windowName | windowSpec
func (p *parser) over(function *plan.Function) {
	p.overs++

	pos := p.pos
	if name, found := p.windowName(); found {
		p.windowUses = append(p.windowUses, windowUse{function, name, pos})
	} else {
		function.Over = p.windowSpec()
	}
}

// windowName = identifier | "(" identifier ")"
func (p *parser) windowName() (name string, found bool) {
	if p.at("(") && (!p.peek(1).isIdentifier() || p.peek(2).word != ")") {
		return "", false
	}

	if p.accept("(") {
		defer p.expect(")")
	}
	return strings.ToLower(p.identifier()), true
}

// windowSpec = "(" [(PARTITION | DISTRIBUTE | CLUSTER) BY expr, ...] [(ORDER | SORT) BY sortKey, ...] [frame] ")"
func (p *parser) windowSpec() *plan.Over {
	over := &plan.Over{}

	p.expect("(")
	if p.acceptOne("partition", "distribute", "cluster") != "" {
		p.expect("by")
		over.PartitionBy = list(p, p.expr)
	}
	if p.acceptOne("order", "sort") != "" {
		p.expect("by")
		over.OrderBy = list(p, p.sortKey)
	}
	if p.at("rows") || p.at("range") {
		over.Frame = p.frame()
	}
	p.expect(")")
	return over
}

// frame = (ROWS | RANGE) (bound | BETWEEN bound AND bound)
func (p *parser) frame() *plan.Frame {
	frame := &plan.Frame{Rows: p.next().word == "rows", End: plan.Bound{Kind: plan.CurrentRow}}

	between := p.accept("between")
	frame.Start = p.bound()
	if between {
		p.expect("and")
		frame.End = p.bound()
	}
	return frame
}

// bound = CURRENT ROW | (UNBOUNDED | expr) (PRECEDING | FOLLOWING)
func (p *parser) bound() plan.Bound {
	switch {
	case p.accept("current", "row"):
		return plan.Bound{Kind: plan.CurrentRow}
	case p.accept("unbounded", "preceding"):
		return plan.Bound{Kind: plan.UnboundedPreceding}
	case p.accept("unbounded", "following"):
		return plan.Bound{Kind: plan.UnboundedFollowing}
	}

	bound := plan.Bound{Kind: plan.Following, At: p.expr()}
	if p.accept("preceding") {
		bound.Kind = plan.Preceding
	} else if !p.accept("following") {
		p.expected("PRECEDING or FOLLOWING")
	}
	return bound
}

// windowClause = [WINDOW identifier AS (windowName | windowSpec), ...]
func (p *parser) windowClause() map[string]*plan.Over {
	if !p.at("window") {
		return nil
	}
	pos, overs := p.next().pos, p.overs

	windows := map[string]*plan.Over{}
	var synonyms [][2]string
	for more := true; more; more = p.accept(",") {
		namePos, name := p.here(), strings.ToLower(p.identifier())
		if _, taken := windows[name]; taken {
			p.fail(namePos, errs.InvalidSyntax.Sub("REPETITIVE_WINDOW_DEFINITION").New(
				"The window %s is defined twice.", shorten(name)))
		}

		p.expect("as")
		if other, found := p.windowName(); found {
			windows[name], synonyms = nil, append(synonyms, [2]string{name, other})
		} else {
			windows[name] = p.windowSpec()
		}
	}

	for _, pair := range synonyms {
		if windows[pair[0]] = windows[pair[1]]; windows[pair[0]] == nil {
			p.fail(pos, errs.InvalidSyntax.Sub("UNRESOLVED_WINDOW_REFERENCE").New(
				"The window %s stands for %s, which is not defined.", shorten(pair[0]), shorten(pair[1])))
		}
	}

	// A definition is put in the place of each use, so one that used windows itself could contain itself.
	if p.overs != overs {
		p.fail(pos, errs.UnsupportedFeature.New("Fuseline does not support window functions inside a WINDOW clause."))
	}
	return windows
}

// applyWindows gives their windows to the uses from the first on. Those that it cannot serve wait for an outer clause.
func (p *parser) applyWindows(first int, windows map[string]*plan.Over) {
	if windows == nil {
		return
	}

	waiting := slices.DeleteFunc(p.windowUses[first:], func(use windowUse) bool {
		use.function.Over = windows[use.name]
		return use.function.Over != nil
	})
	p.windowUses = p.windowUses[:first+len(waiting)]
}
