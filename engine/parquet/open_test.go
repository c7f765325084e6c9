package parquet

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fuseline/engine/decimal"
	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/source"
)

// oneRow returns a file of a single row.
func oneRow(schema string, values ...any) sample {
	s := sample{schema: schema}
	for _, value := range values {
		s.columns = append(s.columns, []any{value})
	}
	return s
}

func saveFolder(t *testing.T, samples map[string]sample) string {
	folder := t.TempDir()
	for name, s := range samples {
		save(t, filepath.Join(folder, name), s.bytes(t))
	}
	return folder
}

func TestEachFileIsAPartition(t *testing.T) {
	samples := map[string]sample{}
	for i := range int32(40) {
		samples[fmt.Sprintf("%02d.parquet", i)] = oneRow("n int", i)
	}
	table := mustOpen(t, saveFolder(t, samples), nil)

	assert.Equal(t, 40, table.Partitions())
	assert.Equal(t, generate(40, func(i int) any { return i }), boxed(morselPartitions(t, table, everything(table))...))
	assert.Equal(t, generate(40, func(i int) any { return int32(i) }), mustRead(t, table)[0])
}

func TestFileWithoutRows(t *testing.T) {
	table := mustOpen(t, sample{schema: "n int", columns: [][]any{{}}}.save(t), nil)
	assert.Equal(t, [][]any{nil}, mustRead(t, table))
	assert.Zero(t, table.Stats().Rows)
}

func TestSchemasAreMerged(t *testing.T) {
	folder := saveFolder(t, map[string]sample{
		"1": oneRow("id int, x bigint, p decimal(5,2), s struct<a:int>, clash int",
			int32(1), int64(2), decimal.From64(150), []any{int32(3)}, int32(0)),
		"2": oneRow("extra string, clash string, s struct<b:string>, p int, x double, ID bigint",
			"e", "c", []any{"b"}, int32(7), 2.5, int64(4)),
	})

	table := mustOpen(t, folder, nil)
	assert.Contains(t, schemaText(table), "struct<id:bigint,x:double,p:decimal(12,2),s:struct<a:int,b:string>,clash:")
	assert.Equal(t, [][]any{
		{int64(1), int64(4)},
		{2.0, 2.5},
		{decimal.From64(150), decimal.From64(700)},
		{[]any{int32(3), nil}, []any{nil, "b"}},
		{nil, "e"},
	}, mustRead(t, table))

	_, err := table.Scan(source.Request{Fields: []int{4}})
	assertFails(t, err, errs.UnsupportedType, "clash", "string in "+filepath.Join(folder, "2"), "int")

	_, err = openAndRead(folder, map[string]string{"MERGESCHEMA": "False"})
	assertFails(t, err, errs.ColumnTypeMismatch, "Column id", "BIGINT", "INT")
}

func TestNamesThatDifferOnlyInCase(t *testing.T) {
	path := oneRow("a int, A int", int32(1), int32(2)).save(t)
	assert.Equal(t, [][]any{{int32(1)}, {int32(2)}}, mustRead(t, mustOpen(t, path, nil)))

	_, err := openAndRead(path, map[string]string{"schema": "a int"})
	assertFails(t, err, errs.UnreadableFile, "its a or its A")
}

func TestPartitionFolders(t *testing.T) {
	folder := saveFolder(t, map[string]sample{
		"year=2023/code=007/f": oneRow("code string, n int", "stored", int32(1)),
		"year=2024/code=010/f": oneRow("code string, n int", "stored", int32(2)),
	})

	table := mustOpen(t, folder, nil)
	assert.Equal(t, "struct<code:int,n:int,year:int>", schemaText(table))
	assert.Equal(t, [][]any{boxed[int32](7, 10), boxed[int32](1, 2), boxed[int32](2023, 2024)}, mustRead(t, table))
	assert.Equal(t, boxed[int32](2024), survivors(t, table, 2, plan.Gt, int32(2023)))

	declared := mustOpen(t, folder, map[string]string{"schema": "code string"})
	assert.Equal(t, [][]any{boxed[int32](2023, 2024), {"007", "010"}}, mustRead(t, declared))

	plain := mustOpen(t, folder, map[string]string{"recursiveFileLookup": "true"})
	assert.Equal(t, "struct<code:string,n:int>", schemaText(plain))

	based := mustOpen(t, folder+"/year=2024/*", map[string]string{"basePath": folder})
	assert.Equal(t, [][]any{{int32(10)}, {int32(2)}, {int32(2024)}}, mustRead(t, based))
}

func TestOptions(t *testing.T) {
	folder := saveFolder(t, map[string]sample{"a.parquet": oneRow("b binary", "text")})
	readme := save(t, filepath.Join(folder, "README"), []byte("The files of a table."))

	_, err := openAndRead(folder, nil)
	assertFails(t, err, errs.UnreadableFooter, readme)

	table := mustOpen(t, folder, map[string]string{"pathGlobFilter": "*.parquet", "binaryAsString": "true", "header": ""})
	assert.Equal(t, "struct<b:string>", schemaText(table))

	_, err = openAndRead(folder, map[string]string{"pathGlobFilter": "*.csv"})
	assertFails(t, err, errs.NoSchema, folder)

	for name, value := range map[string]string{
		"modifiedAfter": "2020-01-01", "mergeSchema": "yes", "int96RebaseMode": "old", "pathGlobFilter": "[",
	} {
		_, err := openAndRead(folder, map[string]string{name: value})
		assertFails(t, err, errs.InvalidOption, name)
	}
}

func TestIntervalsThatSparkWrote(t *testing.T) {
	s := oneRow("months int, spans array<bigint>", int32(14), []any{int64(5)})
	s.properties = map[string]string{"org.apache.spark.sql.parquet.row.metadata": `{"type":"struct","fields":[
		{"name":"months","type":"interval year to month"},
		{"name":"spans","type":{"type":"array","elementType":"interval hour"}}]}`}

	table := mustOpen(t, s.save(t), nil)
	assert.Equal(t, "struct<months:interval year to month,spans:array<interval hour>>", schemaText(table))
	require.Equal(t, s.columns, mustRead(t, table))
}

func TestAFooterInUseIsNotDecodedAgain(t *testing.T) {
	read := func(path string) *footer {
		table, err := openIn(nil, []string{path}, nil)
		require.NoError(t, err)
		return table.(*Table).parts[0].footer
	}

	path := oneRow("c int", int32(1)).save(t)
	first, second := read(path), read(path)
	assert.Same(t, first.root, second.root)

	other := read(save(t, path, oneRow("c int", int32(2)).bytes(t)))
	assert.NotSame(t, first.root, other.root)
}
