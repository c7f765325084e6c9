package temporal

import (
	"fuseline/engine/datetime"
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// calendarShifts stand for x + make_interval(...) and x - make_interval(...), whose type is otherwise absent. They take
// x, and then the arguments of make_interval.
var calendarShifts = []function.Function{
	{Name: "plus_calendar", Internal: true, Resolve: resolveCalendarShift, Bind: bindCalendarShift(1), Fails: unlessTry},
	{Name: "minus_calendar", Internal: true, Resolve: resolveCalendarShift, Bind: bindCalendarShift(-1), Fails: unlessTry},
}

func resolveCalendarShift(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	point, interval := call.Args[0], &plan.Call{Name: "make_interval", Args: call.Args[1:]}
	amounts := padded(nil, types.Int, types.Int, types.Int, types.Int, types.Int, types.Int, types.Decimal(18, 6))
	if _, err := amounts(r, interval); err != nil {
		return nil, err
	}

	switch call.T = point.Type(); {
	case call.T.ID == types.StringID:
		call.T = types.Timestamp
	case !call.T.IsDatetime():
		return nil, errs.UnsupportedType.New("`make_interval` can move only a date or a timestamp, not %s.", call.T.SQL())
	}

	call.Args = append([]plan.Expr{castLike(call, point, call.T)}, interval.Args...)
	return castLike(call, call, point.Type()), nil
}

// calendarInterval is Spark's: each part is counted in its own way.
type calendarInterval struct {
	months, days int32
	micros       int64
}

// calendarIntervalAt reports false, and rejects the row, if a part overflows.
func calendarIntervalAt(b *function.Batch, row int, sign int64) (calendarInterval, bool) {
	amount := func(i int) int64 { return sign * int64(function.Arg[int32](b, i).At(row)) }

	months, days := 12*amount(1)+amount(2), 7*amount(3)+amount(4)
	micros, fits := datetime.MulAdd(60*amount(5)+amount(6), datetime.Minute, sign*function.Arg[int64](b, 7).At(row))
	if fits = fits && months == int64(int32(months)) && days == int64(int32(days)); !fits {
		b.Reject(func() error { return errs.ArithmeticOverflow.New("The interval of `make_interval` is too long.") })
	}
	return calendarInterval{int32(months), int32(days), micros}, fits
}

func (c calendarInterval) after(b *function.Batch, zone *datetime.Zone, instant int64) int64 {
	instant = shiftMonths(b, zone, instant, c.months)

	wall := zone.Wall(instant)
	wall.Date += int64(c.days)
	instant, fits := zone.InstantLike(wall, instant)
	return shiftMicros(b, datetime.UTC, checked(b, instant, fits), c.micros)
}

func bindCalendarShift(sign int64) function.Binder {
	return func(s function.Signature) function.Kernel {
		zone := zoneOf(s.Result, s.Env)
		if s.Result.ID == types.DateID {
			return shiftDates(zone, sign)
		}

		return func(b *function.Batch) {
			instants := function.Arg[int64](b, 0)
			function.Fill(b, func(row int) int64 {
				if interval, ok := calendarIntervalAt(b, row, sign); ok {
					return interval.after(b, zone, instants.At(row))
				}
				return 0
			})
		}
	}
}

func shiftDates(zone *datetime.Zone, sign int64) function.Kernel {
	return func(b *function.Batch) {
		dates := function.Arg[int32](b, 0)
		function.Fill(b, func(row int) int32 {
			date := int64(dates.At(row))
			switch interval, ok := calendarIntervalAt(b, row, sign); {
			case !ok:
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
