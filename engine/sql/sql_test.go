package sql

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fuseline/engine/errs"
	"fuseline/engine/plan"
)

func mustParse(t *testing.T, text string) plan.Node {
	n, err := Parse(text)
	require.NoError(t, err, shorten(text))
	return n
}

// outline returns how the relations of a plan nest.
func outline(n plan.Node) string {
	head := strings.TrimPrefix(fmt.Sprintf("%T", n), "*plan.")
	switch n := n.(type) {
	case *plan.Table:
		return strings.Join(n.Name, ".")
	case *plan.Aliased:
		head = "as:" + n.Name
	case *plan.Join:
		head = n.Kind.String()
	case *plan.SetOp:
		head = [...]string{"union", "intersect", "except"}[n.Kind] + map[bool]string{true: "-all"}[n.All]
	}

	for _, input := range n.Inputs() {
		head += " " + outline(*input)
	}
	return "(" + head + ")"
}

func TestQueries(t *testing.T) {
	for text, want := range map[string]string{
		"table a union all table b union all table c union table d": "(union (union-all a b c) d)",
		"table a minus table b intersect table c except table d":    "(except a (intersect b c) d)",
		"from a, b left join c on x semi join d":                    "(semi (left (inner a b) c) d)",
		"from ((table a) union (table b)) c":                        "(as:c (union a b))",
		"from ((table a) b join c)":                                 "(inner (as:b a) c)",
		"from (((table a)))":                                        "(as: a)",
		"from a window, b order join c limit 1":                     "(Slice (inner (inner (as:window a) (as:order b)) c))",
		"select * from values where x":                              "(Select (Filter values))",
		"select from, to, 1 limit, 2 from from a where x":           "(Select (Filter a))",
		"select 1 union select 2 order by 1;;":                      "(Sort (union (Select (Values)) (Select (Values))))",
		"with recursive as (table a) table recursive":               "(With a recursive)",
		"from a, lateral explode(x) lateral view explode(y) t as z": "(LateralView (inner a (Lateral (TableFunction))))",
		"from parquet.`a.b`, parquet.t":                             "(inner (Files) parquet.t)",
	} {
		assert.Equal(t, want, outline(mustParse(t, text)), text)
	}
}

func TestGroupingSets(t *testing.T) {
	for clause, want := range map[string][][]int{
		"a, b":                               nil,
		"a, b with rollup":                   {{0, 1}, {0}, nil},
		"cube(a, b)":                         {{0, 1}, {0}, {1}, nil},
		"a, rollup((b, c)), cube((d) + 1)":   {{0, 1, 2, 3}, {0, 1, 2}, {0, 3}, {0}},
		"a grouping sets (a, (), rollup(a))": {{1}, nil, {2}, nil},
	} {
		assert.Equal(t, want, mustParse(t, "select 1 group by "+clause).(*plan.Select).GroupingSets, clause)
	}
}

func TestNamedWindows(t *testing.T) {
	block := mustParse(t, "select rank() over A, (select 1 window a as ()) window b as (order by x), a as b").(*plan.Select)
	assert.Equal(t, "x", plan.Format(block.Items[0].(*plan.Function).Over.OrderBy[0].Expr))
}

func TestSettings(t *testing.T) {
	for text, want := range map[string]plan.Node{
		"SET a.b = c d=1 ; -- why": &plan.Set{Key: "a.b", Value: "c d=1"},
		"SET `a`=`;`":              &plan.Set{Key: "a", Value: ";"},
		"SET a.b":                  &plan.ShowSettings{Key: "a.b"},
		"RESET":                    &plan.Reset{},
		"SET TIME ZONE INTERVAL '-5:30' HOUR TO MINUTE": &plan.Set{Key: plan.TimeZoneKey, Value: "-05:30"},
	} {
		assert.Equal(t, want, mustParse(t, text), text)
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		" -- nothing":                        "[PARSE_EMPTY_STATEMENT]",
		"select 'é',\n  'é' )":               "at ')': expected the end of the statement. SQLSTATE: 42601; line 2, column 7",
		"select a, from t":                   "at 'from': expected an expression",
		"select * from t where":              "at the end of the text",
		"select 1; select 2":                 "at 'select'",
		"select a is null = b":               "at '='",
		"select 'a":                          "never closed",
		"select 1 /* /* */":                  "[UNCLOSED_BRACKETED_COMMENT]",
		"select é":                           "[INVALID_IDENTIFIER]",
		"select 128Y":                        "[INVALID_NUMERIC_LITERAL_RANGE] The number 128 is outside the range of tinyint",
		"select 1e400":                       "[INVALID_NUMERIC_LITERAL_RANGE]",
		"select 1e99999999999999999999bd":    "[DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION]",
		"select x'1g'":                       "[INVALID_TYPED_LITERAL]",
		"select a 'b'":                       "[UNSUPPORTED_TYPED_LITERAL]",
		"select interval '1-2'":              "[INVALID_TYPED_LITERAL]",
		"select interval 1.5 day":            "[INVALID_INTERVAL_FORMAT.INVALID_FRACTION]",
		"select interval 178956971 year":     "[INVALID_INTERVAL_FORMAT.ARITHMETIC_EXCEPTION]",
		"select interval 106751992 day":      "[INTERVAL_ARITHMETIC_OVERFLOW.WITHOUT_SUGGESTION]",
		"select interval 1 year 1 day":       "cannot have both",
		"select interval '1 24' day to hour": "must be below 24",
		"select 1::varchar":                  "[DATATYPE_MISSING_SIZE]",
		"select 1::map":                      "[INCOMPLETE_TYPE_DEFINITION.MAP]",
		"select 1::variant":                  "[UNSUPPORTED_DATATYPE] Fuseline has no data type VARIANT",
		"select :a, ?":                       "[INVALID_QUERY_MIXED_QUERY_PARAMETERS]",
		"select rank() over w":               "[MISSING_WINDOW_SPECIFICATION]",
		"with a (table t), A (table t)":      "[DUPLICATED_CTE_NAMES]",
		"from a full join lateral (table b)": "[INVALID_LATERAL_JOIN_TYPE]",

		"insert into t values 1":                    "does not support INSERT INTO statements",
		"with a (table t) insert into t":            "does not support INSERT INTO statements",
		"create or replace table t":                 "does not support CREATE TABLE statements",
		"create temp table t as select 1":           "use CREATE TEMPORARY VIEW",
		"copy t to 'a.csv'":                         "use INSERT OVERWRITE DIRECTORY",
		"select a collate unicode":                  "does not support collations",
		"select time '12:00'":                       "does not support the TIME type",
		"select transform(a) using 'cat'":           "does not support TRANSFORM",
		"select 1 window w as (sort by f() over w)": "does not support window functions inside a WINDOW clause",
	} {
		_, err := Parse(text)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestChainsAreFlat(t *testing.T) {
	const n = 100_000

	union := mustParse(t, "select 0"+strings.Repeat(" union all select 1 + 1", n-1))
	assert.Len(t, union.Inputs(), n)
	assert.Len(t, mustExpr(t, "a"+strings.Repeat(" or b = 1 and c", n-1)).Operands(), n)
	assert.Len(t, mustExpr(t, "a in (1"+strings.Repeat(", 1 + 1", n-2)+")").Operands(), n)
}

func TestDepth(t *testing.T) {
	for _, c := range []struct{ start, open, middle, closing string }{
		{"select ", "(", "1", ")"},
		{"select ", "(select ", "1", ")"},
		{"select ", "not - f(", "1", ")"},
		{"select ", "case when a then ", "1", " end"},
		{"select ", "", "1", " + 1"},
		{"select ", "(", "1", " + 1 + 1 + 1)"},
		{"select ", "", "a[0]", ".b"},
		{"select 1::", "array<", "int", ">"},
		{"select 1 group by ", "grouping sets(", "a", ")"},
		{"", "(", "table t", ")"},
		{"", "select * from t where a in (", "table t", ")"},
		{"", "select * from (", "table t", ")"},
		{"", "with t as (", "table t", ") table t"},
		{"", "", "table t", " union table t except table t"},
		{"from ", "(", "t", ")"},
		{"from ", "", "t", " join t, t"},
		{"from ", "", "t", " lateral view f() v"},
	} {
		nest := func(n int) string {
			return c.start + strings.Repeat(c.open, n) + c.middle + strings.Repeat(c.closing, n)
		}
		mustParse(t, nest(2000))

		_, err := Parse(nest(MaxDepth))
		assert.True(t, errs.LimitExceeded.Matches(err), c)
	}
}

func TestSizeLimits(t *testing.T) {
	for _, text := range []string{
		strings.Repeat(" ", MaxText+1),
		"select 1 group by cube(a" + strings.Repeat(", a", 60) + ")",
		"select 1 group by rollup(a" + strings.Repeat(", a", 10_000) + ")",
	} {
		_, err := Parse(text)
		assert.True(t, errs.LimitExceeded.Matches(err), shorten(text))
	}
}

func grammarTour(t testing.TB) []string {
	script, err := os.ReadFile("testdata/tour.sql")
	require.NoError(t, err)
	return strings.Split(strings.TrimSuffix(string(script), ";\n"), ";\n")
}

// parseAnyhow requires a plan, or an error that says where it is.
func parseAnyhow(t *testing.T, text string) {
	if n, err := Parse(text); err != nil {
		require.NotZero(t, errs.From(err).Pos, "%s: %v", text, err)
	} else {
		require.NotNil(t, n, text)
	}
}

func TestDamagedStatements(t *testing.T) {
	for _, text := range grammarTour(t) {
		mustParse(t, text)
		for i := range len(text) {
			parseAnyhow(t, text[:i])
			parseAnyhow(t, text[:i]+text[i+1:])
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range grammarTour(f) {
		f.Add(text)
	}
	f.Fuzz(parseAnyhow)
}
