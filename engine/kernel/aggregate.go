package kernel

import (
	"math/bits"

	"fuseline/engine/decimal"
)

// Sum returns the exact sum of the lanes of a mask.
func Sum[T Integer](xs []T, mask []uint64) (sum decimal.Int128) {
	for w, word := range mask {
		for ; word != 0; word &= word - 1 {
			sum = sum.Add(decimal.From64(int64(xs[w<<6+bits.TrailingZeros64(word)])))
		}
	}
	return sum
}

// SumFloats returns the sum of the lanes of a mask, added in an order of its own.
func SumFloats(xs []float64, mask []uint64) (sum float64) {
	for w, word := range mask {
		for ; word != 0; word &= word - 1 {
			sum += xs[w<<6+bits.TrailingZeros64(word)]
		}
	}
	return sum
}

// MinMax returns the least and the greatest of the lanes of a mask, in the order of Compare, and whether it has any.
func MinMax[T Number](xs []T, mask []uint64) (least, most T, found bool) {
	for w, word := range mask {
		for ; word != 0; word &= word - 1 {
			x := xs[w<<6+bits.TrailingZeros64(word)]
			if !found || x < least || least != least {
				least = x
			}
			if !found || x > most || x != x {
				most = x
			}
			found = true
		}
	}
	return least, most, found
}

// Match sets out to those lanes of a mask whose code is the given one, and returns how many they are. out is not mask.
func Match[T Integer](out []uint64, codes []T, code T, mask []uint64) (count int) {
	CompareTo(Equal, out, codes, code)
	for w, word := range mask {
		out[w] &= word
		count += bits.OnesCount64(out[w])
	}
	return count
}
