package analyzer_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fuseline/engine/analyzer"
	"fuseline/engine/plan"
	"fuseline/engine/sql"
	"fuseline/engine/types"
)

func expr(text string) plan.Expr {
	e, err := sql.ParseExpr(text)
	if err != nil {
		panic(err)
	}
	return e
}

func named(name string, e plan.Expr) plan.Item {
	return plan.Item{Expr: e, As: &plan.Column{Name: name}}
}

func of(node plan.Node, name string) plan.Expr { return &plan.Name{Parts: []string{name}, Of: node} }

func selecting(input plan.Node, items ...plan.Expr) plan.Node {
	return &plan.Select{Input: input, Items: items}
}

func call(name string, args ...plan.Expr) plan.Expr { return &plan.Call{Name: name, Args: args} }

func TestDataFrames(t *testing.T) {
	left, right := &plan.Table{Name: []string{"t"}}, &plan.Table{Name: []string{"u"}}
	joined := &plan.Join{Left: left, Right: right, Condition: call(plan.Eq, of(left, "a"), of(right, "a"))}
	filtered := &plan.Filter{Input: left, Condition: expr("b > 1")}
	totals := &plan.Select{Input: left, Items: []plan.Expr{expr("a")}, GroupBy: []plan.Expr{expr("a")}}

	union := func(byName, allowMissing bool, branches ...plan.Node) plan.Node {
		return &plan.SetOp{All: true, ByName: byName, AllowMissing: allowMissing, Branches: branches}
	}

	for name, test := range map[string]struct {
		root plan.Node
		want string
	}{
		"columns replaced and added": {
			&plan.WithColumns{Input: left, Items: []plan.Item{named("z", expr("b")), named("B", expr("a + 1L"))}},
			"a: int | B: bigint | s: string | z: int",
		},
		"a column given twice": {
			&plan.WithColumns{Input: left, Items: []plan.Item{named("z", expr("1")), named("Z", expr("2"))}},
			"COLUMN_ALREADY_EXISTS",
		},
		"drop by name": {&plan.Drop{Input: joined, Names: []string{"A", "absent"}}, "b: int | s: string | c: int"},
		"drop by origin": {
			&plan.Drop{Input: joined, Columns: []plan.Expr{of(left, "a")}}, "b: int | s: string | a: bigint | c: int",
		},
		"renames in order": {
			&plan.Rename{Input: right, Renames: []plan.Renaming{
				{From: "A", To: "x"}, {From: "x", To: "y"}, {From: "q", To: "r"},
			}},
			"y: bigint | c: int",
		},
		"deduplicate by an absent column": {
			&plan.Deduplicate{Input: left, Names: []string{"z"}}, "UNRESOLVED_COLUMN_AMONG_FIELD_NAMES",
		},

		"a filter reaches through projections": {
			&plan.Filter{Input: selecting(selecting(left, expr("a + 1 AS x")), expr("x * 2 AS y")), Condition: expr("b > x")},
			"y: int",
		},
		"a filter adds to an aggregate": {&plan.Filter{Input: totals, Condition: expr("sum(b) > 1")}, "a: int"},
		"a filter stops at an aggregate": {
			&plan.Filter{Input: totals, Condition: expr("b > 1")}, "UNRESOLVED_COLUMN.WITH_SUGGESTION",
		},

		"a column by its origin": {selecting(joined, of(right, "a"), of(left, "a")), "a: bigint | a: int"},
		"the nearest origin": {
			&plan.Join{Kind: plan.Semi, Left: left, Right: filtered, Condition: call(plan.Eq, of(left, "a"), of(filtered, "b"))},
			"a: int | b: int | s: string",
		},
		"an origin on both sides": {
			selecting(&plan.Join{Left: left, Right: left}, of(left, "a")), "AMBIGUOUS_COLUMN_REFERENCE",
		},
		"an origin under a union": {selecting(union(false, false, left, filtered), of(left, "s")), "s: string"},
		"an origin elsewhere":     {selecting(left, of(right, "a")), "UNRESOLVED_COLUMN.WITH_SUGGESTION"},

		"an origin beside it": {selecting(left, of(filtered, "a")), "a: int"},
		"an origin compared with itself": {
			&plan.Join{Kind: plan.Semi, Left: right, Right: right, Condition: call(plan.Eq, of(right, "a"), of(right, "a"))},
			"a: bigint | c: int",
		},
		"the star of an origin": {selecting(joined, &plan.Star{Of: right}), "a: bigint | c: int"},
		"a star with a pattern": {selecting(left, &plan.Star{Pattern: "A|s"}), "a: int | s: string"},

		"melt": {
			&plan.Melt{Input: left, Ids: []plan.Expr{expr("s")}, NameColumn: "k", ValueColumn: "v"},
			"s: string | k: string | v: int",
		},
		"melt without values": {&plan.Melt{Input: left, Ids: []plan.Expr{&plan.Star{}}}, "UNPIVOT_REQUIRES_VALUE_COLUMNS"},
		"melt of a generator": {
			&plan.Melt{Input: left, Ids: []plan.Expr{expr("posexplode(array(1))")}}, "UNSUPPORTED_FEATURE",
		},
		"summary": {
			&plan.Summary{Input: right, Statistics: []string{"min", "5%"}}, "summary: string | a: string | c: string",
		},
		"an unknown statistic": {&plan.Summary{Input: right, Statistics: []string{"NaN%"}}, "UNRECOGNIZED_STATISTIC"},

		"union by name": {
			union(true, false, selecting(left, expr("b AS c"), expr("a")), right), "c: int | a: bigint",
		},
		"union by name, missing": {union(true, true, left, right), "a: bigint | b: int | s: string | c: int"},
		"union by name, absent":  {union(true, false, left, right), "UNRESOLVED_COLUMN_AMONG_FIELD_NAMES"},
		"union by name, surplus": {union(true, false, selecting(left, expr("a")), right), "NUM_COLUMNS_MISMATCH"},
	} {
		assert.Equal(t, test.want, outcome(analyze(t, test.root, analyzer.Config{})), name)
	}
}

func TestAHostsPlanIsResolvedAsWritten(t *testing.T) {
	at := func(index int) plan.Expr { return &plan.Ordinal{Index: index} }
	input := &plan.Input{Name: "rows", Schema: []types.Field{
		{Name: "k", Type: types.Int}, {Name: "l", Type: types.Array(types.BigInt)},
	}}

	build := func(sumType *types.Type) plan.Node {
		var root plan.Node = &plan.Generate{Input: input, Collection: at(1), Elements: []*plan.Column{{Name: "e"}}}
		root = &plan.Join{
			Kind: plan.Existence, Left: root, Right: input, Keys: []plan.JoinKey{{Left: at(2), Right: at(0)}},
			Mark: &plan.Column{Name: "found"}, NullAware: true,
		}
		root = &plan.Expand{
			Input: root, Projections: [][]plan.Expr{{at(3), at(2)}, {plan.Null(types.Void), at(2)}},
			Columns: []*plan.Column{{Name: "g"}, {Name: "v", T: types.BigInt}},
		}
		root = &plan.Aggregate{Input: root, Keys: []plan.Item{named("key", at(0))}, Measures: []plan.Measure{
			{Call: plan.Call{Name: "sum", Args: []plan.Expr{at(1)}, T: sumType}, As: &plan.Column{Name: "total"}},
		}}
		order := []plan.SortKey{{Expr: at(1), NullsFirst: true}}
		start, end := plan.Bound{Kind: plan.Following, At: expr("-2")}, plan.Bound{Kind: plan.CurrentRow}
		root = &plan.Window{Input: root, OrderBy: order, Measures: []plan.WindowMeasure{{
			Measure: plan.Measure{Call: plan.Call{Name: "max", Args: []plan.Expr{at(0)}}, As: &plan.Column{Name: "most"}},
			Frame:   plan.Frame{Rows: true, Start: start, End: end},
		}}}
		return &plan.Project{Input: root, Items: []plan.Item{named("out", at(2))}}
	}

	resolved, err := analyze(t, build(types.BigInt), analyzer.Config{})
	require.NoError(t, err)
	assert.Equal(t, `Project most AS out
  Window max(key) AS most rows 2 preceding to current order by total
    Aggregate sum(v) AS total by g AS key
      Expand [g, v] (found, e) (NULL, e)
        Join existence null-aware [found] on e = cast(k AS bigint)
          Generate l [e]
            Scan rows [k#2, l]
          Scan rows [k, l#2]
`, plan.Text(resolved))

	_, err = analyze(t, build(types.Int), analyzer.Config{})
	require.ErrorContains(t, err, "declares `sum` as INT, but it is BIGINT")

	_, err = analyze(t, &plan.Project{Input: input, Items: []plan.Item{named("x", at(2))}}, analyzer.Config{})
	require.ErrorContains(t, err, "no column 2 in an input of 2 columns")
}
