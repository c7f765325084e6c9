package kernel

import (
	"math/bits"
	"unsafe"
)

// Set is a set of some of the Size integers from Least on. A routine knows the order of its fields.
type Set struct {
	Least int64
	Size  uint64
	Bits  []uint64 // one for each of the integers, and one more, which is clear and stands for all others
}

// KeepMembers clears the lanes of a mask whose value is not in the set.
func KeepMembers[T int32 | int64](mask []uint64, xs []T, set *Set) {
	_ = set.Bits[set.Size>>6]
	done := coveredUnder[T](memberRoutines, len(xs), mask)
	run[T](memberRoutines, done, start(mask), start(xs), start(unsafe.Slice(set, 1)), 0)

	words, least, size := set.Bits, set.Least, set.Size
	for w := done / block; w < len(mask); w++ {
		var kept uint64
		for word := mask[w]; word != 0; word &= word - 1 {
			lane := bits.TrailingZeros64(word)
			at := uint64(int64(xs[w<<6+lane]) - least)
			at ^= (at ^ size) & -bit(at > size) // min would branch
			kept |= words[at>>6] >> (at & 63) & 1 << (lane & 63)
		}
		mask[w] = kept
	}
}
