package nested

import (
	"math"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/limit"
	"fuseline/engine/vector"
)

const (
	// maxLength is the length of Spark's longest array.
	maxLength = math.MaxInt32 - 15

	// maxWeight is the most that one call makes for one tile. It keeps spans within an int32, and a length that comes
	// from the data from taking the host's memory.
	maxWeight = 1 << 27

	// bytesPerWeight is how much of a string weighs as much as a value.
	bytesPerWeight = 8
)

// weight returns the number of values in some rows of v, at every depth, and a share for the bytes of strings.
func weight(v *vector.Vector, rows vector.Span) int64 {
	if v.Kind.IsFixed() {
		return int64(rows.Len)
	}
	return deepWeight(v, rows)
}

func deepWeight(v *vector.Vector, rows vector.Span) int64 {
	total := int64(rows.Len)
	for row := int(rows.Start); row < int(rows.End()); row++ {
		switch {
		case v.IsNull(row):
		case v.Kind == vector.String:
			total += int64(len(vector.At[string](v, row)) / bytesPerWeight)
		default:
			holder, i := v.Locate(row)
			inner := only(i)
			if v.Kind == vector.List {
				inner = spanAt(holder, i)
			}
			for _, child := range holder.Children {
				total += weight(child, inner)
			}
		}
	}
	return total
}

// quota is the weight of what a kernel has made for a tile so far.
type quota int64

// quotaFor returns the quota of a kernel that can tell each row's weight beforehand. If they are too much together it
// is used up already, so that nothing is made in vain.
func quotaFor(b *function.Batch, weight func(row int) int) quota {
	if b.Total(weight) > maxWeight {
		return maxWeight
	}
	return 0
}

// take adds to the weight, and fails the current row if that is too much.
func (q *quota) take(b *function.Batch, weight int64) bool {
	if *q += quota(weight); *q > maxWeight {
		b.Err = errOverQuota
		return false
	}
	return true
}

// joinRefusal weighs the list that each live row is to have. It returns the first row that must fail, and why, or nil.
func joinRefusal(b *function.Batch, weigh func(row int) int64) (int, error) {
	var total int64
	for row := range b.Live.Rows() {
		weight := weigh(row)
		if isTooHeavy(weight) {
			return row, errTooHeavy
		}
		if total += weight; total > maxWeight {
			return b.Live.First(), errOverQuota
		}
	}
	return 0, nil
}

// isTooHeavy is the test for one list that is joined from others. Its limit is far below the quota, because calls that
// each double a list hold a few times the last one between them.
func isTooHeavy(weight int64) bool { return weight > int64(limit.JoinedValues.Most) }

var errTooHeavy = limit.JoinedValues.Check(math.MaxInt)

var errOverQuota error = errs.LimitExceeded.New(
	"The arrays and maps that one call makes for a tile of rows may hold %d values together, and these hold more.",
	maxWeight)

// tooLong returns the error for an array that Spark could not hold either.
func tooLong(cause, name string) error {
	return errs.CollectionTooLarge.Sub(cause).New("`%s` cannot make an array of more than %d elements.", name, maxLength)
}
