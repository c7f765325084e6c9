// Package property runs random queries over random tables, and checks that what must not matter does not.
package property

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"pgregory.net/rapid"

	"fuseline/engine/arrowio"
	"fuseline/engine/decimal"
	"fuseline/engine/source"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var scalarTypes = []*types.Type{
	types.Boolean, types.TinyInt, types.SmallInt, types.Int, types.BigInt, types.Float, types.Double,
	types.Decimal(5, 2), types.Decimal(18, 4), types.Decimal(38, 6), types.String, types.Date, types.Timestamp,
}

// table is random rows, in batches of uneven sizes.
type table struct {
	fields []types.Field
	source source.Table
}

func drawTable(t *rapid.T) table {
	// Every table has an integer, a string and a date to build on, and an array to pass through.
	columns := append([]*types.Type{types.Int, types.String, types.Date, types.Array(types.Int)},
		rapid.SliceOfN(rapid.SampledFrom(scalarTypes), 1, 5).Draw(t, "types")...)
	fields := make([]types.Field, len(columns))
	for i, column := range columns {
		fields[i] = types.Field{Name: fmt.Sprint("c", i), Type: column}
	}

	v := values{
		Rand:      rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)),
		nullShare: rapid.SampledFrom([]float64{0, 0.1, 0.9}).Draw(t, "nulls"),
		edgeShare: rapid.SampledFrom([]float64{0, 0, 0.002, 0.2}).Draw(t, "edges"),
	}
	coded := rapid.Bool().Draw(t, "coded")

	var batches []arrow.RecordBatch
	for _, rows := range rapid.SliceOfN(rapid.SampledFrom([]int{0, 1, 7, 65, 300, 1100}), 1, 3).Draw(t, "batches") {
		batches = append(batches, v.batch(fields, rows, coded))
	}
	return table{fields, arrowio.NewBatchTable(batches[0].Schema(), batches)}
}

type values struct {
	*rand.Rand
	nullShare, edgeShare float64
}

func (v values) batch(fields []types.Field, rows int, coded bool) arrow.RecordBatch {
	tile := &vector.Tile{}
	tile.Fill(rows)
	for _, field := range fields {
		column := make([]any, rows)
		for row := range column {
			column[row] = v.value(field.Type)
		}
		tile.Columns = append(tile.Columns, vector.Of(field.Type, column...))
	}

	writer := arrowio.NewWriter(fields)
	if err := writer.Append(tile); err != nil {
		panic(err)
	}
	batch := writer.Finish()
	if !coded {
		return batch
	}

	columns, schema := batch.Columns(), batch.Schema().Fields()
	columns = append([]arrow.Array{encode(columns[0]), encode(columns[1])}, columns[2:]...)
	schema[0].Type, schema[1].Type = columns[0].DataType(), columns[1].DataType()
	return array.NewRecordBatch(arrow.NewSchema(schema, nil), columns, int64(rows))
}

func encode(column arrow.Array) arrow.Array {
	kind := &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int32, ValueType: column.DataType()}
	builder := array.NewDictionaryBuilder(memory.DefaultAllocator, kind)
	if err := builder.AppendArray(column); err != nil {
		panic(err)
	}
	return builder.NewArray()
}

func (v values) value(t *types.Type) any {
	if v.Float64() < v.nullShare {
		return nil
	}
	edge, small := v.Float64() < v.edgeShare, v.Int64N(21)-10
	integer := func(bits int) int64 {
		if edge {
			return []int64{-1 << (bits - 1), 1<<(bits-1) - 1, 1 << (bits / 2)}[v.IntN(3)]
		}
		return small
	}

	switch t.ID {
	case types.BooleanID:
		return small > 0
	case types.TinyIntID:
		return int8(integer(8))
	case types.SmallIntID:
		return int16(integer(16))
	case types.IntID:
		return int32(integer(32))
	case types.BigIntID:
		return integer(64)
	case types.FloatID:
		return float32(v.float(edge, small))
	case types.DoubleID:
		return v.float(edge, small)
	case types.DecimalID:
		if edge {
			return decimal.Pow10(t.Precision).Sub(decimal.From64(1))
		}
		return decimal.From64(small * 25)
	case types.StringID:
		if edge {
			return []string{"", " 7 ", "né", "a%b", strings.Repeat("long ", 9)}[v.IntN(5)]
		}
		return fmt.Sprint(small)
	case types.DateID:
		return int32(small * 400)
	case types.TimestampID:
		return small * 7e12
	default:
		elements := make([]any, v.IntN(4))
		for i := range elements {
			elements[i] = v.value(t.Elem)
		}
		return elements
	}
}

func (v values) float(edge bool, small int64) float64 {
	if edge {
		return []float64{math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), 1e30}[v.IntN(5)]
	}
	return float64(small) / 4
}
