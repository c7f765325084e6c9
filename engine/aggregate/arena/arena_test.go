package arena_test

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"fuseline/engine/aggregate/arena"
	"fuseline/engine/cancel"
	"fuseline/engine/errs"
	"fuseline/engine/memory"
)

func TestBuffersHoldWhatWasWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		account := memory.NewBudget(0).Open("test")
		defer account.Close()
		shared := arena.New(account, never)
		writers := []arena.Writer{{Arena: shared}, {Arena: shared}}

		var buffers [4]arena.Buffer
		var want [4][]byte
		for step := range 40 {
			i, w := rapid.IntRange(0, 3).Draw(t, "buffer"), &writers[step%2]
			data := bytes.Repeat([]byte{byte(step)}, rapid.SampledFrom([]int{0, 1, 9, 700, 20_000}).Draw(t, "size"))
			if rapid.Bool().Draw(t, "replace") {
				want[i] = data
				require.NoError(t, w.Set(&buffers[i], data))
			} else {
				want[i] = append(want[i], data...)
				require.NoError(t, w.Append(&buffers[i], data))
			}
		}

		for i, buffer := range buffers {
			require.True(t, bytes.Equal(want[i], shared.Bytes(buffer)))
		}
	})
}

func TestBuffersAreCountedAgainstTheBudget(t *testing.T) {
	account := memory.NewBudget(1 << 20).Open("test")
	defer account.Close()
	w := arena.Writer{Arena: arena.New(account, never)}

	var buffer arena.Buffer
	assert.True(t, errs.OutOfMemory.Matches(w.Set(&buffer, make([]byte, 2<<20+memory.Overdraft))))
}

func never() error { return nil }

func TestACancelLeavesALargeBufferAsItWas(t *testing.T) {
	account := memory.NewBudget(0).Open("test")
	defer account.Close()

	var stop cancel.Flag
	var b arena.Buffer
	w, data := arena.Writer{Arena: arena.New(account, stop.Err)}, bytes.Repeat([]byte("0123456"), 1<<20)
	require.NoError(t, w.Append(&b, data))

	stop.Cancel()
	require.Equal(t, stop.Err(), w.Append(&b, data))
	require.True(t, bytes.Equal(data, w.Bytes(b)))
}
