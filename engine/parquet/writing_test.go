package parquet

import (
	"bytes"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"
	"github.com/stretchr/testify/require"

	"fuseline/engine/arrowio"
	"fuseline/engine/decimal"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// sample is a file for Arrow's writer to write.
type sample struct {
	schema     string
	columns    [][]any
	settings   []pq.WriterProperty
	properties map[string]string
	int96      bool // for timestamps in nanoseconds
}

func (s sample) bytes(t testing.TB) []byte {
	fields, err := parseFields(s.schema)
	require.NoError(t, err)

	var tile vector.Tile
	tile.Fill(len(s.columns[0]))
	for i, field := range fields {
		tile.Columns = append(tile.Columns, vector.Of(field.Type, s.columns[i]...))
	}
	batches := arrowio.NewWriter(fields)
	require.NoError(t, batches.Append(&tile))
	return s.encode(t, batches.Finish())
}

func (s sample) encode(t testing.TB, batch arrow.RecordBatch) []byte {
	var file bytes.Buffer
	writer, err := pqarrow.NewFileWriter(batch.Schema(), &file, pq.NewWriterProperties(s.settings...),
		pqarrow.NewArrowWriterProperties(pqarrow.WithDeprecatedInt96Timestamps(s.int96)))
	require.NoError(t, err)

	for key, value := range s.properties {
		require.NoError(t, writer.AppendKeyValueMetadata(key, value))
	}
	require.NoError(t, writer.Write(batch))
	require.NoError(t, writer.Close())
	return file.Bytes()
}

// save writes the sample to a folder of its own, and returns the file's path.
func (s sample) save(t testing.TB) string {
	return save(t, filepath.Join(t.TempDir(), "sample.parquet"), s.bytes(t))
}

func save(t testing.TB, path string, contents []byte) string {
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, contents, 0o644))
	return path
}

// batchOf returns rows, given as JSON, of types that the engine's own vectors cannot hold.
func batchOf(t testing.TB, rows string, fields ...arrow.Field) arrow.RecordBatch {
	batch, _, err := array.RecordFromJSON(memory.DefaultAllocator, arrow.NewSchema(fields, nil), strings.NewReader(rows))
	require.NoError(t, err)
	return batch
}

func saveArrow(t testing.TB, rows string, fields ...arrow.Field) string {
	return save(t, filepath.Join(t.TempDir(), "sample.parquet"), sample{}.encode(t, batchOf(t, rows, fields...)))
}

func boxed[T any](values ...T) []any {
	column := make([]any, len(values))
	for i, value := range values {
		column[i] = value
	}
	return column
}

func generate(n int, value func(row int) any) []any {
	values := make([]any, n)
	for row := range values {
		values[row] = value(row)
	}
	return values
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

const everyKind = `b boolean, i8 tinyint, i16 smallint, i int, l bigint, f float, d double, s string, bin binary,
	d9 decimal(9,2), d18 decimal(18,0), d38 decimal(38,10), day date, ts timestamp, ntz timestamp_ntz,
	list array<array<string>>, m map<int,struct<x:decimal(30,0),y:array<double>>>, st struct<a:bigint,b:struct<c:string>>`

// randomSample returns a file of every kind of column, in a random layout.
func randomSample(r *rand.Rand, rows int) sample {
	s := sample{schema: everyKind, settings: randomSettings(r)}
	fields, _ := parseFields(everyKind)
	for _, field := range fields {
		g := generator{r, pick(r, 0, 0, 0.03, 0.5, 1), pick(r, 0, 1, 3, 9, 63)}
		var last any
		repeats := pick(r, 0, 0.9)
		s.columns = append(s.columns, generate(rows, func(int) any {
			if last == nil || r.Float64() >= repeats {
				last = g.value(field.Type)
			}
			return last
		}))
	}
	return s
}

func randomSettings(r *rand.Rand) []pq.WriterProperty {
	codecs, encodings := compress.Codecs, pq.Encodings
	settings := []pq.WriterProperty{
		pq.WithCompression(pick(r, codecs.Uncompressed, codecs.Snappy, codecs.Snappy, codecs.Zstd, codecs.Lz4Raw)),
		pq.WithCompressionFor("s", pick(r, codecs.Gzip, codecs.Brotli, codecs.Snappy)),
		pq.WithDataPageVersion(pick(r, pq.DataPageV1, pq.DataPageV2)),
		pq.WithDataPageSize(pick[int64](r, 200, 3000, 1<<20)),
		pq.WithBatchSize(pick[int64](r, 37, 500)),
		pq.WithMaxRowGroupLength(pick[int64](r, 700, 1<<20)),
		pq.WithDictionaryPageSizeLimit(pick[int64](r, 600, 1<<20)),
		pq.WithStoreDecimalAsInteger(r.IntN(2) == 0),
		pq.WithPageIndexEnabled(true),
	}
	if r.IntN(3) > 0 {
		return settings
	}

	return append(settings,
		pq.WithDictionaryDefault(false),
		pq.WithEncodingFor("b", pick(r, encodings.Plain, encodings.RLE)),
		pq.WithEncodingFor("i", pick(r, encodings.DeltaBinaryPacked, encodings.ByteStreamSplit)),
		pq.WithEncodingFor("l", pick(r, encodings.DeltaBinaryPacked, encodings.ByteStreamSplit)),
		pq.WithEncodingFor("d", encodings.ByteStreamSplit),
		pq.WithEncodingFor("d38", encodings.ByteStreamSplit),
		pq.WithEncodingFor("s", encodings.DeltaByteArray),
		pq.WithEncodingFor("bin", encodings.DeltaLengthByteArray),
	)
}

type generator struct {
	*rand.Rand

	nulls float64
	bits  int // of the numbers behind the values
}

func (g generator) value(t *types.Type) any {
	if g.Float64() < g.nulls {
		return nil
	}

	n := g.Int64()>>(63-g.bits) ^ -g.Int64N(2)
	switch vector.KindOf(t) {
	case vector.Bool:
		return n&1 == 0
	case vector.Int8:
		return int8(n)
	case vector.Int16:
		return int16(n)
	case vector.Int32:
		return int32(n)
	case vector.Float32:
		return float32(n) / 8
	case vector.Float64:
		return float64(n) / 8
	case vector.String:
		return strings.Repeat("ab", int(n&3)) + decimal.Format(decimal.From64(n), 0)[1:]
	case vector.Int128:
		return decimal.Mul64(n, 1000)
	case vector.Struct:
		return generate(len(t.Fields), func(i int) any { return g.value(t.Fields[i].Type) })
	case vector.List:
		return g.elements(t)
	}

	if t.ID == types.DecimalID {
		return decimal.From64(n % int64(math.Pow10(t.Precision)))
	}
	return n
}

func (g generator) elements(t *types.Type) []any {
	elements := []any{}
	for key := range int32(pick(g.Rand, 0, 1, 1, 2, 5)) {
		if t.ID == types.MapID {
			elements = append(elements, key)
		}
		elements = append(elements, g.value(t.Elem))
	}
	return elements
}
