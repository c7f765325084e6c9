package optimizer

import (
	"cmp"
	"math"

	"fuseline/engine/decimal"
	"fuseline/engine/plan"
	"fuseline/engine/source"
	"fuseline/engine/types"
)

// Guesses, for where nothing is known.
const (
	unknownRows     = 1e7 // a stream is taken to be large, so that it is streamed
	equalShare      = 0.05
	rangeShare      = 0.3
	patternShare    = 0.1
	otherShare      = 0.25
	elementsPerList = 4
)

// estimate is a guess at a node's output. Only the choice of a plan depends on it, never a result.
type estimate struct {
	rows    float64
	columns map[plan.ColumnID]spread
	inputs  []*estimate // have the spreads that columns lacks, so that a chain of joins does not copy them at each link
}

// spread is how the values of a column lie.
type spread struct {
	domain   float64 // how many values it had in its table, whatever has been filtered since; 0 if unknown
	distinct float64 // how many it has now; 0 if unknown
	low, top float64 // equal if unknown
	isKey    bool    // it was unique in its table
}

func (e *estimate) find(id plan.ColumnID) (spread, bool) {
	s, ok := e.columns[id]
	for i := 0; !ok && i < len(e.inputs); i++ {
		s, ok = e.inputs[i].find(id)
	}
	return s, ok
}

// above returns an estimate whose columns start as those of its inputs.
func above(rows float64, inputs ...*estimate) *estimate {
	return &estimate{rows, map[plan.ColumnID]spread{}, inputs}
}

// of returns the spread of an expression. A function of one column is taken to keep its number of values.
func (e *estimate) of(expr plan.Expr) spread {
	if column, ok := expr.(*plan.Column); ok {
		s, _ := e.find(column.ID)
		s.distinct = min(s.distinct, e.rows)
		return s
	}

	used := plan.ColumnSet{}
	used.AddUsed(expr)
	if len(used) == 0 {
		return spread{domain: 1, distinct: 1}
	}
	for id := range used {
		if s, _ := e.find(id); len(used) == 1 {
			return spread{domain: s.domain, distinct: min(s.distinct, e.rows)}
		}
	}
	return spread{}
}

// together returns the spread of several expressions as one key.
func (e *estimate) together(keys []plan.Expr) spread {
	all := spread{domain: 1, distinct: 1}
	for _, key := range keys {
		s := e.of(key)
		if s.domain == 0 {
			s.domain, s.distinct = e.rows, e.rows
		}
		all.domain, all.distinct = all.domain*s.domain, min(all.distinct*s.distinct, e.rows)
	}
	return all
}

func (q *query) estimate(n plan.Node) *estimate {
	if q.estimates[n] == nil {
		e := q.estimateAnew(n)
		e.rows = min(max(e.rows, 1), math.MaxInt64)
		q.estimates[n] = e
	}
	return q.estimates[n]
}

func (q *query) estimateAnew(n plan.Node) *estimate {
	switch n := n.(type) {
	case *plan.Scan:
		return estimateTable(n.Table.Stats(), n.Fields, n.Columns)
	case *plan.Range:
		rows := math.Abs((float64(n.End) - float64(n.Start)) / float64(n.Step))
		ids := spread{rows, rows, float64(min(n.Start, n.End)), float64(max(n.Start, n.End)), true}
		return &estimate{rows: rows, columns: map[plan.ColumnID]spread{n.Column.ID: ids}}
	case *plan.Values:
		return &estimate{rows: float64(len(n.Rows))}
	case *plan.Reuse:
		output, items := n.Shared.Plan.Output(), make([]plan.Item, len(n.Columns))
		for i, column := range n.Columns {
			items[i] = plan.Item{Expr: output[n.Fields[i]], As: column}
		}
		return q.estimate(n.Shared.Plan).project(items)
	case *plan.Filter:
		return q.estimate(n.Input).filter(plan.Conjuncts(n.Condition))
	case *plan.Project:
		return q.estimate(n.Input).project(n.Items)
	case *plan.Aggregate:
		in, keys := q.estimate(n.Input), make([]plan.Expr, len(n.Keys))
		for i, key := range n.Keys {
			keys[i] = key.Expr
		}
		return in.project(n.Keys).withRows(in.together(keys).distinct)
	case *plan.Union:
		return q.estimateUnion(n)
	case *plan.Join:
		return q.estimateJoin(n)
	case *plan.Expand:
		return &estimate{rows: q.estimate(n.Input).rows * float64(len(n.Projections))}
	case *plan.Generate:
		return q.estimate(n.Input).withRows(q.estimate(n.Input).rows * elementsPerList)
	case *plan.Limit:
		if in := q.estimate(n.Input); n.Count != plan.NoLimit {
			return in.withRows(min(in.rows, float64(n.Count)))
		}
	}

	if inputs := n.Inputs(); len(inputs) > 0 {
		return q.estimate(*inputs[0])
	}
	return &estimate{rows: unknownRows}
}

func (e *estimate) withRows(rows float64) *estimate { return &estimate{rows, e.columns, e.inputs} }

func (e *estimate) project(items []plan.Item) *estimate {
	out := &estimate{rows: e.rows, columns: make(map[plan.ColumnID]spread, len(items))}
	for _, item := range items {
		out.columns[item.As.ID] = e.of(item.Expr)
	}
	return out
}

func estimateTable(stats source.Stats, fields []int, columns []*plan.Column) *estimate {
	e := &estimate{rows: float64(stats.Rows), columns: make(map[plan.ColumnID]spread, len(columns))}
	if stats.Rows < 0 {
		e.rows = unknownRows
	}

	for i, column := range columns {
		var s spread
		if stats.Columns != nil {
			known := stats.Columns[fields[i]]
			s.domain = float64(known.Distinct)
			if low, ok := number(known.Min); ok && known.Max != nil {
				s.low = low
				s.top, _ = number(known.Max)
			}
		}

		isCounted := column.T.IsInteger() || column.T.ID == types.DateID
		if s.domain == 0 && isCounted && s.top > s.low {
			s.domain = s.top - s.low + 1
		}
		s.domain = min(s.domain, e.rows)
		s.distinct, s.isKey = s.domain, s.domain == e.rows
		e.columns[column.ID] = s
	}
	return e
}

// number returns a boxed value as a place on a line, if it has one.
func number(value any) (float64, bool) {
	switch value := value.(type) {
	case int8:
		return float64(value), true
	case int16:
		return float64(value), true
	case int32:
		return float64(value), true
	case int64:
		return float64(value), true
	case float32:
		return number(float64(value))
	case float64:
		return value, !math.IsNaN(value) && !math.IsInf(value, 0)
	case decimal.Int128:
		return math.Ldexp(float64(value.Hi), 64) + float64(value.Lo), true
	default:
		return 0, false
	}
}

func (q *query) estimateUnion(n *plan.Union) *estimate {
	e := &estimate{columns: map[plan.ColumnID]spread{}}
	for _, branch := range n.Branches {
		in := q.estimate(branch)
		e.rows += in.rows
		for i, column := range branch.Output() {
			if s := in.of(column); s.domain > e.columns[n.Columns[i].ID].domain {
				e.columns[n.Columns[i].ID] = s
			}
		}
	}
	return e
}

// keysInPlay returns over how many values two sides that are joined on one key spread their rows.
//
// One side's keys are taken to be among the other's, so that is the smaller domain: a filter on other columns thins a
// side's keys out but does not narrow it. A side may have more values left than that, unless the other is what it
// refers to, in which case its own count is only a loose bound from the range of its values.
func keysInPlay(left, right *estimate, key plan.JoinKey) float64 {
	l, r := left.of(key.Left), right.of(key.Right)
	if l.domain == 0 || r.domain == 0 {
		return min(cmp.Or(l.domain, left.rows), cmp.Or(r.domain, right.rows))
	}

	if l.domain > r.domain {
		l, r = r, l
	}
	if l.isKey && r.low >= l.low && r.top <= l.top {
		return l.domain
	}
	return max(l.domain, r.distinct)
}

// matchShare returns the share of all pairs of rows whose keys are equal.
func matchShare(left, right *estimate, keys []plan.JoinKey) float64 {
	var leftKeys, rightKeys []plan.Expr
	widest := 1.0
	for _, key := range keys {
		leftKeys, rightKeys = append(leftKeys, key.Left), append(rightKeys, key.Right)
		widest = max(widest, keysInPlay(left, right, key))
	}

	// The columns of a compound key are rarely independent. The smaller side is taken to be unique in it.
	return 1 / max(widest, min(left.together(leftKeys).distinct, right.together(rightKeys).distinct))
}

func (q *query) estimateJoin(n *plan.Join) *estimate {
	left, right := q.estimate(n.Left), q.estimate(n.Right)
	e := above(left.rows*right.rows*matchShare(left, right, n.Keys), right, left)
	matches := e.rows
	if n.Condition != nil {
		matches = e.filter(plan.Conjuncts(n.Condition)).rows
	}

	switch n.Kind {
	case plan.Inner:
		for _, key := range n.Keys {
			e.narrow(key.Left, right.of(key.Right).distinct)
			e.narrow(key.Right, left.of(key.Left).distinct)
		}
		return e.withRows(matches)
	case plan.Semi:
		return e.withRows(min(left.rows, matches))
	case plan.Anti:
		return e.withRows(max(left.rows-matches, left.rows*otherShare))
	case plan.LeftOuter:
		return e.withRows(max(left.rows, matches))
	case plan.RightOuter:
		return e.withRows(max(right.rows, matches))
	case plan.FullOuter:
		return e.withRows(max(left.rows, right.rows, matches))
	default:
		return e.withRows(left.rows)
	}
}

// narrow notes that a column has at most so many values left.
func (e *estimate) narrow(expr plan.Expr, distinct float64) {
	if column, ok := expr.(*plan.Column); ok && distinct > 0 {
		s, _ := e.find(column.ID)
		s.distinct = max(min(s.distinct, distinct), min(s.distinct, 1))
		e.columns[column.ID] = s
	}
}
