package temporal

import (
	"fuseline/engine/datetime"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var fields = []function.Function{
	{
		Name:      "year",
		Doc:       "The year of a date.",
		Example:   function.Example{SQL: "year(DATE '2024-02-10')", Result: "2024"},
		Overloads: []function.Overload{function.Takes(types.Date).Gives(types.Int, years)},
		Cheap:     true,
	},
	dateField("quarter", "The quarter of a date, from 1 to 4.", "1", func(date int64) int {
		return (monthOf(date) + 2) / 3
	}),
	dateField("month", "The month of a date, from 1 to 12.", "2", monthOf),
	dateField("dayofmonth", "The day of a date's month.", "10", dayOf, "day"),
	dateField("dayofyear", "The day of a date's year, from 1.", "41", datetime.DayOfYear),
	dateField("weekday", "The day of a date's week, from 0 for Monday.", "5", datetime.Weekday),
	dateField("dayofweek", "The day of a date's week, from 1 for Sunday.", "7", func(date int64) int {
		return datetime.Weekday(date+1) + 1
	}),
	dateField("weekofyear", "The number of a date's week, by ISO 8601.", "6", func(date int64) int {
		_, week := datetime.ISOWeek(date)
		return week
	}),

	dateName("dayname", "The first three letters of a date's day of the week.", "Sat", func(date int64) string {
		return datetime.DayNames[datetime.Weekday(date)]
	}),
	dateName("monthname", "The first three letters of a date's month.", "Feb", func(date int64) string {
		return datetime.MonthNames[monthOf(date)-1]
	}),

	timeField("hour", "The hour of a timestamp.", "13", func(time int64) int32 { return int32(time / datetime.Hour) }),
	timeField("minute", "The minute of a timestamp.", "45", func(time int64) int32 {
		return int32(time / datetime.Minute % 60)
	}),
	timeField("second", "The whole second of a timestamp.", "7", func(time int64) int32 {
		return int32(time / datetime.Second % 60)
	}),
}

// years has a loop of its own, with no call in it, because queries group by year more than by any other field.
func years(b *function.Batch) {
	out := function.Results[int32](b)
	for row, date := range vector.Values[int32](b.Args[0])[:len(out)] {
		// From 1901 to 2099 every fourth year is a leap year.
		const start, length = -25_202, 72_684
		if days := uint32(date - start); days < length {
			out[row] = int32(1901 + (4*days+3)/1461)
		} else {
			year, _, _ := datetime.Civil(int64(date))
			out[row] = int32(year)
		}
	}
}

func monthOf(date int64) int {
	_, month, _ := datetime.Civil(date)
	return month
}

func dayOf(date int64) int {
	_, _, day := datetime.Civil(date)
	return day
}

func dateField(name, doc, result string, field func(date int64) int, aliases ...string) function.Function {
	return function.Function{
		Name: name, Aliases: aliases, Doc: doc,
		Example:   function.Example{SQL: name + "(DATE '2024-02-10')", Result: result},
		Overloads: ofDate(field),
	}
}

func ofDate(field func(date int64) int) []function.Overload {
	return []function.Overload{function.Takes(types.Date).Gives(types.Int, func(b *function.Batch) {
		dates, out := vector.Values[int32](b.Args[0]), function.Results[int32](b)
		for row := range b.Live.Rows() {
			out[row] = int32(field(int64(dates[row])))
		}
	})}
}

func dateName(name, doc, result string, whole func(date int64) string) function.Function {
	kernel := function.Pure1(func(date int32) string { return whole(int64(date))[:3] })
	return function.Function{
		Name: name, Doc: doc,
		Example:   function.Example{SQL: name + "(DATE '2024-02-10')", Result: result},
		Overloads: []function.Overload{function.Takes(types.Date).Gives(types.String, kernel)},
	}
}

func timeField(name, doc, result string, field func(time int64) int32) function.Function {
	return resolvedBy(function.Function{
		Name: name, Doc: doc,
		Example:   function.Example{SQL: name + "(TIMESTAMP '2024-02-10 13:45:07.5')", Result: result},
		Overloads: ofTime(types.Int, field),
	}, ofFirstArgument)
}

// ofFirstArgument ignores any further arguments, as Spark does.
func ofFirstArgument(resolve function.ResolveFunc) function.ResolveFunc {
	return func(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
		call.Args = call.Args[:min(len(call.Args), 1)]
		return resolve(r, call)
	}
}

func ofTime[R int32 | int64](result *types.Type, field func(time int64) R) []function.Overload {
	bind := zoned(0, func(zone *datetime.Zone) function.Kernel {
		return function.Pure1(func(instant int64) R { return field(zone.Wall(instant).Time) })
	})
	return bothTimestamps(func(timestamp *types.Type) function.Overload {
		return function.Takes(timestamp).Binds(result, bind)
	})
}
