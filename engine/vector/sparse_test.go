package vector

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"fuseline/engine/types"
)

func TestDecodedAt(t *testing.T) {
	v := New(types.String)
	codes := v.ResetCoded(Of(types.String, "even", "odd"), 100)
	for row := range codes {
		codes[row] = int32(row % 2)
	}

	first := v.DecodedAt(Bits{1 << 3, 0})
	second := v.DecodedAt(Bits{0, 1 << 6})
	assert.Equal(t, []any{"odd", "even"}, []any{first.Get(3), second.Get(70)})
	assert.Equal(t, "odd", v.Decoded().Get(99))
}
