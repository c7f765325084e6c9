package prune

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fuseline/engine/decimal"
	"fuseline/engine/eval"
	"fuseline/engine/plan"
	"fuseline/engine/source"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var (
	number  = plan.NewColumn("number", types.Int)
	ratio   = plan.NewColumn("ratio", types.Double)
	text    = plan.NewColumn("text", types.String)
	flag    = plan.NewColumn("flag", types.Boolean)
	columns = []*plan.Column{number, ratio, text, flag}

	// domains has the few values that each column takes.
	domains = [][]any{
		{nil, int32(-1), int32(0), int32(1), int32(2), int32(math.MaxInt32)},
		{nil, math.Inf(-1), math.Copysign(0, -1), 0.0, 1.0, math.NaN()},
		{nil, "", "a", "ab", "a_", "b"},
		{nil, false, true},
	}
)

func integer(n int32) plan.Expr { return plan.NewLiteral(n, types.Int) }
func str(s string) plan.Expr    { return plan.NewLiteral(s, types.String) }

func call(name string, t *types.Type, args ...plan.Expr) plan.Expr {
	return &plan.Call{Name: name, Args: args, T: t, Env: plan.Env{Mode: plan.ANSI, Zone: "UTC"}}
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func randomCondition(r *rand.Rand, depth int) plan.Expr {
	if depth > 0 && r.IntN(4) > 0 {
		if r.IntN(4) == 0 {
			return plan.Test(plan.Not, randomCondition(r, depth-1))
		}
		return plan.Test(pick(r, plan.And, plan.Or), randomCondition(r, depth-1), randomCondition(r, depth-1))
	}

	i := r.IntN(len(columns))
	literal := func() plan.Expr { return plan.NewLiteral(pick(r, domains[i]...), columns[i].T) }
	relation := pick(r, plan.Eq, plan.NullEq, plan.Ne, plan.Lt, plan.Le, plan.Gt, plan.Ge)
	return pick[plan.Expr](r,
		plan.Test(relation, columns[i], literal()),
		plan.Test(relation, literal(), columns[i]),
		plan.Test(plan.In, columns[i], literal(), literal()),
		plan.Test(pick(r, plan.IsNull, plan.NotNull), columns[i]),
		plan.Test(relation, call(plan.Cast, types.Double, number), ratio),
		plan.Test(relation, call(plan.Cast, types.Decimal(11, 1), number),
			plan.NewLiteral(decimal.From64(r.Int64N(5)*5), types.Decimal(11, 1))),
		plan.Test("like", text, str(pick(r, "a", "a%", "a_", `a\_`, "%b", ""))),
		flag,
	)
}

func boundsOf(values []any) source.Bounds {
	present := slices.DeleteFunc(slices.Clone(values), func(value any) bool { return value == nil })
	bounds := source.Bounds{NoNulls: len(present) == len(values), OnlyNulls: len(present) == 0}
	if len(present) > 0 {
		bounds.Min = slices.MinFunc(present, vector.CompareBoxed)
		bounds.Max = slices.MaxFunc(present, vector.CompareBoxed)
	}
	return bounds
}

// No run of rows in which the evaluator finds a match is ruled out, and most of the others are.
func TestAgainstTheEvaluator(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	hopeless, ruledOut := 0, 0

	for range 5000 {
		condition := randomCondition(r, 3)
		filter := New(condition, columns, nil)
		if filter == nil {
			continue
		}

		var tile vector.Tile
		tile.Fill(1 + r.IntN(3))
		bounds, mayMatch := make([]source.Bounds, len(columns)), true
		for i, column := range columns {
			values := make([]any, tile.Len)
			for row := range values {
				values[row] = pick(r, domains[i]...)
			}
			tile.Columns = append(tile.Columns, vector.Of(column.T, values...))

			if slices.Contains(filter.Columns(), i) {
				bounds[i] = boundsOf(values)
				mayMatch = mayMatch && filter.MayMatchValues(i, tile.Columns[i])
			}
			if r.IntN(8) == 0 {
				bounds[i].Max = nil
			}
		}
		mayMatch = mayMatch && filter.MayMatch(func(i int) source.Bounds { return bounds[i] })

		passed, err := eval.NewPredicate(eval.CompilePredicate(condition, columns), nil, nil).Test(&tile)
		require.NoError(t, err)
		if passed.Any() {
			require.True(t, mayMatch, "%v over %v", condition, bounds)
		} else if hopeless++; !mayMatch {
			ruledOut++
		}
	}
	assert.Greater(t, ruledOut, hopeless*3/4)
}

func TestPrefixes(t *testing.T) {
	filter := New(plan.Test("like", text, str("ab%z")), columns, nil)
	for bounds, want := range map[[2]string]bool{
		{"a", "aa"}: false, {"a", "ab"}: true, {"abz", "b"}: true, {"ac", "b"}: false,
	} {
		got := filter.MayMatch(func(int) source.Bounds { return source.Bounds{Min: bounds[0], Max: bounds[1]} })
		assert.Equal(t, want, got, bounds)
	}
}

func TestTermsOnValues(t *testing.T) {
	isOdd := plan.Test(plan.Eq, call("%", types.Int, number, integer(2)), integer(1))
	filter := New(plan.Test(plan.And, isOdd, flag), columns, nil)
	assert.False(t, filter.MayMatchValues(0, vector.Of(types.Int, int32(2), int32(4))))
	assert.True(t, filter.MayMatchValues(0, vector.Of(types.Int, int32(2), int32(5))))

	overflows := New(plan.Test(plan.Lt, call("+", types.Int, number, integer(1)), integer(0)), columns, nil)
	assert.True(t, overflows.MayMatchValues(0, vector.Of(types.Int, int32(math.MaxInt32))))

	assert.True(t, New(plan.Test(plan.IsNull, number), columns, nil).MayMatchValues(0, vector.Of(types.Int, int32(1))))
}

func TestConditionsOfNoUse(t *testing.T) {
	detour := &plan.Detour{Function: &plan.HostFunction{Returns: types.Boolean}, Args: []plan.Expr{number}}
	for _, condition := range []plan.Expr{
		nil,
		detour,
		plan.Test(plan.Or, flag, detour),
		plan.Test(plan.Lt, ratio, call("rand", types.Double, plan.NewLiteral(int64(1), types.BigInt))),
		plan.Test(plan.Eq, plan.NewColumn("other", types.Int), integer(1)),
	} {
		assert.Nil(t, New(condition, columns, nil), condition)
	}
}
