package plan

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"fuseline/engine/decimal"
	"fuseline/engine/types"
)

func TestFormat(t *testing.T) {
	a := NewColumn("a", types.Int)
	call := func(name string, args ...Expr) Expr { return &Call{Name: name, Args: args, T: types.Int} }

	for want, e := range map[string]Expr{
		"a - a - (a - a)":               call("-", call("-", a, a), call("-", a, a)),
		"NOT (a OR a) AND a IS NULL":    call(And, call(Not, call(Or, a, a)), call(IsNull, a)),
		"a * (a + a) IN (NULL, true)":   call(In, call("*", a, call("+", a, a)), Null(types.Int), Bool(true)),
		"CASE WHEN a THEN a ELSE a END": call(Case, a, a, a),
		"cast(-0.05 AS int)":            call(Cast, NewLiteral(decimal.From64(-5), types.Decimal(3, 2))),
		`f('it\'s', DATE '1969-12-31')`: call("f", NewLiteral("it's", types.String), NewLiteral(int32(-1), types.Date)),
		"map(X'00FF', INTERVAL 0 DAYS)": NewLiteral([]any{"\x00\xff", int64(0)}, types.Map(types.Binary, types.DayTime)),
	} {
		assert.Equal(t, want, Format(e))
	}
}

func TestTextTellsColumnsApart(t *testing.T) {
	left, right := NewColumn("id", types.BigInt), NewColumn("id", types.BigInt)
	join := &Join{
		Kind:  LeftOuter,
		Left:  &Range{End: 5, Step: 1, Column: left},
		Right: &Scan{Name: "t", Columns: []*Column{right}},
		Keys:  []JoinKey{{Left: left, Right: right}},
	}

	assert.Equal(t, `Project id
  Join left on id = id#2
    Range 0 to 5 [id]
    Scan t [id#2]
`, Text(&Project{Input: join, Items: Pass([]*Column{left})}))
}
