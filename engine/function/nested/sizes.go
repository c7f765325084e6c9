package nested

import (
	"math"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/limit"
	"fuseline/engine/vector"
)

// maxLength is the length of Spark's longest array.
const maxLength = math.MaxInt32 - 15

// allows reports whether the current row may have a list of some weight, and fails the row if not.
func allows(b *function.Batch, l limit.Limit, weight int64) bool {
	if weight > int64(l.Most) {
		b.Fail(l.Check(math.MaxInt))
	}
	return b.Err == nil
}

// isTooHeavy is the test for one list that is joined from others. Its limit is low, because calls that each double a
// list hold a few times the last one between them.
func isTooHeavy(weight int64) bool { return weight > int64(limit.JoinedValues.Most) }

// weightOfLists returns the weight of what some lists hold in a row, or as much of it as is too heavy.
func weightOfLists(lists []*vector.Vector, row int) (weight int64) {
	for i := 0; i < len(lists) && !isTooHeavy(weight); i++ {
		for _, child := range lists[i].Children {
			weight += child.Weight(spanAt(lists[i], row))
		}
	}
	return weight
}

// tooLong returns the error for an array that Spark could not hold either.
func tooLong(cause, name string) error {
	return errs.CollectionTooLarge.Sub(cause).New("`%s` cannot make an array of more than %d elements.", name, maxLength)
}
