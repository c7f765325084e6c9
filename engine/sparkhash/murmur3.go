package sparkhash

import (
	"encoding/binary"
	"math/bits"

	"fuseline/engine/vector"
)

func murmurInt(x, seed int32) int32 { return murmurFinish(murmurStep(uint32(seed), uint32(x)), 4) }

func murmurLong(x int64, seed int32) int32 {
	return murmurFinish(murmurStep(murmurStep(uint32(seed), uint32(x)), uint32(x>>32)), 8)
}

// murmurBytes departs from the standard as Spark does: each byte after the last whole word is a word of its own.
func murmurBytes(x string, seed int32) int32 {
	hash, rest := uint32(seed), vector.AsBytes(x)
	for ; len(rest) >= 4; rest = rest[4:] {
		hash = murmurStep(hash, binary.LittleEndian.Uint32(rest))
	}
	for _, b := range rest {
		hash = murmurStep(hash, uint32(int8(b)))
	}
	return murmurFinish(hash, len(x))
}

func murmurStep(hash, word uint32) uint32 {
	hash ^= bits.RotateLeft32(word*0xCC9E2D51, 15) * 0x1B873593
	return bits.RotateLeft32(hash, 13)*5 + 0xE6546B64
}

func murmurFinish(hash uint32, length int) int32 {
	hash ^= uint32(length)
	hash = (hash ^ hash>>16) * 0x85EBCA6B
	hash = (hash ^ hash>>13) * 0xC2B2AE35
	return int32(hash ^ hash>>16)
}
