package window

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"fuseline/engine/operator/operatortest"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// The columns of a trial's rows.
const (
	partitionColumn = iota
	keyColumn
	valueColumn
)

// trial is a window with one measure over rows that are in its order already.
type trial struct {
	node      *plan.Window
	measure   *plan.WindowMeasure
	rows      []operatortest.Row
	distances [2]int64 // of the ends of the frame, forward in the order
}

func newTrial(r operatortest.Random) *trial {
	partition, key := plan.NewColumn("p", r.Type(true)), plan.NewColumn("k", types.BigInt)
	value := plan.NewColumn("v", types.BigInt)

	w := &trial{node: &plan.Window{
		Input:       &plan.Values{Columns: []*plan.Column{partition, key, value}},
		PartitionBy: []plan.Expr{partition},
		OrderBy:     []plan.SortKey{{Expr: key, Descending: r.OneIn(2), NullsFirst: r.OneIn(2)}},
		Measures:    []plan.WindowMeasure{{Measure: drawMeasure(r, value), Frame: plan.Frame{Rows: r.OneIn(2)}}},
	}}
	w.measure = &w.node.Measures[0]
	w.measure.Frame.Start = w.drawBound(r, 0, plan.UnboundedPreceding)
	w.measure.Frame.End = w.drawBound(r, 1, plan.UnboundedFollowing)

	numbers := func(count int64) func() any {
		return func() any { return operatortest.Pick[any](r, nil, r.Int64N(count), r.Int64N(count), r.Int64N(count)) }
	}
	domains := []func() any{r.Domain(partition.T), numbers(operatortest.Pick[int64](r, 5, 1000)), numbers(1000)}
	w.rows = operatortest.Rows(domains, operatortest.Pick(r, 0, 1, 5, 30, 30, 30, 100, 100, 200, 200, 200, 1300))

	slices.SortStableFunc(w.rows, func(a, b operatortest.Row) int {
		return 2*w.comparePartitions(a, b) + w.compareKeys(a[keyColumn], b[keyColumn])
	})
	return w
}

func drawMeasure(r operatortest.Random, value *plan.Column) plan.Measure {
	m := plan.Measure{Call: plan.Call{T: types.BigInt, Args: []plan.Expr{value}}, IgnoreNulls: r.OneIn(2)}
	m.Call.Name = operatortest.Pick(r, "sum", "sum", "max", "lag", "lead", "nth_value", "rank", "dense_rank")

	switch m.Call.Name {
	case "lag", "lead":
		m.Call.Args = append(m.Call.Args, plan.NewLiteral(r.Int32N(7)-3, types.Int),
			operatortest.Pick(r, plan.Null(types.BigInt), plan.NewLiteral(int64(-1), types.BigInt)))
	case "nth_value":
		m.Call.Args = append(m.Call.Args, plan.NewLiteral(1+r.Int32N(3), types.Int))
	case "rank", "dense_rank":
		m.Call.Args, m.Call.T = nil, types.Int
	}
	return m
}

func (w *trial) drawBound(r operatortest.Random, end int, unbounded plan.BoundKind) plan.Bound {
	bound := plan.Bound{Kind: operatortest.Pick(r, unbounded, plan.Preceding, plan.CurrentRow, plan.Following)}
	if bound.Kind != plan.Preceding && bound.Kind != plan.Following {
		return bound
	}

	distance := operatortest.Pick[int64](r, 0, 1, 3, 20, 1500)
	bound.At = plan.NewLiteral(distance, types.BigInt)
	if !w.measure.Frame.Rows {
		bound.At = &plan.Call{Name: "shifted key", T: types.BigInt}
	}

	if w.distances[end] = distance; bound.Kind == plan.Preceding {
		w.distances[end] = -distance
	}
	return bound
}

func (w *trial) comparePartitions(a, b operatortest.Row) int {
	both := vector.Of(w.node.PartitionBy[0].Type(), a[partitionColumn], b[partitionColumn])
	return vector.Compare(both, 0, both, 1)
}

func (w *trial) compareKeys(a, b any) int {
	switch order := w.node.OrderBy[0]; {
	case a == b:
		return 0
	case a == nil && order.NullsFirst, b == nil && !order.NullsFirst:
		return -1
	case a == nil || b == nil || a.(int64) > b.(int64) != order.Descending:
		return 1
	default:
		return -1
	}
}

// shifted returns the order key at one end of a row's RANGE frame.
func (w *trial) shifted(row operatortest.Row, end int) any {
	key, ok := row[keyColumn].(int64)
	switch {
	case !ok:
		return nil
	case w.node.OrderBy[0].Descending:
		return key - w.distances[end]
	default:
		return key + w.distances[end]
	}
}

// input returns the rows with a column for each of the node's expressions.
func (w *trial) input() (columns []*types.Type, rows []operatortest.Row) {
	columns, rows = plan.Types(w.node.Input.Output()), slices.Clone(w.rows)

	for _, slot := range w.node.Exprs() {
		columns = append(columns, (*slot).Type())
		for i, row := range rows {
			var value any
			switch e := (*slot).(type) {
			case *plan.Literal:
				value = e.Value
			case *plan.Column:
				value = row[slices.Index(w.node.Input.Output(), e)]
			default:
				frame := &w.measure.Frame
				value = w.shifted(row, slices.Index([]*plan.Expr{&frame.Start.At, &frame.End.At}, slot))
			}
			rows[i] = append(slices.Clip(row), value)
		}
	}
	return columns, rows
}

func (w *trial) naive() (results []operatortest.Row) {
	for rest := w.rows; len(rest) > 0; {
		n := 1
		for n < len(rest) && w.comparePartitions(rest[0], rest[n]) == 0 {
			n++
		}
		for i, row := range rest[:n] {
			results = append(results, append(slices.Clone(row), w.result(rest[:n], i)))
		}
		rest = rest[n:]
	}
	return results
}

func (w *trial) result(partition []operatortest.Row, i int) any {
	switch call := &w.measure.Call; call.Name {
	case "rank", "dense_rank":
		rank := int32(1)
		for j := 0; partition[j][keyColumn] != partition[i][keyColumn]; j++ {
			if call.Name == "rank" || partition[j][keyColumn] != partition[j+1][keyColumn] {
				rank++
			}
		}
		return rank
	case "lag":
		return w.shift(partition, i, -count(call, 1))
	case "lead":
		return w.shift(partition, i, count(call, 1))
	default:
		return w.overFrame(partition, i)
	}
}

func (w *trial) shift(partition []operatortest.Row, i, distance int) any {
	for step := max(min(distance, 1), -1); distance != 0; {
		if i += step; i < 0 || i == len(partition) {
			return w.measure.Call.Args[2].(*plan.Literal).Value
		}
		if !w.measure.IgnoreNulls || partition[i][valueColumn] != nil {
			distance -= step
		}
	}
	return partition[i][valueColumn]
}

func (w *trial) overFrame(partition []operatortest.Row, i int) any {
	call, frame := &w.measure.Call, w.measure.Frame
	ends := []any{w.shifted(partition[i], 0), w.shifted(partition[i], 1)}
	side := func(j, end int) int {
		if frame.Rows {
			return j - i - int(w.distances[end])
		}
		return w.compareKeys(partition[j][keyColumn], ends[end])
	}

	var sum, most int64
	seen := 0
	for j, row := range partition {
		value, isPresent := row[valueColumn].(int64)
		if frame.Start.Kind != plan.UnboundedPreceding && side(j, 0) < 0 ||
			frame.End.Kind != plan.UnboundedFollowing && side(j, 1) > 0 ||
			!isPresent && (call.Name != "nth_value" || w.measure.IgnoreNulls) {
			continue
		}
		if seen++; call.Name == "nth_value" && seen == count(call, 1) {
			return row[valueColumn]
		}
		sum, most = sum+value, max(most, value)
	}

	if seen == 0 {
		return nil
	}
	return map[string]any{"sum": sum, "max": most}[call.Name]
}

func TestWindowAgreesWithDefinitions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := operatortest.NewRandom(t)
		for range 3 {
			w, rt := newTrial(r), r.Runtime(2)

			breaker := New(rt, w.node)
			breaker.(*window).sectionRows = operatortest.Pick[int32](r, 1, 50, 1<<20)
			breaker.(*window).spanRows = operatortest.Pick[int32](r, 1, 3, 1<<20)
			columns, rows := w.input()
			r.Fill(t, breaker, 1, columns, rows)

			got := r.Drain(t, breaker.Scan(), valueColumn+2)
			require.Equal(t, operatortest.Texts(w.naive()), operatortest.Texts(got), "%+v", w.measure)

			breaker.Close()
			require.Zero(t, rt.Budget().Used())
		}
	})
}
