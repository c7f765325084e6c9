package fusion_test

import (
	"encoding/json"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/stretchr/testify/require"

	"fuseline/detour"
	"fuseline/engine/arrowio"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/fusion"
	"fuseline/tests/sql"
)

func connect(t *testing.T, options ...string) *fusion.Connection {
	settings := map[string]string{"threads": "3"}
	for i := 0; i < len(options); i += 2 {
		settings[options[i]] = options[i+1]
	}
	connection, err := fusion.Connect(settings)
	require.NoError(t, err)
	return connection
}

func start(t *testing.T, c *fusion.Connection, statement string) (*fusion.Query, *fusion.Run) {
	query, err := c.PrepareSQL(statement, nil)
	require.NoError(t, err)
	run, err := query.Start(fusion.Bindings{})
	require.NoError(t, err)
	t.Cleanup(run.Close)
	return query, run
}

func lines(t *testing.T, c *fusion.Connection, statement string) []string {
	answer, err := sql.Ask(c, statement)
	require.NoError(t, err)
	return answer.Lines()
}

type profile struct {
	Stages []struct {
		Sink  string
		Steps []step
	}
}

type step struct {
	Kind     string
	Rows     int64
	RowsIn   []int64 `json:"rows_in"`
	Program  int
	Branches []struct{ Rows int64 }
	Detours  []struct{ Calls, Rows int64 }
}

func profiled(t *testing.T, c *fusion.Connection, statement string) (p profile) {
	query, run := start(t, c, statement)
	_, err := sql.Collect(query, run)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(run.Profile(), &p))
	return p
}

func (p profile) steps(kind string) (steps []step) {
	for _, stage := range p.Stages {
		for _, s := range stage.Steps {
			if s.Kind == kind {
				steps = append(steps, s)
			}
		}
	}
	return steps
}

func bigints(values ...int64) arrow.Array {
	builder := array.NewInt64Builder(memory.DefaultAllocator)
	builder.AppendValues(values, nil)
	return builder.NewArray()
}

func batchOf(column arrow.Array) arrow.RecordBatch {
	schema := arrow.NewSchema([]arrow.Field{{Name: "x", Type: column.DataType(), Nullable: true}}, nil)
	return array.NewRecordBatch(schema, []arrow.Array{column}, int64(column.Len()))
}

// counting is a stream of batches of 0, 1, 2 and so on, in a column x.
type counting struct {
	batches, rows int
	served        atomic.Int64
	onNext        func()
}

func (s *counting) Next() (arrow.RecordBatch, error) {
	if s.onNext != nil {
		s.onNext()
	}
	first := int(s.served.Load())
	if first == s.batches {
		return nil, nil
	}
	s.served.Add(1)

	values := make([]int64, s.rows)
	for i := range values {
		values[i] = int64(first*s.rows + i)
	}
	return batchOf(bigints(values...)), nil
}

func (s *counting) Close() {}

func (s *counting) register(c *fusion.Connection, name string) {
	c.RegisterTable(name, arrowio.NewStreamTable(batchOf(bigints()).Schema(), s, -1))
}

type hostFunc func(detour.Site, arrow.RecordBatch) (arrow.Array, error)

func (f hostFunc) Call(site detour.Site, args arrow.RecordBatch) (arrow.Array, error) {
	return f(site, args)
}

// spy is a host function f that gives its bigint argument back, and remembers what it saw.
type spy struct {
	mu    sync.Mutex
	seen  []int64
	sites []detour.Site
}

func newSpy(c *fusion.Connection, deterministic bool) *spy {
	s := &spy{}
	c.RegisterFunction(&plan.HostFunction{
		Name: "f", Params: []*types.Type{types.BigInt}, Returns: types.BigInt, Deterministic: deterministic,
	}, s)
	return s
}

func (s *spy) Call(site detour.Site, args arrow.RecordBatch) (arrow.Array, error) {
	s.mu.Lock()
	defer s.mu.Unlock()

	s.seen, s.sites = append(s.seen, args.Column(0).(*array.Int64).Int64Values()...), append(s.sites, site)
	args.Column(0).Retain()
	return args.Column(0), nil
}
