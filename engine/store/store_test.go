package store

import (
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"fuseline/engine/decimal"
	"fuseline/engine/memory"
	"fuseline/engine/operator"
	"fuseline/engine/operator/operatortest"
	"fuseline/engine/source"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

func TestBufferGivesBackItsRows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := operatortest.NewRandom(t)
		columns, count := r.Types(r.IntN(4), false), operatortest.Pick(r, 0, 1, 70, 500)
		if r.OneIn(8) {
			columns, count = r.Types(1, false), 2*chunkRows+r.IntN(chunkRows)
		}
		rows, writers := operatortest.Rows(r.Domains(columns), count), 1+r.IntN(3)

		rt := r.Runtime(1)
		buffer := NewBuffer(rt, columns)
		r.Fill(t, buffer, writers, columns, rows)

		stored := r.Drain(t, buffer.Scan(), len(columns))
		want, got := operatortest.Texts(rows), operatortest.Texts(stored)
		if writers > 1 {
			slices.Sort(want)
			slices.Sort(got)
		}
		require.Equal(t, want, got)

		checkPicking(t, r, buffer.rest, stored[buffer.shelf.Len():], len(columns))
		buffer.Close()
		require.Zero(t, rt.Budget().Used())
	})
}

func checkPicking(t *rapid.T, r operatortest.Random, table *Table, stored []operatortest.Row, width int) {
	var picks []int32
	var picked []operatortest.Row
	for range r.IntN(200) {
		row := r.IntN(len(stored)+1) - 1
		if row < 0 || r.OneIn(50) {
			picks, picked = append(picks, -1), append(picked, make(operatortest.Row, width))
		} else {
			picks, picked = append(picks, int32(row)), append(picked, stored[row])
		}
	}

	want := operatortest.Texts(picked)
	require.Equal(t, want, operatortest.Texts(r.Drain(t, table.ScanRows(FirstColumns(width), picks), width)))

	require.NoError(t, table.Keep(picks, func() error { return nil }))
	require.Equal(t, want, operatortest.Texts(r.Drain(t, table.Scan(FirstColumns(width)), width)))
}

func appendColumn(t *testing.T, table *Table, column *vector.Vector, n int) *vector.Vector {
	tile := &vector.Tile{Columns: []*vector.Vector{column}}
	tile.Fill(n)
	require.NoError(t, table.Append(tile))

	all := vector.New(column.Type)
	table.Read(all, 0, 0, table.Len())
	return all
}

func TestWideDecimalsStayNarrowWhileTheyFit(t *testing.T) {
	wide := types.Decimal(38, 0)
	table := NewTable(memory.NewBudget(0).Open("test"), []*types.Type{wide})

	assert.Equal(t, vector.Int64, appendColumn(t, table, vector.Of(wide, decimal.From64(-1)), 1).Kind)

	all := appendColumn(t, table, vector.Of(wide, decimal.Int128{Hi: 1}), 1)
	assert.Equal(t, []decimal.Int128{decimal.From64(-1), {Hi: 1}}, vector.Values[decimal.Int128](all))
}

func TestStringsStayCodedWhileTheyAreFew(t *testing.T) {
	table := NewTable(memory.NewBudget(0).Open("test"), []*types.Type{types.String})
	assert.Equal(t, vector.Coded, appendColumn(t, table, vector.NewConst(types.String, "x"), chunkRows).Form)

	many := make([]any, maxDictionary)
	for i := range many {
		many[i] = strconv.Itoa(i)
	}
	appendColumn(t, table, vector.Of(types.String, many...), len(many))

	all := appendColumn(t, table, vector.NewConst(types.String, "y"), 1)
	require.Equal(t, vector.Flat, all.Form)
	assert.Equal(t, []string{"x", "0"}, vector.Values[string](all)[chunkRows-1:][:2])
	assert.Equal(t, "y", all.Get(all.Len-1))
}

func TestBufferKeepsToTheBudget(t *testing.T) {
	rt := operator.Serial(memory.NewBudget(4 << 20))
	buffer := NewBuffer(rt, []*types.Type{types.BigInt})
	defer buffer.Close()

	writer, tile := buffer.NewWriter(), &vector.Tile{Columns: []*vector.Vector{vector.NewConst(types.BigInt, int64(1))}}
	tile.Fill(vector.TileRows)
	for range 1000 {
		require.NoError(t, writer.Write(tile))
	}
	assert.Less(t, rt.Budget().Peak(), int64(4<<20))
	assert.Positive(t, rt.Folder().Written())
}

// TestAnEvictedResultGoesOnWhereItWas evicts before, between and during the morsels of a scan.
func TestAnEvictedResultGoesOnWhereItWas(t *testing.T) {
	const rows = 20 * MorselRows
	columns := []*types.Type{types.BigInt}

	for _, evictAt := range []int64{-1, 0, MorselRows + 5, rows - 1} {
		rt := operatortest.Runtime(1)
		result := NewEvictable(rt, "test", NewBuffer(rt, columns), columns)
		writer, tile := result.NewWriter(), &vector.Tile{Columns: []*vector.Vector{vector.New(types.BigInt)}}
		tile.Fill(rows)
		tile.Columns[0].Reset(rows)
		for i := range rows {
			vector.Values[int64](tile.Columns[0])[i] = int64(i)
		}
		require.NoError(t, writer.Write(tile))
		require.NoError(t, result.Finish())
		if evictAt < 0 {
			require.NoError(t, result.Spill())
		}

		for range 2 {
			next := int64(0)
			require.NoError(t, source.Drain(result.Scan(), source.Direct{}, 1, 1000, func(tile *vector.Tile) error {
				for _, value := range vector.Values[int64](tile.Columns[0]) {
					if value != next {
						return fmt.Errorf("row %d holds %d", next, value)
					}
					if next++; value == evictAt {
						require.NoError(t, result.Spill())
					}
				}
				return nil
			}))
			assert.EqualValues(t, rows, next)
			assert.Zero(t, rt.Budget().Used())
		}
		result.Close()
	}
}
