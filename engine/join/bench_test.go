package join

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"fuseline/engine/operator/operatortest"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// shapes are joins whose build keys are drawn from a range, as the probe keys are.
var shapes = []struct {
	name                  string
	keyType               *types.Type
	build, probe, between int
	repeats               bool
}{
	{"tiny", types.BigInt, 10, 10, 100, false},
	{"full", types.BigInt, 200_000, 2 << 20, 200_000, false},
	{"selective", types.Int, 10_000, 2 << 20, 200_000, false},
	{"close", types.BigInt, 1 << 20, 2 << 20, 4 << 20, false},
	{"repeated", types.BigInt, 1 << 20, 1 << 20, 1 << 18, true},
	{"scattered small", types.Timestamp, 10_000, 2 << 20, 20_000, false},
	{"scattered", types.Timestamp, 1 << 20, 2 << 20, 2 << 20, false},
	{"strings", types.String, 100_000, 1 << 20, 200_000, false},
}

func keyTilesOf(t *types.Type, keys []int) (tiles []*vector.Tile) {
	for some := range slices.Chunk(keys, vector.TileRows) {
		key, payload := vector.Of(t), vector.Of(types.BigInt)
		for _, x := range some {
			payload.Put(payload.Grow(1), int64(x))
			switch row := key.Grow(1); t {
			case types.Int:
				key.Put(row, int32(x))
			case types.String:
				key.Put(row, "key number "+strconv.Itoa(x))
			case types.Timestamp:
				key.Put(row, int64(x)*1_000_003)
			default:
				key.Put(row, int64(x))
			}
		}

		tile := &vector.Tile{Columns: []*vector.Vector{key, payload}}
		tile.Fill(len(some))
		tiles = append(tiles, tile)
	}
	return tiles
}

func BenchmarkJoin(b *testing.B) {
	for _, shape := range shapes {
		b.Run(shape.name, func(b *testing.B) {
			random := rand.New(rand.NewPCG(1, 2))
			draw := func(n int) []int {
				keys := make([]int, n)
				for i := range keys {
					keys[i] = random.IntN(shape.between)
				}
				return keys
			}

			buildKeys := draw(shape.build)
			if !shape.repeats {
				buildKeys = random.Perm(shape.between)[:shape.build]
			}
			benchmarkSides(b, keyTilesOf(shape.keyType, buildKeys), keyTilesOf(shape.keyType, draw(shape.probe)))
		})
	}
}

func benchmarkSides(b *testing.B, build, probe []*vector.Tile) {
	payload := []*types.Type{types.BigInt}
	spec := Spec{
		Keys: []*types.Type{build[0].Columns[0].Type}, Probe: payload, Build: payload,
		Output: []Column{{ProbeSide, 1}, {BuildSide, 1}},
	}
	newTable := func() *Table {
		table := NewTable(operatortest.Runtime(1), spec)
		writer := table.NewWriter()
		for _, tile := range build {
			require.NoError(b, writer.Write(tile))
		}
		require.NoError(b, table.Finish())
		return table
	}

	table := newTable()
	defer table.Close()

	perRow(b, "build", build, func() { newTable().Close() })
	perRow(b, "probe", probe, func() {
		step := table.NewProbe(nil)
		for _, tile := range probe {
			step.Push(tile)
			for out, _ := step.Next(); out != nil; out, _ = step.Next() {
			}
		}
	})
	perRow(b, "filter", probe, func() {
		var live vector.Bits
		var scratch FilterScratch
		for _, tile := range probe {
			live = live.All(tile.Len)
			table.KeyFilter(0).Narrow(live, tile.Columns[0], &scratch)
		}
	})
}

func perRow(b *testing.B, name string, tiles []*vector.Tile, run func()) {
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			run()
		}
		b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(tiles)*tiles[0].Len), "ns/row")
	})
}
