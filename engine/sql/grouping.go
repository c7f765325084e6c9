package sql

import (
	"slices"

	"fuseline/engine/errs"
	"fuseline/engine/limit"
	"fuseline/engine/plan"
)

// sets is grouping sets, each a list of indexes into the keys of a block.
type sets = [][]int

// maxGroupingSize bounds the grouping sets of a block, each counted with its keys: a short CUBE stands for very many.
const maxGroupingSize = 1 << 20

// grouping = (expr | analytics), ... | expr, ... (WITH ROLLUP | WITH CUBE | GROUPING SETS setList)
func (p *parser) grouping(block *plan.Select) {
	var factors []sets
	plain := true
	for more := true; more; more = p.accept(",") {
		if p.atAnalytics() {
			factors, plain = append(factors, p.analytics(block)), false
		} else {
			factors = append(factors, sets{addKeys(block, p.expr())})
		}
		p.checkCount(limit.Terms, len(factors))
	}

	switch {
	case !plain:
		block.GroupingSets = p.product(factors)
	case p.accept("with", "rollup"):
		block.GroupingSets = p.rollup(slices.Concat(factors...))
	case p.accept("with", "cube"):
		block.GroupingSets = p.cube(slices.Concat(factors...))
	case p.at("grouping", "sets"):
		block.GroupingSets = p.analytics(block)
	}
}

func (p *parser) atAnalytics() bool {
	return p.at("rollup", "(") || p.at("cube", "(") || p.at("grouping", "sets")
}

// analytics = (ROLLUP | CUBE) "(" set, ... ")" | GROUPING SETS "(" (analytics | set), ... ")"
func (p *parser) analytics(block *plan.Select) sets {
	defer p.leave(p.enter())

	if p.accept("grouping", "sets") {
		var all sets
		size := 0
		enclosedList(p, func() bool {
			some := p.groupingElement(block)
			size += sizeOf(some)
			all = append(all, some...)
			return p.groupingFits(size)
		})
		return all
	}

	kind := p.next()
	members := enclosedList(p, func() []int { return p.groupingSet(block) })
	if slices.ContainsFunc(members, func(set []int) bool { return len(set) == 0 }) {
		p.fail(kind.pos, errs.InvalidSyntax.Sub("EMPTY_GROUPING_SET").New("ROLLUP and CUBE cannot hold an empty set."))
	}

	if kind.word == "rollup" {
		return p.rollup(members)
	}
	return p.cube(members)
}

func (p *parser) groupingElement(block *plan.Select) sets {
	if p.atAnalytics() {
		return p.analytics(block)
	}
	return sets{p.groupingSet(block)}
}

// set = "(" [expr, ...] ")" | expr
func (p *parser) groupingSet(block *plan.Select) []int {
	switch {
	case p.accept("(", ")"):
		return nil
	case p.at("("):
		return addKeys(block, members(p.expr())...)
	default:
		return addKeys(block, p.expr())
	}
}

func addKeys(block *plan.Select, keys ...plan.Expr) []int {
	indexes := make([]int, len(keys))
	for i := range keys {
		indexes[i] = len(block.GroupBy) + i
	}
	block.GroupBy = append(block.GroupBy, keys...)
	return indexes
}

// rollup returns all the members together, then all but the last, and so on down to none.
func (p *parser) rollup(members sets) sets {
	var all sets
	for n, size := len(members), 0; n >= 0 && p.groupingFits(size); n-- {
		set := slices.Concat(members[:n]...)
		all, size = append(all, set), size+1+len(set)
	}
	return all
}

// cube returns every choice of members.
func (p *parser) cube(members sets) sets {
	factors := make([]sets, len(members))
	for i, member := range members {
		factors[i] = sets{member, nil}
	}
	return p.product(factors)
}

// product returns every way to take one set from each factor.
func (p *parser) product(factors []sets) sets {
	all, work := sets{nil}, 0
	for _, factor := range factors {
		if work += sizeOf(all)*len(factor) + sizeOf(factor)*len(all); !p.groupingFits(work) {
			return nil
		}

		var extended sets
		for _, left := range all {
			for _, right := range factor {
				extended = append(extended, slices.Concat(left, right))
			}
		}
		all = extended
	}
	return all
}

func sizeOf(all sets) int {
	size := len(all)
	for _, set := range all {
		size += len(set)
	}
	return size
}

func (p *parser) groupingFits(size int) bool {
	if size > maxGroupingSize {
		p.fail(p.pos, errs.LimitExceeded.New("The grouping sets hold more than %d keys in all.", maxGroupingSize))
	}
	return p.err == nil
}
