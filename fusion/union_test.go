package fusion_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fuseline/engine/arrowio"
	"fuseline/fusion"
)

func unionOf(n int, branch func(i int) string) string {
	branches := make([]string, n)
	for i := range branches {
		branches[i] = branch(i)
	}
	return "(" + strings.Join(branches, " UNION ALL ") + ")"
}

func registerNumbers(c *fusion.Connection, n int) {
	values := make([]int64, n)
	for i := range values {
		values[i] = int64(i)
	}
	batch := batchOf(bigints(values...))
	c.RegisterTable("numbers", arrowio.NewBatchTable(batch.Schema(), []arrow.RecordBatch{batch}))
}

func TestAUnionIsOneStageWithWhatIsAboveIt(t *testing.T) {
	nested := `SELECT v + 1 FROM (
		SELECT v * 2 AS v FROM (SELECT id AS v FROM range(3) UNION ALL SELECT id FROM range(4)) WHERE v > 0
		UNION ALL SELECT explode(array(id, id)) FROM range(2))`

	fused := profiled(t, connect(t), nested)
	assert.Len(t, fused.Stages, 1)
	assert.Len(t, fused.steps("scan"), 3)

	unfused := profiled(t, connect(t, "union_fusion", "false"), nested)
	assert.Len(t, unfused.Stages, 5)
	assert.Equal(t, "hand-over", unfused.Stages[0].Sink)
}

func TestABranchMayHoldAJoin(t *testing.T) {
	p := profiled(t, connect(t), "SELECT a.id FROM range(9) a FULL JOIN range(3) b ON a.id = b.id UNION ALL SELECT 1")

	require.Len(t, p.Stages, 2)
	assert.Equal(t, "join table", p.Stages[0].Sink)
	assert.EqualValues(t, 10, p.steps("union")[0].Rows)
}

func TestBranchesThatDifferInLiteralsShareAProgram(t *testing.T) {
	p := profiled(t, connect(t), "SELECT v * 3 FROM "+unionOf(50, func(i int) string {
		return fmt.Sprintf("SELECT id + %d AS v FROM range(%d) WHERE id > %d", 1000+i, 60+i, i)
	}))

	programs := map[int]int{}
	for _, s := range p.steps("program") {
		programs[s.Program]++
	}
	assert.Equal(t, map[int]int{0: 50, 1: 1}, programs)
	assert.EqualValues(t, 50*59, p.steps("union")[0].Rows)
}

func TestBranchesWithLambdasAndLongListsShareAProgram(t *testing.T) {
	c := connect(t)
	query := "SELECT v FROM " + unionOf(3, func(i int) string {
		list := strings.Repeat("77, 78, 79, ", 3+i) + fmt.Sprint(i)
		return fmt.Sprintf("SELECT aggregate(array(id, 5), %dL, (sum, x) -> sum + x * %d + id) AS v "+
			"FROM range(9) WHERE id IN (%s)", 1000*(i+1), 10*(i+1), list)
	})

	programs := map[int]int{}
	for _, s := range profiled(t, c, query).steps("program") {
		programs[s.Program]++
	}
	assert.Equal(t, 3, programs[0])
	assert.Equal(t, []string{"1050", "2122", "3214"}, lines(t, c, query))
}

func TestAUnionCountsTheRowsOfEachBranch(t *testing.T) {
	union := `SELECT id FROM range(7)
		UNION ALL SELECT a.id FROM range(10) a FULL JOIN range(5, 25) b ON a.id = b.id
		UNION ALL SELECT id FROM range(100) WHERE id < 0`

	for _, fused := range []string{"true", "false"} {
		p := profiled(t, connect(t, "union_fusion", fused), union)
		assert.Equal(t, []int64{7, 25, 0}, p.steps("union")[0].RowsIn)
	}
}

func TestBranchesOverOneTableReadItOnce(t *testing.T) {
	c := connect(t)
	registerNumbers(c, 6000)
	union := unionOf(3, func(i int) string {
		return fmt.Sprintf("SELECT %d AS k, 60 div (x %% 6) AS v FROM numbers WHERE x %% 6 > %d", i, i)
	})

	p := profiled(t, c, "SELECT k, sum(v) FROM "+union+" GROUP BY k")
	require.Len(t, p.steps("scan"), 1)
	assert.EqualValues(t, 6000, p.steps("scan")[0].Rows)

	var rows []int64
	for _, s := range p.steps("program") {
		for _, branch := range s.Branches {
			rows = append(rows, branch.Rows)
		}
	}
	assert.Equal(t, []int64{5000, 4000, 3000}, rows)
	assert.Equal(t, rows, p.steps("union")[0].RowsIn)
	assert.Equal(t, []string{"0 | 137000", "1 | 77000", "2 | 47000"}, lines(t, c, "SELECT k, sum(v) FROM "+union+" GROUP BY k ORDER BY k"))

	for _, ordered := range []string{
		"SELECT * FROM " + union,
		"SELECT sum(v) FROM (SELECT * FROM " + union + " LIMIT 11000)",
		"SELECT first(v) FROM " + union,
		"SELECT sum(v) FROM " + union + " WHERE rand(1) < 0.5",
	} {
		assert.Len(t, profiled(t, c, ordered).steps("scan"), 3, ordered)
	}
}

func TestABranchSeesItsOwnPartitions(t *testing.T) {
	branch := "SELECT spark_partition_id() AS p, monotonically_increasing_id() AS m, rand(7) AS r FROM range(0, 4, 1, 2)"

	for _, fused := range []string{"true", "false"} {
		c := connect(t, "union_fusion", fused)
		alone := lines(t, c, branch)
		assert.Equal(t, append(alone, alone...), lines(t, c, branch+" UNION ALL "+branch))
		assert.Equal(t, []string{"0 | 0", "0 | 0", "1 | 1", "1 | 1", "0 | 2", "0 | 2", "1 | 3", "1 | 3"},
			lines(t, c, "SELECT p, spark_partition_id() FROM ("+branch+" UNION ALL "+branch+")"))
	}
}

func TestRowsKeepTheirOrderOnManyThreads(t *testing.T) {
	got := lines(t, connect(t, "threads", "4"), "SELECT id FROM "+unionOf(8, func(i int) string {
		return fmt.Sprintf("SELECT id FROM range(%d, %d)", i*300_000, (i+1)*300_000)
	})+" WHERE id % 1000 = 0")

	require.Len(t, got, 2400)
	for i, line := range got {
		require.Equal(t, fmt.Sprint(i*1000), line)
	}
}

func TestOnlyTheColumnsNeededAboveAreComputed(t *testing.T) {
	c := connect(t)
	f := newSpy(c, true)

	assert.Equal(t, []string{"3"}, lines(t, c, "SELECT sum(a) FROM (SELECT id AS a, f(id) FROM range(3) UNION ALL SELECT 0, 1 / 0)"))
	assert.Empty(t, f.seen)
}

func TestAHundredThousandBranches(t *testing.T) {
	assert.Equal(t, []string{"100000 | 4999950000"}, lines(t, connect(t), "SELECT count(*), sum(v) FROM "+unionOf(100_000, func(i int) string {
		return fmt.Sprintf("SELECT id + %d AS v FROM range(1)", i)
	})))
}

func TestTheArmsOfASharedScanKeepTheirOwnGuardsHoweverManyThereAre(t *testing.T) {
	c := connect(t)
	registerNumbers(c, 3)
	statement := "SELECT sum(q) FROM " + unionOf(41, func(i int) string {
		if i == 40 {
			return "SELECT if(x = 0, 0, 10 div x) AS q FROM numbers"
		}
		return "SELECT 10 div x AS q FROM numbers WHERE x % 3 > 0"
	})

	assert.Equal(t, []string{"615"}, lines(t, c, statement))
}

func TestAggregatesThatShareAScanKeepTheirOwnGuards(t *testing.T) {
	c := connect(t)
	registerNumbers(c, 3)

	assert.Equal(t, []string{"2 | 3"}, lines(t, c, `SELECT
		(SELECT count(*) FILTER (WHERE 10 / x > 1) FROM numbers WHERE nullif(x, 0) > 0),
		(SELECT count(*) FROM numbers WHERE x >= 0)`))
}
