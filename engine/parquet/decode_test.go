package parquet

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/parquet-go/parquet-go/format"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fuseline/engine/decimal"
	"fuseline/engine/errs"
	"fuseline/engine/kernel"
	"fuseline/engine/source"
	"fuseline/engine/vector"
)

// Whatever the layout, the size of the tiles, and the tiles and rows that are passed over, the values come back.
func TestRandomFiles(t *testing.T) {
	for seed := range uint64(40) {
		r := rand.New(rand.NewPCG(seed, 0))
		s := randomSample(r, pick(r, 1, 300, 2000))
		table := mustOpen(t, s.save(t), nil)

		for pass := range 4 {
			restore := func() {}
			if pass == 3 {
				restore = kernel.Disable()
			}
			checkRandomReads(t, r, table, s.columns)
			restore()
		}
	}
}

func checkRandomReads(t *testing.T, r *rand.Rand, table source.Table, want [][]any) {
	asked, density, first := pick(r, 1, 1, 0.5, 0.1), pick(r, 1, 0.5, 0.02), 0

	err := eachTile(table, everything(table), pick(r, 7, 100, 1024, 5000), func(reader source.Reader, rows int) error {
		live := vector.Bits{}.None(rows)
		for row := range rows {
			if r.Float64() < density {
				live.Set(row)
			}
		}

		// All are read before any is looked at, since each must last for the whole tile.
		columns := map[int]*vector.Vector{}
		for _, i := range r.Perm(len(want)) {
			if r.Float64() < asked {
				v, err := reader.Column(i, live)
				require.NoError(t, err)
				columns[i] = v
			}
		}

		for i, v := range columns {
			v = v.Decoded()
			for row := range live.Rows() {
				if got := v.Get(row); !reflect.DeepEqual(want[i][first+row], got) {
					require.Equal(t, want[i][first+row], got, "column %d, row %d", i, first+row)
				}
			}
		}
		first += rows
		return nil
	})
	require.NoError(t, err)
	require.Equal(t, len(want[0]), first)
}

func TestFormsOfVectors(t *testing.T) {
	table := mustOpen(t, sample{
		schema: "coded string, plain bigint, small decimal(38,0), none int",
		columns: [][]any{
			generate(3000, func(row int) any { return []any{"a", "b", nil}[row%3] }),
			generate(3000, func(row int) any { return int64(row) }),
			generate(3000, func(row int) any { return decimal.From64(int64(row % 5)) }),
			make([]any, 3000),
		},
		settings: []pq.WriterProperty{pq.WithDictionaryFor("plain", false)},
	}.save(t), nil)

	stamps := map[uint64]bool{}
	require.NoError(t, eachTile(table, everything(table), 1000, func(r source.Reader, rows int) error {
		column := func(i int) *vector.Vector {
			v, err := r.Column(i, vector.Bits{}.All(rows))
			require.NoError(t, err)
			return v
		}

		coded, plain := column(0), column(1)
		require.Equal(t, vector.Coded, coded.Form)
		stamps[coded.Dict.Stamp] = true
		assert.Equal(t, vector.Flat, plain.Form)
		assert.Nil(t, plain.Nulls)
		assert.Equal(t, vector.Int64, column(2).Kind)
		assert.True(t, column(3).IsConstNull())
		return nil
	}))
	assert.Len(t, stamps, 1)
	assert.NotContains(t, stamps, uint64(0))
}

func TestLargeRowGroupIsSliced(t *testing.T) {
	const rows = 2*minSliceRows + 77
	numbers := generate(rows, func(row int) any { return int32(row) })
	table := mustOpen(t, sample{schema: "n int", columns: [][]any{numbers}}.save(t), nil)

	assert.Equal(t, []int{0, 0}, morselPartitions(t, table, everything(table)))
	assert.True(t, slices.Equal(numbers, mustRead(t, table)[0]))
}

func TestLongValuesShortenTiles(t *testing.T) {
	long := strings.Repeat("x", 1<<20)
	table := mustOpen(t, sample{
		schema: "s string", columns: [][]any{slices.Repeat([]any{long}, 20)},
		settings: []pq.WriterProperty{pq.WithDictionaryDefault(false)},
	}.save(t), nil)

	var tiles []int
	require.NoError(t, eachTile(table, everything(table), vector.TileRows, func(_ source.Reader, rows int) error {
		tiles = append(tiles, rows)
		return nil
	}))
	assert.Equal(t, []int{15, 5}, tiles)
}

func TestTypesThatSparkLacks(t *testing.T) {
	table := mustOpen(t, saveArrow(t,
		`[{"u8": 255, "u16": 65535, "u32": 4294967295, "u64": 18446744073709551615, "ns": -1, "ms": -1, "fixed": "YWI=",
		   "time": 5}]`,
		arrow.Field{Name: "u8", Type: arrow.PrimitiveTypes.Uint8},
		arrow.Field{Name: "u16", Type: arrow.PrimitiveTypes.Uint16},
		arrow.Field{Name: "u32", Type: arrow.PrimitiveTypes.Uint32},
		arrow.Field{Name: "u64", Type: arrow.PrimitiveTypes.Uint64},
		arrow.Field{Name: "ns", Type: &arrow.TimestampType{Unit: arrow.Nanosecond, TimeZone: "UTC"}},
		arrow.Field{Name: "ms", Type: &arrow.TimestampType{Unit: arrow.Millisecond}},
		arrow.Field{Name: "fixed", Type: &arrow.FixedSizeBinaryType{ByteWidth: 2}},
		arrow.Field{Name: "time", Type: arrow.FixedWidthTypes.Time32ms},
	), nil)

	assert.Contains(t, schemaText(table),
		"u8:smallint,u16:int,u32:bigint,u64:decimal(20,0),ns:timestamp,ms:timestamp_ntz,fixed:binary,"+
			"time:Parquet INT32 as TIME")
	assert.Equal(t, [][]any{
		{int16(255)},
		{int32(65535)},
		{int64(math.MaxUint32)},
		{decimal.Int128{Lo: math.MaxUint64}},
		{int64(-1)},
		{int64(-1000)},
		{"ab"},
	}, mustRead(t, table))

	_, err := table.Scan(source.Request{Fields: []int{7}})
	assert.True(t, errs.UnsupportedType.Matches(err), err)
}

func TestHalfFloats(t *testing.T) {
	for half, want := range map[uint16]float64{
		0x0001: 0x1p-24, 0x83ff: -1023 * 0x1p-24, 0x3c00: 1, 0x7bff: 65504, 0xfc00: math.Inf(-1),
	} {
		assert.Equal(t, float32(want), fromHalf(half))
	}
	assert.True(t, isNaN(fromHalf(0x7e00)))
}

func TestBitPackedLevels(t *testing.T) {
	levels, rest, err := cutLevels([]byte{0b000_001_01, 0b0_011_100_1, 0b01_110_111, 9}, format.BitPacked, 7, 8)
	require.NoError(t, err)

	got := make([]int32, 8)
	require.NoError(t, levels.read(got))
	assert.Equal(t, []int32{0, 1, 2, 3, 4, 5, 6, 7}, got)
	assert.Equal(t, []byte{9}, rest)
}

func TestRunsOfEveryWidth(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for round := range 330 {
		width := round % 33
		data, want := randomRuns(r, width)

		h := hybrid{data: data, width: width}
		for len(want) > 0 {
			got := make([]int32, 1+r.IntN(min(len(want), 1500)))
			if r.IntN(4) == 0 {
				require.NoError(t, h.skip(len(got)))
			} else {
				require.NoError(t, h.read(got))
				require.True(t, slices.Equal(want[:len(got)], got), "width %d", width)
			}
			want = want[len(got):]
		}
		require.ErrorIs(t, h.read(make([]int32, 1)), errShortPage)
	}
}

func randomRuns(r *rand.Rand, width int) (data []byte, values []int32) {
	for range 40 {
		count := r.IntN(pick(r, 5, 20, 200))
		if r.IntN(2) == 0 {
			value := r.Uint64() & (1<<width - 1)
			data = binary.AppendUvarint(data, uint64(count<<1))
			data = append(data, binary.LittleEndian.AppendUint64(nil, value)[:(width+7)/8]...)
			values = append(values, slices.Repeat([]int32{int32(value)}, count)...)
			continue
		}

		packed := make([]byte, count*width)
		for i := range 8 * count {
			value := r.Uint64() & (1<<width - 1)
			for b := range width {
				packed[(i*width+b)/8] |= byte(value>>b&1) << ((i*width + b) % 8)
			}
			values = append(values, int32(value))
		}
		data = append(binary.AppendUvarint(data, uint64(count<<1|1)), packed...)
	}
	return data, values
}
