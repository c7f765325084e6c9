package aggregate

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"fuseline/engine/operator/operatortest"
)

func TestOrdinalsSortAsDoublesDo(t *testing.T) {
	doubles := []float64{math.Inf(-1), -2, -1e-300, math.Copysign(0, -1), 0, 1e-300, 2, math.Inf(1), -math.NaN()}

	for i, x := range doubles[:len(doubles)-1] {
		assert.Less(t, ordinalOf(x), ordinalOf(doubles[i+1]))
		assert.Equal(t, math.Float64bits(x), math.Float64bits(ordinalOf(x).float()))
	}
}

func randomSample(r random, n int) []ordinal {
	sample, kinds := make([]ordinal, n), operatortest.Pick(r, 1, 5, 1<<40)
	for i := range sample {
		sample[i] = ordinal(r.IntN(kinds))
	}
	return sample
}

func TestSelectingAgreesWithSorting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := operatortest.NewRandom(t)
		sample := randomSample(r, 1+r.IntN(500))
		sorted, rank := slices.Sorted(slices.Values(sample)), r.IntN(len(sample))

		selectRank(sample, rank, neverStopped)
		require.Equal(t, sorted[rank], sample[rank])
		require.Equal(t, sorted, slices.Sorted(slices.Values(sample)))
	})
}

func TestASummaryKeepsWithinItsTolerance(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := operatortest.NewRandom(t)
		sample := randomSample(r, 1+r.IntN(3000))
		fraction, tolerance := r.Float64(), operatortest.Pick(r, 0.1, 0.01, 1e-4)
		sorted := slices.Sorted(slices.Values(sample))

		at := func(fraction float64) ordinal {
			return sorted[min(max(int(math.Ceil(fraction*float64(len(sorted))))-1, 0), len(sorted)-1)]
		}
		got := summarize(sample, tolerance, neverStopped).percentile(fraction)
		require.GreaterOrEqual(t, got, at(fraction-2*tolerance))
		require.LessOrEqual(t, got, at(fraction+2*tolerance))
	})
}

func TestALargeSampleIsSortedInParts(t *testing.T) {
	sample := make([]ordinal, 5*unwatchedValues)
	for i := range sample {
		sample[i] = ordinal(i * 7919 % 1009)
	}
	want := slices.Sorted(slices.Values(sample))

	sortSample(sample, neverStopped)
	require.True(t, slices.Equal(want, sample))
}

func neverStopped() error { return nil }
