package kernel

import "fuseline/engine/decimal"

// Convert sets out to xs as Go converts them: integers wrap, and floats round to nearest. It is not for floats to
// integers, where processors differ.
func Convert[To, From Number](out []To, xs []From) {
	out = out[:len(xs)]
	done := 0
	if f, ok := conversionTo[To](); ok {
		done = covered[From](f, len(xs))
		run[From](f, done, start(out), start(xs), nil, 0)
	}

	for lane := done; lane < len(xs); lane++ {
		out[lane] = To(xs[lane])
	}
}

func conversionTo[T Number]() (f family, ok bool) {
	switch laneType[T]() {
	case laneType[int32]():
		return toInt32Routines, true
	case laneType[int64]():
		return toInt64Routines, true
	default:
		return toFloat64Routines, laneType[T]() == laneType[float64]()
	}
}

// Narrow sets out to the low halves of xs, and reports whether they hold all of every value. out may start where
// xs does.
func Narrow(out []int64, xs []decimal.Int128) (fits bool) {
	out = out[:len(xs)]
	done := covered[int64](narrowRoutines, len(xs))
	lost := int64(run[int64](narrowRoutines, done, start(out), start(xs), nil, 0))

	for lane := done; lane < len(xs); lane++ {
		x := xs[lane]
		out[lane] = int64(x.Lo)
		lost |= x.Hi ^ int64(x.Lo)>>63
	}
	return lost == 0
}

// Widen is the inverse of Narrow.
func Widen(out []decimal.Int128, xs []int64) {
	out = out[:len(xs)]
	done := covered[int64](widenRoutines, len(xs))
	run[int64](widenRoutines, done, start(out), start(xs), nil, 0)

	for lane := done; lane < len(xs); lane++ {
		out[lane] = decimal.From64(xs[lane])
	}
}

// AddZeros sets out to xs times ten to a power from 0 to 18, which raises a decimal's scale, and reports whether any
// lane overflowed.
func AddZeros(out, xs []int64, count int) (overflow bool) {
	return Multiply(out[:len(xs)], xs, []int64{decimal.Pow10Int64(count)})
}
