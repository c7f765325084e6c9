package fusion_test

import (
	"fmt"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fuseline/detour"
	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/fusion"
	"fuseline/tests/sql"
)

func TestTheRowsBeforeAnErrorAreDelivered(t *testing.T) {
	c := connect(t, "threads", "4")

	answer, err := sql.Ask(c, "SELECT id, 1 div (id - 700000) FROM range(2000000) WHERE id % 1000 = 0")
	assert.True(t, errs.DivideByZero.Matches(err))
	assert.Len(t, answer.Rows, 700)

	assert.Len(t, lines(t, c, "SELECT 1 div (id - 5) FROM range(9) LIMIT 5"), 5)
	assert.Len(t, lines(t, c, "SELECT id FROM range(2) UNION ALL SELECT 1 div 0 LIMIT 2"), 2)
}

func TestALimitEndsAnEndlessScan(t *testing.T) {
	got := lines(t, connect(t), "SELECT * FROM (SELECT id FROM range(9000000000000000000) LIMIT 2 OFFSET 5) UNION ALL SELECT 9")
	assert.Equal(t, []string{"5", "6", "9"}, got)
}

func TestAStepIsSuspendedBetweenBatches(t *testing.T) {
	_, run := start(t, connect(t), "SELECT a.id, explode(array(1, b.id)) FROM range(3000000) a JOIN range(3000000) b ON a.id % 1 = b.id % 1")

	// Each call comes from a goroutine of its own. The whole result would be 18 trillion rows.
	for range 5 {
		var batch arrow.RecordBatch
		var err error
		var call sync.WaitGroup
		call.Go(func() { batch, err = run.Next() })
		call.Wait()

		require.NoError(t, err)
		assert.Less(t, batch.NumRows(), int64(100_000))
		batch.Release()
	}
}

func TestAResultThatIsNotReadHoldsItsInputBack(t *testing.T) {
	c, input := connect(t), &counting{batches: 10_000, rows: 100}
	input.register(c, "t")
	_, run := start(t, c, "SELECT x + 1 FROM t")

	for range 3 {
		batch, err := run.Next()
		require.NoError(t, err)
		batch.Release()
	}
	assert.Less(t, input.served.Load(), int64(30))
}

func TestAOneShotInputIsSpooledWithinARunButNotReplayed(t *testing.T) {
	c := connect(t)
	(&counting{batches: 3, rows: 2}).register(c, "t")

	assert.Equal(t, []string{"0", "1", "2", "3", "4", "5", "40", "50"}, lines(t, c, "SELECT x FROM t UNION ALL SELECT x * 10 FROM t WHERE x > 3"))
	_, err := sql.Ask(c, "SELECT x FROM t")
	assert.ErrorContains(t, err, "once")
}

func TestCancelAndCloseLeaveNoGoroutine(t *testing.T) {
	before := runtime.NumGoroutine()
	c := connect(t, "threads", "4")

	for _, statement := range []string{
		"SELECT sum(f(id)) FROM range(9000000000000000000)",
		"SELECT id FROM range(9000000000000000000) WHERE f(id) < 0",
	} {
		var run *fusion.Run
		c.RegisterFunction(&plan.HostFunction{Name: "f", Returns: types.BigInt, Deterministic: true},
			hostFunc(func(_ detour.Site, args arrow.RecordBatch) (arrow.Array, error) {
				go run.Cancel()
				args.Column(0).Retain()
				return args.Column(0), nil
			}))
		_, run = start(t, c, statement)

		for range 2 {
			_, err := run.Next()
			assert.True(t, errs.Canceled.Matches(err), err)
		}
	}

	newSpy(c, true)
	_, run := start(t, c, "SELECT f(id) FROM range(9000000000000000000)")
	batch, err := run.Next()
	require.NoError(t, err)
	batch.Release()
	run.Close()

	for tries := 0; runtime.NumGoroutine() > before && tries < 5000; tries++ {
		time.Sleep(time.Millisecond)
	}
	assert.LessOrEqual(t, runtime.NumGoroutine(), before)
}

func TestAPanicIsAnError(t *testing.T) {
	c := connect(t)
	c.RegisterFunction(&plan.HostFunction{Name: "f", Returns: types.BigInt, Deterministic: true},
		hostFunc(func(detour.Site, arrow.RecordBatch) (arrow.Array, error) { panic("a bug") }))

	for _, statement := range []string{"SELECT f(id) FROM range(1000000)", "SELECT sum(f(id)) FROM range(1000000)"} {
		_, err := sql.Ask(c, statement)
		assert.True(t, errs.Internal.Matches(err), err)
	}
}

func TestOneQueryServesManyRunsAtOnce(t *testing.T) {
	query, err := connect(t).PrepareSQL("SELECT sum(id), max(spark_partition_id) FROM (SELECT *, spark_partition_id() AS spark_partition_id FROM range(100) WHERE id < :n)",
		map[string]plan.Expr{"n": &plan.Param{Name: "n", T: types.BigInt}})
	require.NoError(t, err)

	var runs sync.WaitGroup
	for n, want := range map[int64]string{3: "3 | 3", 5: "10 | 5", 11: "55 | 11"} {
		runs.Go(func() {
			run, err := query.Start(fusion.Bindings{Parameters: map[string]*plan.Literal{"n": plan.NewLiteral(n, types.BigInt)}, Partition: int(n)})
			if assert.NoError(t, err) {
				answer, err := sql.Collect(query, run)
				assert.NoError(t, err)
				assert.Equal(t, []string{want}, answer.Lines())
			}
		})
	}
	runs.Wait()

	_, err = query.Start(fusion.Bindings{})
	assert.ErrorContains(t, err, "no value for the parameter n")
	_, err = query.Start(fusion.Bindings{Parameters: map[string]*plan.Literal{"n": plan.NewLiteral("3", types.String)}})
	assert.ErrorContains(t, err, "prepared as BIGINT, but the run gave STRING")
}

func TestBadSettingsAreNamed(t *testing.T) {
	for name, value := range map[string]string{"threads": "0", "ansi": "maybe", "timezone": "Mars/Olympus", "memory_limit": "lots", "thread": "2"} {
		_, err := fusion.Connect(map[string]string{name: value})
		assert.True(t, errs.InvalidOption.Matches(err))
		assert.ErrorContains(t, err, name)
	}
}

func TestAViewKeepsOnlyTheRelationsThatItNames(t *testing.T) {
	c := connect(t)
	registerNumbers(c, 3)
	lines(t, c, "CREATE TEMPORARY VIEW other AS SELECT 1")
	lines(t, c, "CREATE TEMPORARY VIEW v AS SELECT sum(x) FROM numbers")
	registerNumbers(c, 5)

	assert.Len(t, c.Catalog().Relation("v").View.Catalog.Relations(), 1)
	assert.Equal(t, []string{"3"}, lines(t, c, "SELECT * FROM v"))
}

func TestAnExpressionThatDoublesAtEachLevelIsRefused(t *testing.T) {
	for _, form := range []string{"nullif(%s, 1)", "CAST(%s BETWEEN 1 AND 2 AS INT)", "CASE %s WHEN 1 THEN 2 WHEN 2 THEN 1 END"} {
		nested := "id"
		for range 60 {
			nested = fmt.Sprintf(form, nested)
		}

		_, err := sql.Ask(connect(t), "SELECT "+nested+" FROM range(2)")
		assert.True(t, errs.LimitExceeded.Matches(err), "%s: %v", form, err)
	}
}
