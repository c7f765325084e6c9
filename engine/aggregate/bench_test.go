package aggregate

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"fuseline/engine/memory"
	"fuseline/engine/operator"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// filler makes one column of a tile, whose first row has the given number.
type filler struct {
	*plan.Column
	fill func(first, n int) *vector.Vector
}

func integers(value func(row int) int) filler {
	return filler{plan.NewColumn("i", types.BigInt), func(first, n int) *vector.Vector {
		v := vector.New(types.BigInt)
		v.Reset(n)
		for i := range n {
			vector.Values[int64](v)[i] = int64(value(first + i))
		}
		return v
	}}
}

func below(limit int) filler { return integers(func(int) int { return rand.IntN(limit) }) }

func texts(coded bool, count int, format string) filler {
	dict := vector.New(types.String)
	dict.Stamp = vector.NewStamp()

	return filler{plan.NewColumn("s", types.String), func(_, n int) *vector.Vector {
		for dict.Len < count {
			dict.Put(dict.Grow(1), fmt.Sprintf(format, dict.Len))
		}

		v := vector.New(types.String)
		for i := range v.ResetCoded(dict, n) {
			v.Codes[i] = rand.Int32N(int32(count))
		}
		if coded {
			return v
		}

		flat := vector.New(types.String)
		flat.AppendSpan(v, vector.Span{Len: int32(n)})
		return flat
	}}
}

func flags(coded bool) []filler { return []filler{texts(coded, 3, "%d"), texts(coded, 2, "%d")} }

func names(count int) filler { return texts(false, count, "Customer#%09d") }

func BenchmarkShapes(b *testing.B) {
	const many = 6 << 20
	farApart := integers(func(row int) int { return row % 4 << 40 })

	for _, shape := range []struct {
		name       string
		rows, sums int
		period     int // after how many rows the input repeats, if it does
		keys       []filler
		distinct   bool
	}{
		{name: "ten rows", rows: 10, sums: 1, keys: []filler{below(3)}},
		{name: "no keys", rows: many, period: 8 << 10, sums: 1},
		{name: "coded flags", rows: many, period: 8 << 10, sums: 5, keys: flags(true)},
		{name: "flat flags", rows: many, period: 8 << 10, sums: 5, keys: flags(false)},
		{name: "flat words", rows: many, period: 8 << 10, sums: 1, keys: []filler{texts(false, 7, "word%d")}},
		{name: "ten integers", rows: many, period: 8 << 10, keys: []filler{below(10)}},
		{name: "10K integers", rows: many, sums: 1, keys: []filler{below(10_000)}},
		{name: "200K integers", rows: many, sums: 1, keys: []filler{below(200_000)}},
		{name: "1.5M integers", rows: many, sums: 1, keys: []filler{below(1_500_000)}},
		{name: "1.5M in runs", rows: many, sums: 1, keys: []filler{integers(func(row int) int { return row / 4 * 5 })}},
		{name: "800K pairs", rows: many, sums: 1, keys: []filler{below(200_000), farApart}},
		{name: "unique pairs", rows: many, sums: 1, keys: []filler{below(1 << 30), below(1 << 30)}},
		{name: "100K names", rows: many, period: many / 3, sums: 1, keys: []filler{names(100_000)}},
		{name: "1M names", rows: many, period: many / 3, sums: 1, keys: []filler{names(1_000_000)}},
		{name: "count distinct", rows: many, keys: []filler{below(1000)}, distinct: true},
	} {
		b.Run(shape.name, func(b *testing.B) {
			node, columns := &plan.Aggregate{Measures: []plan.Measure{measure(b, "count")}}, shape.keys
			for _, key := range shape.keys {
				node.Keys = append(node.Keys, plan.Item{Expr: key.Column, As: key.Column})
			}
			for range shape.sums {
				columns = append(columns, below(1_000_000))
				node.Measures = append(node.Measures, measure(b, "sum", columns[len(columns)-1].Column))
			}
			if shape.distinct {
				columns = append(columns, below(10_000))
				node.Measures[0].Distinct = true
				node.Measures[0].Call.Args = []plan.Expr{columns[len(columns)-1].Column}
			}
			tiles := makeTiles(columns, cmp.Or(shape.period, shape.rows), len(columns)-shape.sums)
			benchmark(b, node, slices.Repeat(tiles, shape.rows/cmp.Or(shape.period, shape.rows)), shape.rows)
		})
	}
}

// BenchmarkBranches has the tiles of a union's branches, which share a scan and each keep a few of its rows.
func BenchmarkBranches(b *testing.B) {
	const branches, repeats = 64, 1000
	value := below(1_000_000)
	node := &plan.Aggregate{Keys: []plan.Item{keyOf(types.Int)}}
	node.Measures = []plan.Measure{measure(b, "sum", value.Column)}

	tiles, values := make([]*vector.Tile, branches), value.fill(0, vector.TileRows)
	for i := range tiles {
		columns := []*vector.Vector{vector.NewConst(types.Int, int32(i)), values}
		tiles[i] = &vector.Tile{Len: values.Len, Live: vector.Bits{}.None(values.Len), Columns: columns}
	}
	for row := range values.Len {
		tiles[rand.IntN(branches)].Live.Set(row)
	}
	benchmark(b, node, slices.Repeat(tiles, repeats), repeats*values.Len)
}

// makeTiles returns some rows. The columns after the varied ones are the same in every tile, and so are in the cache,
// as they are when a program has just computed them.
func makeTiles(columns []filler, rows, varied int) (tiles []*vector.Tile) {
	for first := 0; first < rows; first += vector.TileRows {
		tile := &vector.Tile{}
		tile.Fill(min(rows-first, vector.TileRows))
		for c, column := range columns {
			if c >= varied && first > 0 {
				tile.Columns = append(tile.Columns, tiles[0].Columns[c])
			} else {
				tile.Columns = append(tile.Columns, column.fill(first, tile.Len))
			}
		}
		tiles = append(tiles, tile)
	}
	return tiles
}

func benchmark(b *testing.B, node *plan.Aggregate, tiles []*vector.Tile, rows int) {
	b.Helper()

	start := processorTime(b)
	for b.Loop() {
		a := New(operator.Serial(memory.NewBudget(0)), node)
		writer := a.NewWriter()
		for _, tile := range tiles {
			if err := writer.Write(tile); err != nil {
				b.Fatal(err)
			}
		}
		require.NoError(b, a.Finish())
		a.Close()
	}
	b.ReportMetric(float64(processorTime(b)-start)/float64(b.N*rows), "cpu-ns/row")
}

// processorTime includes the system's, where page faults go.
func processorTime(b *testing.B) int64 {
	b.Helper()

	var usage syscall.Rusage
	require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return usage.Utime.Nano() + usage.Stime.Nano()
}
