package arrowio

import (
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"fuseline/engine/decimal"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var leafTypes = []*types.Type{
	types.Void, types.Boolean, types.TinyInt, types.SmallInt, types.Int, types.BigInt, types.Float, types.Double,
	types.Decimal(9, 2), types.Decimal(38, 10), types.String, types.Binary, types.Date, types.Timestamp,
	types.TimestampNTZ, types.YearMonth, types.DayTime,
}

func drawType(t *rapid.T, depth int) *types.Type {
	switch rapid.IntRange(0, 2*depth).Draw(t, "family") {
	case 1:
		return types.Array(drawType(t, depth-1))
	case 2:
		return types.Map(rapid.SampledFrom(leafTypes[1:]).Draw(t, "key"), drawType(t, depth-1))
	case 3:
		return types.Struct(drawFields(t, depth-1)...)
	default:
		return rapid.SampledFrom(leafTypes).Draw(t, "leaf")
	}
}

// drawFields gives names that often repeat.
func drawFields(t *rapid.T, depth int) []types.Field {
	fields := make([]types.Field, rapid.IntRange(0, 3).Draw(t, "fields"))
	for i := range fields {
		fields[i] = types.Field{Name: rapid.SampledFrom([]string{"a", "b"}).Draw(t, "name"), Type: drawType(t, depth)}
	}
	return fields
}

func drawValue(t *rapid.T, of *types.Type) any {
	if of.ID == types.VoidID || rapid.IntRange(0, 4).Draw(t, "null") == 4 {
		return nil
	}
	return drawPresent(t, of)
}

func drawPresent(t *rapid.T, of *types.Type) any {
	switch kind := vector.KindOf(of); {
	case of.IsNested():
		return drawChildren(t, of)
	case kind == vector.Int128:
		high := rapid.SampledFrom([]int64{0, 0, 0, 0, 5, -5}).Draw(t, "high")
		return decimal.From64(rapid.Int64().Draw(t, "low")).Add(decimal.Int128{Hi: high})
	case of.ID == types.DecimalID:
		return decimal.From64(rapid.Int64Range(-999_999_999, 999_999_999).Draw(t, "unscaled"))
	default:
		return drawScalar[kind].Draw(t, "value")
	}
}

var drawScalar = map[vector.Kind]*rapid.Generator[any]{
	vector.Bool: rapid.Bool().AsAny(), vector.Int8: rapid.Int8().AsAny(), vector.Int16: rapid.Int16().AsAny(),
	vector.Int32: rapid.Int32().AsAny(), vector.Int64: rapid.Int64().AsAny(),
	vector.Float32: rapid.Float32().AsAny(), vector.Float64: rapid.Float64().AsAny(),
	vector.String: rapid.OneOf(rapid.SampledFrom([]string{"A", "N", "R"}), rapid.String()).AsAny(),
}

func drawChildren(t *rapid.T, of *types.Type) []any {
	entries := 1
	if of.ID != types.StructID {
		entries = rapid.IntRange(0, 3).Draw(t, "entries")
	}

	values := []any{}
	for range entries {
		for i, child := range of.Children() {
			if of.ID == types.MapID && i == 0 {
				values = append(values, drawPresent(t, child))
			} else {
				values = append(values, drawValue(t, child))
			}
		}
	}
	return values
}

// drawVector gives n rows in any form.
func drawVector(t *rapid.T, of *types.Type, n int) *vector.Vector {
	form := rapid.SampledFrom([]vector.Form{vector.Flat, vector.Flat, vector.Const, vector.Coded}).Draw(t, "form")
	switch {
	case form == vector.Const:
		return vector.NewConst(of, drawValue(t, of))
	case form == vector.Coded && of.ID != types.VoidID:
		v := vector.New(of)
		codes := v.ResetCoded(vector.Of(of, drawPresent(t, of), drawPresent(t, of)), n)
		for row := range codes {
			if codes[row] = rapid.Int32Range(0, 1).Draw(t, "code"); rapid.Bool().Draw(t, "null") {
				v.SetNull(row)
			}
		}
		return v
	}

	values := make([]any, n)
	for row := range values {
		values[row] = drawValue(t, of)
	}
	return vector.Of(of, values...)
}

func drawTile(t *rapid.T, fields []types.Field) *vector.Tile {
	tile := &vector.Tile{}
	tile.Fill(rapid.SampledFrom([]int{1, 2, 7, 64, 70}).Draw(t, "rows"))
	for _, dead := range rapid.SliceOfN(rapid.IntRange(0, tile.Len-1), 0, 3).Draw(t, "dead") {
		tile.Live.Clear(dead)
	}

	for _, field := range fields {
		tile.Columns = append(tile.Columns, drawVector(t, field.Type, tile.Len))
	}
	return tile
}

// readAll reads an array in tiles of a given size.
func readAll(t require.TestingT, column arrow.Array, tileRows int) []any {
	reader, values := NewReader(column.DataType()), []any{}
	for start := 0; start < column.Len(); start += tileRows {
		n := min(tileRows, column.Len()-start)
		v, err := reader.Read(column, start, n)
		require.NoError(t, err)
		require.Equal(t, n, v.Len)

		for row := range n {
			values = append(values, v.Get(row))
		}
	}
	return values
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	heap := memory.NewCheckedAllocator(memory.NewGoAllocator())
	defer UseHeap(buffers.heap)
	Trim()
	UseHeap(heap)

	rapid.Check(t, func(t *rapid.T) {
		fields := drawFields(t, 2)
		writer := NewWriter(fields)
		for range 2 {
			writeAndReadBack(t, writer, fields)
		}
	})

	Trim()
	heap.AssertSize(t, 0)
}

func writeAndReadBack(t *rapid.T, writer *Writer, fields []types.Field) {
	rows, want := 0, make([][]any, len(fields))
	for range rapid.IntRange(0, 3).Draw(t, "tiles") {
		tile := drawTile(t, fields)
		require.NoError(t, writer.Append(tile))

		rows += tile.Live.Count()
		for i, v := range tile.Columns {
			for row := range tile.Live.Rows() {
				want[i] = append(want[i], v.Get(row))
			}
		}
	}
	require.Equal(t, rows, writer.Rows())

	batch := writer.Finish()
	defer batch.Release()
	require.EqualValues(t, rows, batch.NumRows())
	require.Zero(t, writer.Rows()+writer.Bytes())

	skip := rapid.IntRange(0, rows).Draw(t, "skip")
	for i, column := range batch.Columns() {
		require.True(t, fields[i].Type.Equal(TypeOf(column.DataType())))
		require.Zero(t, column.Data().Offset())

		slice := array.NewSlice(column, int64(skip), int64(rows))
		got := readAll(t, slice, rapid.SampledFrom([]int{1, 3, 65, 1024}).Draw(t, "tile rows"))
		slice.Release()
		require.Equal(t, append([]any{}, want[i][skip:]...), got)
	}
}

func TestResultsHavePySparksTypes(t *testing.T) {
	for want, of := range map[string]*types.Type{
		"null":                             types.Void,
		"timestamp[us, tz=UTC]":            types.Timestamp,
		"timestamp[us]":                    types.TimestampNTZ,
		"duration[us]":                     types.Interval(types.Hour, types.Minute),
		"month_interval":                   types.YearMonth,
		"decimal(5, 2)":                    types.Decimal(5, 2),
		"list<element: utf8, nullable>":    types.Array(types.String),
		"map<utf8, int32, items_nullable>": types.Map(types.String, types.Int),
	} {
		require.Equal(t, want, DataType(of).String())
	}
}

func TestGarbageUnderNullsIsNotFollowed(t *testing.T) {
	of := types.Struct(types.Field{Name: "list", Type: types.Array(types.Int)})
	v := vector.Of(of, []any{[]any{int32(1)}}, nil)
	vector.Values[vector.Span](v.Children[0])[1] = vector.Span{Start: 1 << 20, Len: 1 << 20}

	writer := NewWriter([]types.Field{{Name: "s", Type: of}})
	require.NoError(t, writer.Append(&vector.Tile{Len: 2, Live: vector.Bits{3}, Columns: []*vector.Vector{v}}))
	require.Equal(t, []any{[]any{[]any{int32(1)}}, nil}, readAll(t, writer.Finish().Column(0), 2))
}

func TestTooMuchTextIsRefused(t *testing.T) {
	tile := &vector.Tile{Columns: []*vector.Vector{vector.NewConst(types.String, string(make([]byte, 3<<20)))}}
	tile.Fill(1024)

	writer := NewWriter([]types.Field{{Name: "big", Type: types.String}})
	require.ErrorContains(t, writer.Append(tile), "The column big has 3221225472 bytes of strings")
	require.Zero(t, writer.Finish().NumRows())
}

func TestReleasedBuffersAreUsedAgain(t *testing.T) {
	Trim()
	first := buffers.Allocate(100_000)
	buffers.Free(first)
	require.Same(t, &first[0], &buffers.Allocate(100_001)[0])

	for range 3 {
		buffers.Free(make([]byte, maxIdle/2))
	}
	require.Equal(t, maxIdle, buffers.bytes)
	Trim()
}

func TestTheNamesOfASchemaAreUTF8(t *testing.T) {
	schema := Schema([]types.Field{{Name: "a\xff", Type: types.Int}})
	require.Equal(t, "a\uFFFD", schema.Field(0).Name)
}
