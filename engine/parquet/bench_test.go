package parquet

import (
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"fuseline/engine/source"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// lineitem returns the path of TPC-H's largest table, which the benchmarks take from the environment.
func lineitem(b *testing.B) []string {
	path := os.Getenv("LINEITEM")
	if path == "" {
		b.Skip("set LINEITEM to a Parquet file of TPC-H's lineitem")
	}
	return []string{path}
}

func BenchmarkOpen(b *testing.B) {
	paths := lineitem(b)
	for b.Loop() {
		_, err := openIn(nil, paths, nil)
		require.NoError(b, err)
	}
}

func BenchmarkScan(b *testing.B) {
	table, err := openIn(nil, lineitem(b), nil)
	require.NoError(b, err)

	shapes := map[string][]string{
		"q6": {"l_shipdate", "l_discount", "l_quantity", "l_extendedprice"},
		"q1": {"l_shipdate", "l_discount", "l_quantity", "l_extendedprice", "l_tax", "l_returnflag", "l_linestatus"},
	}
	for _, field := range table.Schema() {
		shapes["all"], shapes[field.Name] = append(shapes["all"], field.Name), []string{field.Name}
	}

	for _, shape := range slices.Sorted(maps.Keys(shapes)) {
		var request source.Request
		for _, name := range shapes[shape] {
			request.Fields = append(request.Fields, slices.IndexFunc(table.Schema(), func(f types.Field) bool {
				return f.Name == name
			}))
		}

		b.Run(shape, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				require.NoError(b, eachTile(table, request, vector.TileRows, readAll(len(request.Fields))))
			}
		})
	}
}

func readAll(columns int) func(source.Reader, int) error {
	var live vector.Bits
	return func(r source.Reader, rows int) error {
		live = live.All(rows)
		for i := range columns {
			if _, err := r.Column(i, live); err != nil {
				return err
			}
		}
		return nil
	}
}
