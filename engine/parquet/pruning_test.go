package parquet

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fuseline/engine/decimal"
	"fuseline/engine/plan"
	"fuseline/engine/prune"
	"fuseline/engine/source"
	"fuseline/engine/vector"
)

// survivors returns the values of a column that a scan still delivers when it is told of a test on that column.
func survivors(t *testing.T, table source.Table, field int, name string, values ...any) []any {
	column := plan.NewColumn("c", table.Schema()[field].Type)
	args := []plan.Expr{column}
	for _, value := range values {
		args = append(args, plan.NewLiteral(value, column.T))
	}

	filter := prune.New(plan.Test(name, args...), []*plan.Column{column}, nil)
	columns, err := readColumns(table, source.Request{Fields: []int{field}, Filter: filter}, vector.TileRows)
	require.NoError(t, err)
	return columns[0]
}

func TestEachKindOfEvidence(t *testing.T) {
	const rows, groupRows, pageRows = 4000, 1000, 100
	table := mustOpen(t, sample{
		schema: "sorted int, coded string, scattered bigint, text string, late int",
		columns: [][]any{
			generate(rows, func(row int) any { return int32(row) }),
			generate(rows, func(row int) any { return []string{"a", "z", fmt.Sprint("m", row/groupRows)}[row%3] }),
			generate(rows, func(row int) any { return int64(row%pageRows*rows + row) }),
			generate(rows, func(row int) any { return fmt.Sprint(row%pageRows, "-", row) }),
			generate(rows, func(row int) any { return []any{nil, int32(1)}[row/3900] }),
		},
		settings: []pq.WriterProperty{
			pq.WithMaxRowGroupLength(groupRows), pq.WithBatchSize(pageRows), pq.WithDataPageSize(1),
			pq.WithPageIndexEnabled(true), pq.WithDictionaryDefault(false), pq.WithDictionaryFor("coded", true),
			pq.WithBloomFilterEnabledFor("scattered", true), pq.WithBloomFilterEnabledFor("text", true),
			pq.WithMaxBloomFilterBytes(1 << 14),
		},
	}.save(t), nil)

	assert.Equal(t, generate(pageRows, func(row int) any { return int32(2500 + row) }),
		survivors(t, table, 0, plan.Eq, int32(2555)))
	assert.Len(t, survivors(t, table, 0, plan.In, int32(5), int32(905), int32(3999)), 3*pageRows)
	assert.Empty(t, survivors(t, table, 0, plan.IsNull))
	assert.Len(t, survivors(t, table, 4, plan.NotNull), groupRows)

	assert.Len(t, survivors(t, table, 1, plan.Eq, "m2"), groupRows)
	assert.Empty(t, survivors(t, table, 1, plan.Eq, "m"))

	assert.Len(t, survivors(t, table, 2, plan.Eq, int64(50*rows+1050)), groupRows)
	assert.Len(t, survivors(t, table, 3, plan.Eq, "50-1050"), groupRows)
	assert.Empty(t, survivors(t, table, 3, plan.Eq, "50-1051"))
}

func TestPruningKeepsEveryMatch(t *testing.T) {
	passes := map[string]func(order int) bool{
		plan.Eq: func(order int) bool { return order == 0 }, plan.Ne: func(order int) bool { return order != 0 },
		plan.Lt: func(order int) bool { return order < 0 }, plan.Ge: func(order int) bool { return order >= 0 },
	}

	pruned := 0
	for seed := range uint64(10) {
		r := rand.New(rand.NewPCG(seed, 3))
		s := randomSample(r, 1500)
		s.settings = append(s.settings, pq.WithBloomFilterEnabled(true), pq.WithBloomFilterEnabledFor("b", false),
			pq.WithMaxBloomFilterBytes(1<<12))
		table := mustOpen(t, s.save(t), nil)

		for field, values := range s.columns {
			wanted := values[r.IntN(len(values))]
			if wanted == nil || table.Schema()[field].Type.IsNested() {
				continue
			}

			for name, pass := range passes {
				fails := func(value any) bool { return value == nil || !pass(vector.CompareBoxed(value, wanted)) }
				got := survivors(t, table, field, name, wanted)
				pruned += len(values) - len(got)
				want := slices.DeleteFunc(slices.Clone(values), fails)
				require.True(t, slices.Equal(want, slices.DeleteFunc(got, fails)),
					"seed %d: column %d %s %v", seed, field, name, wanted)
			}
		}
	}
	assert.Positive(t, pruned)
}

func TestStatisticsThatMislead(t *testing.T) {
	floats := mustOpen(t, sample{
		schema:   "nan double, zero double",
		columns:  [][]any{{1.0, math.NaN()}, {math.Copysign(0, -1), math.Copysign(0, -1)}},
		settings: []pq.WriterProperty{pq.WithBloomFilterEnabled(true)},
	}.save(t), nil)
	assert.Len(t, survivors(t, floats, 0, plan.Gt, 5.0), 2)
	assert.Len(t, survivors(t, floats, 0, plan.Ne, 1.0), 2)
	assert.Len(t, survivors(t, floats, 0, plan.Eq, math.NaN()), 2)
	assert.Empty(t, survivors(t, floats, 0, plan.Lt, 1.0))
	assert.Len(t, survivors(t, floats, 1, plan.Eq, 0.0), 2)

	path := saveArrow(t, `[{"u": 1}, {"u": 4294967295}]`, arrow.Field{Name: "u", Type: arrow.PrimitiveTypes.Uint32})
	assert.Len(t, survivors(t, mustOpen(t, path, nil), 0, plan.Gt, int64(math.MaxInt32)), 2)
	assert.Empty(t, survivors(t, mustOpen(t, path, nil), 0, plan.Lt, int64(0)))
	assert.Len(t, survivors(t, mustOpen(t, path, map[string]string{"schema": "u int"}), 0, plan.Lt, int32(0)), 2)
}

func TestStats(t *testing.T) {
	table := mustOpen(t, sample{
		schema: "n int, price decimal(9,2), mode string, list array<int>",
		columns: [][]any{
			generate(300, func(row int) any { return int32(10 + row/10) }),
			generate(300, func(row int) any { return []any{nil, decimal.From64(int64(-row))}[row/150] }),
			generate(300, func(row int) any { return []string{"air", "rail", "ship"}[row%3] }),
			make([]any, 300),
		},
		settings: []pq.WriterProperty{pq.WithMaxRowGroupLength(100)},
	}.save(t), nil)

	assert.Equal(t, source.Stats{Rows: 300, Columns: []source.ColumnStats{
		{source.Bounds{Min: int32(10), Max: int32(39), NoNulls: true}, 30},
		{source.Bounds{Min: decimal.From64(-299), Max: decimal.From64(-150)}, 150},
		{source.Bounds{Min: "air", Max: "ship", NoNulls: true}, 3},
		{},
	}}, table.Stats())
}
