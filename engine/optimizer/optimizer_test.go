package optimizer_test

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fuseline/engine"
	"fuseline/engine/analyzer"
	"fuseline/engine/optimizer"
	"fuseline/engine/plan"
	"fuseline/engine/source"
	"fuseline/engine/sql"
	"fuseline/engine/types"
)

var rewrite = flag.Bool("rewrite", false, "write the plans in testdata anew, rather than compare them")

// plansPath holds cases with a blank line between them. A case is a comment, a query, a line of dashes and its plan.
const (
	plansPath = "testdata/plans.txt"
	dashes    = "\n----\n"
)

// sized is a table of which only the columns and their sizes are known.
type sized struct {
	source.Table

	columns  []string // bigints, but for "name"
	rows     int64
	distinct int64 // in each column; 0 if unknown
}

func (t *sized) Stats() source.Stats {
	return source.Stats{Rows: t.rows, Columns: slices.Repeat([]source.ColumnStats{{Distinct: t.distinct}}, len(t.columns))}
}

func (t *sized) OneShot() bool { return false }

func (t *sized) Schema() (fields []types.Field) {
	for _, name := range t.columns {
		field := types.Field{Name: name, Type: types.BigInt}
		if name == "name" {
			field.Type = types.String
		}
		fields = append(fields, field)
	}
	return fields
}

func optimized(t *testing.T, query string) string {
	catalog := new(engine.Catalog).
		WithTable("large", &sized{columns: []string{"a", "b", "c"}, rows: 1e6}).
		WithTable("medium", &sized{columns: []string{"m", "n"}, rows: 1e3}).
		WithTable("small", &sized{columns: []string{"s", "t"}, rows: 10}).
		WithTable("sales", &sized{columns: []string{"buyer", "price"}, rows: 1e6, distinct: 100}).
		WithTable("buyers", &sized{columns: []string{"id", "name"}, rows: 100, distinct: 100})

	root, err := sql.Parse(query)
	require.NoError(t, err, query)
	root, err = analyzer.Analyze(root, analyzer.Config{Catalog: catalog})
	require.NoError(t, err, query)
	root, err = optimizer.Optimize(root, nil)
	require.NoError(t, err, query)

	return strings.TrimSpace(plan.Text(root))
}

func TestPlans(t *testing.T) {
	text, err := os.ReadFile(plansPath)
	require.NoError(t, err)

	var cases []string
	for recorded := range strings.SplitSeq(strings.TrimSpace(string(text)), "\n\n") {
		query, want, _ := strings.Cut(recorded, dashes)
		got := optimized(t, query)

		if cases = append(cases, query+dashes+got); !*rewrite {
			assert.Equal(t, want, got, "%s\nIf that is as it should be: go test ./engine/optimizer -rewrite", query)
		}
	}

	if *rewrite {
		require.NoError(t, os.WriteFile(plansPath, []byte(strings.Join(cases, "\n\n")+"\n"), 0o600))
	}
}
