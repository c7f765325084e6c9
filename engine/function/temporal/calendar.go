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

// calendarShifts stand for a time plus or minus a calendar interval. The engine lacks that type, so between the call
// that makes one and the shift that uses it, it is a struct of its parts.
var calendarShifts = []function.Function{
	{Name: "plus_calendar", Internal: true, Resolve: resolveCalendarShift, Bind: bindCalendarShift(1), Fails: function.UnlessTried},
	{Name: "minus_calendar", Internal: true, Resolve: resolveCalendarShift, Bind: bindCalendarShift(-1), Fails: function.UnlessTried},
	{
		Name: "calendar_of_amounts", Internal: true, Bind: function.Stateless(calendarOfAmounts), Fails: function.UnderANSI,
		Resolve: padded(calendarParts, types.Int, types.Int, types.Int, types.Int, types.Int, types.Int, types.Decimal(18, 6)),
	},
	{
		Name: "calendar_of_text", Internal: true, Strict: true,
		Overloads: []function.Overload{function.Takes(types.String).Binds(calendarParts, bindCalendarOfText)},
	},
}

var calendarParts = types.Struct(
	types.Field{Name: "months", Type: types.Int}, types.Field{Name: "days", Type: types.Int},
	types.Field{Name: "micros", Type: types.BigInt},
)

func resolveCalendarShift(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 2, 2); err != nil {
		return nil, err
	}
	if err := r.Require(call, 1, calendarParts); err != nil {
		return nil, err
	}

	point := call.Args[0]
	switch call.T = point.Type(); {
	case call.T.ID == types.StringID:
		call.T = types.Timestamp
	case !call.T.IsDatetime():
		return nil, errs.UnsupportedType.New("A calendar interval can move only a date or a timestamp, not %s.", call.T.SQL())
	}

	call.Args[0] = castLike(call, point, call.T)
	return castLike(call, call, point.Type()), nil
}

// calendarInterval is Spark's: each part is counted in its own way.
type calendarInterval struct {
	months, days int32
	micros       int64
}

func (c calendarInterval) store(v *vector.Vector, row int) {
	vector.Values[int32](v.Children[0])[row], vector.Values[int32](v.Children[1])[row] = c.months, c.days
	vector.Values[int64](v.Children[2])[row] = c.micros
}

// calendarIntervalAt returns a shift's second argument, times a sign.
func calendarIntervalAt(b *function.Batch, row int, sign int32) calendarInterval {
	v, row := b.Args[1].Locate(row)
	months, days := vector.At[int32](v.Children[0], row), vector.At[int32](v.Children[1], row)
	return calendarInterval{sign * months, sign * days, int64(sign) * vector.At[int64](v.Children[2], row)}
}

func calendarOfAmounts(b *function.Batch) {
	b.Out.Reset(b.Len)
	function.Each(b, func(row int) {
		amount := func(i int) int64 { return int64(function.Arg[int32](b, i).At(row)) }

		months, days := 12*amount(0)+amount(1), 7*amount(2)+amount(3)
		micros, fits := datetime.MulAdd(60*amount(4)+amount(5), datetime.Minute, function.Arg[int64](b, 6).At(row))
		if !fits || months != int64(int32(months)) || days != int64(int32(days)) {
			b.Reject(func() error { return errs.ArithmeticOverflow.New("The interval of `make_interval` is too long.") })
		}
		calendarInterval{int32(months), int32(days), micros}.store(b.Out, row)
	})
}

// bindCalendarOfText gives NULL for a text that is no interval, in every mode.
func bindCalendarOfText(function.Signature) function.Kernel {
	var memo function.Memo[calendarInterval]
	parse := func(text string) (calendarInterval, error) {
		months, days, micros, ok := sql.ParseCalendarInterval(text)
		if !ok {
			return calendarInterval{}, errs.CannotParseInterval.New("%.100q is no interval.", text)
		}
		return calendarInterval{months, days, micros}, nil
	}

	return func(b *function.Batch) {
		b.Out.Reset(b.Len)
		texts := function.Arg[string](b, 0)
		function.Each(b, func(row int) {
			if interval, err := memo.Get(texts.At(row), parse); err != nil {
				b.Null()
			} else {
				interval.store(b.Out, row)
			}
		})
	}
}

func (c calendarInterval) after(b *function.Batch, zone *datetime.Zone, instant int64) int64 {
	instant = shiftMonths(b, zone, instant, c.months)

	wall := zone.Wall(instant)
	wall.Date += int64(c.days)
	instant, fits := zone.InstantLike(wall, instant)
	return shiftMicros(b, datetime.UTC, checked(b, instant, fits), c.micros)
}

func bindCalendarShift(sign int32) function.Binder {
	return func(s function.Signature) function.Kernel {
		zone := zoneOf(s.Result, s.Env)
		if s.Result.ID == types.DateID {
			return shiftDates(zone, sign)
		}

		return func(b *function.Batch) {
			instants := function.Arg[int64](b, 0)
			function.Fill(b, func(row int) int64 {
				return calendarIntervalAt(b, row, sign).after(b, zone, instants.At(row))
			})
		}
	}
}

func shiftDates(zone *datetime.Zone, sign int32) function.Kernel {
	return func(b *function.Batch) {
		dates := function.Arg[int32](b, 0)
		function.Fill(b, func(row int) int32 {
			date := int64(dates.At(row))
			switch interval := calendarIntervalAt(b, row, sign); {
			case interval.micros == 0:
				date = datetime.AddMonths(date, interval.months) + int64(interval.days)
			case b.Mode == plan.ANSI:
				b.Fail(errs.TimeAddedToDate.New("A date cannot be moved by hours, minutes or seconds. Cast it to TIMESTAMP."))
			default:
				midnight, fits := zone.Midnight(date)
				date = zone.Date(interval.after(b, zone, checked(b, midnight, fits)))
			}
			return checkedDate(b, date)
		})
	}
}
