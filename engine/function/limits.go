package function

import (
	"cmp"

	"fuseline/engine/errs"
	"fuseline/engine/limit"
	"fuseline/engine/plan"
)

// checkLimits refuses a call that is too large, or whose result is.
func (r *Resolver) checkLimits(written *plan.Call, resolved plan.Expr) error {
	terms := len(written.Args)
	if written.Name == plan.In {
		terms--
	}
	return cmp.Or(limit.Terms.Check(terms), limit.CheckType(resolved.Type()), r.repeats.check(resolved))
}

// repeats counts the parts that a query gains when shared operands are written out. nullif, BETWEEN and a simple CASE
// each use an operand twice, so nesting them doubles the work of every later pass at each level. They become CASE and
// AND, so it is enough to follow those.
type repeats struct {
	known map[*plan.Call]*writtenOut
	total int
}

type writtenOut struct {
	parts  int
	isUsed bool
}

const maxRepeated = 1 << 22

func (r *repeats) check(e plan.Expr) error {
	call := cmp.Or(plan.AsCall(e, plan.Case), plan.AsCall(e, plan.And))
	if call == nil || r.known[call] != nil {
		return nil
	}

	var whole writtenOut
	plan.Walk(call, func(e plan.Expr) bool {
		inner, _ := e.(*plan.Call)
		part := r.known[inner]
		if part == nil {
			whole.parts++
			return true
		}

		if part.isUsed {
			r.total += part.parts
		}
		whole.parts, part.isUsed = whole.parts+part.parts, true
		return false
	})

	if r.total > maxRepeated {
		return errs.LimitExceeded.New("The query repeats more than %d parts of expressions. nullif, BETWEEN and "+
			"CASE x WHEN count their first operand twice.", maxRepeated)
	}
	if r.known == nil {
		r.known = map[*plan.Call]*writtenOut{}
	}
	r.known[call] = &whole
	return nil
}

var errTileBytes = limit.TileBytes.Check(limit.TileBytes.Most + 1)

// Allows reports whether the current row may have a string of so many bytes, and fails the row if not. The evaluator
// checks every string once it is made, so this is for a kernel that can make one far longer than its arguments.
func (b *Batch) Allows(size int) bool {
	if size > limit.StringBytes.Most {
		b.Fail(limit.StringBytes.Check(size))
	}
	return b.Err == nil
}

// Total adds up the sizes that the live rows ask for, so that a kernel can refuse a tile before it has made any of it.
func (b *Batch) Total(size func(row int) int) int {
	const enough = 1 << 40 // to pass any limit, and never to overflow

	total := 0
	for row := range b.Live.Rows() {
		total += min(max(size(row), 0), enough)
	}
	return total
}

// FillSized is Fill for strings that are made from a count. size gives the least bytes that fill makes for a row.
func FillSized(b *Batch, size func(row int) int, fill func(row int) string) {
	refusal := limit.TileBytes.Check(b.Total(size))
	Fill(b, func(row int) string {
		if b.Fail(refusal); !b.Allows(size(row)) {
			return ""
		}
		return fill(row)
	})
}
