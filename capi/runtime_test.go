//go:build cgo

package main

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEveryCallingThreadGetsAProcessorAndOneIsLeft(t *testing.T) {
	before := runtime.GOMAXPROCS(0)
	defer runtime.GOMAXPROCS(before)

	for range before + 3 {
		beginWork()
		defer endWork()
	}
	require.Equal(t, before+4, runtime.GOMAXPROCS(0))
}

// A test is not inside a call from a host, just as a worker is not.
func TestNothingIsGivenBackOnGosThreadsUnlessTheHostAllowsIt(t *testing.T) {
	returned := 0
	giveBack(false, func() { returned++ })
	require.NoError(t, settleLoans())
	require.Zero(t, returned)
	require.Len(t, overdue.returns, 1)

	giveBack(true, func() { returned++ })
	require.Equal(t, 1, returned)
}
