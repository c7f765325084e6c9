package kernel

import "math/bits"

// Select writes the lanes of a mask to out, in order, and returns how many there are. out has room for 64 for each
// word of the mask, and what follows the last lane there is undefined.
func Select(out []int32, mask []uint64) int {
	n := 0
	for w, word := range mask {
		for ; word != 0; word &= word - 1 {
			out[n] = int32(w<<6 + bits.TrailingZeros64(word))
			n++
		}
	}
	return n
}

// Gather sets out[i] to values[indexes[i]]. An index out of range panics, as it does anywhere.
func Gather[T any](out, values []T, indexes []int32) {
	out = out[:len(indexes)]
	for i, index := range indexes {
		out[i] = values[index]
	}
}

// GatherBits is Gather from one mask to another.
func GatherBits(out, mask []uint64, indexes []int32) {
	for w := 0; len(indexes) > 0; w++ {
		var word uint64
		count := min(len(indexes), 64)
		for i, index := range indexes[:count] {
			word |= mask[index>>6] >> (index & 63) & 1 << (i & 63)
		}
		out[w], indexes = word, indexes[count:]
	}
}

// Blend copies an operand to out in the lanes of a mask, and leaves the others alone.
func Blend[T any](out, xs []T, mask []uint64) {
	xStride := stride(xs)
	for w, word := range mask {
		for ; word != 0; word &= word - 1 {
			lane := w<<6 + bits.TrailingZeros64(word)
			out[lane] = xs[lane&xStride]
		}
	}
}
