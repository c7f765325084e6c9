package parquet

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fuseline/engine/datetime"
	"fuseline/engine/decimal"
	"fuseline/engine/errs"
	"fuseline/engine/source"
	"fuseline/engine/vector"
)

// readSpec reads a whole file by a spec.
func readSpec(t *testing.T, contents []byte, spec Spec) ([][]any, error) {
	spec.Splits = []Split{{Path: "mem://file", Size: int64(len(contents))}}
	table, err := FromSpec(&memorySystem{files: map[string][]byte{"mem://file": contents}}, spec)
	require.NoError(t, err)
	return readColumns(table, everything(table), vector.TileRows)
}

func TestWidening(t *testing.T) {
	for _, c := range []struct {
		from, to    string
		value, want any
	}{
		{"tinyint", "bigint", int8(-3), int64(-3)},
		{"int", "double", int32(-3), -3.0},
		{"int", "decimal(12,2)", int32(-3), decimal.From64(-300)},
		{"bigint", "decimal(22,2)", int64(-3), decimal.From64(-300)},
		{"float", "double", float32(0.5), 0.5},
		{"decimal(5,2)", "decimal(7,3)", decimal.From64(-123), decimal.From64(-1230)},
		{"decimal(18,0)", "decimal(38,20)", decimal.From64(-5), decimal.Pow10(20).Mul(decimal.From64(-5))},
		{"date", "timestamp_ntz", int32(-2), int64(-2 * datetime.Day)},
		{"binary", "string", "\xff", "\xff"},
		{
			"map<int,array<float>>", "map<bigint,array<double>>",
			[]any{int32(1), []any{float32(2)}},
			[]any{int64(1), []any{2.0}},
		},
		{"bigint", "int", int64(1), nil},
		{"bigint", "double", int64(1), nil},
		{"bigint", "timestamp", int64(1), nil},
		{"double", "float", 1.0, nil},
		{"int", "string", int32(1), nil},
		{"int", "decimal(9,0)", int32(1), nil},
		{"int", "array<int>", int32(1), nil},
		{"array<int>", "int", []any{}, nil},
		{"decimal(5,2)", "decimal(5,3)", decimal.From64(1), nil},
		{"decimal(5,2)", "decimal(9,1)", decimal.From64(1), nil},
	} {
		got, err := readSpec(t, oneRow("c "+c.from, c.value).bytes(t), Spec{Schema: "c " + c.to})
		if c.want == nil {
			assertFails(t, err, errs.ColumnTypeMismatch, "Column c of mem://file")
		} else if assert.NoError(t, err) {
			assert.Equal(t, c.want, got[0][0], "%s as %s", c.from, c.to)
		}
	}
}

func TestFieldsAreMatchedByName(t *testing.T) {
	contents := sample{
		schema:  "Id int, s array<struct<a:int,b:string>>",
		columns: [][]any{{int32(1), nil}, {[]any{[]any{int32(5), "x"}, nil}, nil}},
	}.bytes(t)
	read := func(spec Spec) [][]any {
		columns, err := readSpec(t, contents, spec)
		require.NoError(t, err)
		return columns
	}

	assert.Equal(t, [][]any{{nil, nil}, {int32(1), nil}}, read(Spec{Schema: "gone map<int,int>, id int"}))
	assert.Equal(t, [][]any{{nil, nil}}, read(Spec{Schema: "id int", CaseSensitive: true}))
	assert.Equal(t, []any{[]any{[]any{nil, "x"}, nil}, nil},
		read(Spec{Schema: "s array<struct<z:array<int>,B:string>>"})[0])
	assert.Equal(t, []any{[]any{[]any{nil}, nil}, nil}, read(Spec{Schema: "s array<struct<z:int>>"})[0])
}

func TestFieldsAreMatchedByID(t *testing.T) {
	field := func(name, id string, t arrow.DataType) arrow.Field {
		return arrow.Field{Name: name, Type: t, Metadata: arrow.NewMetadata([]string{"PARQUET:field_id"}, []string{id})}
	}
	number := arrow.PrimitiveTypes.Int32
	contents, err := os.ReadFile(saveArrow(t, `[{"a": 1, "s": {"x": 2, "y": 3}}]`,
		field("a", "1", number), field("s", "2", arrow.StructOf(field("x", "3", number), field("y", "4", number)))))
	require.NoError(t, err)

	spec := Spec{
		Schema:   "a int, renamed struct<x:int>",
		FieldIDs: []FieldID{{[]string{"a"}, 9}, {[]string{"renamed"}, 2}, {[]string{"renamed", "x"}, 4}},
	}
	got, err := readSpec(t, contents, spec)
	require.NoError(t, err)
	assert.Equal(t, [][]any{{nil}, {[]any{int32(3)}}}, got)

	_, err = readSpec(t, oneRow("a int", int32(1)).bytes(t), spec)
	assertFails(t, err, errs.UnreadableFile, "no field ids")
}

func TestSplitsShareOutTheRows(t *testing.T) {
	numbers := generate(1000, func(row int) any { return int64(row) })
	s := sample{schema: "n bigint", columns: [][]any{numbers}}
	s.settings = []pq.WriterProperty{pq.WithMaxRowGroupLength(90)}
	path, size := s.save(t), int64(len(s.bytes(t)))

	for _, length := range []int64{97, 1500, size} {
		var got []any
		for offset := int64(0); offset < size; offset += length {
			var spec Spec
			require.NoError(t, json.Unmarshal(fmt.Appendf(nil, `{
				"schema": "n bigint", "constants": "p decimal(3,1), file struct<name:string>", "rowIndex": "row",
				"splits": [{"path": %q, "size": %d, "offset": %d, "length": %d, "values": ["1.5", ["f"]]}]
			}`, "file://"+path, size, offset, length), &spec))
			table, err := FromSpec(nil, spec)
			require.NoError(t, err)

			columns := mustRead(t, table)
			got = append(got, columns[0]...)
			require.Equal(t, columns[0], columns[1])
			for row := range columns[0] {
				require.Equal(t, []any{decimal.From64(15), []any{"f"}}, []any{columns[2][row], columns[3][row]})
			}
		}
		assert.Equal(t, numbers, got)
	}
}

// countingHost counts the calls that go through it.
type countingHost struct{ calls int }

func (h *countingHost) Do(call func() error) error {
	h.calls++
	return call()
}

func TestHostServesFewLargeReads(t *testing.T) {
	s := randomSample(rand.New(rand.NewPCG(1, 1)), 500)
	contents := s.bytes(t)
	system, host := &memorySystem{files: map[string][]byte{"s3://b/f": contents}}, &countingHost{}

	table, err := FromSpec(system, Spec{Schema: everyKind, Splits: []Split{{Path: "s3://b/f", Size: int64(len(contents))}}})
	require.NoError(t, err)
	scan, err := table.Scan(everything(table))
	require.NoError(t, err)
	assert.Equal(t, source.Stats{Rows: -1}, table.Stats())
	assert.Zero(t, system.reads)

	morsel, err := scan.Next(host)
	require.NoError(t, err)
	reader, err := morsel.Open(host)
	require.NoError(t, err)
	defer reader.Close()

	rows, _ := reader.Next(vector.TileRows)
	got := make([][]any, len(s.columns))
	require.NoError(t, appendTile(got, reader, rows))
	assert.Equal(t, s.columns, got)
	assert.Equal(t, []int{2, 2}, []int{system.reads, host.calls}) // the footer, and the row group
}

func TestLegacyCalendar(t *testing.T) {
	const hybridDate, date = int32(-719_164), int32(-719_162) // 0001-01-01 in each calendar
	const hybridInstant, instant = int64(hybridDate) * datetime.Day, int64(date) * datetime.Day
	const spark = "org.apache.spark."

	for _, c := range []struct {
		properties map[string]string
		mode       RebaseMode
		rebased    bool
	}{
		{nil, "", false},
		{nil, Legacy, true},
		{map[string]string{spark + "version": "2.4.8"}, Exception, true},
		{map[string]string{spark + "version": "3.5.0"}, Legacy, false},
		{map[string]string{spark + "version": "3.5.0", spark + "legacyDateTime": ""}, Corrected, true},
	} {
		s := oneRow("d date, t timestamp, ntz timestamp_ntz", hybridDate, hybridInstant, hybridInstant)
		s.properties = c.properties
		got, err := readSpec(t, s.bytes(t), Spec{Schema: s.schema, DatetimeRebaseMode: c.mode})
		require.NoError(t, err)

		if c.rebased {
			s.columns[0][0], s.columns[1][0] = date, instant
		}
		assert.Equal(t, s.columns, got, c)
	}

	_, err := readSpec(t, oneRow("d date", hybridDate).bytes(t), Spec{Schema: "d date", DatetimeRebaseMode: Exception})
	assertFails(t, err, errs.AncientDatetime, "mem://file", "datetimeRebaseMode")

	nanoseconds := arrow.Field{Name: "t", Type: arrow.FixedWidthTypes.Timestamp_ns}
	int96 := sample{int96: true}.encode(t, batchOf(t, `[{"t": "1850-01-01T00:00:00Z"}]`, nanoseconds))
	_, err = readSpec(t, int96, Spec{Schema: "t timestamp", Int96RebaseMode: Exception})
	assertFails(t, err, errs.AncientDatetime, "int96RebaseMode")
}
