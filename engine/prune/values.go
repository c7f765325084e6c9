package prune

import (
	"slices"
	"sync"

	"fuseline/engine/cancel"
	"fuseline/engine/eval"
	"fuseline/engine/library"
	"fuseline/engine/plan"
	"fuseline/engine/vector"
)

// impliedByColumn returns, for each column of which e says something by itself, a condition on that column alone that
// is true wherever e is. For (a = 1 AND b > 5) OR (a = 2 AND c < b), that is only a = 1 OR a = 2.
func impliedByColumn(e plan.Expr) map[plan.ColumnID]plan.Expr {
	call, _ := e.(*plan.Call)
	if call == nil || call.Name != plan.And && call.Name != plan.Or {
		if id, ok := onlyColumn(e); ok {
			return map[plan.ColumnID]plan.Expr{id: e}
		}
		return nil
	}

	terms := map[plan.ColumnID][]plan.Expr{}
	for _, arg := range call.Args {
		for id, term := range impliedByColumn(arg) {
			terms[id] = append(terms[id], term)
		}
	}

	implied := map[plan.ColumnID]plan.Expr{}
	for id, these := range terms {
		switch {
		case call.Name == plan.And:
			implied[id] = plan.Conjunction(these)
		case len(these) == len(call.Args):
			implied[id] = plan.Test(plan.Or, these...)
		}
	}
	return implied
}

// isRange reports whether a condition only sets limits to a column, so that its values would tell little more than its
// bounds have. That is not so for floats, whose upper bound a NaN can hide.
func isRange(e plan.Expr) bool {
	call, ok := e.(*plan.Call)
	if !ok {
		return false
	}

	switch call.Name {
	case plan.And, plan.Or:
		return !slices.ContainsFunc(call.Args, func(arg plan.Expr) bool { return !isRange(arg) })
	case plan.Lt, plan.Le, plan.Gt, plan.Ge, plan.NotNull:
		return !slices.ContainsFunc(call.Args, func(arg plan.Expr) bool {
			return len(arg.Operands()) > 0 || arg.Type().IsFloating()
		})
	default:
		return false
	}
}

// onlyColumn returns the column of an expression whose value depends on one column and on nothing else.
func onlyColumn(e plan.Expr) (id plan.ColumnID, ok bool) {
	var columns []plan.ColumnID
	isOpen := plan.Contains(e, func(e plan.Expr) bool {
		switch e := e.(type) {
		case *plan.Column:
			columns = append(columns, e.ID)
		case *plan.Call:
			declared := library.Lookup(e.Name)
			return declared != nil && declared.Volatile
		case *plan.Literal, *plan.Lambda, *plan.Variable:
		default:
			return true
		}
		return false
	})

	if columns = slices.Compact(columns); isOpen || len(columns) != 1 {
		return 0, false
	}
	return columns[0], true
}

// valueTest evaluates a condition on one column. It is compiled when it is first asked, which for most it never is.
type valueTest struct {
	code    func() *eval.Code
	null    *vector.Vector
	cancel  *cancel.Flag
	testers sync.Pool
}

// tester is what one goroutine needs for a valueTest.
type tester struct {
	predicate *eval.Predicate
	piece     *vector.Vector
	rows      []int32
	tile      vector.Tile
}

func newValueTest(condition plan.Expr, column *plan.Column, flag *cancel.Flag) *valueTest {
	return &valueTest{
		code: sync.OnceValue(func() *eval.Code { return eval.CompilePredicate(condition, []*plan.Column{column}) }),
		null: vector.Of(column.T, nil), cancel: flag,
	}
}

func (v *valueTest) mayMatch(values *vector.Vector) bool {
	t, ok := v.testers.Get().(*tester)
	if !ok {
		t = &tester{predicate: eval.NewPredicate(v.code(), nil, v.cancel), piece: vector.New(v.null.Type)}
		t.tile.Columns = []*vector.Vector{t.piece}
	}
	defer v.testers.Put(t)

	return t.mayMatch(values) || t.mayMatch(v.null)
}

// mayMatch goes a few values at a time, because a test that fails to prune mostly knows it from the first of them.
func (t *tester) mayMatch(values *vector.Vector) bool {
	const step = 256

	for start := 0; start < values.Len; start += step {
		t.rows = t.rows[:0]
		for row := start; row < min(start+step, values.Len); row++ {
			t.rows = append(t.rows, int32(row))
		}
		t.piece.Gather(values, t.rows)
		t.tile.Fill(len(t.rows))

		// An error is for the query to raise, if a live row reaches it.
		if passed, err := t.predicate.Test(&t.tile); err != nil || passed.Any() {
			return true
		}
	}
	return false
}
