package datetime

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The results are what Spark reads from a legacy Parquet file with these values.
func TestRebase(t *testing.T) {
	for hybrid, want := range map[int64]int64{
		-800_000: -799_996, -719_164: -719_162, -354_226: -354_231, -141_428: -141_438, -141_427: -141_427, 0: 0,
	} {
		assert.Equal(t, want, RebaseDate(hybrid))
	}

	zone, err := LoadZone("America/Los_Angeles")
	require.NoError(t, err)
	for hybrid, want := range map[int64]int64{
		-62135713948452465: -62135541570452465, -12219332507817000: -12220196929817000,
		-12219208526167845: -12219208948167845, 75206713733: 75206713733,
	} {
		got, fits := zone.RebaseInstant(hybrid)
		assert.True(t, fits)
		assert.Equal(t, want, got)
	}
}
