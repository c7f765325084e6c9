package writing_test

import (
	"compress/gzip"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"fuseline/engine/errs"
	"fuseline/engine/plan"
)

// scalars make a value of each type from the integer #.
var scalars = []string{
	"# % 2 = 0", "CAST(# % 128 AS TINYINT)", "CAST(# % 32768 AS SMALLINT)", "#", "# * 4000000000L", "CAST(# / 7 AS FLOAT)",
	"IF(# % 5 = 0, DOUBLE('NaN'), # / 3)", "CAST(# / 1000 AS DECIMAL(9,2))", "CAST(# AS DECIMAL(18,3))",
	"CAST(# AS DECIMAL(38,4))", "CAST(# AS DECIMAL(12)) * 100000000000000000000BD", "repeat('é', # % 4)", "CAST(# AS STRING)",
	"unhex(hex(#))", "date_from_unix_date(# % 700000)", "timestamp_micros(# * 10000019L)",
	"CAST(timestamp_micros(# * 1001L) AS TIMESTAMP_NTZ)", "7", "'same'", "make_ym_interval(0, #)", "INTERVAL 1 SECOND * #",
}

// value returns an expression of a random type, which is sometimes NULL, and has few values or many.
func value(r *rand.Rand, seed string, depth int) string {
	number := func() string { return fmt.Sprintf("hash(%s, %d)", seed, r.IntN(1000)) }
	element := fmt.Sprint("e", depth)
	list := func(item string) string {
		return fmt.Sprintf("transform(slice(array(1, 2, 3), 1, pmod(%s, 4)), %s -> %s)", number(), element, item)
	}

	var text string
	switch shape := r.IntN(6); {
	case depth == 0 || shape > 2:
		text = strings.ReplaceAll(scalars[r.IntN(len(scalars))], "#", fmt.Sprintf("(%s %% %d)", number(), []int{3, 1e8}[r.IntN(2)]))
	case shape == 0:
		text = list(value(r, seed+", "+element, depth-1))
	case shape == 1:
		text = "map_from_entries(" + list(fmt.Sprintf("struct(%s, %s)", element, value(r, seed+", "+element, depth-1))) + ")"
	default:
		text = fmt.Sprintf("named_struct('a', %s, 'b', %s)", value(r, seed, depth-1), value(r, seed, depth-1))
	}

	if r.IntN(3) == 0 {
		return text
	}
	return fmt.Sprintf("IF(pmod(%s, %d) = 0, NULL, %s)", number(), 1+r.IntN(9), text)
}

func TestParquetReadsBackEqual(t *testing.T) {
	path := t.TempDir() + "/rows.parquet"

	rapid.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		c := connect(t, "internal.tile_rows", []string{"3", "100", "2048"}[r.IntN(3)])
		query := fmt.Sprintf("SELECT %s AS x, %s AS y FROM range(0, %d, 1, 3) WHERE id %% %d <> 1",
			value(r, "id", 0), value(r, "id", 3), []int{0, 1, 50, 700}[r.IntN(4)], 1+r.IntN(3))
		compression := []string{"snappy", "none", "zstd", "gzip", "lz4", "brotli"}[r.IntN(6)]

		require.NoError(t, write(c, query, plan.Write{
			Path: path, Mode: plan.Overwrite, SingleFile: true, Options: map[string]string{"compression": compression},
		}))
		require.Equal(t, rowsOf(t, c, query), rowsOf(t, c, readBack(path)), query)
		require.Equal(t, rowsOf(t, c, "SELECT typeof(struct(*)) FROM ("+query+") LIMIT 1"),
			rowsOf(t, c, "SELECT typeof(struct(*)) FROM ("+readBack(path)+") LIMIT 1"))

		// The reader prunes by the statistics, so wrong ones would lose these rows.
		extremes := "SELECT count(*) FROM (%s) WHERE x IS NULL OR x = (SELECT min(x) FROM (%[2]s)) OR x = (SELECT max(x) FROM (%[2]s))"
		require.Equal(t, rowsOf(t, c, fmt.Sprintf(extremes, query, query)), rowsOf(t, c, fmt.Sprintf(extremes, readBack(path), query)))
	})
}

func TestRowGroupsAreFullHoweverSmallTheMorsels(t *testing.T) {
	c, path := connect(t), t.TempDir()+"/rows.parquet"
	query := "SELECT id, CAST(id % 7 AS STRING) AS few, -id / 2 AS half FROM range(0, 300000, 1, 500)"
	require.NoError(t, write(c, query, plan.Write{Path: path, SingleFile: true}))
	assert.Equal(t, rowsOf(t, c, query), rowsOf(t, c, readBack(path)))

	reader, err := file.OpenParquetFile(path, false)
	require.NoError(t, err)
	defer reader.Close()
	require.Equal(t, 3, reader.NumRowGroups())

	group := reader.MetaData().RowGroup(0)
	for column, want := range []struct {
		least      string
		dictionary bool
	}{{strings.Repeat("\x00", 8), false}, {"0", true}} {
		chunk, err := group.ColumnChunk(column)
		require.NoError(t, err)
		statistics, err := chunk.Statistics()
		require.NoError(t, err)
		assert.Equal(t, want.least, string(statistics.EncodeMin()))
		assert.Equal(t, want.dictionary, chunk.HasDictionaryPage())
	}
}

func TestText(t *testing.T) {
	const awkward = `SELECT * FROM VALUES (1, 'a,b'), (2, ''), (NULL, NULL), (4, 'say "\\"'), (5, ' x'), (6, 'a\nb') AS t(n, s)`
	const times = "SELECT DATE'1500-02-03' AS d, TIMESTAMP'1800-01-02 03:04:05.000006' AS t, TIMESTAMP_NTZ'2020-01-02' AS w"

	for _, test := range []struct {
		format, query string
		options       map[string]string
		want          string
	}{
		{"csv", awkward, nil, "1,\"a,b\"\n2,\"\"\n,\n4,\"say \\\"\\\\\\\"\"\n5,\" x\"\n6,\"a\nb\"\n"},
		{
			"csv", awkward,
			map[string]string{"HEADER": "true", "escape": `"`, "sep": `\t`, "nullValue": "4", "lineSep": "\r\n"},
			"n\ts\r\n1\ta,b\r\n2\t\"\"\r\n4\t4\r\n\"4\"\t\"say \"\"\\\"\"\"\r\n5\t\" x\"\r\n6\t\"a\nb\"\r\n",
		},
		{"csv", "SELECT ' a ' AS s, 1e10 AS x", map[string]string{"quoteAll": "true", "ignoreLeadingWhiteSpace": "true"}, "\"a \",\"1.0E10\"\n"},
		{"csv", "SELECT CAST(NULL AS INT) AS n", nil, "\"\"\n"},
		{"csv", "SELECT 1 AS `a,b` WHERE false", map[string]string{"header": "true"}, "\"a,b\"\n"},
		{"csv", times, nil, "1500-02-03,1800-01-02T03:04:05.000006+00:09:21,2020-01-02T00:00:00.000000\n"},
		{"csv", times, map[string]string{"dateFormat": "d/M/yyyy", "timestampFormat": "HH:mm", "timeZone": "UTC"}, "3/2/1500,02:54,2020-01-02T00:00:00.000000\n"},
		{"json", awkward + " WHERE n IS NULL OR n IN (2, 6)", nil, "{\"n\":2,\"s\":\"\"}\n{}\n{\"n\":6,\"s\":\"a\\nb\"}\n"},
		{"json", "SELECT NULL AS n, array(map('k', X'00')) AS a", map[string]string{"ignoreNullFields": "false"}, `{"n":null,"a":[{"k":"AA=="}]}` + "\n"},
		{"json", times, nil, `{"d":"1500-02-03","t":"1800-01-02T03:04:05.000006+00:09:21","w":"2020-01-02T00:00:00.000000"}` + "\n"},
	} {
		path := t.TempDir() + "/rows"
		node := plan.Write{Path: path, Format: test.format, Options: test.options, SingleFile: true}
		require.NoError(t, write(connect(t, "timezone", "Europe/Paris"), test.query, node))
		assert.Equal(t, test.want, contentsOf(t, path), "%s %v", test.query, test.options)
	}
}

func TestCompressedBlocksReadAsOneStream(t *testing.T) {
	for suffix, open := range map[string]func(io.Reader) (io.Reader, error){
		".gz":  func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) },
		".zst": func(r io.Reader) (io.Reader, error) { return zstd.NewReader(r, zstd.WithDecoderConcurrency(1)) },
	} {
		for _, rows := range []int{0, 40000} {
			c, path := connect(t), t.TempDir()+"/rows.csv"
			query := fmt.Sprintf("SELECT id, repeat('x', 80) FROM range(0, %d, 1, 7)", rows)
			require.NoError(t, write(c, query, plan.Write{Path: path, Format: "csv", SingleFile: true}))
			require.NoError(t, write(c, query, plan.Write{Path: path + suffix, Format: "csv", SingleFile: true}))

			reader, err := open(strings.NewReader(contentsOf(t, path+suffix)))
			require.NoError(t, err)
			plain, err := io.ReadAll(reader)
			require.NoError(t, err)
			assert.Equal(t, rows, strings.Count(string(plain), "\n"))
			assert.Equal(t, contentsOf(t, path), string(plain))
		}
	}
}

func TestWhatCannotBeWrittenIsRefusedBeforeAnyFileIsTouched(t *testing.T) {
	type options = map[string]string

	for _, test := range []struct {
		columns string
		node    plan.Write
		want    errs.Condition
	}{
		{"1 AS a, 2 AS A", plan.Write{}, errs.ColumnExists},
		{"struct()", plan.Write{}, errs.UnwritableType},
		{"array(1)", plan.Write{Format: "csv"}, errs.UnwritableType},
		{"map(array(1), 1)", plan.Write{Format: "json"}, errs.UnwritableType},
		{"1", plan.Write{Format: "orc"}, errs.UnsupportedFeature},
		{"1", plan.Write{Options: options{"compression": "lzo"}}, errs.UnknownCodec},
		{"1", plan.Write{Format: "csv", Options: options{"compression": "bzip2"}}, errs.UnknownCodec},
		{"1", plan.Write{Format: "csv", Options: options{"encoding": "UTF-16"}}, errs.UnsupportedFeature},
		{"1", plan.Write{Format: "csv", Options: options{"header": "yes"}}, errs.InvalidOption},
		{"1", plan.Write{Format: "csv", Options: options{"sep": ""}}, errs.InvalidOption},
		{"1", plan.Write{Options: options{"maxRecordsPerFile": "many"}}, errs.InvalidOption},
		{"1", plan.Write{SingleFile: true, Mode: plan.Append}, errs.InvalidOption},
		{"1 AS a", plan.Write{PartitionBy: []string{"a"}}, errs.OnlyPartitions},
		{"1 AS a", plan.Write{PartitionBy: []string{"b"}}, errs.NoPartitionColumn},
		{"array(1) AS a, 1", plan.Write{PartitionBy: []string{"a"}}, errs.PartitionColumnType},
	} {
		test.node.Path = t.TempDir() + "/out"
		_, err := start(connect(t), "SELECT "+test.columns, test.node)
		assert.True(t, test.want.Matches(err), "%s %v: %v", test.columns, test.node, err)
	}
}
