package sparkhash

import (
	"math"
	"math/bits"

	"fuseline/engine/strictmath"
)

// Random gives the numbers that Spark's XORShiftRandom gives.
type Random struct {
	state uint64

	spare    float64 // the second of the last pair of normal values
	hasSpare bool
}

// NewRandom returns the generator for a seed. Spark adds the partition's index to the seed that a query names.
func NewRandom(seed int64) *Random {
	const scalaArraySeed = 0x3C074A61

	bigEndian := int64(bits.ReverseBytes64(uint64(seed)))
	low := murmurLong(bigEndian, scalaArraySeed)
	return &Random{state: uint64(murmurLong(bigEndian, low))<<32 | uint64(uint32(low))}
}

func (r *Random) next(count int) uint64 {
	r.state ^= r.state << 21
	r.state ^= r.state >> 35
	r.state ^= r.state << 4
	return r.state & (1<<count - 1)
}

// Int32 returns any int32.
func (r *Random) Int32() int32 { return int32(r.next(32)) }

// Float64 returns a value from 0 up to but not including 1.
func (r *Random) Float64() float64 {
	high := r.next(26)
	return float64(float64(int64(high<<27|r.next(27))) / (1 << 53)) // not to be fused with what follows
}

// Normal returns a value of the standard normal distribution, by the polar method, which makes two at a time.
func (r *Random) Normal() float64 {
	if r.hasSpare = !r.hasSpare; !r.hasSpare {
		return r.spare
	}

	for {
		x, y := float64(2*r.Float64())-1, float64(2*r.Float64())-1
		if square := float64(x*x) + float64(y*y); 0 < square && square < 1 {
			factor := math.Sqrt(-2 * strictmath.Log(square) / square)
			r.spare = y * factor
			return x * factor
		}
	}
}
