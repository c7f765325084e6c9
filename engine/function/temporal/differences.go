package temporal

import (
	"math"

	"fuseline/engine/datetime"
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/kernel"
	"fuseline/engine/types"
)

// The operators that subtract two points in time.
const (
	dateMinusDate           = "subtract_dates"
	timestampMinusTimestamp = "subtract_timestamps"
)

var dayInterval = types.Interval(types.Day, types.Day)

var dateDiff = function.Function{
	Name: "datediff", Aliases: []string{"date_diff"},
	Doc:     "The number of days to the first date from the second.",
	Example: function.Example{SQL: "datediff(DATE '2024-03-01', DATE '2024-02-01')", Result: "29"},
	Overloads: []function.Overload{
		function.Takes(types.Date, types.Date).Gives(types.Int, wrapping(kernel.Subtract[int32])),
	},
	Cheap: true,
}

var differences = []function.Function{
	resolvedBy(dateDiff, refusingUnit),
	{
		Name:    "months_between",
		Doc:     "The months to the first timestamp from the second, to 8 places unless a third argument is false.",
		Example: function.Example{SQL: "months_between(DATE '2024-03-16', DATE '2024-01-01')", Result: "2.48387097"},
		Overloads: []function.Overload{
			function.Takes(types.Timestamp, types.Timestamp).Binds(types.Double, zoned(0, monthsBetween)),
			function.Takes(types.Timestamp, types.Timestamp, types.Boolean).
				Binds(types.Double, zoned(0, monthsBetween)),
		},
	},
	{
		Name:    "timestampdiff",
		Doc:     "The whole units from one timestamp to another. `datediff` with three arguments is the same.",
		Example: function.Example{SQL: "timestampdiff(MONTH, DATE '2024-01-31', DATE '2024-03-30')", Result: "1"},
		Overloads: []function.Overload{
			function.Takes(types.String, types.Timestamp, types.Timestamp).Binds(types.BigInt, zoned(1, unitsBetween)),
		},
		Fails: function.Always,
	},
	{
		Name: dateMinusDate, Internal: true, Fails: function.UnlessTried,
		Overloads: []function.Overload{
			function.Takes(types.Date, types.Date).Gives(dayInterval, function.Binary(subtractDates)),
		},
	},
	{
		Name: timestampMinusTimestamp, Internal: true, Fails: function.UnlessTried,
		Overloads: bothTimestamps(func(timestamp *types.Type) function.Overload {
			return function.Takes(timestamp, timestamp).Binds(types.DayTime, zoned(0, subtractTimestamps))
		}),
	},
}

func subtractDates(b *function.Batch, end, start int32) int64 {
	return subtractWalls(b, datetime.Wall{Date: int64(end)}, datetime.Wall{Date: int64(start)})
}

// subtractTimestamps goes by the clock on the wall, so that a day is a day when the clocks change.
func subtractTimestamps(zone *datetime.Zone) function.Kernel {
	return function.Binary(func(b *function.Batch, end, start int64) int64 {
		return subtractWalls(b, zone.Wall(end), zone.Wall(start))
	})
}

func subtractWalls(b *function.Batch, end, start datetime.Wall) int64 {
	micros, fits := datetime.MulAdd(end.Date-start.Date, datetime.Day, end.Time-start.Time)
	if !fits {
		b.Raise(lengthOverflow)
	}
	return micros
}

func monthsBetween(zone *datetime.Zone) function.Kernel {
	const secondsPerDay = datetime.Day / datetime.Second

	// split returns the month of an instant, its day, and how far into the month it is.
	split := func(instant int64) (months, day int, isLastDay bool, seconds int64) {
		date := zone.Date(instant)
		year, month, day := datetime.Civil(date)
		midnight, _ := zone.Midnight(date)
		seconds = int64(day)*secondsPerDay + (instant-midnight)/datetime.Second
		return year*12 + month, day, day == datetime.MonthLength(year, month), seconds
	}

	return func(b *function.Batch) {
		ends, starts := function.Arg[int64](b, 0), function.Arg[int64](b, 1)
		function.Fill(b, func(row int) float64 {
			endMonths, endDay, endIsLast, endSeconds := split(ends.At(row))
			startMonths, startDay, startIsLast, startSeconds := split(starts.At(row))

			months := float64(endMonths - startMonths)
			if endDay == startDay || endIsLast && startIsLast {
				return months
			}
			months += float64(endSeconds-startSeconds) / (31 * secondsPerDay)
			if len(b.Args) == 3 && !function.Arg[bool](b, 2).At(row) {
				return months
			}
			return math.Floor(float64(months*1e8)+0.5) / 1e8
		})
	}
}

func unitsBetween(zone *datetime.Zone) function.Kernel {
	var memo function.Memo[unit]
	return function.Ternary(func(b *function.Batch, name string, from, to int64) int64 {
		u, err := memo.Get(name, measuredUnit)
		if err != nil {
			b.Fail(err)
			return 0
		}

		// Split the distance into whole days and a rest of the same sign.
		start, end := zone.Wall(from), zone.Wall(to)
		days, rest := end.Date-start.Date, end.Time-start.Time
		switch {
		case days > 0 && rest < 0:
			days, rest = days-1, rest+datetime.Day
		case days < 0 && rest > 0:
			days, rest = days+1, rest-datetime.Day
		}

		switch {
		case u.months > 0:
			return wholeMonths(start.Date, start.Date+days) / u.months
		case u == week:
			return days / 7
		}
		count, fits := datetime.MulAdd(days, datetime.Day/u.micros, rest/u.micros)
		if !fits {
			b.Fail(errs.ArithmeticOverflow.New("The difference of two timestamps is out of range for BIGINT."))
		}
		return count
	})
}

func wholeMonths(start, end int64) int64 {
	position := func(date int64) int64 {
		year, month, day := datetime.Civil(date)
		return int64((year*12+month)*32 + day)
	}
	return (position(end) - position(start)) / 32
}
