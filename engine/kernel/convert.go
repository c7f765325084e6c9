package kernel

import "fuseline/engine/decimal"

// Convert sets out to xs as Go converts them: integers wrap, and floats round to nearest. It is not for floats to
// integers, where processors differ.
func Convert[To, From Number](out []To, xs []From) {
	out = out[:len(xs)]
	for lane, x := range xs {
		out[lane] = To(x)
	}
}

// Narrow sets out to the low halves of xs, and reports whether they hold all of every value.
func Narrow(out []int64, xs []decimal.Int128) (fits bool) {
	var lost int64
	out = out[:len(xs)]
	for lane, x := range xs {
		out[lane] = int64(x.Lo)
		lost |= x.Hi ^ int64(x.Lo)>>63
	}
	return lost == 0
}

// Widen is the inverse of Narrow.
func Widen(out []decimal.Int128, xs []int64) {
	out = out[:len(xs)]
	for lane, x := range xs {
		out[lane] = decimal.From64(x)
	}
}

// AddZeros sets out to xs times ten to a power from 0 to 18, which raises a decimal's scale, and reports whether any
// lane overflowed.
func AddZeros(out, xs []int64, count int) (overflow bool) {
	return Multiply(out[:len(xs)], xs, []int64{decimal.Pow10Int64(count)})
}
