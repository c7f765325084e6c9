package function

import (
	"cmp"

	"fuseline/engine/errs"
	"fuseline/engine/limit"
	"fuseline/engine/plan"
)

// maxRepeated bounds the parts that an expression gains when its shared operands are written out. nullif, BETWEEN and a
// simple CASE each use an operand twice, so without it, nesting them would double the work of every later pass at each
// level.
const maxRepeated = 1 << 20

// checkLimits refuses a call that is too large, or whose result is.
func checkLimits(written *plan.Call, resolved plan.Expr) error {
	terms := len(written.Args)
	if written.Name == plan.In {
		terms--
	}
	return cmp.Or(limit.Terms.Check(terms), limit.CheckType(resolved.Type()), checkRepeats(resolved))
}

func checkRepeats(e plan.Expr) error {
	if plan.AsCall(e, plan.Case) == nil && plan.AsCall(e, plan.And) == nil {
		return nil
	}

	// Most are too small to be worth a set.
	size := 0
	plan.Walk(e, func(plan.Expr) bool {
		size++
		return size <= maxRepeated
	})
	if size <= maxRepeated {
		return nil
	}

	repeated, met := 0, map[*plan.Call]bool{}
	plan.Walk(e, func(e plan.Expr) bool {
		if call, ok := e.(*plan.Call); ok {
			if met[call] {
				repeated += len(call.Args)
			}
			met[call] = true
		}
		return repeated <= maxRepeated
	})
	if repeated > maxRepeated {
		return errs.LimitExceeded.New("The expression repeats more than %d parts. nullif, BETWEEN and CASE x WHEN count "+
			"their first operand twice.", maxRepeated)
	}
	return nil
}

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
