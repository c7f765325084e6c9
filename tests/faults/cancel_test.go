package faults

import (
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fuseline/engine/arrowio"
	"fuseline/engine/cancel"
	"fuseline/engine/errs"
	"fuseline/engine/source"
	"fuseline/engine/types"
	"fuseline/fusion"
	"fuseline/tests/sql"
)

const forever = "range(1000000000000000)"

// endless are queries that would each take from many minutes to years, most of them within one tile.
var endless = map[string]string{
	"a filter that passes nothing": "SELECT id FROM " + forever + " WHERE id % 7 > 7",
	"an offset":                    "SELECT id FROM " + forever + " LIMIT 1 OFFSET 2000000000",
	"empty batches":                "SELECT x FROM empty",
	"a cross join":                 "SELECT count(*) FROM range(1000000) a, range(1000000) b, range(1000000) c",
	"a join without output":        "SELECT * FROM range(2000000) a JOIN range(2000000) b ON a.id + b.id < 0",
	"an anti join":                 "SELECT * FROM range(2000000) a ANTI JOIN range(2000000) b ON a.id + b.id >= a.id * 3",
	"a recursion": `WITH RECURSIVE r(n) MAX RECURSION LEVEL 2000000000 AS (SELECT 1 UNION ALL SELECT n FROM r)
		SELECT n FROM r LIMIT 2000000000`,
	"generators": `SELECT count(*) FROM range(99999) LATERAL VIEW explode(sequence(id, id + 999)) AS a
		LATERAL VIEW explode(sequence(a, a + 999)) AS b LATERAL VIEW explode(sequence(b, b + 999)) AS c`,
	"window frames": `SELECT max(m) FROM (SELECT size(collect_set(id)
		OVER (ORDER BY id ROWS BETWEEN CURRENT ROW AND 100000 FOLLOWING)) AS m FROM range(200000))`,

	"an edit distance": "SELECT levenshtein(repeat('a', 2000000 + int(id)), repeat('b', 2000000)) FROM range(2)",
	"lambdas": `SELECT exists(sequence(id, 99999), a -> exists(sequence(a, 99999), b -> exists(sequence(b, 99999), c -> c < 0)))
		FROM range(1)`,
	"a comparator":  "SELECT array_sort(sequence(id, 999999), (a, b) -> levenshtein(space(9999 + int(a - a)), space(9999))) FROM range(1)",
	"backtracking":  "SELECT concat(repeat('a', 22), id) RLIKE '^(?=a)(a|aa|a)+$' FROM range(100000)",
	"a long search": `SELECT concat(repeat('ab', 5000000), id) RLIKE concat(repeat('[ab]{900}', 20), 'c') FROM range(1)`,
	"a LIKE":        "SELECT repeat('a', 2000000) LIKE concat('%', repeat('a_', 100000), 'b', id, '%') FROM range(2)",

	"folding a constant":    "SELECT levenshtein(repeat('a', 2000000), repeat('b', 2000000))",
	"a constant that moves": "SELECT * FROM (SELECT id, space(2000000) AS s FROM range(1)) WHERE levenshtein(s, s) > id",
	"a constant argument":   "SELECT id FROM range(1) LIMIT levenshtein(repeat('a', 2000000), repeat('b', 2000000))",
	"a view of a constant":  "CREATE TEMP VIEW v AS SELECT 1 LIMIT levenshtein(repeat('a', 2000000), repeat('b', 2000000))",
}

// askUntil runs a statement, and gives what cancels it to whoever will.
func askUntil(t *testing.T, c *fusion.Connection, statement string, arrange func(cancel func())) error {
	var preparing cancel.Flag
	var running atomic.Pointer[fusion.Run]
	arrange(func() {
		if preparing.Cancel(); running.Load() != nil {
			running.Load().Cancel()
		}
	})

	ended := make(chan error)
	go func() {
		query, err := c.Until(&preparing).PrepareSQL(statement, nil)
		var run *fusion.Run
		if err == nil {
			run, err = query.Start(fusion.Bindings{})
		}
		if err == nil {
			if running.Store(run); preparing.IsRaised() {
				run.Cancel()
			}
			_, err = sql.Collect(query, run)
		}
		ended <- err
	}()

	select {
	case err := <-ended:
		return err
	case <-time.After(patience):
		require.FailNow(t, "The query did not end.")
		return nil
	}
}

func TestACancelEndsWhatWouldNeverEnd(t *testing.T) {
	in := install(t)

	for name, statement := range endless {
		for _, threads := range []string{"1", "3"} {
			t.Run(name+" on "+threads, func(t *testing.T) {
				c, err := fusion.Connect(map[string]string{"threads": threads})
				require.NoError(t, err)
				c.RegisterTable("empty", in.newSource(-1, 0))

				// The outcome is the same if the query has not reached its long loop by then.
				err = askUntil(t, c, statement, func(cancel func()) { time.AfterFunc(100*time.Millisecond, cancel) })
				require.True(t, errs.Canceled.Matches(err), "%v", err)
				assert.Zero(t, in.reserved())
				assert.Nil(t, c.Catalog().Relation("v"))
			})
		}
	}
}

func TestACancelDoesNotWaitForAPatternToGiveUp(t *testing.T) {
	c, err := fusion.Connect(nil)
	require.NoError(t, err)

	for _, call := range []string{"s RLIKE '(?=a)(a|aa|a)+b'", "parse_url(s, 'QUERY', '(?=a)(a|aa|a)+b')"} {
		start := time.Now()
		statement := "SELECT " + call + " FROM (SELECT concat('/?', repeat('a', 99), id, 'b=') AS s FROM range(1))"
		err := askUntil(t, c, statement, func(cancel func()) { time.AfterFunc(100*time.Millisecond, cancel) })

		require.True(t, errs.Canceled.Matches(err), "%v", err)
		assert.Less(t, time.Since(start), 4*time.Second, "%s gives up after five seconds", call)
	}
}

// emptyBlocks is a stream of many batches without rows, which cancels its run when it is asked for one.
type emptyBlocks struct {
	run   *fusion.Run
	asked int
}

var blockFields = []types.Field{{Name: "block", Type: types.Binary}}

func (s *emptyBlocks) Next() (arrow.RecordBatch, error) {
	s.run.Cancel()
	if s.asked++; s.asked == 1000 {
		return nil, nil
	}
	return arrowio.NewWriter(blockFields).Finish(), nil
}

func (*emptyBlocks) Close() {}

func TestNoMoreBlocksAreAskedForAfterACancel(t *testing.T) {
	c, err := fusion.Connect(map[string]string{"threads": "1"})
	require.NoError(t, err)
	query, err := c.PreparePlan([]byte(`{"version": 1, "nodes": [
		{"op": "input", "name": "in", "blocks": true, "schema": [{"name": "id", "type": "bigint"}]}]}`), nil)
	require.NoError(t, err)

	stream := &emptyBlocks{}
	blocks := arrowio.NewStreamTable(arrowio.Schema(blockFields), stream, -1)
	stream.run, err = query.Start(fusion.Bindings{Inputs: map[string]source.Table{"in": blocks}})
	require.NoError(t, err)

	_, err = sql.Collect(query, stream.run)
	assert.True(t, errs.Canceled.Matches(err), "%v", err)
	assert.Equal(t, 1, stream.asked)
}

func TestNoMoreFilesAreOpenedAfterACancel(t *testing.T) {
	in, folder := install(t), t.TempDir()

	for _, format := range []string{"parquet", "csv", "json"} {
		c, err := fusion.Connect(map[string]string{"threads": "1"})
		require.NoError(t, err)
		_, err = sql.Ask(c, fmt.Sprintf(
			"INSERT OVERWRITE DIRECTORY '%s/%s' USING %[2]s PARTITIONED BY (p) SELECT id, id AS p FROM range(40)", folder, format))
		require.NoError(t, err)

		// A scan of this reads the footers that merging would have, and finds no row in any.
		description := fmt.Appendf(nil, `{"paths": ["%s/%s"], "options": {"mergeSchema": "false", "schema": "id bigint"}}`, folder, format)
		table, err := fusion.OpenFiles(format, description, nil, nil)
		require.NoError(t, err)
		c.RegisterTable("t", table)

		for _, statement := range []string{"SELECT * FROM '" + folder + "/" + format + "'", "SELECT * FROM t WHERE id < 0"} {
			const canceledAt, slack = 20, 12
			calls := in.survey(func() {
				err = askUntil(t, c, statement, func(cancel func()) { in.arm(cancellation, canceledAt, cancel) })
			})
			assert.True(t, errs.Canceled.Matches(err), "%s: %v", statement, err)
			assert.Less(t, len(calls[localRead]), canceledAt+slack, statement)
		}
	}
}

// A worker above an unfused union claims its morsel from the stage below, where the parts of a join that has spilled
// wait for all other morsels. Those wait for the host to take their batches.
func TestAnUnfusedUnionOverJoinsOnDiskEnds(t *testing.T) {
	const union = `SELECT id FROM range(0, 100000, 1, 20)
		UNION ALL SELECT a.id FROM range(0, 60000, 1, 20) a FULL JOIN range(30000) b ON a.id * 1000003 = b.id * 1000003
		UNION ALL SELECT id + 0 FROM (SELECT id FROM range(0, 100, 1, 20)
			UNION ALL SELECT id FROM range(0, 40000, 1, 20) WHERE id * 1000003 IN (SELECT id * 2000006 FROM range(20000)))`

	for _, statement := range []string{
		union,
		"SELECT u.id FROM (" + union + ") u LEFT JOIN range(20000) c ON u.id * 1000003 = c.id * 1000003",
	} {
		c, err := fusion.Connect(map[string]string{"threads": "4", "memory_limit": "100KB", "union_fusion": "false"})
		require.NoError(t, err)

		path := t.TempDir() + "/out"
		for _, statement := range []string{statement, "INSERT OVERWRITE DIRECTORY '" + path + "' USING parquet " + statement} {
			require.NoError(t, askUntil(t, c, statement, func(func()) {}))
		}

		answer, err := sql.Ask(c, "SELECT count(*) FROM '"+path+"'")
		require.NoError(t, err)
		assert.Equal(t, []string{"180100"}, answer.Lines())
	}
}

// One key far from the others leaves them all in one bucket, which is then sorted in steps that a cancel can end.
func TestALargeSkewedSortIsInOrder(t *testing.T) {
	c, err := fusion.Connect(nil)
	require.NoError(t, err)

	answer, err := sql.Ask(c, `SELECT count_if(n = k + 1) FROM (SELECT k, row_number() OVER (ORDER BY k) AS n
		FROM (SELECT if(id = 1200000, 1000000000000, id * 7919 % 1200000) AS k FROM range(1200001)))`)
	require.NoError(t, err)
	assert.Equal(t, []string{"1200000"}, answer.Lines())
}
