package property

import (
	"fmt"
	"strings"

	"pgregory.net/rapid"

	"fuseline/engine/types"
)

// expr is SQL with a hole for each operand, so that any subexpression can be swapped for a detour.
type expr struct {
	format   string
	operands []*expr
}

// text writes e, with what swap returns, if anything, in place of each subexpression.
func (e *expr) text(swap func(*expr) string) string {
	if swapped := swap(e); swapped != "" {
		return swapped
	}

	operands := make([]any, len(e.operands))
	for i, operand := range e.operands {
		operands[i] = operand.text(swap)
	}
	return fmt.Sprintf(e.format, operands...)
}

func (e *expr) String() string { return e.text(func(*expr) string { return "" }) }

// sort is what an expression may stand for.
type sort byte

const (
	number    sort = 'n'
	condition sort = 'b'
	text      sort = 's'
	date      sort = 'd'
)

// forms gives, for each sort, SQL and the sorts of its operands.
var forms = map[sort][][2]string{
	number: {
		{"(%s + %s)", "nn"},
		{"(%s - %s)", "nn"},
		{"(%s * %s)", "nn"},
		{"(%s / %s)", "nn"},
		{"(%s %% %s)", "nn"},
		{"(- %s)", "n"},
		{"abs(%s)", "n"},
		{"length(%s)", "s"},
		{"year(%s)", "d"},
		{"datediff(%s, %s)", "dd"},
		{"CAST(%s AS INT)", "n"},
		{"CAST(%s AS BIGINT)", "s"},
		{"CAST(%s AS DECIMAL(20,3))", "n"},
		{"try_cast(%s AS TINYINT)", "n"},
		{"CASE WHEN %s THEN %s ELSE %s END", "bnn"},
		{"CASE WHEN %s THEN %s WHEN %s THEN %s END", "bnbn"},
		{"coalesce(%s, %s)", "nn"},
		{"nullif(%s, %s)", "nn"},
	},
	condition: {
		{"(%s = %s)", "nn"},
		{"(%s < %s)", "nn"},
		{"(%s >= %s)", "nn"},
		{"(%s <> %s)", "nn"},
		{"(%s <=> %s)", "nn"},
		{"(%s < %s)", "ss"},
		{"(%s = %s)", "ss"},
		{"(%s <= %s)", "dd"},
		{"(%s IN (1, 2, %s))", "nn"},
		{"(%s LIKE '%%1%%')", "s"},
		{"(%s AND %s)", "bb"},
		{"(%s OR %s)", "bb"},
		{"(%s AND %s OR %s)", "bbb"},
		{"(NOT %s)", "b"},
		{"(%s IS NULL)", "n"},
	},
	text: {{"CAST(%s AS STRING)", "n"}, {"CAST(%s AS STRING)", "d"}, {"if(%s, %s, %s)", "bss"}, {"coalesce(%s, %s)", "ss"}},
	date: {{"date_add(%s, CAST(%s AS TINYINT))", "dn"}, {"(%s + INTERVAL 1 MONTH)", "d"}, {"if(%s, %s, %s)", "bdd"}},
}

var literals = map[sort][]string{
	number: {"2", "3L", "-1", "2.5", "0.5D", "100"}, condition: {"(c0 > 0)"}, text: {"'1'", "'-5'"}, date: {"DATE '1972-02-29'"},
}

func sortOf(t *types.Type) sort {
	switch {
	case t.IsNumeric():
		return number
	case t.ID == types.BooleanID:
		return condition
	case t.ID == types.StringID:
		return text
	case t.ID == types.DateID:
		return date
	default:
		return 0
	}
}

// generator draws queries over a table t.
type generator struct {
	*rapid.T
	fields []types.Field
	inner  []*expr // what a detour may replace
}

func (g *generator) expr(of sort, depth int) *expr {
	if depth == 0 || rapid.IntRange(0, 4).Draw(g.T, "leaf") == 4 {
		var leaves []string
		for _, field := range g.fields {
			if sortOf(field.Type) == of {
				leaves = append(leaves, field.Name, field.Name, field.Name)
			}
		}
		return &expr{format: rapid.SampledFrom(append(leaves, literals[of]...)).Draw(g.T, "value")}
	}

	form := rapid.SampledFrom(forms[of]).Draw(g.T, "form")
	e := &expr{format: form[0]}
	for _, operand := range form[1] {
		e.operands = append(e.operands, g.expr(sort(operand), depth-1))
	}
	g.inner = append(g.inner, e)
	return e
}

func (g *generator) branch() *expr {
	from := rapid.SampledFrom([]string{
		"t", "t", "t",
		"t JOIN (VALUES (1), (1), (-2), (5)) AS v(k) ON c0 = k",
		"t LEFT JOIN range(4) ON c0 = id",
		"(SELECT *, explode(c3) FROM t)",
	}).Draw(g.T, "from")

	return &expr{
		"SELECT %s AS n, %s AS s, %s AS b, c3 AS a FROM " + from + " WHERE %s",
		[]*expr{g.expr(number, 3), g.expr(text, 2), g.expr(condition, 2), g.expr(condition, 2)},
	}
}

// query returns a query, and whether the order of its rows is defined.
func (g *generator) query() (query *expr, ordered bool) {
	union := &expr{}
	for range rapid.IntRange(1, 4).Draw(g.T, "branches") {
		union.operands = append(union.operands, g.branch())
	}
	union.format = strings.Repeat(" UNION ALL %s", len(union.operands))[len(" UNION ALL "):]
	hasJoin := strings.Contains(union.String(), "JOIN")

	top := rapid.SampledFrom([]string{
		"SELECT * FROM (%s)",
		"SELECT n * 2, a FROM (%s) WHERE b",
		"SELECT s, count(*), count(n), sum(try_cast(n AS DECIMAL(25,2))), max(a), min(n + 0) = min(n) FROM (%s) GROUP BY s",
		"SELECT count(DISTINCT s), sum(try_cast(n AS INT)) FILTER (WHERE b) FROM (%s)",
		"SELECT s, b FROM (%s) ORDER BY s DESC, b LIMIT 20",
	}).Draw(g.T, "top")
	return &expr{top, []*expr{union}}, strings.Contains(top, "ORDER") || !hasJoin && !strings.Contains(top, "count")
}
