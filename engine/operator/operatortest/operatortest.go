// Package operatortest makes what the property tests of operators need: random rows, tiles of them in every form that
// an operator must take, and a runtime with several threads.
package operatortest

import (
	"fmt"
	"math/rand/v2"
	"sync"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"fuseline/engine/memory"
	"fuseline/engine/operator"
	"fuseline/engine/source"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// Row is the boxed values of a row.
type Row = []any

// Random is the source of one trial's choices. They all follow from one seed, which makes large inputs cheap to draw.
type Random struct {
	*rand.Rand
}

// NewRandom draws a seed.
func NewRandom(t *rapid.T) Random {
	return Random{rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), rapid.Uint64().Draw(t, "stream")))}
}

// Pick returns one of the choices.
func Pick[T any](r Random, choices ...T) T { return choices[r.IntN(len(choices))] }

// OneIn is true once in n times.
func (r Random) OneIn(n int) bool { return r.IntN(n) == 0 }

// Runtime returns a runtime without a memory limit whose tasks all run at once.
func Runtime(threads int) operator.Runtime {
	return runtime{operator.Serial(memory.NewBudget(0)), threads}
}

// Runtime returns a Runtime as the function does, but as often as not with so little memory that operators spill.
func (r Random) Runtime(threads int) operator.Runtime {
	return runtime{operator.Serial(memory.NewBudget(Pick[int64](r, 0, 0, 0, 1, 20<<10, 400<<10))), threads}
}

type runtime struct {
	operator.Runtime
	threads int
}

func (r runtime) Threads() int { return r.threads }

func (runtime) Parallel(n int, task func(int) error) error {
	var group sync.WaitGroup
	failures := make([]error, n)
	for i := range n {
		group.Go(func() { failures[i] = task(i) })
	}
	group.Wait()

	for _, err := range failures {
		if err != nil {
			return err
		}
	}
	return nil
}

// Fill deals rows out to some writers of a sink, in random tiles, and finishes it.
func (r Random) Fill(t require.TestingT, sink operator.Sink, writers int, columns []*types.Type, rows []Row) {
	ways := make([]operator.Writer, writers)
	for i := range ways {
		ways[i] = sink.NewWriter()
	}
	for _, tile := range r.Tiles(columns, rows) {
		require.NoError(t, Pick(r, ways...).Write(tile))
	}
	require.NoError(t, sink.Finish())
}

// Drain reads all of a scan that has the given number of columns, in tiles of a random size.
func (r Random) Drain(t require.TestingT, scan source.Scan, width int) (rows []Row) {
	defer scan.Close()
	limit := Pick(r, 3, 100, vector.TileRows)

	for {
		morsel, err := scan.Next(source.Direct{})
		require.NoError(t, err)
		if morsel == nil {
			return rows
		}

		reader, err := morsel.Open(source.Direct{})
		require.NoError(t, err)
		for tile := readTile(t, reader, width, limit); tile.Len > 0; tile = readTile(t, reader, width, limit) {
			rows = append(rows, RowsOf(tile)...)
		}
		reader.Close()
	}
}

func readTile(t require.TestingT, reader source.Reader, width, limit int) *vector.Tile {
	n, err := reader.Next(limit)
	require.NoError(t, err)
	require.LessOrEqual(t, n, limit)

	tile := &vector.Tile{}
	tile.Fill(n)
	for i := 0; i < width && n > 0; i++ {
		column, err := reader.Column(i, tile.Live)
		require.NoError(t, err)
		tile.Columns = append(tile.Columns, column)
	}
	return tile
}

// RowsOf returns the live rows of a tile.
func RowsOf(tile *vector.Tile) (rows []Row) {
	for row := range tile.Live.Rows() {
		values := make(Row, len(tile.Columns))
		for i, column := range tile.Columns {
			values[i] = column.Get(row)
		}
		rows = append(rows, values)
	}
	return rows
}

// Texts returns rows in a form that can be compared, NaN and -0.0 included.
func Texts(rows []Row) []string {
	texts := make([]string, len(rows))
	for i, row := range rows {
		texts[i] = fmt.Sprintln(row...)
	}
	return texts
}
