package writing_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fuseline/engine/errs"
	"fuseline/engine/plan"
)

func TestTextStaysTextInTheNamesOfFolders(t *testing.T) {
	c, folder := connect(t), t.TempDir()
	query := `SELECT * FROM VALUES (1, '../../up'), (2, 'a=b:c%41'), (3, 'é *\n'), (4, NULL), (5, ''), (6, '..') AS t(n, ` + "`.k/`)"
	require.NoError(t, write(c, query, plan.Write{Path: folder + "/out", PartitionBy: []string{".K/"}}))

	var folders []string
	for _, name := range namesIn(t, folder) {
		folders = append(folders, path.Dir(name))
	}
	assert.ElementsMatch(t, []string{
		"out", "out/%2Ek%2F=..%2F..%2Fup", "out/%2Ek%2F=a%3Db%3Ac%2541", "out/%2Ek%2F=é %2A%0A", "out/%2Ek%2F=..",
		"out/%2Ek%2F=__HIVE_DEFAULT_PARTITION__",
	}, folders)
	assert.Equal(t, []string{"{1, ../../up}", "{2, a=b:c%41}", "{3, é *\n}", "{4, null}", "{5, null}", "{6, ..}"},
		rowsOf(t, c, readBack(folder+"/out")+" ORDER BY n"))
}

func TestManyFoldersKeepTheirOrderWithinASmallBudget(t *testing.T) {
	const query = "SELECT id, repeat('x', 100) AS text, 100 + id % 150 AS k FROM range(0, 150000, 1, 9)"
	store := newBucket(func() error { return nil })

	for _, target := range []string{t.TempDir() + "/out", "mock://bucket/out"} {
		c := connect(t, "memory_limit", "8MB")
		c.ServeFiles(store)
		run, err := start(c, query, plan.Write{Path: target, PartitionBy: []string{"k"}})
		require.NoError(t, err)
		_, err = run.Next()
		require.NoError(t, err)

		var profile struct {
			Peak int `json:"peak_memory"`
		}
		require.NoError(t, json.Unmarshal(run.Profile(), &profile))
		assert.InDelta(t, 4<<20, profile.Peak, 3<<20)

		rows, fraction := run.Progress()
		assert.Equal(t, []any{int64(150000), 1.0}, []any{rows, fraction})

		execute(t, c, "SET memory_limit = 1GB")
		assert.Equal(t, rowsOf(t, c, query+" ORDER BY k, id"), rowsOf(t, c, readBack(target)))
		if target[0] == '/' {
			assert.Len(t, namesIn(t, target), 150+1)
		}
	}
	assert.LessOrEqual(t, store.mostUnfinished, 32)
}

func TestEveryShapeOfStageKeepsItsOrder(t *testing.T) {
	for _, query := range []string{
		"SELECT id, rand(1) AS x FROM range(0, 9000, 1, 4)",
		"SELECT id FROM range(0, 9000, 1, 4) LIMIT 5000",
		"SELECT id FROM range(200000) ORDER BY id DESC",
		"SELECT id FROM range(0, 5000, 1, 3) UNION ALL SELECT -id FROM range(0, 5000, 1, 5)",
		"SELECT repeat('ab', 20000) || id AS large FROM range(0, 300, 1, 3)",
	} {
		for _, fused := range []string{"true", "false"} {
			c, target := connect(t, "union_fusion", fused, "memory_limit", "16MB"), t.TempDir()+"/out"
			require.NoError(t, write(c, query, plan.Write{Path: target}), query)
			assert.Equal(t, rowsOf(t, c, query), rowsOf(t, connect(t), readBack(target)), query)
		}
	}
}

func TestRowsThatWereSpilledAreWritten(t *testing.T) {
	const query = `SELECT a.id, b.text FROM range(150000) AS a
		FULL JOIN (SELECT id * 2 AS id, md5(string(id)) AS text FROM range(150000)) AS b ON a.id = b.id UNION ALL SELECT 1, ''`
	const summary = "SELECT count(*), sum(hash(*)) FROM (%s)"

	for _, fused := range []string{"true", "false"} {
		target := t.TempDir() + "/out"
		require.NoError(t, write(connect(t, "union_fusion", fused, "memory_limit", "1MB"), query, plan.Write{Path: target}))

		c := connect(t)
		assert.Equal(t, rowsOf(t, c, fmt.Sprintf(summary, query)), rowsOf(t, c, fmt.Sprintf(summary, readBack(target))))
	}
}

func TestMaxRecordsPerFile(t *testing.T) {
	c, target := connect(t), t.TempDir()+"/out"
	node := plan.Write{Path: target, PartitionBy: []string{"k"}, Options: map[string]string{"maxRecordsPerFile": "3000"}}
	require.NoError(t, write(c, "SELECT id, id % 2 AS k FROM range(0, 14000, 1, 5)", node))

	var counts []string
	for _, name := range namesIn(t, target)[1:] {
		counts = append(counts, rowsOf(t, c, "SELECT count(*) FROM parquet.`"+target+"/"+name+"`")...)
	}
	assert.Equal(t, []string{"{3000}", "{3000}", "{1000}", "{3000}", "{3000}", "{1000}"}, counts)
}

func TestInsertOverwriteDirectory(t *testing.T) {
	c, target := connect(t), t.TempDir()+"/out"

	execute(t, c, fmt.Sprintf("EXPLAIN INSERT OVERWRITE DIRECTORY '%s' USING parquet SELECT 1", target))
	assert.NoDirExists(t, target)

	assert.Empty(t, execute(t, c, fmt.Sprintf("INSERT OVERWRITE DIRECTORY '%s' USING parquet SELECT id FROM range(3)", target)))
	execute(t, c, fmt.Sprintf(`WITH old AS (%s) INSERT OVERWRITE LOCAL DIRECTORY USING PARQUET
		OPTIONS (path '%s', compression 'zstd') PARTITIONED BY (odd) SELECT id * 10 AS id, id %% 2 AS odd FROM old`, readBack(target), target))
	assert.Equal(t, []string{"{0, 0}", "{20, 0}", "{10, 1}"}, rowsOf(t, c, readBack(target)))

	for statement, want := range map[string]errs.Condition{
		"INSERT OVERWRITE DIRECTORY 'a' SELECT 1":                              errs.UnsupportedFeature,
		"INSERT OVERWRITE DIRECTORY USING csv SELECT 1":                        errs.InvalidOption,
		"INSERT OVERWRITE DIRECTORY 'a' USING csv OPTIONS (path 'b') SELECT 1": errs.InvalidOption,
		"INSERT OVERWRITE DIRECTORY '' USING csv SELECT 1":                     errs.EmptyLocation,
		"INSERT OVERWRITE LOCAL DIRECTORY 'mock://a' USING csv SELECT 1":       errs.LocalNeedsFileScheme,
		"INSERT OVERWRITE DIRECTORY 'mock://a' USING csv SELECT 1":             errs.UnsupportedFeature,
	} {
		_, err := c.PrepareSQL(statement, nil)
		assert.True(t, want.Matches(err), "%s: %v", statement, err)
	}
}

func TestWhatIsAtTheTarget(t *testing.T) {
	c, folder := connect(t), t.TempDir()
	require.NoError(t, os.MkdirAll(folder+"/delta/_delta_log", 0o777))
	require.NoError(t, os.MkdirAll(folder+"/work/here", 0o777))
	require.NoError(t, os.WriteFile(folder+"/file", nil, 0o600))
	require.NoError(t, os.Symlink("file", folder+"/link"))
	t.Chdir(folder + "/work/here")

	for _, test := range []struct {
		node plan.Write
		want errs.Condition
	}{
		{plan.Write{Path: folder + "/file"}, errs.PathExists},
		{plan.Write{Path: folder + "/file", Mode: plan.Append}, errs.PathExists},
		{plan.Write{Path: folder + "/file/below"}, errs.WriteFailed},
		{plan.Write{Path: folder + "/work", Mode: plan.Overwrite, SingleFile: true}, errs.PathExists},
		{plan.Write{Path: folder + "/delta", Mode: plan.Append}, errs.UnsupportedFeature},
		{plan.Write{Path: "..", Mode: plan.Overwrite}, errs.UnsafeOverwrite},
	} {
		err := write(c, "SELECT 1", test.node)
		assert.True(t, test.want.Matches(err), "%v: %v", test.node, err)
	}

	require.NoError(t, write(c, "SELECT 1", plan.Write{Path: folder + "/link", Format: "csv", Mode: plan.Overwrite, SingleFile: true}))
	assert.Equal(t, "1\n", contentsOf(t, folder+"/file"))
	info, err := os.Stat(folder + "/file")
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())

	require.NoError(t, write(c, "SELECT 2", plan.Write{Path: folder + "/file", Mode: plan.Overwrite}))
	assert.Equal(t, []string{"{2}"}, rowsOf(t, c, readBack(folder+"/file")))
}
