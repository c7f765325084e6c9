package faults

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fuseline/engine/errs"
	"fuseline/fusion"
	"fuseline/tests/sql"
)

func TestAStringOfATerabyteIsRefusedBeforeItIsMade(t *testing.T) {
	c, err := fusion.Connect(nil)
	require.NoError(t, err)

	for _, call := range []string{
		"concat_ws(repeat('x', 100000000), array_repeat('a', 10000 + int(id)))",
		"format_string(repeat('%1$s', 10000 + int(id)), repeat('x', 100000000))",
	} {
		_, err := sql.Ask(c, "SELECT "+call+" FROM range(1)")
		assert.True(t, errs.LimitExceeded.Matches(err), "%s: %v", call, err)
	}
}
