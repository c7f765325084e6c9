package ipc

import (
	"bytes"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fuseline/engine/files/filestest"
)

var format = filestest.Format(Open)

// written returns a file or a stream with two batches of the same rows.
func written(t testing.TB, isFile bool, fields []arrow.Field, rows string, options ...ipc.Option) string {
	schema := arrow.NewSchema(fields, nil)
	batch, _, err := array.RecordFromJSON(memory.DefaultAllocator, schema, strings.NewReader(rows))
	require.NoError(t, err)

	var out bytes.Buffer
	var w interface {
		Write(arrow.RecordBatch) error
		Close() error
	} = ipc.NewWriter(&out, append(options, ipc.WithSchema(schema))...)
	if isFile {
		w, err = ipc.NewFileWriter(&out, append(options, ipc.WithSchema(schema))...)
		require.NoError(t, err)
	}

	require.NoError(t, w.Write(batch))
	require.NoError(t, w.Write(batch))
	require.NoError(t, w.Close())
	return out.String()
}

func samples(t testing.TB) []string {
	fields := []arrow.Field{
		{Name: "n", Type: arrow.PrimitiveTypes.Int32, Nullable: true},
		{Name: "coded", Type: &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: arrow.BinaryTypes.String}},
		{Name: "list", Type: arrow.ListOf(arrow.BinaryTypes.StringView), Nullable: true},
	}
	const rows = `[{"n": 1, "coded": "a", "list": ["longer than twelve"]}, {"n": null, "coded": "b", "list": null}]`

	return []string{
		written(t, true, fields, rows), written(t, false, fields, rows),
		written(t, true, fields, rows, ipc.WithLZ4()), written(t, false, fields, rows, ipc.WithZstd()),
	}
}

func TestFilesAndStreams(t *testing.T) {
	for _, contents := range samples(t) {
		got, err := format.Read(contents)
		require.NoError(t, err)
		assert.Equal(t, "n int|coded string|list array<string>"+strings.Repeat("\n1|a|[longer than twelve]\nNULL|b|NULL", 2), got)

		_, err = format.Read(contents[:len(contents)-20])
		assert.ErrorContains(t, err, "cut short")
	}
}

func TestFilesThatDiffer(t *testing.T) {
	narrow := []arrow.Field{{Name: "n", Type: arrow.PrimitiveTypes.Int8, Nullable: true}}
	wide := []arrow.Field{{Name: "s", Type: arrow.BinaryTypes.String}, {Name: "N", Type: arrow.PrimitiveTypes.Float64}}

	got, err := format.ReadFolder(filestest.Folder{
		"p=1/a": written(t, true, narrow, `[{"n": 1}, {"n": null}]`), "p=2/b": written(t, false, wide, `[{"s": "x", "N": 2.5}]`),
	})
	require.NoError(t, err)
	assert.Equal(t, "n double|s string|p int"+strings.Repeat("\n1.0|NULL|1\nNULL|NULL|1", 2)+strings.Repeat("\n2.5|x|2", 2), got)
}

func TestEveryByteMayBeDamaged(t *testing.T) {
	for _, contents := range samples(t)[1:3] {
		for at := range contents {
			_, err := format.Read(contents[:at] + "\x7f" + contents[at+1:])
			require.True(t, filestest.IsSound(err), "byte %d: %v", at, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, contents := range samples(f) {
		f.Add(contents)
	}

	f.Fuzz(func(t *testing.T, contents string) {
		_, err := format.Read(contents)
		require.True(t, filestest.IsSound(err), err)
	})
}
