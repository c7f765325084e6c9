package function

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"fuseline/engine/errs"
	"fuseline/engine/limit"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

func TestAKernelStopsOnceATileHasTooMuchText(t *testing.T) {
	const rows = 10
	size := limit.StringBytes.Most
	b := &Batch{Len: rows, Live: vector.Bits{}.All(rows), Out: vector.New(types.String)}

	// The strings are never written, so they take no memory.
	made := 0
	Fill(b, func(row int) string {
		made += size
		return b.Out.Keep(b.Out.Scratch((rows - row) * size)[:size])
	})

	assert.True(t, errs.LimitExceeded.Matches(b.Err), "%v", b.Err)
	assert.LessOrEqual(t, made, limit.TileBytes.Most+size)
}
