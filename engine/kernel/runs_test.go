package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSpread(t *testing.T) {
	check := func(t *testing.T) {
		r := rand.New(rand.NewPCG(1, 2))
		for range 1000 {
			want := make([]int32, r.IntN(200))
			gaps, density := make([]uint64, len(want)/64+1), r.Float64()*1.2-0.1

			var xs []int32
			for lane := range want {
				if r.Float64() < density {
					gaps[lane>>6] |= 1 << (lane & 63)
				} else {
					want[lane] = r.Int32()
					xs = append(xs, want[lane])
				}
			}

			values := len(xs)
			xs = append(xs, slices.Repeat([]int32{-1}, len(want)-values)...)
			Spread(xs, values, gaps)
			require.True(t, slices.Equal(want, xs))
		}
	}

	t.Run("routine", check)
	defer Disable()()
	t.Run("twin", check)
}
