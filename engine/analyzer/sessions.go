package analyzer

import (
	"slices"

	"fuseline/engine/aggregate"
	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

const sessionWindow = "session_window"

// joinSessions sees to GROUP BY session_window(time, gap) in a block whose items are listed. Each row of the input gets
// its session as a field, and the calls become its name. A row lasts from its time for its gap, and a session is the
// rows, with the same other keys, that overlap or touch.
func (k *block) joinSessions(n *plan.Select) (*plan.Select, error) {
	isSession := func(e plan.Expr) bool { return k.asCallOf(e, sessionWindow) != nil }
	i := slices.IndexFunc(n.GroupBy, isSession)
	if i < 0 {
		return n, nil
	}

	call, others := n.GroupBy[i].(*plan.Function), slices.DeleteFunc(slices.Clone(n.GroupBy), isSession)
	if len(call.Args) != 2 {
		return nil, errs.WrongArgCount.New("`session_window` takes 2 arguments, not %d.", len(call.Args)).At(call.Pos)
	}

	grouped, calls := k.withNameFor(sessionWindow, n)
	spans, err := each(calls, func(f *plan.Function) (plan.Expr, error) {
		return k.scope.binder(k.input, inOperator).bindCall(&plan.Call{Name: "session_span", Args: f.Args, Pos: f.Pos})
	})
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(spans, func(e plan.Expr) bool { return !alike(e, spans[0]) }); i >= 0 {
		return nil, errs.UnsupportedFeature.New("One SELECT cannot have two different sessions.").At(calls[i].Pos)
	}

	keys, err := each(others, k.keyOverInput)
	if err != nil {
		return nil, err
	}
	node, session, err := k.mergeSpans(k.input.node, keys, spans[0])
	if err != nil {
		return nil, err
	}

	k.addField(node, session)
	return grouped, nil
}

// keyOverInput binds a key of GROUP BY that is an expression over the input, or the position or the alias of one.
func (k *block) keyOverInput(key plan.Expr) (plan.Expr, error) {
	b := k.scope.binder(k.input, inOperator)
	bindItem := func(it item) (plan.Expr, error) {
		if it.written == nil {
			return it.expr, nil
		}
		return b.bind(it.written)
	}

	if position, ok := intLiteral(key); ok && 1 <= position && position <= len(k.items) {
		return bindItem(k.items[position-1])
	}
	bound, err := b.bind(key)
	if name, ok := key.(*plan.Name); ok && errs.UnresolvedColumn.Matches(err) {
		if i := slices.IndexFunc(k.items, func(it item) bool { return it.aliased && isWord(name, it.name) }); i >= 0 {
			return bindItem(k.items[i])
		}
	}
	return bound, err
}

// mergeSpans adds to each row of a node the session that its span is part of, by three window functions:
//
//	reach = max(end) over the rows before
//	first = max(start, if it is past reach) over the rows so far
//	last  = max(end) over the rows with the same first
func (s *scope) mergeSpans(node plan.Node, keys []plan.Expr, span plan.Expr) (plan.Node, *plan.Column, error) {
	var err error
	call := func(name string, args ...plan.Expr) (e plan.Expr) {
		if err == nil {
			e, err = s.call(errs.Pos{}, name, args...)
		}
		return e
	}
	compute := func(name string, e plan.Expr) (column *plan.Column) {
		if err == nil {
			column = plan.NewColumn(name, e.Type())
			node = &plan.Project{Input: node, Items: append(plan.Pass(node.Output()), plan.Item{Expr: e, As: column})}
		}
		return column
	}
	latest := func(time plan.Expr, keys []plan.Expr, order []plan.SortKey, frame plan.Frame) (column *plan.Column) {
		if err == nil {
			column = plan.NewColumn("max", time.Type())
			measure := plan.Measure{Call: plan.Call{Name: "max", Args: []plan.Expr{time}}, As: column}
			err = aggregate.Resolve(&s.resolver, &measure)
			node = &plan.Window{Input: node, PartitionBy: keys, OrderBy: order, Measures: []plan.WindowMeasure{{Measure: measure, Frame: frame}}}
		}
		return column
	}

	span = compute("span", span)
	start := compute("start", call("get_field", span, integer(0)))
	end := compute("end", call("get_field", span, integer(1)))
	node = &plan.Filter{Input: node, Condition: call(plan.Lt, start, end)}

	byStart := func() []plan.SortKey { return []plan.SortKey{{Expr: start}} }
	reach := latest(end, slices.Clone(keys), byStart(), plan.Frame{Rows: true, End: plan.Bound{Kind: plan.Preceding, At: bigint(1)}})
	opening := call(plan.Case, call(plan.Le, start, reach), plan.Null(types.Void), start)
	first := latest(opening, slices.Clone(keys), byStart(), defaultFrame(true))
	last := latest(end, append(slices.Clone(keys), first), nil, defaultFrame(false))

	session := compute(sessionWindow, call("named_struct", text("start"), first, text("end"), last))
	s.costly++
	return node, session, err
}
