package fuzz

import (
	"path/filepath"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"fuseline/engine/plan"
	parser "fuseline/engine/sql"
	"fuseline/fusion"
	"fuseline/tests/sql"
)

const (
	// noValue keeps NULL apart from the empty string, which by default is read as NULL, as in Spark.
	noValue = "<no value at all>"

	flatColumns = `s, nullif(m, 0) m, int(m % 1000) i, m % 2 = 0 b, m / 7 x, float(m) f, m / 8BD d,
		date_from_unix_date(int(m % 700000)) day, timestamp_micros(m % 60000000000000000) t`
	nestedColumns = flatColumns + `, binary(s) bytes, array(s, NULL) list, map(coalesce(s, ''), array(m)) map,
		if(m % 3 = 0, NULL, named_struct('s', s, 'parts', slice(array(m, 1), 1, int(pmod(m, 3))))) pair`
)

// FuzzWriteThenRead has each writer's rows come back from its reader.
func FuzzWriteThenRead(f *testing.F) {
	type options = map[string]string
	formats := []struct {
		name, columns string
		options       options
	}{
		{"parquet", nestedColumns, options{"compression": "snappy"}},
		{"parquet", nestedColumns, options{"compression": "lz4"}},
		{"json", nestedColumns, nil},
		{"csv", flatColumns, options{"multiLine": "true", "nullValue": noValue}},
		{"csv", flatColumns, options{"multiLine": "true", "nullValue": noValue, "header": "true", "escape": `"`, "sep": ";"}},
	}
	for i := range formats {
		f.Add(uint8(i), "a,\"b\\", " é\n", int64(-1)<<62, uint8(70))
	}

	f.Fuzz(func(t *testing.T, choice uint8, a, b string, n int64, count uint8) {
		format := formats[int(choice)%len(formats)]
		if format.name != "parquet" && !utf8.ValidString(a+" "+b) {
			t.Skip("text files are UTF-8")
		}

		params := parameters(a, b, n)
		params["count"] = parameters("", "", int64(count))["n"]
		rows, err := parser.Parse("SELECT " + format.columns + ` FROM (SELECT shiftright(:n, int(id)) ^ id m,
			elt(int(id % 5 + 1), :a, :b, NULL, :a || id, :b || :a) s FROM range(:count))`)
		require.NoError(t, err)

		connection, err := fusion.Connect(map[string]string{"threads": "1"})
		require.NoError(t, err)
		ask := func(root plan.Node) sql.Answer {
			query, err := connection.Prepare(root, params)
			require.NoError(t, err)
			run, err := query.Start(fusion.Bindings{})
			require.NoError(t, err)
			got, err := sql.Collect(query, run)
			require.NoError(t, err)
			return got
		}

		want, path := ask(rows), filepath.Join(t.TempDir(), "rows")
		ask(&plan.Write{Query: rows, Path: path, Format: format.name, SingleFile: true, Options: format.options})
		got := ask(&plan.Files{Paths: []string{path}, Format: format.name, Schema: want.Fields, Options: format.options})
		require.Equal(t, want.Lines(), got.Lines())
	})
}
