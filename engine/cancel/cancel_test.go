package cancel_test

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fuseline/engine/cancel"
	"fuseline/engine/errs"
)

func TestTheFirstReasonStays(t *testing.T) {
	var absent *cancel.Flag
	require.NoError(t, absent.Err())

	var flag cancel.Flag
	require.NoError(t, flag.Err())
	flag.Cancel()
	flag.Raise(errors.New("later"))
	assert.True(t, errs.Canceled.Matches(flag.Err()))
}

func TestAsideGivesTheResultOrStopsWaiting(t *testing.T) {
	var flag cancel.Flag
	result, err := cancel.Aside(flag.Err, func() (int, error) { return 7, nil })
	require.NoError(t, err)
	assert.Equal(t, 7, result)

	_, err = cancel.Aside(flag.Err, func() (int, error) { panic("a bug") })
	assert.True(t, errs.Internal.Matches(err))

	never := make(chan int)
	defer close(never)
	_, err = cancel.Aside(flag.Err, func() (int, error) {
		flag.Cancel()
		return <-never, nil
	})
	assert.True(t, errs.Canceled.Matches(err))
}

func TestASortEndsSoonAfterTheFlagIsRaised(t *testing.T) {
	var flag cancel.Flag
	values := rand.New(rand.NewPCG(1, 2)).Perm(100_000) //nolint:gosec // a fixed order is wanted

	sorted := slices.Clone(values)
	require.NoError(t, cancel.Sort(flag.Err, sorted, cmp.Compare))
	assert.True(t, slices.IsSorted(sorted))

	comparisons := 0
	err := cancel.SortStable(flag.Err, values, func(a, b int) int {
		if comparisons++; comparisons == 5000 {
			flag.Cancel()
		}
		return a - b
	})
	assert.True(t, errs.Canceled.Matches(err))
	assert.Less(t, comparisons, 7000)

	assert.PanicsWithValue(t, "a bug", func() { _ = cancel.Sort(flag.Err, values, func(_, _ int) int { panic("a bug") }) })
}
