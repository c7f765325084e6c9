package kernel

import "math/bits"

// positions has the places of the bits that are set in each byte.
var positions = func() (table [256][8]uint8) {
	for value := range table {
		count := 0
		for place := range lanesOf([]uint64{uint64(value)}, 0) {
			table[value][count] = uint8(place)
			count++
		}
	}
	return table
}()

// Select writes the lanes of a mask to out, in order, and returns how many there are. out has room for 64 for each
// word of the mask, and what follows the last lane there is undefined.
func Select(out []int32, mask []uint64) (count int) {
	if n := coveredUnder[int32](selectRoutines, len(mask)*block, mask); n > 0 {
		run[int32](selectRoutines, n, start(out[:n]), start(mask), start(positions[:]), 0)
		return Count(mask)
	}

	for lane := range lanesOf(mask, 0) {
		out[count] = int32(lane)
		count++
	}
	return count
}

// Gather sets out[i] to values[indexes[i]]. An index out of range panics, as it does anywhere.
func Gather[T any](out, values []T, indexes []int32) {
	out = out[:len(indexes)]
	done := 0
	switch any((*T)(nil)).(type) {
	case *bool, *int8, *uint8:
		done = gatherBlocks(view[int8](out), view[int8](values), indexes)
	case *int32, *uint32, *float32:
		done = gatherBlocks(view[int32](out), view[int32](values), indexes)
	case *int64, *uint64, *float64:
		done = gatherBlocks(view[int64](out), view[int64](values), indexes)
	}

	out = out[done:]
	for i, index := range indexes[done:] {
		out[i] = values[index]
	}
}

func gatherBlocks[T Integer](out, values []T, indexes []int32) (done int) {
	done = covered[T](gatherRoutines, len(indexes))
	if !areIndexes(indexes[:done], len(values)) {
		return 0
	}
	run[T](gatherRoutines, done, start(out), start(indexes), start(values), 0)
	return done
}

// areIndexes reports whether a routine, which checks nothing, may use the given values to index n things.
func areIndexes(values []int32, n int) bool { return Within(values, 0, int32(min(n, 1<<31)-1)) }

// GatherBits is Gather from one mask to another.
func GatherBits(out, mask []uint64, indexes []int32) {
	for w := 0; len(indexes) > 0; w++ {
		var word uint64
		count := min(len(indexes), block)
		for i, index := range indexes[:count] {
			word |= mask[index>>6] >> (index & 63) & 1 << (i & 63)
		}
		out[w], indexes = word, indexes[count:]
	}
}

// Blend copies an operand to out in the lanes of a mask, and leaves the others alone.
func Blend[T any](out, xs []T, mask []uint64) {
	done := 0
	switch any((*T)(nil)).(type) {
	case *bool, *int8, *uint8:
		done = blendBlocks(view[int8](out), view[int8](xs), mask)
	case *int32, *uint32, *float32:
		done = blendBlocks(view[int32](out), view[int32](xs), mask)
	case *int64, *uint64, *float64:
		done = blendBlocks(view[int64](out), view[int64](xs), mask)
	}

	xStride := stride(xs)
	for w := done / block; w < len(mask); w++ {
		word := mask[w]
		if word == ^uint64(0) && xStride != 0 {
			copy(out[w<<6:][:block], xs[w<<6:][:block])
			continue
		}
		for ; word != 0; word &= word - 1 {
			lane := w<<6 + bits.TrailingZeros64(word)
			out[lane] = xs[lane&xStride]
		}
	}
}

func blendBlocks[T Integer](out, xs []T, mask []uint64) (done int) {
	if done = coveredUnder[T](blendRoutines, len(out), mask); done > 0 {
		var constant turn
		values := operand(xs, done, &constant)
		invoke(routineOf[T](blendRoutines), start(out), values, start(mask), stride(xs), -1, done, 0)
	}
	return done
}
