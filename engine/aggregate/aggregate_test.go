package aggregate

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"fuseline/engine/aggregate/group"
	"fuseline/engine/decimal"
	"fuseline/engine/function"
	"fuseline/engine/memory"
	"fuseline/engine/operator"
	"fuseline/engine/operator/operatortest"
	"fuseline/engine/plan"
	"fuseline/engine/source"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

type (
	random = operatortest.Random
	row    = operatortest.Row
)

// resolve returns a measure, resolved with ANSI off.
func resolve(t require.TestingT, m plan.Measure) plan.Measure {
	evaluate := func(e plan.Expr) (*plan.Literal, error) {
		literal, _ := e.(*plan.Literal)
		return literal, nil
	}
	require.NoError(t, Resolve(&function.Resolver{Env: plan.Env{Mode: plan.Legacy}, Evaluate: evaluate}, &m))
	m.As = plan.NewColumn(m.Call.Name, m.Call.T)
	return m
}

func measure(t require.TestingT, name string, args ...plan.Expr) plan.Measure {
	return resolve(t, plan.Measure{Call: plan.Call{Name: name, Args: args}})
}

func keyOf(t *types.Type) plan.Item { return plan.Pass([]*plan.Column{plan.NewColumn("k", t)})[0] }

// trial is an aggregate over random columns.
type trial struct {
	random
	node    plan.Aggregate
	domains map[plan.Expr]func() any
}

func (tr *trial) column(t *types.Type, domain func() any) *plan.Column {
	column := plan.NewColumn("c", t)
	tr.domains[column] = domain
	return column
}

func (tr *trial) anyColumn(t *types.Type) *plan.Column { return tr.column(t, tr.Domain(t)) }

// addend returns a column to add up. Its doubles have exact sums in any order.
func (tr *trial) addend() *plan.Column {
	switch tr.IntN(4) {
	case 0:
		return tr.column(types.Double, func() any { return float64(tr.IntN(1000)) / 4 })
	case 1:
		return tr.column(types.Decimal(38, 0), func() any {
			return operatortest.Pick(tr.random, decimal.From64(-7), decimal.Pow10(37).Neg(), decimal.Pow10(37))
		})
	default:
		return tr.anyColumn(operatortest.Pick(tr.random, types.TinyInt, types.Int, types.BigInt, types.Decimal(38, 2)))
	}
}

func newTrial(t *rapid.T, ordered bool) *trial {
	tr := &trial{random: operatortest.NewRandom(t), domains: map[plan.Expr]func() any{}}
	for _, key := range tr.Types(tr.IntN(4), false) {
		tr.node.Keys = append(tr.node.Keys, plan.Pass([]*plan.Column{tr.anyColumn(key)})...)
	}

	addends := []plan.Expr{tr.addend(), tr.addend()}
	values := []plan.Expr{addends[0], tr.anyColumn(tr.Type(true)), tr.anyColumn(tr.Type(true))}
	filters := []plan.Expr{nil, nil, nil, tr.anyColumn(types.Boolean)}
	names := []string{"count", "sum", "try_sum", "min", "max"}
	if ordered {
		names = append(names, "first", "last", "collect_list", "max_by")
	}

	for range tr.IntN(7) {
		m := plan.Measure{Call: plan.Call{Name: operatortest.Pick(tr.random, names...)}}
		m.Filter = operatortest.Pick(tr.random, filters...)

		from, count := values, 1
		switch m.Call.Name {
		case "count":
			count = tr.IntN(3)
		case "sum", "try_sum":
			from = addends
		case "max_by":
			count = 2
		case "first", "last":
			m.IgnoreNulls = tr.OneIn(2)
		}
		for range count {
			m.Call.Args = append(m.Call.Args, operatortest.Pick(tr.random, from...))
		}
		m.Distinct = !Lookup(m.Call.Name).Ordered && tr.OneIn(3)
		tr.node.Measures = append(tr.node.Measures, resolve(t, m))
	}
	return tr
}

// input draws rows for the node, in which some runs have equal keys.
func (tr *trial) input(n int) (columns []*types.Type, rows []row) {
	exprs := tr.node.Exprs()
	for _, e := range exprs {
		columns = append(columns, (*e).Type())
	}

	runLength := operatortest.Pick(tr.random, 1, 1, 4)
	for i := range n {
		drawn, values := map[plan.Expr]any{}, make(row, len(exprs))
		for c, e := range exprs {
			if _, ok := drawn[*e]; !ok {
				drawn[*e] = tr.domains[*e]()
			}
			values[c] = drawn[*e]
		}
		if i > 0 && !tr.OneIn(runLength) {
			copy(values, rows[i-1][:len(tr.node.Keys)])
		}
		rows = append(rows, values)
	}
	return columns, rows
}

// keyText is the same for values that are the same key.
func keyText(values ...any) string {
	var text strings.Builder
	for _, value := range values {
		switch value := value.(type) {
		case []any:
			fmt.Fprintf(&text, "[%s]", keyText(value...))
		case float32:
			fmt.Fprint(&text, value+0, ",")
		case float64:
			fmt.Fprint(&text, value+0, ",")
		case decimal.Int128:
			fmt.Fprint(&text, value.Big(), ",")
		case string:
			fmt.Fprintf(&text, "%q,", value)
		default:
			fmt.Fprint(&text, value, ",")
		}
	}
	return text.String()
}

func keyTexts(rows []row) (texts []string) {
	for _, values := range rows {
		texts = append(texts, keyText(values...))
	}
	slices.Sort(texts)
	return texts
}

// naively is the reference for the operator.
func naively(node *plan.Aggregate, rows []row) (result []row) {
	groups := map[string][]row{}
	if len(node.Keys) == 0 {
		groups[""] = nil
	}
	for _, values := range rows {
		key := keyText(values[:len(node.Keys)]...)
		groups[key] = append(groups[key], values)
	}

	for _, members := range groups {
		var out row
		column := len(node.Keys)
		if column > 0 {
			out = slices.Clone(members[0][:column])
		}

		for _, m := range node.Measures {
			var seen []row
			end, known := column+len(m.Call.Args), map[string]bool{}
			for _, values := range members {
				if key := keyText(values[column:end]...); (m.Filter == nil || values[end] == true) && !known[key] {
					seen, known[key] = append(seen, values[column:end]), m.Distinct
				}
			}
			if out, column = append(out, naiveMeasure(&m, seen)), end; m.Filter != nil {
				column++
			}
		}
		result = append(result, out)
	}
	return result
}

func naiveMeasure(m *plan.Measure, rows []row) any {
	name := m.Call.Name
	rows = slices.DeleteFunc(rows, func(args row) bool {
		if name == "max_by" {
			args = args[1:]
		}
		return slices.Contains(args, nil) && (m.IgnoreNulls || name != "first" && name != "last")
	})
	compare := func(a, b row) int {
		last := len(a) - 1
		both := vector.Of(m.Call.Args[last].Type(), a[last], b[last])
		return vector.Compare(both, 0, both, 1)
	}

	switch {
	case name == "count":
		return int64(len(rows))
	case name == "collect_list":
		return slices.Concat(rows...)
	case len(rows) == 0:
		return nil
	case name == "first":
		return rows[0][0]
	case name == "last":
		return rows[len(rows)-1][0]
	case name == "min":
		return slices.MinFunc(rows, compare)[0]
	case name == "max" || name == "max_by":
		slices.Reverse(rows)
		return slices.MaxFunc(rows, compare)[0]
	default:
		return naiveSum(m, slices.Concat(rows...))
	}
}

func naiveSum(m *plan.Measure, values []any) any {
	exact, float := new(big.Int), 0.0
	for _, value := range values {
		switch value := value.(type) {
		case float64:
			float += value
		case decimal.Int128:
			exact.Add(exact, value.Big())
		default:
			integer, _ := new(big.Int).SetString(fmt.Sprint(value), 10)
			exact.Add(exact, integer)
		}
	}

	switch id := m.Call.T.ID; {
	case id == types.DoubleID:
		return float
	case id == types.BigIntID && m.Call.Mode == plan.Legacy:
		return int64(exact.Mod(exact, new(big.Int).Lsh(big.NewInt(1), 64)).Uint64())
	case id == types.BigIntID && exact.IsInt64(), id == types.DecimalID && exact.CmpAbs(decimal.Pow10(38).Big()) < 0:
		return exact
	default:
		return nil
	}
}

// randomLimits are mostly so low that a few rows take every path.
func randomLimits(r random) group.Limits {
	if r.OneIn(3) {
		return group.DefaultLimits
	}
	return group.Limits{
		CachedTable: 1 + r.IntN(40), LargestTable: r.IntN(300), SerialMerge: r.IntN(100), Backlog: r.IntN(1500),
	}
}

func (tr *trial) check(t *rapid.T, writers int) {
	columns, rows := tr.input(operatortest.Pick(tr.random, 0, 1, 10, 300, 1500))
	rt := tr.Runtime(writers)
	a := newAggregate(rt, &tr.node, randomLimits(tr.random))

	tr.Fill(t, a, writers, columns, rows)
	want := keyTexts(naively(&tr.node, rows))
	for range 2 {
		require.Equal(t, want, keyTexts(tr.Drain(t, a.Scan(), len(tr.node.Output()))))
	}

	a.Close()
	require.Zero(t, rt.Budget().Used())
}

func TestAgreesWithNaiveGrouping(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tr := newTrial(t, false)
		tr.check(t, 1+tr.IntN(3))
	})
}

func TestOneWriterKeepsTheOrderOfRows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { newTrial(t, true).check(t, 1) })
}

// countable returns a maker of key columns of a kind that a direct map takes, whose values drift from tile to tile.
func countable(r random) (*types.Type, func(n int) *vector.Vector) {
	flags := []any{"A", "N", "R", "\xff", nil, "", "long enough for a tail"}
	dict, low := vector.New(types.String), operatortest.Pick[int64](r, 0, -1<<63, 1<<63-30)

	draw := func(t *types.Type, n int, value func() any) *vector.Vector {
		if r.OneIn(8) {
			return vector.NewConst(t, value())
		}
		return vector.Of(t, slices.Concat(operatortest.Rows([]func() any{value}, n)...)...)
	}

	switch r.IntN(3) {
	case 0:
		return types.String, func(n int) *vector.Vector {
			known := flags[:1+r.IntN(len(flags))]
			return draw(types.String, n, func() any { return operatortest.Pick(r, known...) })
		}
	case 1:
		return types.BigInt, func(n int) *vector.Vector {
			low += r.Int64N(5) - 2
			return draw(types.BigInt, n, func() any { return low + r.Int64N(3) })
		}
	}

	return types.String, func(n int) *vector.Vector {
		if dict.Len == 0 || r.OneIn(5) {
			dict = vector.New(types.String)
			dict.Stamp = vector.NewStamp()
		}
		if dict.Len == 0 || r.OneIn(2) {
			dict.Put(dict.Grow(1), operatortest.Pick(r, "x", "y", "long enough for a tail"))
		}

		v, hasNulls := vector.New(types.String), r.OneIn(4)
		for row := range v.ResetCoded(dict, n) {
			if v.Codes[row] = r.Int32N(int32(dict.Len)); hasNulls && r.OneIn(9) {
				v.SetNull(row)
			}
		}
		return v
	}
}

func TestFewGroupsInLargeTiles(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tr := &trial{random: operatortest.NewRandom(t), domains: map[plan.Expr]func() any{}}
		var makers []func(int) *vector.Vector
		for range 1 + tr.IntN(2) {
			key, maker := countable(tr.random)
			tr.node.Keys, makers = append(tr.node.Keys, keyOf(key)), append(makers, maker)
		}
		tr.node.Measures = []plan.Measure{measure(t, "count")}
		for range tr.IntN(6) {
			addend := tr.addend()
			tr.node.Measures = append(tr.node.Measures, measure(t, "sum", addend))
			makers = append(makers, func(n int) *vector.Vector {
				return vector.Of(addend.T, slices.Concat(operatortest.Rows([]func() any{tr.domains[addend]}, n)...)...)
			})
		}

		a := New(operatortest.Runtime(1), &tr.node)
		defer a.Close()
		writer := a.NewWriter()

		var rows []row
		for range 6 {
			tile := &vector.Tile{}
			tile.Fill(orderlyRows + tr.IntN(200))
			for range tr.IntN(2) * 50 {
				tile.Live.Clear(tr.IntN(tile.Len))
			}
			for _, maker := range makers {
				tile.Columns = append(tile.Columns, maker(tile.Len))
			}
			rows = append(rows, operatortest.RowsOf(tile)...)
			require.NoError(t, writer.Write(tile))
		}

		require.NoError(t, a.Finish())
		require.Equal(t, keyTexts(naively(&tr.node, rows)), keyTexts(tr.Drain(t, a.Scan(), len(tr.node.Output()))))
	})
}

func TestConstantKeysThatTakeTurns(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := operatortest.NewRandom(t)
		node := &plan.Aggregate{Keys: []plan.Item{keyOf(r.Type(false))}, Measures: []plan.Measure{measure(t, "count")}}
		domain := r.Domain(node.Keys[0].As.T)

		constants := make([]*vector.Vector, 1+r.IntN(100))
		for i := range constants {
			constants[i] = vector.NewConst(node.Keys[0].As.T, domain())
		}

		a := newAggregate(operatortest.Runtime(1), node, randomLimits(r))
		defer a.Close()
		writer := a.NewWriter()

		var rows []row
		for range 300 {
			tile := &vector.Tile{Columns: []*vector.Vector{operatortest.Pick(r, constants...)}}
			tile.Fill(1 + r.IntN(3))
			rows = append(rows, operatortest.RowsOf(tile)...)
			require.NoError(t, writer.Write(tile))
		}

		require.NoError(t, a.Finish())
		require.Equal(t, keyTexts(naively(node, rows)), keyTexts(r.Drain(t, a.Scan(), 2)))
	})
}

func TestMeasuresShareStates(t *testing.T) {
	x, y := plan.NewColumn("x", types.Int), plan.NewColumn("y", types.Int)
	node := &plan.Aggregate{Measures: []plan.Measure{
		measure(t, "count", x), measure(t, "sum", x), measure(t, "avg", x), measure(t, "sum", y), measure(t, "count"),
	}}

	assert.Len(t, newScheme(node).folds, 3)
}

func TestGroupsKeepToTheBudget(t *testing.T) {
	budget := memory.NewBudget(4 << 20)
	a := New(operator.Serial(budget), &plan.Aggregate{Keys: []plan.Item{keyOf(types.BigInt)}})

	var err error
	writer, keys := a.NewWriter(), make([]int64, vector.TileRows)
	tile := &vector.Tile{Columns: []*vector.Vector{vector.New(types.BigInt)}}
	for next := int64(0); err == nil && next < 1<<20; next += vector.TileRows {
		for i := range keys {
			keys[i] = next + int64(i)
		}
		tile.Fill(len(keys))
		vector.Borrow(tile.Columns[0], keys)
		err = writer.Write(tile)
	}

	require.NoError(t, err)
	require.NoError(t, a.Finish())

	groups := 0
	require.NoError(t, source.Drain(a.Scan(), source.Direct{}, 1, vector.TileRows, func(tile *vector.Tile) error {
		groups += tile.Len
		return nil
	}))
	assert.Equal(t, 1<<20, groups)
	assert.Less(t, budget.Peak(), budget.Limit())
	a.Close()
	assert.Zero(t, budget.Used())
}
