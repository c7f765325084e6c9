package kernel

import (
	"math/bits"
	"unsafe"
)

// Murmur3 sets each of hashes to the 32-bit Murmur3 of a value, with what it held as the seed.
func Murmur3[T int32 | int64](hashes []int32, xs []T) {
	hashes = hashes[:len(xs)]
	done := covered[T](murmurRoutines, len(xs))
	run[T](murmurRoutines, done, start(hashes), start(xs), nil, 0)

	for lane, size := done, int(unsafe.Sizeof(T(0))); lane < len(xs); lane++ {
		hash := MurmurStep(uint32(hashes[lane]), uint32(xs[lane]))
		if size == 8 {
			hash = MurmurStep(hash, uint32(int64(xs[lane])>>32))
		}
		hashes[lane] = MurmurFinish(hash, size)
	}
}

// MurmurStep mixes the next four bytes into a hash.
func MurmurStep(hash, word uint32) uint32 {
	hash ^= bits.RotateLeft32(word*0xCC9E2D51, 15) * 0x1B873593
	return bits.RotateLeft32(hash, 13)*5 + 0xE6546B64
}

// MurmurFinish ends the hash of so many bytes.
func MurmurFinish(hash uint32, length int) int32 {
	hash ^= uint32(length)
	hash = (hash ^ hash>>16) * 0x85EBCA6B
	hash = (hash ^ hash>>13) * 0xC2B2AE35
	return int32(hash ^ hash>>16)
}
