// Package kernel holds the inner loops: one operation over plain slices, as fast as the processor allows.
//
// A lane is one position in the slices of a call. A kernel computes every lane, whatever is in it, so its caller deals
// with NULL and dead rows: a kernel that can overflow only reports that some lane did.
//
// An operand is a slice with a value for each lane, or with just one value, a constant, which stands for all of them.
// A result may be written over an operand of the same type.
//
// A mask has a bit for each lane, lowest bit first, and its bits past the last lane are clear.
//
// Each hot kernel starts with a generated AVX2 routine, which does the whole blocks of 64 lanes. The Go that follows is
// its twin, which does the rest, and does everything on other processors. The two give the same results, to the bit,
// but for which NaN a NaN is.
package kernel

// Integer is a signed integer lane.
type Integer interface {
	int8 | int16 | int32 | int64
}

// Float is a floating-point lane.
type Float interface {
	float32 | float64
}

// Number is a lane that can be compared and computed on.
type Number interface {
	Integer | Float
}

// stride returns 0 for a constant and -1 for any other operand, so that xs[lane&stride] reads either.
func stride[T any](xs []T) int {
	if len(xs) == 1 {
		return 0
	}
	return -1
}

func bit(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}
