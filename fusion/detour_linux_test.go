package fusion_test

import (
	"errors"
	"runtime"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"fuseline/detour"
	"fuseline/engine/arrowio"
	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/tests/sql"
)

func TestADetourSeesOnlyRowsThatPassItsGuards(t *testing.T) {
	for _, statement := range []string{
		"SELECT CASE WHEN id <> 0 THEN f(id) END FROM range(3)",
		"SELECT if(id = 0, 0, f(id)) FROM range(3)",
		"SELECT id <> 0 AND f(id) > 1 FROM range(3)",
		"SELECT id = 0 OR f(id) > 1 FROM range(3)",
		"SELECT coalesce(nullif(id + 1, nullif(id + 1, 1)), f(id)) FROM range(3)",
		"SELECT nullif(id, 0) + f(id) FROM range(3)",
		"SELECT transform(filter(array(id), x -> x > 0), x -> f(x)) FROM range(3)",
		"SELECT transform(array(1), x -> transform(array(id), y -> if(y > 0, f(x * y), 0))) FROM range(3)",
		"SELECT exists(array(id, 0), x -> f(x) > 0) FROM range(1, 3)",
		"SELECT aggregate(if(id > 0, array(1), NULL), f(id), (sum, x) -> sum + x) FROM range(3)",
		"SELECT id FROM range(3) WHERE id <> 0 AND f(id) > 0",
		"SELECT v FROM (SELECT id, f(id) AS v FROM range(3)) WHERE id > 0",
		"SELECT v, v + 1 FROM (SELECT id, f(id) AS v FROM range(3) WHERE id > 0) WHERE v > 0",
		"SELECT v FROM (SELECT id, f(id) AS v FROM range(3)) a JOIN range(1, 9) b ON a.id = b.id",
		"SELECT a.id FROM range(3) a JOIN range(1, 9) b ON a.id = b.id WHERE f(a.id) > 0",
		"SELECT a.id FROM range(3) a LEFT JOIN range(1, 9) b ON a.id = b.id AND f(a.id) > 0",
		"SELECT sum(f(id)) FILTER (WHERE id > 0) FROM range(3)",
		"SELECT count(*) FROM range(3) WHERE id > 0 GROUP BY f(id)",
		"SELECT id FROM range(3) WHERE id > 0 ORDER BY f(id)",
		"SELECT sum(f(id)) OVER (ORDER BY id) FROM range(3) WHERE id > 0",
		"SELECT v FROM (SELECT id, f(id) AS v FROM range(2) UNION ALL SELECT id, f(id) FROM range(0, 3, 2)) WHERE id > 0",
	} {
		c := connect(t)
		f := newSpy(c, true)
		lines(t, c, statement)
		assert.ElementsMatch(t, []int64{1, 2}, f.seen, statement)
	}
}

func TestOnlyTheValuesOfItsArgumentsCross(t *testing.T) {
	c := connect(t)
	f := newSpy(c, true)

	assert.Equal(t, []string{"41", "43"}, lines(t, c, "SELECT f(id * 2 + (SELECT max(id) FROM range(41))) + 1 FROM range(2)"))
	assert.Equal(t, []int64{40, 42}, f.seen)
}

func TestADictionaryIsAskedOncePerLiveValue(t *testing.T) {
	codes := array.NewInt32Builder(memory.DefaultAllocator)
	for row := range 50_000 {
		codes.Append(int32(row % 4))
	}
	kind := &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int32, ValueType: arrow.PrimitiveTypes.Int64}
	batch := batchOf(array.NewDictionaryArray(kind, codes.NewArray(), bigints(0, 10, 20, 30, 40)))

	for deterministic, calls := range map[bool]int{true: 3, false: 37_500} {
		c := connect(t, "threads", "1")
		c.RegisterTable("t", arrowio.NewBatchTable(batch.Schema(), []arrow.RecordBatch{batch}))
		f := newSpy(c, deterministic)

		assert.Equal(t, []string{"750000"}, lines(t, c, "SELECT sum(f(x)) FROM t WHERE x > 0"))
		assert.Len(t, f.seen, calls)
	}
}

func TestANondeterministicDetourIsAskedOncePerRowInOrder(t *testing.T) {
	c := connect(t)
	f := newSpy(c, false)
	lines(t, c, "SELECT v + v FROM (SELECT f(id) AS v FROM range(0, 4, 1, 2) UNION ALL SELECT f(7) FROM range(2))")

	assert.Equal(t, []int64{0, 1, 2, 3, 7, 7}, f.seen)
	assert.Equal(t, []detour.Site{{ID: 0, Fresh: true}, {ID: 0, Partition: 1, Fresh: true}, {ID: 1, Fresh: true}}, f.sites)
}

func TestTheRowsBeforeAnExceptionComeFirst(t *testing.T) {
	c, thrown := connect(t), errors.New("the host's own")
	c.RegisterFunction(&plan.HostFunction{Name: "f", Returns: types.BigInt, Deterministic: true},
		hostFunc(func(_ detour.Site, args arrow.RecordBatch) (arrow.Array, error) {
			return array.NewSlice(args.Column(0), 0, 2), thrown
		}))

	answer, err := sql.Ask(c, "SELECT f(id) FROM range(9) WHERE id % 2 = 1")
	assert.ErrorIs(t, err, thrown)
	assert.Equal(t, []string{"1", "3"}, answer.Lines())
	assert.Equal(t, []string{"0", "1"}, lines(t, c, "SELECT id FROM range(9) WHERE f(id) >= 0 LIMIT 2"))
}

func TestAProjectedDetourIsAskedOnlyForTheRowsThatALimitKeeps(t *testing.T) {
	c := connect(t)
	f := newSpy(c, true)
	lines(t, c, "SELECT f(id) FROM range(9) LIMIT 2 OFFSET 3")

	assert.Equal(t, []int64{3, 4}, f.seen)
}

func TestAWrongAnswerNamesTheFunction(t *testing.T) {
	for complaint, answer := range map[string]func() arrow.Array{
		"1 values for 3 rows":           func() arrow.Array { return bigints(1) },
		"BIGINT where INT was declared": func() arrow.Array { return bigints(1, 2, 3) },
		"no array":                      func() arrow.Array { return nil },
	} {
		c := connect(t)
		c.RegisterFunction(&plan.HostFunction{Name: "score", Returns: types.Int},
			hostFunc(func(detour.Site, arrow.RecordBatch) (arrow.Array, error) { return answer(), nil }))

		_, err := sql.Ask(c, "SELECT score(id) FROM range(3)")
		assert.True(t, errs.DetourAnswer.Matches(err))
		assert.ErrorContains(t, err, "score returned "+complaint)
	}
}

func TestTheHostIsCalledOnlyOnTheAskingThread(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	threads := map[int]int{}
	c := connect(t, "threads", "4")
	(&counting{batches: 40, rows: 20_000, onNext: func() { threads[unix.Gettid()]++ }}).register(c, "t")
	c.RegisterFunction(&plan.HostFunction{Name: "f", Returns: types.BigInt, Deterministic: true},
		hostFunc(func(_ detour.Site, args arrow.RecordBatch) (arrow.Array, error) {
			threads[unix.Gettid()]++
			args.Column(0).Retain()
			return args.Column(0), nil
		}))

	assert.Equal(t, []string{"319999600000"}, lines(t, c, "SELECT sum(f(x)) FROM t"))
	require.Len(t, threads, 1)
	assert.Greater(t, threads[unix.Gettid()], 80)
}

func TestExplainShowsADetour(t *testing.T) {
	c := connect(t)
	newSpy(c, true)
	query, _ := start(t, c, "SELECT f(id + 1) * 2 FROM range(3)")

	assert.Equal(t, 1, strings.Count(query.Explain(), "detour host:f(id + 1)"), query.Explain())
}
