package json

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDepthIsLimited(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

	var d document
	assert.True(t, d.parse(nested(maxDepth)))
	assert.False(t, d.parse(nested(maxDepth+1)))
	assert.False(t, d.parse(nested(1e6)))
}

// FuzzDocument checks that standard JSON is taken, that whatever is taken is written again as standard JSON of the same
// meaning, and that any path can be followed in it.
func FuzzDocument(f *testing.F) {
	f.Add(`{"a": [1.50, -0, {"b": null}], "c\n": "\ud83c\udf35"}`, "$.a[*].b")
	f.Add(`[['x', [true]], 1e999] rest`, "$[*][*]")

	f.Fuzz(func(t *testing.T, s, written string) {
		var d follower
		var meaning, again any
		isStandard := len(s) < maxDepth && utf8.ValidString(s) && json.Unmarshal([]byte(s), &meaning) == nil

		if !d.parse(s) {
			require.False(t, isStandard)
			return
		}

		copied := d.appendNode(nil, 0, true)
		require.True(t, json.Valid(copied), "%s", copied)
		if isStandard {
			require.NoError(t, json.Unmarshal(copied, &again))
			require.Equal(t, meaning, again)
		}

		if path, _ := parsePath(written); path != nil {
			d.follow(0, path, raw)
		}
	})
}
