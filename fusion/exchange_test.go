package fusion_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/stretchr/testify/require"

	"fuseline/engine/arrowio"
	"fuseline/engine/source"
	"fuseline/fusion"
	"fuseline/fusion/schedule"
)

// runPlan returns the batches of a plan, given as its nodes, and the run's explain.
func runPlan(t *testing.T, nodes string, inputs map[string]source.Table) (batches []arrow.RecordBatch, explain string, err error) {
	t.Helper()
	connection, err := fusion.Connect(nil)
	require.NoError(t, err)
	query, err := connection.PreparePlan([]byte(`{"version":1,"nodes":[`+nodes+`]}`), nil)
	if err != nil {
		return nil, "", err
	}
	run, err := query.Start(fusion.Bindings{Inputs: inputs})
	if err != nil {
		return nil, "", err
	}
	defer run.Close()

	for {
		batch, err := run.Next()
		if batch == nil {
			return batches, run.Explain(), err
		}
		batches = append(batches, batch)
	}
}

// exchange returns the blocks of each partition. Node 0 is the query.
func exchange(t *testing.T, query, nodes string) map[int32][][]byte {
	t.Helper()
	batches, _, err := runPlan(t, fmt.Sprintf(`{"op":"sql","text":%q},%s`, query, nodes), nil)
	require.NoError(t, err)

	blocks := map[int32][][]byte{}
	for _, batch := range batches {
		for row, partition := range batch.Column(0).(*array.Int32).Int32Values() {
			blocks[partition] = append(blocks[partition], slices.Clone(batch.Column(2).(*array.Binary).Value(row)))
		}
	}
	return blocks
}

type batchStream struct{ array.RecordReader }

func (s batchStream) Close() { s.Release() }

func (s batchStream) Next() (arrow.RecordBatch, error) {
	if !s.RecordReader.Next() {
		return nil, nil
	}
	s.RecordBatch().Retain()
	return s.RecordBatch(), nil
}

func tableOfBlocks(t *testing.T, blocks [][]byte) source.Table {
	t.Helper()
	schema := arrow.NewSchema([]arrow.Field{{Name: "block", Type: arrow.BinaryTypes.Binary}}, nil)
	builder := array.NewRecordBuilder(memory.DefaultAllocator, schema)
	builder.Field(0).(*array.BinaryBuilder).AppendValues(blocks, nil)

	reader, err := array.NewRecordReader(schema, []arrow.RecordBatch{builder.NewRecordBatch()})
	require.NoError(t, err)
	table, err := arrowio.Collect(schema, batchStream{reader})
	require.NoError(t, err)
	return table
}

const readIDs = `{"op":"input","name":"in","blocks":true,"schema":[{"name":"id","type":"bigint"}]}`

// idsOf gives -1 for NULL.
func idsOf(t *testing.T, blocks [][]byte) (ids []int64) {
	t.Helper()
	batches, _, err := runPlan(t, readIDs, map[string]source.Table{"in": tableOfBlocks(t, blocks)})
	require.NoError(t, err)

	for _, batch := range batches {
		for row, id := range batch.Column(0).(*array.Int64).Int64Values() {
			if batch.Column(0).IsNull(row) {
				id = -1
			}
			ids = append(ids, id)
		}
	}
	return ids
}

func TestAnExchangeKeepsTheOrderOfEachPartition(t *testing.T) {
	const rows = 100_003 // several times what a scatter holds
	blocks := exchange(t, fmt.Sprint("SELECT id FROM range(", rows, ")"),
		`{"op":"sql_expr","text":"int(id % 3 * 2)"},{"op":"exchange","input":0,"partitions":5,"target":1}`)

	require.Len(t, blocks, 3)
	for partition, some := range blocks {
		var want []int64
		for id := int64(partition / 2); id < rows; id += 3 {
			want = append(want, id)
		}
		require.Equal(t, want, idsOf(t, some))
	}
}

func TestAnExchangeByRangeSendsABoundToTheEarlierPartition(t *testing.T) {
	for order, want := range map[string][][]int64{
		`"nulls_first":true}],"bounds":[[2],[3]]`:                   {{-1, 1, 2}, {3, 4}, {5}},
		`"nulls_first":false}],"bounds":[[2],[3]]`:                  {{1, 2}, {3, 4}, {-1, 5}},
		`"descending":true}],"bounds":[[3],[2]]`:                    {{4, 5}, {2, 3}, {-1, 1}},
		`"descending":true,"nulls_first":true}],"bounds":[[4],[2]]`: {{-1}, {2, 3, 4, 5}, {1}},
	} {
		blocks := exchange(t, "SELECT nullif(id, 0) FROM range(6)", `{"op":"column","index":0},
			{"op":"literal","type":"bigint","value":2},{"op":"literal","type":"bigint","value":4},
			{"op":"literal","type":"bigint","value":null},
			{"op":"exchange","input":0,"partitions":3,"keys":[{"expr":1,`+order+`}`)

		for partition, ids := range want {
			require.Equal(t, ids, idsOf(t, blocks[int32(partition)]), order)
		}
	}
}

func TestAnExchangeRefusesWhatIsOutOfRangeOrDamaged(t *testing.T) {
	_, _, err := runPlan(t, `{"op":"range","end":"9"},{"op":"sql_expr","text":"int(id)"},
		{"op":"exchange","input":0,"partitions":4,"target":1}`, nil)
	require.ErrorContains(t, err, "has 4 partitions, but a row's target is 4")

	block := exchange(t, "SELECT id FROM range(100)", `{"op":"exchange","input":0,"partitions":1}`)[0][0]
	_, _, err = runPlan(t, readIDs, map[string]source.Table{"in": tableOfBlocks(t, [][]byte{block[:50]})})
	require.ErrorContains(t, err, "damaged")
}

func TestRunsShareTheJoinTableOfALastingInput(t *testing.T) {
	keeper := schedule.NewKeeper(tableOfBlocks(t,
		exchange(t, "SELECT id FROM range(1234)", `{"op":"exchange","input":0,"partitions":1}`)[0]))
	defer keeper.Close()

	join := func(end int, key string) (rows int64, built bool) {
		batches, explain, err := runPlan(t, fmt.Sprintf(`{"op":"range","start":"1000","end":"%d"},
			{"op":"input","name":"in","blocks":true,"lasting":true,"schema":[{"name":"id","type":"bigint"}]},
			{"op":"column","index":0},{"op":"sql_expr","text":%q},
			{"op":"join","left":0,"right":1,"keys":[{"left":2,"right":3}]},{"op":"planned","input":4}`, end, key),
			map[string]source.Table{"in": keeper})
		require.NoError(t, err)

		for _, batch := range batches {
			rows += batch.NumRows()
		}
		return rows, strings.Contains(strings.ReplaceAll(explain, ",", ""), "1234 rows")
	}

	for _, run := range []struct {
		end   int
		key   string
		rows  int64
		built bool
	}{{1100, "id", 100, true}, {5000, "id", 234, false}, {5000, "id + 10", 244, true}, {1050, "id + 10", 50, false}} {
		rows, built := join(run.end, run.key)
		require.Equal(t, run.rows, rows)
		require.Equal(t, run.built, built)
	}
}
