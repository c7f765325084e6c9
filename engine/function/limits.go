package function

import (
	"cmp"
	"math"

	"fuseline/engine/errs"
	"fuseline/engine/limit"
	"fuseline/engine/plan"
	"fuseline/engine/vector"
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

// Roomy returns a string that is being built from many pieces, moved to a far larger buffer if it is long and nearly
// fills its own. On the way to the limit, append would leave several times that behind.
func Roomy(text []byte) []byte {
	if len(text) < vector.TileBytes/2 {
		return text
	}
	return roomyLong(text)
}

func roomyLong(text []byte) []byte {
	if cap(text)-len(text) > len(text)/16 {
		return text
	}
	for _, room := range []int{limit.StringBytes.Most / 8, limit.StringBytes.Most / 8 * 9} {
		if room > cap(text) {
			return append(make([]byte, 0, room), text...)
		}
	}
	return text
}

var errLongString = limit.StringBytes.Check(math.MaxInt)

// Allows reports whether the current row may have a string of so many bytes, and fails the row if not. The evaluator
// checks every string once it is made, so this is for a kernel that can make one far longer than its arguments.
func (b *Batch) Allows(size int) bool {
	if size > limit.StringBytes.Most {
		b.Err = errLongString
	}
	return b.Err == nil
}
