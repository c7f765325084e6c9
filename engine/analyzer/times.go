package analyzer

import (
	"slices"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/plan"
)

// asCallOf returns an unresolved expression if it is a call of a function that the host has not replaced, or else nil.
func (s *scope) asCallOf(e plan.Expr, name string) *plan.Function {
	if f, ok := e.(*plan.Function); ok && strings.EqualFold(f.Name, name) && s.catalog.Function(name) == nil {
		return f
	}
	return nil
}

// withNameFor returns the calls of a function in the items and the keys of a block, and puts its name in their places.
func (k *block) withNameFor(function string, n *plan.Select) (_ *plan.Select, calls []*plan.Function) {
	var replace func(e plan.Expr) plan.Expr
	replace = func(e plan.Expr) plan.Expr {
		if f := k.asCallOf(e, function); f != nil {
			calls = append(calls, f)
			return &plan.Name{Parts: []string{function}, Pos: f.Pos}
		}
		return plan.MapOperands(e, replace)
	}

	for i := range k.items {
		if it := &k.items[i]; it.written != nil {
			it.written = replace(it.written)
		}
	}
	keys, _ := each(n.GroupBy, func(key plan.Expr) (plan.Expr, error) { return replace(key), nil })
	if len(calls) == 0 {
		return n, nil
	}

	named := *n
	named.GroupBy = keys
	return &named, calls
}

// addField gives a block another input, which has one more column. That hides any field of the same name.
func (k *block) addField(node plan.Node, column *plan.Column) {
	fields := slices.DeleteFunc(slices.Clone(k.input.fields), func(f field) bool { return strings.EqualFold(f.name, column.Name) })
	k.input = &relation{
		node: node, fields: append(fields, field{column: column, name: column.Name}),
		hidden: k.input.hidden, trailStart: k.input.trailStart,
	}
	k.grouping = k.newGrouping(k.input)
}

// joinTimeWindows sees to window(time, length ...) in a block whose items are listed. The input gets a row for each
// window that its time is in, with that window as a field, and the calls become its name.
func (k *block) joinTimeWindows(n *plan.Select) (*plan.Select, error) {
	windowed, calls := k.withNameFor("window", n)
	if len(calls) == 0 {
		return k.joinSessions(n)
	}

	windows, err := each(calls, func(f *plan.Function) (plan.Expr, error) {
		return k.scope.binder(k.input, inOperator).bindCall(&plan.Call{Name: "time_windows", Args: f.Args, Pos: f.Pos})
	})
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(windows, func(e plan.Expr) bool { return !alike(e, windows[0]) }); i >= 0 {
		return nil, errs.UnsupportedFeature.New("One SELECT cannot have two different windows of time.").At(calls[i].Pos)
	}

	column := plan.NewColumn("window", windows[0].Type().Elem)
	k.addField(&plan.Generate{Input: k.input.node, Collection: windows[0], Elements: []*plan.Column{column}}, column)
	return windowed, nil
}

// asCalendarShift returns the one call that stands for a time plus or minus a calendar interval, or nil for any other.
func (s *scope) asCalendarShift(call *plan.Call) *plan.Call {
	if call.Name != "+" && call.Name != "-" || len(call.Args) != 2 {
		return nil
	}

	name, point, interval := "minus_calendar", call.Args[0], s.asCalendarInterval(call.Args[1])
	if call.Name == "+" {
		if name = "plus_calendar"; interval == nil {
			point, interval = call.Args[1], s.asCalendarInterval(call.Args[0])
		}
	}
	if interval == nil {
		return nil
	}
	return &plan.Call{Name: name, Args: []plan.Expr{point, interval}, T: call.T, Env: call.Env, Pos: call.Pos}
}

// asCalendarInterval returns the call that gives the parts of a calendar interval, or nil if e does not make one.
func (s *scope) asCalendarInterval(e plan.Expr) *plan.Call {
	if f := s.asCallOf(e, plan.CastToCalendar); f != nil {
		return &plan.Call{Name: "calendar_of_text", Args: f.Args, Pos: f.Pos}
	}
	if f := s.asCallOf(e, "make_interval"); f != nil {
		return &plan.Call{Name: "calendar_of_amounts", Args: f.Args, Pos: f.Pos}
	}
	if f := s.asCallOf(e, "try_make_interval"); f != nil {
		return &plan.Call{Name: "calendar_of_amounts", Args: f.Args, Env: plan.Env{Mode: plan.Legacy}, Pos: f.Pos}
	}
	return nil
}
