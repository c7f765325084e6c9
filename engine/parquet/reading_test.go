package parquet

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fuseline/engine/errs"
	"fuseline/engine/files"
	"fuseline/engine/source"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// eachTile scans a table on one goroutine.
func eachTile(table source.Table, request source.Request, limit int, visit func(source.Reader, int) error) error {
	scan, err := table.Scan(request)
	if err != nil {
		return err
	}
	defer scan.Close()

	for {
		morsel, err := scan.Next(source.Direct{})
		if morsel == nil {
			return err
		}
		reader, err := morsel.Open(source.Direct{})
		if err != nil {
			return err
		}

		rows, err := reader.Next(limit)
		for rows > 0 && err == nil {
			if err = visit(reader, rows); err == nil {
				rows, err = reader.Next(limit)
			}
		}
		if reader.Close(); err != nil {
			return err
		}
	}
}

// everything asks for all the columns that can be read.
func everything(table source.Table) (request source.Request) {
	for i, field := range table.Schema() {
		if field.Type.Find(types.UnsupportedID) == nil {
			request.Fields = append(request.Fields, i)
		}
	}
	return request
}

// readColumns returns the boxed values of each requested column.
func readColumns(table source.Table, request source.Request, limit int) ([][]any, error) {
	columns := make([][]any, len(request.Fields))
	return columns, eachTile(table, request, limit, func(r source.Reader, rows int) error {
		return appendTile(columns, r, rows)
	})
}

func appendTile(columns [][]any, r source.Reader, rows int) error {
	for i := range columns {
		v, err := r.Column(i, vector.Bits{}.All(rows))
		if err != nil {
			return err
		}
		v = v.Decoded() // which follows the codes of NULL rows too
		for row := range rows {
			columns[i] = append(columns[i], v.Get(row))
		}
	}
	return nil
}

func mustRead(t testing.TB, table source.Table) [][]any {
	t.Helper()
	columns, err := readColumns(table, everything(table), vector.TileRows)
	require.NoError(t, err)
	return columns
}

func openIn(system files.System, paths []string, options map[string]string) (source.Table, error) {
	listing, err := files.List(files.Description{System: system, Paths: paths, Options: files.NewOptions(options)})
	if err != nil {
		return nil, err
	}
	return Open(listing)
}

func mustOpen(t testing.TB, path string, options map[string]string) source.Table {
	t.Helper()
	table, err := openIn(nil, []string{path}, options)
	require.NoError(t, err)
	return table
}

// openAndRead returns the first error in reading all of a path.
func openAndRead(path string, options map[string]string) ([][]any, error) {
	table, err := openIn(nil, []string{path}, options)
	if err != nil {
		return nil, err
	}
	table.Stats()
	return readColumns(table, everything(table), 100)
}

func schemaText(table source.Table) string { return types.Struct(table.Schema()...).String() }

// morselPartitions returns the partition of each morsel of a scan.
func morselPartitions(t testing.TB, table source.Table, request source.Request) (partitions []int) {
	scan, err := table.Scan(request)
	require.NoError(t, err)
	defer scan.Close()

	for {
		morsel, err := scan.Next(source.Direct{})
		require.NoError(t, err)
		if morsel == nil {
			return partitions
		}
		partitions = append(partitions, morsel.Partition())
	}
}

func assertFails(t testing.TB, err error, condition errs.Condition, mentions ...string) {
	t.Helper()
	require.True(t, condition.Matches(err), "want %s, got %v", condition.Name, err)
	for _, mention := range mentions {
		assert.ErrorContains(t, err, mention)
	}
}
