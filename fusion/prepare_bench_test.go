package fusion_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"fuseline/fusion"
	"fuseline/tests/sql"
)

// BenchmarkBranches is all overhead: the branches have next to no rows.
func BenchmarkBranches(b *testing.B) {
	c, err := fusion.Connect(map[string]string{"threads": "1"})
	require.NoError(b, err)
	statement := "SELECT id % 10, sum(v) FROM " + unionOf(1024, func(i int) string {
		return fmt.Sprintf("SELECT id, id + %d AS v FROM range(%d, %d) WHERE id > %d", i+7, 10*i, 10*i+10, i)
	}) + " GROUP BY 1"

	b.ReportAllocs()
	for b.Loop() {
		_, err := sql.Ask(c, statement)
		require.NoError(b, err)
	}
}
