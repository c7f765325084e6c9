package temporal

import (
	"fuseline/engine/datetime"
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/sql"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var windows = []function.Function{
	// time_windows takes the arguments of window, and gives an array of the windows that a time is in.
	{Name: "time_windows", Internal: true, Resolve: resolveWindows, Bind: function.Stateless(timeWindows)},

	// session_span takes the arguments of session_window, and gives the session that a row would be by itself.
	{Name: "session_span", Internal: true, Resolve: resolveSessionSpan},
	{
		Name:    "window_time",
		Doc:     "The last microsecond of a window of time.",
		Example: function.Example{SQL: "window_time(window(TIMESTAMP '2024-02-10 13:45:07', '1 hour'))", Result: "2024-02-10 13:59:59.999999"},
		Resolve: resolveWindowTime,
	},
}

// maxOverlap is the most windows that one time may be in.
const maxOverlap = 10_000

func windowOf(time *types.Type) *types.Type {
	return types.Struct(types.Field{Name: "start", Type: time}, types.Field{Name: "end", Type: time})
}

func resolveWindows(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	shown := *call
	shown.Name = "window"
	if err := function.Count(&shown, 2, 4); err != nil {
		return nil, err
	}

	var err error
	if time := call.Args[0]; time.Type().ID == types.StructID {
		call.Args[0], err = r.Call(call, "window_time", time)
	} else if !isTimestamp(time.Type()) {
		err = r.Expect(&shown, 0, types.Timestamp)
	}
	if err != nil {
		return nil, err
	}

	var spans [3]int64 // the length, the slide and the offset
	for i, arg := range call.Args[1:] {
		if spans[i], err = spanOf(arg); err != nil {
			return nil, err
		}
	}
	if len(call.Args) == 2 {
		spans[1] = spans[0]
	}

	switch length, slide, offset := spans[0], spans[1], spans[2]; {
	case length <= 0 || slide <= 0:
		return nil, errs.TypeMismatch.Sub("VALUE_OUT_OF_RANGE").New("The length and the slide of `window` must be positive.")
	case slide > length || max(offset, -offset) >= slide:
		return nil, errs.TypeMismatch.Sub("PARAMETER_CONSTRAINT_VIOLATION").New(
			"The slide of `window` must be at most its length, and more than its offset.")
	case length/slide > maxOverlap:
		return nil, errs.LimitExceeded.New("A time may be in at most %d windows.", maxOverlap)
	}

	call.Args, call.T = call.Args[:1], types.Array(windowOf(call.Args[0].Type()))
	for _, span := range spans {
		call.Args = append(call.Args, plan.NewLiteral(span, types.BigInt))
	}
	return call, nil
}

// spanOf returns the microseconds in a literal such as '10 minutes'.
func spanOf(e plan.Expr) (int64, error) {
	if literal, ok := e.(*plan.Literal); ok {
		if text, isText := literal.Value.(string); isText {
			var err error
			if literal, err = sql.ParseInterval(text); err != nil {
				return 0, errs.CannotParseInterval.New("%s", errs.From(err).Message)
			}
		}

		switch t := literal.T; {
		case literal.Value == nil:
		case t.ID == types.YearMonthID:
			return 0, errs.CannotParseInterval.New("A window cannot be measured in months, which differ in length.")
		case t.ID == types.DayTimeID || t.ID == types.IntID || t.ID == types.BigIntID:
			micros, _ := function.Unscaled(literal.Value).Int64()
			return micros, nil
		}
	}
	return 0, errs.CannotParseInterval.New("The length, the slide and the offset of `window` are literals such as '10 minutes'.")
}

// timeWindows gives the latest window first.
func timeWindows(b *function.Batch) {
	times, lengths := function.Arg[int64](b, 0), function.Arg[int64](b, 1)
	slides, offsets := function.Arg[int64](b, 2), function.Arg[int64](b, 3)

	function.Fill(b, func(row int) vector.Span {
		time, length, slide := times.At(row), lengths.At(row), slides.At(row)
		windows := b.Out.Children[0]
		first := windows.Len

		for age := datetime.FloorMod(time-offsets.At(row), slide); 0 <= age && age < length; age += slide {
			at := windows.Grow(1)
			vector.Values[int64](windows.Children[0])[at] = time - age
			vector.Values[int64](windows.Children[1])[at] = time - age + length
		}
		return vector.Span{Start: int32(first), Len: int32(windows.Len - first)}
	})
}

func resolveWindowTime(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 1, 1); err != nil {
		return nil, err
	}
	if t := call.Args[0].Type(); !t.Equal(windowOf(types.Timestamp)) && !t.Equal(windowOf(types.TimestampNTZ)) {
		return nil, function.WrongType(call, 0, "a window of time")
	}

	end, err := r.Call(call, "get_field", call.Args[0], integer(1))
	if err != nil {
		return nil, err
	}
	return r.Call(call, "-", end, plan.NewLiteral(int64(1), types.DayTime))
}

func resolveSessionSpan(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	call.Name = "session_window"
	if err := function.Count(call, 2, 2); err != nil {
		return nil, err
	}
	if !isTimestamp(call.Args[0].Type()) {
		if err := r.Expect(call, 0, types.Timestamp); err != nil {
			return nil, err
		}
	}
	if err := r.Require(call, 1, types.String); err != nil {
		return nil, err
	}

	gap, err := r.Call(call, "calendar_of_text", call.Args[1])
	if err != nil {
		return nil, err
	}
	end, err := r.Call(call, "plus_calendar", call.Args[0], gap)
	if err != nil {
		return nil, err
	}
	return r.Call(call, "named_struct", text("start"), call.Args[0], text("end"), end)
}
