package fusion_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fuseline/fusion"
)

// joinsOf returns a query of so many joins. In its parts, # is the number of a table and @ that of the one before it.
func joinsOf(n int, parts ...string) string {
	var query strings.Builder
	query.WriteString("SELECT count(*) FROM range(10) t0")

	for p, part := range parts {
		if p > 0 {
			query.WriteString(" WHERE true")
		}
		for i := range n {
			query.WriteString(strings.NewReplacer("#", fmt.Sprint(i+1), "@", fmt.Sprint(i)).Replace(part))
		}
	}
	return query.String()
}

var joinShapes = map[string][]string{
	"chain":          {" JOIN range(10) t# ON t#.id = t@.id"},
	"star":           {" JOIN range(10) t# ON t#.id = t0.id"},
	"outer chain":    {" LEFT JOIN range(10) t# ON t#.id = t@.id"},
	"outer star":     {" LEFT JOIN range(10) t# ON t#.id = t0.id"},
	"semi star":      {" LEFT SEMI JOIN range(10) t# ON t#.id = t0.id"},
	"chain in WHERE": {", range(10) t#", " AND t#.id = t@.id"},
	"star in WHERE":  {", range(10) t#", " AND t#.id = t0.id"},
	"USING":          {" JOIN range(10) t# USING (id)"},
}

func TestPreparingAllocatesInProportionToTheJoins(t *testing.T) {
	c := connect(t)
	allocated := func(query string) float64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := c.PrepareSQL(query, nil)
		runtime.ReadMemStats(&after)

		require.NoError(t, err)
		return float64(after.TotalAlloc - before.TotalAlloc)
	}

	for name, parts := range joinShapes {
		assert.Equal(t, []string{"10"}, lines(t, c, joinsOf(30, parts...)), name)

		ten, hundred := allocated(joinsOf(10, parts...)), allocated(joinsOf(100, parts...))
		assert.Less(t, hundred/ten, 15.0, name)
		assert.Less(t, allocated(joinsOf(1000, parts...)), 128e6, name)
	}
}

func BenchmarkPrepareJoins(b *testing.B) {
	c, err := fusion.Connect(nil)
	require.NoError(b, err)

	for name, parts := range joinShapes {
		for _, n := range []int{10, 100, 1000} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				query := joinsOf(n, parts...)
				b.ReportAllocs()
				for b.Loop() {
					_, err := c.PrepareSQL(query, nil)
					require.NoError(b, err)
				}
			})
		}
	}
}
