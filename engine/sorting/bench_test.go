package sorting

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"fuseline/engine/operator/operatortest"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

func BenchmarkSort(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := map[*types.Type]func() any{
		types.Date:   func() any { return random.Int32N(2500) },
		types.BigInt: func() any { return random.Int64() },
		types.Double: func() any { return random.NormFloat64() },
		types.String: func() any { return "customer " + strconv.Itoa(random.IntN(1e9)) },
	}

	for _, shape := range []struct {
		name  string
		rows  int
		limit int64
		keys  []*types.Type
	}{
		{"tiny", 10, plan.NoLimit, []*types.Type{types.BigInt}},
		{"bigint", 1 << 20, plan.NoLimit, []*types.Type{types.BigInt}},
		{"double", 1 << 20, plan.NoLimit, []*types.Type{types.Double}},
		{"string", 1 << 20, plan.NoLimit, []*types.Type{types.String}},
		{"three keys", 1 << 20, plan.NoLimit, []*types.Type{types.Date, types.Date, types.String}},
		{"top", 1 << 20, 100, []*types.Type{types.Double, types.Date}},
	} {
		b.Run(shape.name, func(b *testing.B) {
			var keys []plan.SortKey
			tiles := make([]vector.Tile, max(shape.rows/vector.TileRows, 1))
			for _, t := range shape.keys {
				keys = append(keys, plan.SortKey{Expr: plan.Null(t)})
				for i := range tiles {
					tiles[i].Fill(shape.rows / len(tiles))
					column := vector.Of(t)
					for range tiles[i].Len {
						column.Put(column.Grow(1), draw[t]())
					}
					tiles[i].Columns = append(tiles[i].Columns, column)
				}
			}

			for b.Loop() {
				sort := New(operatortest.Runtime(1), nil, keys, shape.limit)
				writer := sort.NewWriter()
				for i := range tiles {
					require.NoError(b, writer.Write(&tiles[i]))
				}
				require.NoError(b, sort.Finish())
				sort.Close()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*shape.rows), "ns/row")
		})
	}
}
