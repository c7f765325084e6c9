package fusion_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"fuseline/fusion"
	"fuseline/tests/sql"
)

func BenchmarkPrepareChainOfJoins(b *testing.B) {
	c, err := fusion.Connect(nil)
	require.NoError(b, err)

	var statement strings.Builder
	statement.WriteString("SELECT count(*) FROM range(10) t0")
	for i := range 300 {
		fmt.Fprintf(&statement, " JOIN range(10) t%d ON t%d.id = t%d.id", i+1, i+1, i)
	}

	b.ReportAllocs()
	for b.Loop() {
		_, err := c.PrepareSQL(statement.String(), nil)
		require.NoError(b, err)
	}
}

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
