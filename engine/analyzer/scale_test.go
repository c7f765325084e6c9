package analyzer_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fuseline/engine"
	"fuseline/engine/analyzer"
	"fuseline/engine/errs"
	"fuseline/engine/plan"
)

// repeat joins n copies of a text, in each of which # is its number and @ the next one's.
func repeat(n int, text, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.NewReplacer("#", fmt.Sprint(i), "@", fmt.Sprint(i+1)).Replace(text)
	}
	return strings.Join(parts, separator)
}

func wide(n int) string { return "(SELECT " + repeat(n, "a + # AS c#", ", ") + " FROM t)" }

// shapes are queries that grow in one direction each.
var shapes = map[string]func(n int) string{
	"branches": func(n int) string {
		return repeat(n, "SELECT # AS k, id * # AS v FROM range(#) WHERE id > 1", " UNION ALL ")
	},
	"widened branches": func(n int) string {
		return repeat(n, "SELECT #", " UNION ") + " UNION SELECT 1.5 UNION SELECT 1D"
	},
	"columns": func(n int) string { return "SELECT " + repeat(n, "c# + 1", ", ") + " FROM " + wide(n) },
	"keys": func(n int) string {
		return "SELECT " + repeat(n, "c# + 1 AS k#, sum(c#)", ", ") + " FROM " + wide(n) +
			" GROUP BY " + repeat(n, "k#", ", ")
	},
	"hidden sort keys": func(n int) string { return "SELECT 1 FROM " + wide(n) + " ORDER BY " + repeat(n, "c#", ", ") },
	"terms":            func(n int) string { return "SELECT " + repeat(n, "a = #", " OR ") + " FROM t" },
	"list":             func(n int) string { return "SELECT 1 FROM t WHERE a IN (" + repeat(n, "#", ", ") + ")" },
	"rows":             func(n int) string { return "VALUES " + repeat(n, "(#, 'a')", ", ") + ", (1L, NULL)" },
	"doubling definitions": func(n int) string {
		return "WITH c0 AS (SELECT a FROM t), " + repeat(n, "c@ AS (SELECT a FROM c# UNION ALL SELECT a FROM c#)", ", ") +
			fmt.Sprintf(" SELECT * FROM c%d", n)
	},
}

func TestAnalysisAllocatesInProportionToTheQuery(t *testing.T) {
	allocated := func(query string) float64 {
		root := parse(t, query)

		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := analyzer.Analyze(root, analyzer.Config{Catalog: catalog})
		runtime.ReadMemStats(&after)

		require.NoError(t, err)
		return float64(after.TotalAlloc - before.TotalAlloc)
	}

	// Slices and maps grow by doubling, so ten times the query may take up to twenty times the bytes.
	for name, shape := range shapes {
		assert.Less(t, allocated(shape(3000))/allocated(shape(300)), 20.0, name)
	}
}

func TestARunOfWithColumnsGrowsInProportionToItsLength(t *testing.T) {
	items := func(length int, reads func(i int) string) (count int) {
		var root plan.Node = &plan.Select{Input: &plan.Range{Step: 1}, Items: []plan.Expr{expr("id AS c0")}}
		for i := range length {
			root = &plan.WithColumns{Input: root, Items: []plan.Item{named(fmt.Sprint("c", i+1), expr(reads(i)+" + 1"))}}
		}

		node, err := analyzer.Analyze(root, analyzer.Config{})
		require.NoError(t, err)
		require.Len(t, node.Output(), length+1)
		for ; len(node.Inputs()) > 0; node = *node.Inputs()[0] {
			count += len(node.Output())
		}
		return count
	}

	assert.Less(t, items(1000, func(int) string { return "c0" }), 4*1000)

	// Where each column reads the last, a projection holds as many as can be written out in terms of its input.
	assert.Less(t, items(1000, func(i int) string { return fmt.Sprint("c", i) }), 40*1000)
}

func TestALongRunOfAssignmentsMeansWhatAShortOneDoes(t *testing.T) {
	for _, n := range []int{1, 100} {
		assignments := " |> SET " + repeat(n, "b = b + #", ", ")

		_, err := analyze(t, parse(t, "FROM t"+assignments+", absent = 1"), analyzer.Config{})
		assert.True(t, errs.UnresolvedColumn.Matches(err), "%d: %v", n, err)

		_, err = analyze(t, parse(t, "FROM t |> JOIN u USING (a)"+assignments+" |> SELECT u.a"), analyzer.Config{})
		assert.NoError(t, err, n)
	}
}

func TestAPlanTooDeepToWalkIsRefused(t *testing.T) {
	var root plan.Node = &plan.Range{Step: 1}
	for range 100_000 {
		root = &plan.Filter{Input: root, Condition: plan.Bool(true)}
	}

	_, err := analyzer.Analyze(root, analyzer.Config{})
	assert.True(t, errs.LimitExceeded.Matches(err), err)
}

// doublingViews returns a catalog of views v0 to vn, each of which reads the one before it twice.
func doublingViews(t *testing.T, n int, body string) *engine.Catalog {
	t.Helper()
	views := catalog.WithView("v0", &engine.View{Plan: parse(t, "SELECT a FROM t"), Catalog: catalog})
	for i := range n {
		query := parse(t, strings.ReplaceAll(body, "#", fmt.Sprint(i)))
		views = views.WithView(fmt.Sprint("v", i+1), &engine.View{Plan: query, Catalog: views})
	}
	return views
}

func TestViewsThatDoubleAreRefusedWithoutBeingWrittenOut(t *testing.T) {
	for _, body := range []string{
		"SELECT a FROM v# UNION ALL SELECT a FROM v#",
		"SELECT x.a FROM v# x JOIN v# y ON x.a = y.a",
		"SELECT (SELECT max(a) FROM v#) AS a FROM v#",
	} {
		config := analyzer.Config{Catalog: doublingViews(t, 60, body)}
		allocations := testing.AllocsPerRun(1, func() {
			require.NoError(t, analyzer.Check(parse(t, "SELECT * FROM v16"), config))

			_, err := analyzer.Analyze(parse(t, "SELECT * FROM v60"), config)
			assert.True(t, errs.LimitExceeded.Matches(err), err)
		})
		assert.Less(t, allocations, 1e6, body)
	}
}

func TestEveryUseOfALargeViewIsWrittenOut(t *testing.T) {
	config := analyzer.Config{Catalog: doublingViews(t, 12, "SELECT a FROM v# UNION ALL SELECT a FROM v#")}
	node, err := analyzer.Analyze(parse(t, "SELECT * FROM v12"), config)
	require.NoError(t, err)

	var scans func(plan.Node) int
	scans = func(node plan.Node) (count int) {
		if _, ok := node.(*plan.Scan); ok {
			return 1
		}
		for _, input := range node.Inputs() {
			count += scans(*input)
		}
		return count
	}
	assert.Equal(t, 1<<12, scans(node))
}

func BenchmarkAnalyze(b *testing.B) {
	for name, shape := range shapes {
		for _, n := range []int{1000, 10_000} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				root := parse(b, shape(n))
				b.ReportAllocs()
				for b.Loop() {
					_, err := analyzer.Analyze(root, analyzer.Config{Catalog: catalog})
					require.NoError(b, err)
				}
			})
		}
	}
}
