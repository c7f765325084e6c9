package property

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"fuseline/detour"
	"fuseline/engine/arrowio"
	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/fusion"
	"fuseline/tests/sql"
)

// TestMain fixes the seed. For a longer search, pass -rapid.seed and -rapid.checks.
func TestMain(m *testing.M) {
	checks := cmp.Or(os.Getenv("RAPID_CHECKS"), "300")
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": checks, "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// trial is one table and one query.
type trial struct {
	generator
	table   table
	ansi    string
	query   *expr
	ordered bool
}

func drawTrial(t *rapid.T) *trial {
	tr := &trial{table: drawTable(t), ansi: fmt.Sprint(rapid.Bool().Draw(t, "ansi"))}
	tr.generator = generator{T: t, fields: tr.table.fields}
	tr.query, tr.ordered = tr.generator.query()
	t.Log(tr.query)
	return tr
}

func (tr *trial) connect(options map[string]string) *fusion.Connection {
	options["ansi"] = tr.ansi
	c, err := fusion.Connect(options)
	require.NoError(tr, err)
	c.RegisterTable("t", tr.table.source)
	return c
}

// outcome is the rows of a query, and the error after them.
type outcome struct {
	sql.Answer
	err error
}

func (tr *trial) ask(c *fusion.Connection, statement string) (o outcome) {
	o.Answer, o.err = sql.Ask(c, statement)
	require.False(tr, errs.Internal.Matches(o.err), "%v", o.err)
	return o
}

// requireSame compares two outcomes. Where rows are in order the first to fail is defined, and so are those before it.
func (tr *trial) requireSame(want, got outcome, what any) {
	require.Equal(tr, want.err == nil, got.err == nil, "%v: got %v, want %v", what, got.err, want.err)
	if want.err == nil || tr.ordered {
		require.Empty(tr, got.Difference(want.Rows, tr.ordered), what)
	}
}

func TestSettingsDoNotChangeAResult(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tr := drawTrial(t)
		want := tr.ask(tr.connect(map[string]string{"threads": "1"}), tr.query.String())
		require.NotEmpty(t, want.Fields, "the query is not valid: %v", want.err)

		for _, options := range []map[string]string{
			{"threads": "1", "union_fusion": "false"},
			{"threads": "1", "simd": "false"},
			{"threads": "4"},
			{"threads": "3", "union_fusion": "false", "internal.tile_rows": "5"},
			{"threads": "2", "internal.tile_rows": "70", "internal.tile_bytes": "20"},
			{"threads": "2", "memory_limit": "1"},
			{"threads": "3", "memory_limit": "1", "union_fusion": "false", "internal.tile_rows": "70"},
		} {
			got := tr.ask(tr.connect(options), tr.query.String())
			tr.requireSame(want, got, options)

			if isStream := !strings.Contains(tr.query.format, "ORDER"); want.err != nil && tr.ordered && isStream {
				require.Equal(t, errs.From(want.err).Condition, errs.From(got.err).Condition, options)
			}
		}
	})
}

func TestADetourThatComputesTheSameChangesNothing(t *testing.T) {
	trials, oneFailed := 0, 0
	rapid.Check(t, func(t *rapid.T) {
		tr := drawTrial(t)
		if len(tr.inner) == 0 {
			t.Skip("nothing to replace")
		}
		c := tr.connect(map[string]string{"threads": "2"})

		calls := map[*expr]string{}
		for i, e := range rapid.SliceOfN(rapid.SampledFrom(tr.inner), 1, 3).Draw(t, "replaced") {
			calls[e] = tr.registerDetour(c, fmt.Sprint("detour", i), e)
		}
		statement := tr.query.text(func(e *expr) string { return calls[e] })
		t.Log(statement)

		want, got := tr.ask(c, tr.query.String()), tr.ask(c, statement)
		trials++
		switch {
		case (want.err == nil) != (got.err == nil):
			oneFailed++
			require.Equal(t, "true", tr.ansi, "got %v, want %v", got.err, want.err)
		case want.err == nil:
			tr.requireSame(want, got, statement)
		}

		if both := min(len(want.Rows), len(got.Rows)); tr.ordered {
			got.Rows = got.Rows[:both]
			require.Empty(t, got.Difference(want.Rows[:both], true))
		}
	})

	// A query may succeed although it holds a value that fails, if the result does not need it. A detour is a guard's
	// concern where the same expression natively may not be, so the two are spared different values, but only rarely.
	t.Logf("%d of %d trials failed on one side only", oneFailed, trials)
	require.Less(t, oneFailed*50, trials)
}

var columnName = regexp.MustCompile(`\bc\d+\b`)

// registerDetour adds a host function that computes e, in a query of its own, and returns a call of it.
func (tr *trial) registerDetour(c *fusion.Connection, name string, e *expr) string {
	columns := slices.Compact(slices.Sorted(slices.Values(append(columnName.FindAllString(e.String(), -1), "c0"))))
	list := strings.Join(columns, ", ")

	typed, err := c.PrepareSQL("SELECT "+e.String()+" FROM t", nil)
	require.NoError(tr, err)
	result := typed.Schema()[0].Type

	c.RegisterFunction(&plan.HostFunction{Name: name, Returns: result, Deterministic: true}, &nested{
		tr.connect(map[string]string{"threads": "1"}), "SELECT " + e.String() + " FROM arguments AS a(" + list + ")", result,
	})
	return name + "(" + list + ")"
}

// nested is a host function that runs a query over its arguments.
type nested struct {
	connection *fusion.Connection
	statement  string
	result     *types.Type
}

func (n *nested) Call(_ detour.Site, args arrow.RecordBatch) (arrow.Array, error) {
	args.Retain()
	n.connection.RegisterTable("arguments", arrowio.NewBatchTable(args.Schema(), []arrow.RecordBatch{args}))
	query, err := n.connection.PrepareSQL(n.statement, nil)
	if err != nil {
		return nil, err
	}
	run, err := query.Start(fusion.Bindings{})
	if err != nil {
		return nil, err
	}
	defer run.Close()

	parts := []arrow.Array{array.MakeArrayOfNull(memory.DefaultAllocator, arrowio.DataType(n.result), 0)}
	for {
		batch, failure := run.Next()
		if batch == nil {
			answer, err := array.Concatenate(parts, memory.DefaultAllocator)
			if err != nil {
				return nil, err
			}
			return answer, failure
		}
		parts = append(parts, batch.Column(0))
	}
}
