package memory

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fuseline/engine/errs"
)

func TestAReusedBufferIsZero(t *testing.T) {
	budget := NewBudget(0)
	for range 3 {
		account := budget.Open("test")
		for _, n := range []int{10, 40_000, 300_000} {
			values, err := Make[int64](account, n)
			require.NoError(t, err)
			require.Len(t, values, n)
			require.Zero(t, slices.Max(values[:cap(values)]))

			for i := range values[:cap(values)] {
				values[:cap(values)][i] = 7
			}
		}
		account.Close()
		assert.Zero(t, budget.Used())
	}

	assert.Positive(t, spare.bytes)
	Trim()
	assert.Zero(t, spare.bytes)
}

func TestGrowingKeepsTheValues(t *testing.T) {
	account := NewBudget(0).Open("test")
	defer account.Close()

	var values []int32
	for n := 1; n < 1_000_000; n *= 3 {
		var err error
		values, err = Grow(account, values, n)
		require.NoError(t, err)
		assert.Equal(t, int32(n/3), slices.Max(values))
		values[n-1] = int32(n)
	}
}

func TestRunningOutNamesTheOperatorAndTheSetting(t *testing.T) {
	budget := NewBudget(1 << 20)
	_, err := Make[byte](budget.Open("hash join"), 2<<20+Overdraft)

	assert.True(t, errs.OutOfMemory.Matches(err))
	assert.ErrorContains(t, err, "hash join")
	assert.ErrorContains(t, err, "memory_limit")
	assert.Zero(t, budget.Used())
}

func TestSpareBlocksAreCutAndJoinedWithinTheirBounds(t *testing.T) {
	const limit = 1 << 30
	Trim()
	defer Trim()

	random, account := rand.New(rand.NewPCG(1, 2)), NewBudget(limit).Open("test")
	defer account.Close()

	var held [6][]int64
	for turn := int64(1); turn <= 200; turn++ {
		slot := &held[random.IntN(len(held))]
		for i := 0; i < len(*slot); i += 4096 {
			require.Equal(t, (*slot)[0], (*slot)[i], "another buffer overlaps this one")
		}
		Free(account, *slot)

		var err error
		*slot, err = Make[int64](account, mapThreshold/8<<random.IntN(6)*(1+random.IntN(3)))
		require.NoError(t, err)
		for i := 0; i < len(*slot); i += 4096 {
			require.Zero(t, (*slot)[i])
			(*slot)[i] = turn
		}

		require.LessOrEqual(t, spare.bytes, limit/16)
		require.LessOrEqual(t, account.Used()+int64(spare.bytes), account.budget.Peak()+slack)
	}
}
