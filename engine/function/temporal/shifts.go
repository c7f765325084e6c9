package temporal

import (
	"cmp"
	"math"
	"strings"

	"fuseline/engine/datetime"
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/kernel"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// The operators that move a date or a timestamp by an interval.
const (
	plusInterval  = "add_interval"
	minusInterval = "subtract_interval"
)

var shifts = []function.Function{
	{
		Name: "date_add", Aliases: []string{"dateadd"},
		Doc:     "The date some days later.",
		Example: function.Example{SQL: "date_add(DATE '2024-02-28', 2)", Result: "2024-03-01"},
		Resolve: refusingUnit(resolveDayShift), Bind: function.Stateless(wrapping(kernel.Add[int32])), Cheap: true,
	},
	{
		Name:    "date_sub",
		Doc:     "The date some days earlier.",
		Example: function.Example{SQL: "date_sub(DATE '2024-03-01', 2)", Result: "2024-02-28"},
		Resolve: resolveDayShift, Bind: function.Stateless(wrapping(kernel.Subtract[int32])), Cheap: true,
	},
	{
		Name:    "add_months",
		Doc:     "The same day some months later, or the last of that month if it is too short.",
		Example: function.Example{SQL: "add_months(DATE '2024-01-31', 1)", Result: "2024-02-29"},
		Overloads: []function.Overload{
			function.Takes(types.Date, types.Int).Gives(types.Date, function.Binary(addMonths)),
		},
		Fails: function.UnlessTried,
	},
	{
		Name:      "last_day",
		Doc:       "The last day of a date's month.",
		Example:   function.Example{SQL: "last_day(DATE '2024-02-10')", Result: "2024-02-29"},
		Overloads: []function.Overload{function.Takes(types.Date).Gives(types.Date, function.Pure1(lastDay))},
	},
	{
		Name:      "next_day",
		Doc:       "The first date after the given one that falls on a day of the week.",
		Example:   function.Example{SQL: "next_day(DATE '2024-02-10', 'Tue')", Result: "2024-02-13"},
		Overloads: []function.Overload{function.Takes(types.Date, types.String).Binds(types.Date, bindNextDay)},
		Fails:     function.UnderANSI,
	},
	resolvedBy(function.Function{
		Name: "timestampadd",
		Doc:  "The timestamp some units later. `dateadd` and `date_add` take these three arguments too.",
		Example: function.Example{
			SQL:    "timestampadd(HOUR, 30, TIMESTAMP '2024-02-28 00:00:00')",
			Result: "2024-02-29 06:00:00",
		},
		Overloads: bothTimestamps(func(timestamp *types.Type) function.Overload {
			return function.Takes(types.String, types.BigInt, timestamp).Binds(timestamp, zoned(2, addUnits))
		}),
		Fails: function.UnlessTried,
	}, keepingTimestamp),
	{Name: plusInterval, Internal: true, Overloads: moves(1), Fails: function.UnlessTried},
	{Name: minusInterval, Internal: true, Overloads: moves(-1), Fails: function.UnlessTried},
}

// refusingUnit explains a call with three arguments that the parser did not take for timestampadd or timestampdiff.
func refusingUnit(resolve function.ResolveFunc) function.ResolveFunc {
	return func(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
		if len(call.Args) == 3 {
			return nil, errs.WrongArgCount.New(
				"`%s` takes 2 arguments, or 3 of which the first is a unit without quotes, such as DAY.", call.Name)
		}
		return resolve(r, call)
	}
}

// keepingTimestamp casts the unit and the count first, so that the kind of timestamp alone chooses the overload.
func keepingTimestamp(resolve function.ResolveFunc) function.ResolveFunc {
	return func(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
		if err := function.Count(call, 3, 3); err != nil {
			return nil, err
		}
		if err := cmp.Or(r.Expect(call, 0, types.String), r.Expect(call, 1, types.BigInt)); err != nil {
			return nil, err
		}
		return resolve(r, call)
	}
}

func isDayCount(t *types.Type) bool {
	return t.IsInteger() && t.ID != types.BigIntID || t.ID == types.VoidID
}

func resolveDayShift(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 2, 2); err != nil {
		return nil, err
	}
	if err := r.Expect(call, 0, types.Date); err != nil {
		return nil, err
	}

	days := r.Cast(call.Args[1], types.Int)
	switch t := call.Args[1].Type(); {
	case isDayCount(t), t.ID == types.StringID && r.ANSI():
	case t.ID != types.StringID:
		return nil, function.WrongType(call, 1, "INT, SMALLINT or TINYINT")
	default:
		// With ANSI mode off a string will do only if it is a constant, and an integer by the ANSI rules.
		strict := plan.Env{Mode: plan.ANSI, Zone: call.Zone}
		constant, err := r.Evaluate(&plan.Call{Name: plan.Cast, Args: call.Args[1:], T: types.Int, Env: strict})
		if err != nil {
			return nil, errs.DaysNotInteger.New("Argument 2 of `%s` must be a whole number of days.", call.Name)
		}
		if constant == nil {
			return nil, function.WrongType(call, 1, "INT, SMALLINT or TINYINT")
		}
		days = constant
	}

	call.Args[1], call.T = days, types.Date
	return call, nil
}

// wrapping returns the kernel of arithmetic on days, which Spark lets overflow in every mode.
func wrapping(op func(out, xs, ys []int32) bool) function.Kernel {
	return func(b *function.Batch) {
		op(function.Results[int32](b), vector.Values[int32](b.Args[0]), vector.Values[int32](b.Args[1]))
	}
}

func addMonths(b *function.Batch, date, months int32) int32 {
	return checkedDate(b, datetime.AddMonths(int64(date), months))
}

func lastDay(date int32) int32 {
	year, month, day := datetime.Civil(int64(date))
	return date + int32(datetime.MonthLength(year, month)-day)
}

func bindNextDay(function.Signature) function.Kernel {
	var memo function.Memo[int]
	return function.Binary(func(b *function.Batch, date int32, name string) int32 {
		weekday, err := memo.Get(name, weekdayNamed)
		if err != nil {
			b.Reject(func() error { return err })
		}
		return date + 1 + int32((weekday+6-datetime.Weekday(int64(date)))%7)
	})
}

func weekdayNamed(name string) (int, error) {
	upper := strings.ToUpper(name)
	for weekday, whole := range datetime.DayNames {
		if whole = strings.ToUpper(whole); upper == whole || upper == whole[:2] || upper == whole[:3] {
			return weekday, nil
		}
	}
	return 0, errs.IllegalDayOfWeek.New("'%s' is not a day of the week, nor its first two or three letters.", name)
}

// moves returns the overloads that add an interval, times a sign, to a date or a timestamp.
func moves(sign int32) []function.Overload {
	ofDate := function.Binary(func(b *function.Batch, date, months int32) int32 {
		return addMonths(b, date, signed(b, sign, months))
	})
	byMonths := zoned(0, func(zone *datetime.Zone) function.Kernel {
		return function.Binary(func(b *function.Batch, instant int64, months int32) int64 {
			return shiftMonths(b, zone, instant, signed(b, sign, months))
		})
	})
	byMicros := zoned(0, func(zone *datetime.Zone) function.Kernel {
		return function.Binary(func(b *function.Batch, instant, micros int64) int64 {
			return shiftMicros(b, zone, instant, signed(b, sign, micros))
		})
	})

	return []function.Overload{
		function.Takes(types.Timestamp, types.YearMonth).Binds(types.Timestamp, byMonths),
		function.Takes(types.Timestamp, types.DayTime).Binds(types.Timestamp, byMicros),
		function.Takes(types.TimestampNTZ, types.YearMonth).Binds(types.TimestampNTZ, byMonths),
		function.Takes(types.TimestampNTZ, types.DayTime).Binds(types.TimestampNTZ, byMicros),
		function.Takes(types.Date, types.YearMonth).Gives(types.Date, ofDate),
	}
}

func signed[T length](b *function.Batch, sign int32, x T) T {
	if sign < 0 {
		return negateInterval(b, x)
	}
	return x
}

func shiftMonths(b *function.Batch, zone *datetime.Zone, instant int64, months int32) int64 {
	wall := zone.Wall(instant)
	wall.Date = datetime.AddMonths(wall.Date, months)
	shifted, fits := zone.InstantLike(wall, instant)
	return checked(b, shifted, fits)
}

// shiftMicros moves by whole days on the calendar, however long they are, and then by the rest on a stopwatch.
func shiftMicros(b *function.Batch, zone *datetime.Zone, instant, micros int64) int64 {
	fits := true
	if days := micros / datetime.Day; days != 0 && !zone.IsFixed() {
		wall := zone.Wall(instant)
		wall.Date += days
		instant, fits = zone.InstantLike(wall, instant)
		micros %= datetime.Day
	}
	shifted, stillFits := datetime.MulAdd(instant, 1, micros)
	return checked(b, shifted, fits && stillFits)
}

func addUnits(zone *datetime.Zone) function.Kernel {
	var memo function.Memo[unit]
	return function.Ternary(func(b *function.Batch, name string, count, instant int64) int64 {
		u, err := memo.Get(name, countedUnit)
		if err != nil {
			b.Fail(err)
			return 0
		}

		size, fits := datetime.MulAdd(count, u.months+u.micros, 0)
		switch {
		case !fits || u.months > 0 && (size < math.MinInt32 || size > math.MaxInt32):
			return checked(b, 0, false)
		case u.months > 0:
			return shiftMonths(b, zone, instant, int32(size))
		case u.micros < datetime.Day:
			return shiftMicros(b, datetime.UTC, instant, size) // unlike those of an interval, 24 hours are not a day
		default:
			return shiftMicros(b, zone, instant, size)
		}
	})
}
