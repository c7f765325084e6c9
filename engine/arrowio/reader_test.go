package arrowio

import (
	"math"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/extensions"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/stretchr/testify/require"

	"fuseline/engine/decimal"
	"fuseline/engine/errs"
	"fuseline/engine/vector"
)

var (
	numbers  = arrow.PrimitiveTypes
	fixed    = arrow.FixedWidthTypes
	binaries = arrow.BinaryTypes
)

func fromJSON(t testing.TB, dataType arrow.DataType, text string) arrow.Array {
	parsed, _, err := array.FromJSON(memory.DefaultAllocator, dataType, strings.NewReader(text))
	require.NoError(t, err)
	return parsed
}

func coded(index, values arrow.DataType) arrow.DataType {
	return &arrow.DictionaryType{IndexType: index, ValueType: values}
}

func TestEveryLayoutReadsAsItsNearestType(t *testing.T) {
	const long = "more than twelve bytes"
	const texts = `["a", "b", null, "", "` + long + `", "a"]`
	const lists, decimals = `[[1, 2], null, [3, null]]`, `["-1.5", null]`
	wantTexts := []any{"a", "b", nil, "", long, "a"}
	wantLists := []any{[]any{int8(1), int8(2)}, nil, []any{int8(3), nil}}
	wantDecimals := []any{decimal.From64(-15), nil}

	for _, c := range []struct {
		dataType   arrow.DataType
		json, name string
		want       []any
	}{
		{fixed.Boolean, `[true, null, false]`, "boolean", []any{true, nil, false}},
		{numbers.Uint8, `[255, null]`, "smallint", []any{int16(255), nil}},
		{numbers.Uint16, `[65535]`, "int", []any{int32(65535)}},
		{numbers.Uint32, `[4294967295]`, "bigint", []any{int64(math.MaxUint32)}},
		{numbers.Uint64, `[18446744073709551615]`, "decimal(20,0)", []any{decimal.Int128{Lo: math.MaxUint64}}},
		{fixed.Float16, `[-1.5, null, 0]`, "float", []any{float32(-1.5), nil, float32(0)}},
		{fixed.Date64, `["1969-12-31", "1970-01-03"]`, "date", []any{int32(-1), int32(2)}},
		{fixed.Timestamp_s, `[2, null]`, "timestamp", []any{int64(2_000_000), nil}},
		{&arrow.TimestampType{Unit: arrow.Nanosecond}, `[-1, 1999]`, "timestamp_ntz", []any{int64(-1), int64(1)}},
		{fixed.Duration_ms, `[-3]`, "interval day to second", []any{int64(-3000)}},
		{&arrow.Decimal32Type{Precision: 5, Scale: 1}, decimals, "decimal(5,1)", wantDecimals},
		{&arrow.Decimal64Type{Precision: 15, Scale: 1}, decimals, "decimal(15,1)", wantDecimals},
		{&arrow.Decimal256Type{Precision: 15, Scale: 1}, decimals, "decimal(15,1)", wantDecimals},
		{&arrow.Decimal256Type{Precision: 38, Scale: 1}, decimals, "decimal(38,1)", wantDecimals},
		{&arrow.Decimal256Type{Precision: 50, Scale: 1}, decimals, "Arrow decimal256(50, 1)", []any{nil, nil}},
		{fixed.Time32s, `[1]`, "Arrow time32[s]", []any{nil}},
		{binaries.String, texts, "string", wantTexts},
		{binaries.LargeString, texts, "string", wantTexts},
		{binaries.StringView, texts, "string", wantTexts},
		{&arrow.FixedSizeBinaryType{ByteWidth: 3}, `["YWJj", null, "eHl6"]`, "binary", []any{"abc", nil, "xyz"}},
		{extensions.NewBool8Type(), `[true, null]`, "tinyint", []any{int8(1), nil}},
		{coded(numbers.Uint8, binaries.String), texts, "string", wantTexts},
		{coded(numbers.Int64, binaries.String), `[null, null]`, "string", []any{nil, nil}},
		{
			arrow.RunEndEncodedOf(numbers.Int16, binaries.String), `["x", "x", null, null, "yy"]`, "string",
			[]any{"x", "x", nil, nil, "yy"},
		},
		{arrow.LargeListOf(numbers.Int8), lists, "array<tinyint>", wantLists},
		{arrow.ListViewOf(numbers.Int8), lists, "array<tinyint>", wantLists},
		{arrow.LargeListViewOf(numbers.Int8), lists, "array<tinyint>", wantLists},
		{arrow.FixedSizeListOf(2, numbers.Int8), lists, "array<tinyint>", wantLists},
		{
			arrow.ListOf(coded(numbers.Int32, binaries.String)), `[["a"], [], ["b", "a"]]`, "array<string>",
			[]any{[]any{"a"}, []any{}, []any{"b", "a"}},
		},
	} {
		t.Run(c.dataType.String(), func(t *testing.T) {
			require.Equal(t, c.name, TypeOf(c.dataType).String())

			whole := fromJSON(t, c.dataType, c.json)
			for skip := range whole.Len() {
				for _, tileRows := range []int{1, 2, 100} {
					require.Equal(t, c.want[skip:], readAll(t, array.NewSlice(whole, int64(skip), int64(whole.Len())), tileRows))
				}
			}
		})
	}
}

func TestSubnormalHalves(t *testing.T) {
	require.Equal(t, float32(0x1p-24), halfToFloat(1))
	require.Equal(t, float32(-0x3ffp-24), halfToFloat(0x83ff))
	require.True(t, math.IsInf(float64(halfToFloat(0x7c00)), 1))
}

func TestADictionaryKeepsItsStampAndHidesItsNulls(t *testing.T) {
	dataType := coded(numbers.Int8, binaries.String)
	column := array.NewDictionaryArray(dataType, fromJSON(t, numbers.Int8, `[0, 1, 0]`),
		fromJSON(t, binaries.String, `["yes", null]`))
	reader := NewReader(dataType)

	v, err := reader.Read(column, 0, 2)
	require.NoError(t, err)
	require.Equal(t, vector.Coded, v.Form)
	require.Nil(t, v.Dict.Nulls)
	require.True(t, v.IsNull(1))
	stamp := v.Dict.Stamp

	v, _ = reader.Read(column, 2, 1)
	require.Equal(t, stamp, v.Dict.Stamp)
	v, _ = reader.Read(fromJSON(t, dataType, `["no"]`), 0, 1)
	require.NotEqual(t, stamp, v.Dict.Stamp)
}

func TestStringsOfOneByteAreCoded(t *testing.T) {
	for _, dataType := range []arrow.DataType{binaries.String, binaries.StringView} {
		column, reader := fromJSON(t, dataType, `["N", "N", "R", "N", "", "AR"]`), NewReader(dataType)

		v, _ := reader.Read(column, 0, 2)
		stamp := v.Dict.Stamp
		v, _ = reader.Read(column, 2, 2)
		require.Equal(t, []int32{1, 0}, v.Codes)
		require.Equal(t, stamp, v.Dict.Stamp)

		v, _ = reader.Read(column, 4, 2)
		require.Equal(t, []string{"", "AR"}, vector.Values[string](v))
	}
}

func TestWideDecimalsNarrowWhereATileFits(t *testing.T) {
	column := fromJSON(t, &arrow.Decimal128Type{Precision: 38}, `["-1", "100000000000000000000"]`)
	reader := NewReader(column.DataType())

	v, _ := reader.Read(column, 0, 1)
	require.Equal(t, vector.Int64, v.Kind)
	v, _ = reader.Read(column, 0, 2)
	require.Equal(t, vector.Int128, v.Kind)
}

// damage overwrites a value in a buffer of an array.
func damage[T any](data arrow.ArrayData, buffer, index int, value T) {
	recast[T](data.Buffers()[buffer].Bytes())[index] = value
}

func TestDamagedArraysAreRefused(t *testing.T) {
	const texts, lists = `["ab", "more than twelve bytes", "c"]`, `[[1], [2, 3], [4]]`

	for _, c := range []struct {
		dataType    arrow.DataType
		json, fault string
		harm        func(arrow.ArrayData)
	}{
		{binaries.String, texts, "offsets", func(d arrow.ArrayData) { damage(d, 1, 1, int32(1000)) }},
		{binaries.String, texts, "offsets", func(d arrow.ArrayData) { damage(d, 1, 2, int32(-1)) }},
		{binaries.LargeString, texts, "offsets", func(d arrow.ArrayData) { damage(d, 1, 3, int64(1000)) }},
		{binaries.StringView, texts, "a view", func(d arrow.ArrayData) { damage(d, 1, 6, int32(9)) }},
		{binaries.StringView, texts, "a view", func(d arrow.ArrayData) { damage(d, 1, 7, int32(-1)) }},
		{coded(numbers.Int8, binaries.String), texts, "a code", func(d arrow.ArrayData) { damage(d, 1, 1, int8(-1)) }},
		{coded(numbers.Int8, binaries.String), texts, "a code", func(d arrow.ArrayData) { damage(d, 1, 1, int8(3)) }},
		{coded(numbers.Int32, binaries.String), texts, "a code", func(d arrow.ArrayData) { damage(d, 1, 1, int32(3)) }},
		{arrow.ListOf(numbers.Int8), lists, "offsets", func(d arrow.ArrayData) { damage(d, 1, 1, int32(4)) }},
		{arrow.ListOf(numbers.Int8), lists, "are needed", func(d arrow.ArrayData) { damage(d, 1, 3, int32(99)) }},
		{arrow.ListViewOf(numbers.Int8), lists, "a view", func(d arrow.ArrayData) { damage(d, 2, 2, int32(2)) }},
		{
			arrow.RunEndEncodedOf(numbers.Int32, binaries.String), texts, "run ends",
			func(d arrow.ArrayData) { damage(d.Children()[0], 1, 1, int32(1)) },
		},
		{&arrow.Decimal128Type{Precision: 9}, `["1"]`, "more digits", func(d arrow.ArrayData) { damage(d, 1, 1, int64(1)) }},
	} {
		column := fromJSON(t, c.dataType, c.json)
		c.harm(column.Data())

		_, err := NewReader(c.dataType).Read(column, 0, column.Len())
		require.True(t, errs.InvalidArrow.Matches(err), "%s: %v", c.dataType, err)
		require.ErrorContains(t, err, c.fault)
	}
}

func TestTimesOutOfRangeAreRefused(t *testing.T) {
	_, err := NewReader(fixed.Timestamp_s).Read(fromJSON(t, fixed.Timestamp_s, `[9223372036855]`), 0, 1)
	require.True(t, errs.DatetimeOverflow.Matches(err))
}

func BenchmarkRead(b *testing.B) {
	for name, c := range map[string]struct {
		dataType arrow.DataType
		value    string
	}{
		"decimal":    {&arrow.Decimal128Type{Precision: 15, Scale: 2}, `"1.25"`},
		"flags":      {binaries.String, `"N"`},
		"strings":    {binaries.String, `"REG AIR"`},
		"view flags": {binaries.StringView, `"N"`},
		"views":      {binaries.StringView, `"DELIVER IN PERSON"`},
	} {
		column := fromJSON(b, c.dataType, "["+strings.Repeat(c.value+",", vector.TileRows-1)+c.value+"]")
		reader := NewReader(c.dataType)

		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := reader.Read(column, 0, vector.TileRows); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
