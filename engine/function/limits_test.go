package function

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"fuseline/engine/types"
	"fuseline/engine/vector"
)

func TestAKernelStopsBeforeTheFirstRowThatFindsNoRoom(t *testing.T) {
	for room, want := range map[int][]int{1: {1}, 100: {1, 2}, 299: {1, 2, 70}, 300: {1, 2, 70, 128}} {
		b := &Batch{Len: 130, Live: vector.Bits{0b110, 1 << 6, 1}, Out: vector.New(types.String)}
		b.Out.Clone("from an earlier tile")
		b.SetRoom(room)

		var begun []int
		Fill(b, func(row int) string {
			begun = append(begun, row)
			return b.Out.Clone(strings.Repeat("a", 100))
		})

		assert.Equal(t, want, begun)
		if next := b.Live.After(begun[len(begun)-1]); next > 0 {
			assert.Equal(t, next, b.Row)
			assert.Equal(t, ErrFull, b.Err)
		} else {
			assert.NoError(t, b.Err)
		}
	}
}
