package analyzer_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fuseline/engine"
	"fuseline/engine/analyzer"
	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/source"
	"fuseline/engine/sql"
	"fuseline/engine/types"
)

func table(schema string) source.Table {
	fields, err := sql.ParseSchema(schema)
	if err != nil {
		panic(err)
	}
	return &source.Placeholder{Fields: fields}
}

var catalog = (*engine.Catalog)(nil).
	WithTable("t", table("a int, b int, s string")).
	WithTable("u", table("a bigint, c int")).
	WithTable("n", table("r struct<x: int, y: string>, l array<struct<x: int>>, m map<string, int>")).
	WithTable("odd", &source.Placeholder{Fields: []types.Field{
		{Name: "id", Type: types.Int}, {Name: "clock", Type: types.Unsupported("time64")},
	}})

func parse(t testing.TB, query string) plan.Node {
	t.Helper()
	root, err := sql.Parse(query)
	require.NoError(t, err)
	return root
}

// analyze is Analyze, with a check of its promises.
func analyze(t *testing.T, root plan.Node, config analyzer.Config) (plan.Node, error) {
	t.Helper()
	if config.Catalog == nil {
		config.Catalog = catalog
	}

	resolved, err := analyzer.Analyze(root, config)
	if err == nil {
		require.Empty(t, faultsOf(resolved), plan.Text(resolved))
	}
	return resolved, err
}

// outcome returns the columns of a plan, or the condition of an error.
func outcome(resolved plan.Node, err error) string {
	if err != nil {
		return errs.From(err).Condition.Name
	}

	var columns []string
	for _, column := range resolved.Output() {
		columns = append(columns, column.Name+": "+column.T.String())
	}
	return strings.Join(columns, " | ")
}

func textOf(t *testing.T, query string, config analyzer.Config) string {
	t.Helper()
	resolved, err := analyze(t, parse(t, query), config)
	require.NoError(t, err)
	return plan.Text(resolved)
}

func TestSchemasAndErrorsAreSparks(t *testing.T) {
	file, err := os.ReadFile("testdata/schemas.txt")
	require.NoError(t, err)

	var query string
	for _, line := range strings.Split(string(file), "\n") {
		want, isAnswer := strings.CutPrefix(line, "\t")
		if !isAnswer {
			query = line
			continue
		}

		var config analyzer.Config
		if text, legacy := strings.CutPrefix(query, "legacy "); legacy {
			query, config.Env.Mode = text, plan.Legacy
		}
		want, _, _ = strings.Cut(want, " # ")

		root := parse(t, query)
		assert.Equal(t, want, outcome(analyze(t, root, config)), query)
		assert.Equal(t, parse(t, query), root, "the input has changed: %s", query)
	}
}

func TestUnknownNamesGetAPositionAndASuggestion(t *testing.T) {
	for _, test := range []struct {
		query, suggestion string
		column            int32
	}{
		{"SELECT price + 1 FROM (SELECT 1 AS prices) q", "`q`.`prices`", 8},
		{"SELECT * FROM odds", "`odd`", 15},
		{"WITH recent AS (SELECT 1) SELECT * FROM recnet", "`recent`", 41},
		{"SELECT 1, coalesc(a) FROM t", "`coalesce`", 11},
		{"SELECT row_numbr() OVER (ORDER BY a) FROM t", "`row_number`", 8},
		{"SELECT * FROM rang(3)", "`range`", 15},
	} {
		_, err := analyze(t, parse(t, test.query), analyzer.Config{})
		require.ErrorContains(t, err, "Did you mean "+test.suggestion+"?")
		assert.Equal(t, errs.Pos{Line: 1, Column: test.column}, errs.From(err).Pos, test.query)
	}
}

func TestUnsupportedColumnsAreRefusedOnlyWhenUsed(t *testing.T) {
	for _, query := range []string{
		"SELECT id FROM odd",
		"SELECT * EXCEPT (clock) FROM odd",
		"SELECT id FROM (SELECT *, id + 1 FROM odd) ORDER BY 1",
		"WITH c AS (SELECT *, rand() FROM odd) SELECT x.id FROM c x JOIN c y USING (id)",
		"SELECT a FROM t WHERE EXISTS (SELECT * FROM odd)",
	} {
		_, err := analyze(t, parse(t, query), analyzer.Config{})
		require.NoError(t, err, query)
	}

	for _, query := range []string{
		"SELECT * FROM odd",
		"SELECT id FROM odd WHERE clock IS NULL",
		"SELECT count(*) FROM (SELECT DISTINCT * FROM odd)",
		"SELECT id FROM (SELECT * FROM odd GROUP BY ALL)",
		"SELECT id FROM (SELECT * FROM odd UNION ALL SELECT * FROM odd)",
		"SELECT count(DISTINCT *) FROM odd",
		"SELECT 1 FROM odd x NATURAL JOIN odd y",
	} {
		_, err := analyze(t, parse(t, query), analyzer.Config{})
		assert.True(t, errs.UnsupportedType.Matches(err), "%s: %v", query, err)
		assert.ErrorContains(t, err, "`clock` has the type time64")
	}
}

func TestParameters(t *testing.T) {
	config := analyzer.Config{Parameters: map[string]plan.Expr{
		"bound": plan.NewLiteral(int64(2), types.BigInt),
		"open":  &plan.Param{Name: "open", T: types.Int},
	}}

	assert.Equal(t, `Limit 2
  Filter a = 2 AND c = :open
    Scan u [a, c]
`, textOf(t, "SELECT * FROM u WHERE a = :bound AND c = :open LIMIT :bound", config))

	assert.Equal(t, "col1: bigint", outcome(analyze(t, parse(t, "VALUES (:open), (:bound)"), config)))
	assert.Equal(t, "INVALID_LIMIT_LIKE_EXPRESSION.IS_UNFOLDABLE",
		outcome(analyze(t, parse(t, "SELECT 1 LIMIT :open"), config)))
}

func TestAViewKeepsTheNamesItWasDefinedWith(t *testing.T) {
	first := catalog.WithView("v", &engine.View{
		Plan: parse(t, "SELECT a + :step AS x FROM t"), Catalog: catalog,
		Parameters: map[string]plan.Expr{"step": plan.NewLiteral(int64(1), types.BigInt)},
	})
	second := first.WithView("V", &engine.View{Plan: parse(t, "SELECT x AS y FROM v"), Catalog: first}).
		WithoutRelation("t")

	query := parse(t, "WITH t AS (SELECT 'hidden' a) SELECT * FROM v, v AS w WHERE v.y = w.y")
	assert.Equal(t, "y: bigint | y: bigint", outcome(analyze(t, query, analyzer.Config{Catalog: second})))
}

func TestHostFunctionsShadowBuiltIns(t *testing.T) {
	sum := &plan.HostFunction{Name: "Sum", Params: []*types.Type{types.Double, nil}, Returns: types.String}

	var used []any
	config := analyzer.Config{
		Catalog:     catalog.WithFunction(sum, "code"),
		UseFunction: func(f *plan.HostFunction, implementation any) { used = append(used, f, implementation) },
	}

	assert.Equal(t, `Project host:Sum(cast(a AS double), host:Sum(cast(b AS double), s)) AS x
  Scan t [a, b, s]
`, textOf(t, "SELECT sum(a, sum(b, s)) AS x FROM t", config))
	assert.Equal(t, []any{sum, "code"}, used)

	assert.Equal(t, errs.WrongArgCount.Name, outcome(analyze(t, parse(t, "SELECT sum(1)"), config)))
	assert.Equal(t, "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE",
		outcome(analyze(t, parse(t, "SELECT sum(true, 1)"), config)))
}

func TestFilesAreOpenedOnce(t *testing.T) {
	var opened []string
	config := analyzer.Config{OpenFiles: func(files *plan.Files) (source.Table, error) {
		opened = append(opened, files.Paths...)
		return table("a int"), nil
	}}

	textOf(t, "SELECT * FROM parquet.`one`, parquet.`two`, parquet.`one`", config)
	assert.Equal(t, []string{"one", "two"}, opened)
}

func TestDefinitionsAreSharedOnlyWhereItPays(t *testing.T) {
	for query, shared := range map[string]bool{
		"WITH c AS (SELECT a FROM t WHERE b > 1) SELECT * FROM c x, c y":                             false,
		"WITH c AS (SELECT max(a) FROM t) SELECT * FROM c":                                           false,
		"WITH c AS (SELECT max(a) FROM t) SELECT * FROM c x, c y":                                    true,
		"WITH c AS (SELECT rand() r) SELECT (SELECT r FROM c) FROM c":                                true,
		"WITH c AS (SELECT rand() r), d AS (SELECT r FROM c) SELECT * FROM d x, d y":                 true,
		"SELECT EXISTS (WITH c AS (SELECT max(c) FROM u WHERE c = b) SELECT * FROM c x, c y) FROM t": false,
	} {
		assert.Equal(t, shared, strings.Contains(textOf(t, query, analyzer.Config{}), "Reuse"), query)
	}
}

func TestAUnionIsFlatAndWidensPairwise(t *testing.T) {
	assert.Equal(t, `Union [x]
  Project cast(cast(x#2 AS decimal(11,1)) AS string) AS x#3
    Values [x#2] (1)
  Project cast(cast(x#4 AS decimal(11,1)) AS string) AS x#5
    Values [x#4] (2.5)
  Values [x#6] ('a')
  Project cast(x#7 AS string) AS x#8
    Values [x#7] (4)
`, textOf(t, "(VALUES (1) v(x) UNION ALL VALUES (2.5) v(x)) UNION ALL VALUES ('a') v(x) UNION ALL VALUES (4) v(x)",
		analyzer.Config{Env: plan.Env{Mode: plan.Legacy}}))
}

func TestWindowsAreGroupedByTheirSpecification(t *testing.T) {
	assert.Equal(t, `Project r, total, most
  Filter r = 1
    Window max(a) AS most rows first to last partition by b
      Window rank() AS r range first to current, sum(a) AS total range a + 2 preceding to current order by a DESC
        Scan t [a, b, s]
`, textOf(t, `SELECT rank() OVER (ORDER BY a DESC) r, sum(a) OVER (ORDER BY a DESC RANGE 2 PRECEDING) total,
		max(a) OVER (PARTITION BY b) most FROM t QUALIFY r = 1`, analyzer.Config{}))
}

func TestAUnionWithALabelJoinsNoChain(t *testing.T) {
	rows := &plan.Range{Step: 1}
	for _, labels := range [][2]string{{"outer", "inner"}, {"outer", ""}, {"", "inner"}} {
		inner := &plan.SetOp{All: true, Branches: []plan.Node{rows, rows}, Label: labels[1]}
		outer := &plan.SetOp{All: true, Branches: []plan.Node{inner, rows}, Label: labels[0]}

		node, err := analyze(t, outer, analyzer.Config{})
		require.NoError(t, err)
		branches := node.(*plan.Union).Branches
		require.Len(t, branches, 2)
		assert.Equal(t, labels[1], branches[0].(*plan.Union).Label)
	}
}
