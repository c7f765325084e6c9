package kernel

import "math/bits"

// BoolsToBits sets a bit of out for each true value, and clears the rest of it.
func BoolsToBits(out []uint64, values []bool) {
	done := covered[int8](toBitsRoutines, len(values))
	run[int8](toBitsRoutines, done, start(out[:done/block]), start(values), nil, 0)

	// A dead row's byte may be anything, which Go would not expect of a bool.
	clear(out[done/block:])
	for lane, bytes := done, view[byte](values); lane < len(bytes); lane++ {
		out[lane>>6] |= bit(bytes[lane] != 0) << (lane & 63)
	}
}

// BitsToBools is the inverse of BoolsToBits.
func BitsToBools(out []bool, mask []uint64) {
	done := covered[int8](toBoolsRoutines, len(out))
	run[int8](toBoolsRoutines, done, start(out), nil, start(mask[:done/block]), 0)

	for lane := done; lane < len(out); lane++ {
		out[lane] = mask[lane>>6]>>(lane&63)&1 != 0
	}
}

// Count returns the number of lanes in a mask.
func Count(mask []uint64) (count int) {
	for _, word := range mask {
		count += bits.OnesCount64(word)
	}
	return count
}

// isSparse reports whether a mask has so few lanes that visiting them costs less than a routine's pass over all.
func isSparse(mask []uint64) bool { return Count(mask) < 6*len(mask) }

// lanesOf yields the lanes of a mask from a multiple of 64 on.
func lanesOf(mask []uint64, from int) func(yield func(int) bool) {
	return func(yield func(int) bool) {
		for w := from / block; w < len(mask); w++ {
			for word := mask[w]; word != 0; word &= word - 1 {
				if !yield(w<<6 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// coveredUnder is covered for a routine that works under a mask.
func coveredUnder[T Number](f family, n int, mask []uint64) int {
	if isSparse(mask) {
		return 0
	}
	return covered[T](f, min(n, len(mask)*block))
}
