package fusion_test

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fuseline/engine/errs"
	"fuseline/tests/sql"
)

// Each of these holds several megabytes in one operator or more, and gives one row.
var largeQueries = map[string]string{
	"aggregate": `SELECT count(*), sum(n * k), max(s) FROM (
		SELECT id % 100000 AS k, count(*) AS n, max(concat('value ', id)) AS s FROM range(200000) GROUP BY 1)`,
	"distinct": "SELECT count(DISTINCT id * 7), sum(DISTINCT id % 90000) FROM range(300000)",
	"lists in order": `SELECT sum(l[0] * 3 + l[1] * 2 + l[2]) FROM (
		SELECT collect_list(id) AS l FROM range(180000) GROUP BY id % 60000)`,
	"sort": `SELECT sum(id * n) FROM (SELECT id, monotonically_increasing_id() % 1000 AS n FROM (
		SELECT id FROM range(200000) ORDER BY concat('key ', id % 977), id DESC))`,
	"one window partition": `SELECT sum(r), sum(behind), sum(ahead), sum(near) FROM (
		SELECT rank() OVER (ORDER BY id DIV 3) AS r, lag(id, 5000) OVER (ORDER BY id) AS behind,
			max(id % 70001) OVER (ORDER BY id ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING) AS ahead,
			count(*) OVER (ORDER BY id RANGE BETWEEN 3000 PRECEDING AND 10 FOLLOWING) AS near
		FROM range(150000))`,
	"joins in a row": `SELECT count(*), sum(a.id), sum(b.id), sum(c.id) FROM range(150000) a
		FULL JOIN range(100000, 250000) b ON a.id * 1000003 = b.id * 1000003
		LEFT JOIN range(140000) c ON concat('k', c.id) = concat('k', coalesce(a.id, b.id - 200000))`,
	"joins in a union": `SELECT count(*), sum(id) FROM (
		SELECT a.id FROM range(150000) a JOIN range(100000) b ON a.id * 1000003 = b.id * 2000006 UNION ALL
		SELECT id FROM range(150000) WHERE id * 1000003 NOT IN (SELECT nullif(id * 3000009, -1) FROM range(100000)))`,
	"one heavy key": `SELECT count(*), count(b.id), sum(b.id) FROM range(300001) a
		LEFT JOIN (SELECT id, CASE WHEN id < 250000 THEN 7 ELSE id END AS k FROM range(260000)) b
		ON a.id = b.k AND b.id % 5 = a.id % 5`,
	"shared rows": `WITH t AS (SELECT id, concat('a longer text ', id) AS s, rand(1) AS x FROM range(150000))
		SELECT (SELECT max(s) FROM t), (SELECT count(*) FROM t WHERE x < 0.5)`,
	"recursion": `WITH RECURSIVE walk(n) AS (SELECT 1L UNION ALL
		SELECT e.id + 30000 FROM walk JOIN range(120000) e ON concat('k', e.id) = concat('k', n)) SELECT sum(n) FROM walk`,
}

type memoryProfile struct {
	Peak    int64 `json:"peak_memory"`
	Spilled int64
}

// openIn counts the files of a folder that the process has open.
func openIn(t *testing.T, folder string) (count int) {
	descriptors, err := filepath.Glob("/proc/self/fd/*")
	require.NoError(t, err)
	for _, descriptor := range descriptors {
		if target, _ := os.Readlink(descriptor); strings.HasPrefix(target, folder) {
			count++
		}
	}
	return count
}

func TestSpillingChangesNoAnswerAndLeavesNoFile(t *testing.T) {
	for name, statement := range largeQueries {
		t.Run(name, func(t *testing.T) {
			want, folder := lines(t, connect(t), statement), t.TempDir()

			for _, fused := range []string{"true", "false"} {
				if fused == "false" && !strings.Contains(name, "union") {
					continue
				}
				query, run := start(t, connect(t, "memory_limit", "2MB", "temp_dir", folder, "union_fusion", fused), statement)
				got, err := sql.Collect(query, run)
				require.NoError(t, err)
				assert.Equal(t, want, got.Lines())

				var p memoryProfile
				require.NoError(t, json.Unmarshal(run.Profile(), &p))
				assert.Positive(t, p.Spilled)
				assert.Less(t, p.Peak, int64(12<<20))
				assert.Zero(t, openIn(t, folder))
			}
		})
	}
}

func TestAnotherThreadMayAskForMemoryAtAnyTime(t *testing.T) {
	for _, name := range []string{"aggregate", "sort", "joins in a row"} {
		c := connect(t, "memory_limit", "100MB")
		want := lines(t, c, largeQueries[name])
		query, run := start(t, c, largeQueries[name])

		var asker sync.WaitGroup
		done := make(chan struct{})
		asker.Go(func() {
			for {
				select {
				case <-done:
					return
				case <-time.After(time.Millisecond):
					_, err := run.Spill(math.MaxInt64)
					assert.True(t, err == nil || errs.Canceled.Matches(err), "%v", err)
				}
			}
		})

		got, err := sql.Collect(query, run)
		close(done)
		asker.Wait()
		require.NoError(t, err)
		assert.Equal(t, want, got.Lines())
	}
}

func TestMemoryComesBackAfterAnyBatch(t *testing.T) {
	const rows = 100_000
	for _, statement := range []string{
		"SELECT id, concat('a text that fills batches soon ', id) FROM range(100000) ORDER BY -id",
		"SELECT id, max(concat('a text that fills batches soon ', id)) FROM range(100000) GROUP BY id",
	} {
		_, run := start(t, connect(t, "threads", "1"), statement)

		seen, batches := map[int64]bool{}, 0
		for batch, err := run.Next(); batch != nil || err != nil; batch, err = run.Next() {
			require.NoError(t, err)
			for row, id := range batch.Column(0).(*array.Int64).Int64Values() {
				if seen[id] || !strings.HasSuffix(batch.Column(1).ValueStr(row), " "+strconv.FormatInt(id, 10)) {
					t.Fatalf("the row of %d is repeated or wrong", id)
				}
				seen[id] = true
			}
			batch.Release()

			if batches++; batches == 2 {
				freed, err := run.Spill(1)
				require.NoError(t, err)
				assert.Greater(t, freed, int64(4<<20))
			}
		}
		assert.Len(t, seen, rows)
	}
}

func TestAClosedRunLeavesNoFile(t *testing.T) {
	folder := t.TempDir()
	_, run := start(t, connect(t, "memory_limit", "1MB", "temp_dir", folder), "SELECT id FROM range(400000) ORDER BY -id")

	batch, err := run.Next()
	require.NoError(t, err)
	batch.Release()
	assert.Positive(t, openIn(t, folder))

	run.Close()
	assert.Zero(t, openIn(t, folder))
}

func TestWhatCannotSpillNamesItselfAndTheSetting(t *testing.T) {
	c := connect(t, "memory_limit", "1MB")
	_, err := sql.Ask(c, "SELECT median(id) FROM range(10000000)")

	assert.True(t, errs.OutOfMemory.Matches(err))
	assert.Regexp(t, "aggregate .* memory_limit", err.Error())
	assert.Equal(t, []string{"1"}, lines(t, c, "SELECT count(*) FROM range(1)"))
}
