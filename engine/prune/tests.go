package prune

import (
	"slices"
	"sort"
	"strings"

	"fuseline/engine/plan"
	"fuseline/engine/source"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// run gives the bounds of each column in a run of rows.
type run = func(column int) source.Bounds

// test reports whether something may hold for a row of a run. The nil test stands for "always".
type test func(run) bool

// compiler turns a condition into a test.
type compiler struct {
	positions map[plan.ColumnID]int
	used      map[int]bool
}

var (
	negations = map[string]string{
		plan.Eq: plan.Ne, plan.Ne: plan.Eq, plan.Lt: plan.Ge, plan.Le: plan.Gt, plan.Gt: plan.Le, plan.Ge: plan.Lt,
	}
	never test = func(run) bool { return false }
)

// canBe returns the test of whether e can have the wanted value. NULL is neither value, which is why NOT is carried
// down to the comparisons instead of being applied to a test's answer.
func (c *compiler) canBe(want bool, e plan.Expr) test {
	call, ok := e.(*plan.Call)
	if !ok {
		return c.comparison(plan.Eq, e, plan.Bool(want))
	}

	switch call.Name {
	case plan.Not:
		return c.canBe(!want, call.Args[0])
	case plan.And, plan.Or:
		terms := make([]test, len(call.Args))
		for i, arg := range call.Args {
			terms[i] = c.canBe(want, arg)
		}
		if want == (call.Name == plan.And) {
			return allOf(terms...)
		}
		return anyOf(terms...)
	case plan.IsNull, plan.NotNull:
		return c.nullness(want == (call.Name == plan.IsNull), call.Args[0])
	case plan.Eq, plan.Ne, plan.Lt, plan.Le, plan.Gt, plan.Ge:
		if want {
			return c.comparison(call.Name, call.Args[0], call.Args[1])
		}
		return c.comparison(negations[call.Name], call.Args[0], call.Args[1])
	case plan.NullEq:
		return c.nullSafeEquality(want, call.Args[0], call.Args[1])
	case plan.In:
		return c.membership(want, call.Args[0], call.Args[1:])
	case "like", "startswith":
		return c.prefix(want, call)
	default:
		return nil
	}
}

func allOf(terms ...test) test {
	terms = slices.DeleteFunc(terms, func(term test) bool { return term == nil })
	if len(terms) == 0 {
		return nil
	}
	return func(r run) bool { return !slices.ContainsFunc(terms, func(term test) bool { return !term(r) }) }
}

func anyOf(terms ...test) test {
	if slices.ContainsFunc(terms, func(term test) bool { return term == nil }) {
		return nil
	}
	return func(r run) bool { return slices.ContainsFunc(terms, func(term test) bool { return term(r) }) }
}

func (c *compiler) nullness(null bool, e plan.Expr) test {
	x := c.operand(e)
	switch {
	case x == nil:
		return nil
	case null:
		return func(r run) bool { return !x(r).NoNulls }
	default:
		return func(r run) bool { return !x(r).OnlyNulls }
	}
}

func (c *compiler) comparison(name string, left, right plan.Expr) test {
	x, y := c.operand(left), c.operand(right)
	if x == nil || y == nil || !isOrdered(left.Type()) || !sameOrder(left.Type(), right.Type()) {
		return nil
	}

	return func(r run) bool {
		a, b := x(r), y(r)
		return !a.OnlyNulls && !b.OnlyNulls && mayCompare(name, a, b)
	}
}

func isOrdered(t *types.Type) bool { return !t.IsNested() && t.ID != types.UnsupportedID }

// sameOrder reports whether the boxed values of two types can be compared as they are.
func sameOrder(a, b *types.Type) bool { return a.ID == b.ID && a.Scale == b.Scale }

func mayCompare(name string, a, b source.Bounds) bool {
	switch name {
	case plan.Lt:
		return !notBelow(a.Min, b.Max)
	case plan.Le:
		return !above(a.Min, b.Max)
	case plan.Gt:
		return !notBelow(b.Min, a.Max)
	case plan.Ge:
		return !above(b.Min, a.Max)
	case plan.Ne:
		return !notBelow(a.Min, b.Max) || !notBelow(b.Min, a.Max)
	default:
		return !above(a.Min, b.Max) && !above(b.Min, a.Max) && mayHold(a, b) && mayHold(b, a)
	}
}

// above and notBelow report what is certain, so both are false if either bound is unknown.
func above(x, y any) bool    { return x != nil && y != nil && vector.CompareBoxed(x, y) > 0 }
func notBelow(x, y any) bool { return x != nil && y != nil && vector.CompareBoxed(x, y) >= 0 }

// mayHold asks the value set of a about b, if b is a single value.
func mayHold(a, b source.Bounds) bool {
	return a.Values == nil || !notBelow(b.Min, b.Max) || a.Values.MayHold(b.Min)
}

func (c *compiler) nullSafeEquality(want bool, left, right plan.Expr) test {
	if want {
		return anyOf(c.comparison(plan.Eq, left, right), allOf(c.nullness(true, left), c.nullness(true, right)))
	}
	return anyOf(
		c.comparison(plan.Ne, left, right),
		allOf(c.nullness(true, left), c.nullness(false, right)),
		allOf(c.nullness(false, left), c.nullness(true, right)),
	)
}

// membership tests IN. The list is sorted once, so that a long one costs a search for each run and not a pass.
func (c *compiler) membership(want bool, e plan.Expr, list []plan.Expr) test {
	x := c.operand(e)
	if x == nil || !isOrdered(e.Type()) || len(list) == 0 {
		return nil
	}

	var values []any
	for _, item := range list {
		literal, ok := item.(*plan.Literal)
		switch {
		case !ok || !sameOrder(e.Type(), literal.T):
			return nil
		case literal.Value != nil:
			values = append(values, literal.Value)
		case !want:
			return never
		}
	}
	slices.SortFunc(values, vector.CompareBoxed)

	return func(r run) bool {
		bounds := x(r)
		inside := within(values, bounds)
		switch {
		case bounds.OnlyNulls:
			return false
		case !want:
			return len(inside) == 0 || !notBelow(bounds.Min, bounds.Max)
		case bounds.Values != nil:
			return slices.ContainsFunc(inside, bounds.Values.MayHold)
		default:
			return len(inside) > 0
		}
	}
}

// within returns those of the sorted values that the bounds enclose.
func within(values []any, bounds source.Bounds) []any {
	values = values[sort.Search(len(values), func(i int) bool { return !above(bounds.Min, values[i]) }):]
	return values[:sort.Search(len(values), func(i int) bool { return above(values[i], bounds.Max) })]
}

// prefix tests that a string starts with the fixed part of a pattern.
func (c *compiler) prefix(want bool, call *plan.Call) test {
	x := c.operand(call.Args[0])
	start, ok := fixedStart(call)
	if !want || x == nil || !ok {
		return nil
	}

	return func(r run) bool {
		bounds := x(r)
		low, _ := bounds.Min.(string)
		return !bounds.OnlyNulls && !above(start, bounds.Max) && low[:min(len(low), len(start))] <= start
	}
}

// fixedStart returns what every string begins with that passes a call of like or startswith.
func fixedStart(call *plan.Call) (string, bool) {
	var texts []string
	for _, arg := range call.Args[1:] {
		literal, ok := arg.(*plan.Literal)
		if !ok {
			return "", false
		}
		text, ok := literal.Value.(string)
		if !ok {
			return "", false
		}
		texts = append(texts, text)
	}

	start := texts[0]
	if call.Name == "like" {
		// U+FFFD also stands for any byte that is not UTF-8, both here and in the match.
		if end := strings.IndexAny(start, "%_\\\uFFFD"+strings.Join(texts[1:], "")); end >= 0 {
			start = start[:end]
		}
	}
	return start, true
}
