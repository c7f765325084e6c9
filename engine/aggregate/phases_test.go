package aggregate

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"fuseline/engine/decimal"
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/memory"
	"fuseline/engine/operator/operatortest"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// compute returns a measure of some rows, which have a value for each of its arguments.
func compute(t require.TestingT, r random, m plan.Measure, rows []row) any {
	a := New(operatortest.Runtime(1), &plan.Aggregate{Measures: []plan.Measure{m}})
	defer a.Close()

	r.Fill(t, a, 1, plan.Types(m.Call.Args), rows)
	return r.Drain(t, a.Scan(), 1)[0][0]
}

// inPhase returns a phase of a measure that reads buffers, and the rows to give it.
func inPhase(t *rapid.T, whole plan.Measure, suffix string, layout *types.Type, buffers ...any) (plan.Measure, []row) {
	m := whole
	m.Call.Name, m.Call.Args = whole.Call.Name+suffix, nil
	for _, arg := range whole.Call.Args {
		m.Call.Args = append(m.Call.Args, plan.Null(arg.Type()))
	}
	for _, field := range layout.Fields {
		m.Call.Args = append(m.Call.Args, plan.NewColumn(field.Name, field.Type))
	}

	var rows []row
	for _, buffer := range buffers {
		rows = append(rows, append(make(row, len(whole.Call.Args)), asList(buffer)...))
	}
	return resolve(t, resolve(t, m)), rows
}

// randomMeasure returns a call of f on columns that it takes, and rows for it whose totals are exact in any order.
func randomMeasure(t *rapid.T, r random, f *Function) (plan.Measure, []row) {
	small := func() any { return operatortest.Pick[any](r, nil, 0.5, 1.0, 4.0, -2.5) }
	columns, domains := []*types.Type{types.Double}, []func() any{small}

	switch name := f.Name; {
	case strings.HasPrefix(name, "co") && name != "count" || strings.HasPrefix(name, "regr"):
		columns, domains = append(columns, types.Double), append(domains, small)
	case strings.HasSuffix(name, "_by"):
		columns = r.Types(2, true)
		domains = r.Domains(columns)
	case strings.HasPrefix(name, "bit") || slices.Contains([]string{"count", "min", "max", "first", "last"}, name):
		columns = []*types.Type{operatortest.Pick(r, types.TinyInt, types.BigInt)}
		domains = r.Domains(columns)
	case strings.HasSuffix(name, "sum") || strings.HasSuffix(name, "avg"):
		if !r.OneIn(3) {
			columns[0] = operatortest.Pick(r, types.Decimal(12, 2), types.Decimal(38, 2))
			domains[0] = func() any { return operatortest.Pick[any](r, nil, decimal.From64(r.Int64N(1e9))) }
		}
	}

	m := plan.Measure{Call: plan.Call{Name: f.Name}, IgnoreNulls: f.takesIgnoreNulls && r.OneIn(2)}
	for _, column := range columns {
		m.Call.Args = append(m.Call.Args, plan.NewColumn("c", column))
	}
	return resolve(t, m), operatortest.Rows(domains, r.IntN(30))
}

func requireSame(t require.TestingT, want, got any) {
	if x, ok := want.(float64); ok && keyText(want) != keyText(got) {
		require.InDelta(t, x, got, 1e-9)
		return
	}
	require.Equal(t, keyText(want), keyText(got))
}

func buffered() (functions []*Function) {
	for i := range Functions {
		if Functions[i].buffer != nil {
			functions = append(functions, &Functions[i])
		}
	}
	return functions
}

func TestPhasesGiveWhatTheWholeDoes(t *testing.T) {
	for _, f := range buffered() {
		t.Run(f.Name, rapid.MakeCheck(func(t *rapid.T) {
			r := operatortest.NewRandom(t)
			whole, rows := randomMeasure(t, r, f)
			partial := whole
			partial.Call.Name += "_partial"
			partial = resolve(t, partial)

			cut := r.IntN(len(rows) + 1)
			first, second := compute(t, r, partial, rows[:cut]), compute(t, r, partial, rows[cut:])
			merge, buffers := inPhase(t, whole, "_merge", partial.Call.T, first, compute(t, r, partial, nil))
			final, buffers := inPhase(t, whole, "_final", partial.Call.T, compute(t, r, merge, buffers), second)

			require.True(t, whole.Call.T.Equal(final.Call.T))
			requireSame(t, compute(t, r, whole, rows), compute(t, r, final, buffers))
		}))
	}
}

func TestADecimalSumThatOverflowedStaysLost(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r, x := operatortest.NewRandom(t), plan.NewColumn("x", types.Decimal(38, 0))
		huge := row{decimal.Pow10(37).Mul(decimal.From64(9))}

		partial := measure(t, "sum_partial", x)
		lost, empty := compute(t, r, partial, []row{huge, huge}), compute(t, r, partial, nil)
		require.Equal(t, row{nil, false}, lost)
		require.Equal(t, row{decimal.Int128{}, true}, empty)

		whole := measure(t, "sum", x)
		merge, buffers := inPhase(t, whole, "_merge", partial.Call.T, lost, empty, lost, row{huge[0], false})
		require.Equal(t, lost, compute(t, r, merge, buffers))
	})
}

func TestAPhaseRefusesAnotherBuffer(t *testing.T) {
	args := []plan.Expr{plan.Null(types.Int), plan.NewColumn("sum", types.BigInt), plan.NewColumn("n", types.BigInt)}
	err := Resolve(&function.Resolver{}, &plan.Measure{Call: plan.Call{Name: "avg_final", Args: args}})

	assert.True(t, errs.InvalidPlan.Matches(err), "got %v", err)
}

func TestAChainOfMergesIsARunningResult(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := operatortest.NewRandom(t)
		m, rows := randomMeasure(t, r, operatortest.Pick(r, buffered()...))
		states := NewStates(memory.NewBudget(0).Open("test"), &m, neverStopped)
		defer states.Close()
		require.NoError(t, states.Reset(len(rows)+1))

		// State 0 gathers the others, which have a row each.
		next := int32(1)
		for _, tile := range r.Tiles(plan.Types(m.Call.Args), rows) {
			targets := make([]int32, tile.Len)
			for row := range tile.Live.Rows() {
				targets[row], next = next, next+1
			}
			require.NoError(t, states.Update(targets, tile.Columns, tile.Live))
		}

		out := vector.New(m.Call.T)
		for i := range rows {
			require.NoError(t, states.Merge([]int32{0}, []int32{int32(i + 1)}))
			require.NoError(t, states.Results(out, 0, 1))
			requireSame(t, compute(t, r, m, rows[:i+1]), out.Get(0))
		}
	})
}
