package sparkhash

import (
	"math/bits"

	"github.com/cespare/xxhash/v2"
)

// The primes of the XXH64 specification.
const (
	prime1 = 0x9E3779B185EBCA87
	prime2 = 0xC2B2AE3D27D4EB4F
	prime3 = 0x165667B19E3779F9
	prime4 = 0x85EBCA77C2B2AE63
	prime5 = 0x27D4EB2F165667C5
)

func xxInt(x int32, seed int64) int64 {
	hash := (uint64(seed) + prime5 + 4) ^ uint64(uint32(x))*prime1
	return xxFinish(bits.RotateLeft64(hash, 23)*prime2 + prime3)
}

func xxLong(x, seed int64) int64 {
	hash := (uint64(seed) + prime5 + 8) ^ bits.RotateLeft64(uint64(x)*prime2, 31)*prime1
	return xxFinish(bits.RotateLeft64(hash, 27)*prime1 + prime4)
}

func xxBytes(x string, seed int64) int64 {
	var digest xxhash.Digest
	digest.ResetWithSeed(uint64(seed))
	_, _ = digest.WriteString(x) // it cannot fail
	return int64(digest.Sum64())
}

func xxFinish(hash uint64) int64 {
	hash = (hash ^ hash>>33) * prime2
	hash = (hash ^ hash>>29) * prime3
	return int64(hash ^ hash>>32)
}
