package kernel

import (
	"slices"
	"unsafe"

	"fuseline/engine/decimal"
)

// Sum returns the exact sum of the lanes of a mask.
func Sum[T Integer](xs []T, mask []uint64) decimal.Int128 {
	// The sum of the values' high halves cannot overflow, and it tells how often the wrapping sum did.
	var wrapped, high int64

	done := coveredUnder[T](sumRoutines, len(xs), mask)
	if done > 0 {
		var sums [8]int64
		run[T](sumRoutines, done, start(sums[:]), start(xs), start(mask), 0)
		wrapped = sums[0] + sums[1] + sums[2] + sums[3]
		high = sums[4] + sums[5] + sums[6] + sums[7] - int64(done)<<31
	}
	for lane := range lanesOf(mask, done) {
		wrapped += int64(xs[lane])
		high += int64(xs[lane]) >> 32
	}

	return decimal.Mul64(high, 1<<32).Add(decimal.Int128{Lo: uint64(wrapped - high<<32)})
}

// SumFloats returns the sum of the lanes of a mask. It adds those of the whole blocks in sixteen interleaved sums, and
// the rest in order.
func SumFloats(xs []float64, mask []uint64) (sum float64) {
	var sums [16]float64
	whole := min(len(xs)/block, len(mask))

	done := coveredUnder[float64](sumRoutines, len(xs), mask)
	run[float64](sumRoutines, done, start(sums[:]), start(xs), start(mask), 0)
	for lane := range lanesOf(mask[:whole], done) {
		sums[lane%len(sums)] += xs[lane]
	}

	for _, part := range sums {
		sum += part
	}
	for lane := range lanesOf(mask, whole*block) {
		sum += xs[lane]
	}
	return sum
}

// MinMax returns the least and the greatest of the lanes of a mask, in the order of Compare, and whether it has any.
// Of two that are equal, as the zeros are, it returns the first.
func MinMax[T Number](xs []T, mask []uint64) (least, most T, found bool) {
	for lane := range lanesOf(mask, 0) {
		least, found = xs[lane], true
		break
	}

	least, most, done := blockExtremes(xs, mask, least)
	for lane := range lanesOf(mask, done) {
		x := xs[lane]
		if x < least || isNaN(least) {
			least = x
		}
		if x > most || isNaN(x) {
			most = x
		}
	}
	return least, most, found
}

// blockExtremes is MinMax for the lanes that a routine can do, which are none if one is NaN. first is the mask's first.
func blockExtremes[T Number](xs []T, mask []uint64, first T) (least, most T, done int) {
	var vectors [8]uint64
	lanes := unsafe.Slice((*T)(address(vectors[:])), unsafe.Sizeof(vectors)/unsafe.Sizeof(first))
	lanes[0] = first

	done = coveredUnder[T](extremesRoutines, len(xs), mask)
	if done == 0 || isNaN(first) || run[T](extremesRoutines, done, start(lanes), start(xs), start(mask), 0) != 0 {
		return first, first, 0
	}

	least, most = slices.Min(lanes), slices.Max(lanes)
	if isFloat[T]() && least == 0 {
		least = firstZero(xs, mask)
	}
	if isFloat[T]() && most == 0 {
		most = firstZero(xs, mask)
	}
	return least, most, done
}

func firstZero[T Number](xs []T, mask []uint64) T {
	for lane := range lanesOf(mask, 0) {
		if xs[lane] == 0 {
			return xs[lane]
		}
	}
	return 0
}

// Match sets out to those lanes of a mask whose code is the given one, and returns how many they are. out is not mask.
func Match[T Integer](out []uint64, codes []T, code T, mask []uint64) (count int) {
	CompareTo(Equal, out, codes, code)
	for w, word := range mask {
		out[w] &= word
	}
	return Count(out[:len(mask)])
}
