package sparkhash

import (
	"encoding/binary"

	"fuseline/engine/kernel"
	"fuseline/engine/vector"
)

func murmurInt(x, seed int32) int32 {
	return kernel.MurmurFinish(kernel.MurmurStep(uint32(seed), uint32(x)), 4)
}

func murmurLong(x int64, seed int32) int32 {
	return kernel.MurmurFinish(kernel.MurmurStep(kernel.MurmurStep(uint32(seed), uint32(x)), uint32(x>>32)), 8)
}

// murmurBytes departs from the standard as Spark does: each byte after the last whole word is a word of its own.
func murmurBytes(x string, seed int32) int32 {
	hash, rest := uint32(seed), vector.AsBytes(x)
	for ; len(rest) >= 4; rest = rest[4:] {
		hash = kernel.MurmurStep(hash, binary.LittleEndian.Uint32(rest))
	}
	for _, b := range rest {
		hash = kernel.MurmurStep(hash, uint32(int8(b)))
	}
	return kernel.MurmurFinish(hash, len(x))
}
