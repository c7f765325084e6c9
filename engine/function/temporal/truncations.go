package temporal

import (
	"fuseline/engine/datetime"
	"fuseline/engine/function"
	"fuseline/engine/types"
)

var truncations = []function.Function{
	{
		Name:      "trunc",
		Doc:       "The first day of a date's year, quarter, month or week; NULL for another unit.",
		Example:   function.Example{SQL: "trunc(DATE '2024-05-17', 'quarter')", Result: "2024-04-01"},
		Overloads: []function.Overload{function.Takes(types.Date, types.String).Binds(types.Date, bindTruncateDate)},
	},
	{
		Name: "date_trunc",
		Doc:  "The start of a timestamp's year, or of any unit down to its microsecond; NULL for an unknown unit.",
		Example: function.Example{
			SQL:    "date_trunc('hour', TIMESTAMP '2024-05-17 10:45:00')",
			Result: "2024-05-17 10:00:00",
		},
		Overloads: []function.Overload{
			function.Takes(types.String, types.Timestamp).Binds(types.Timestamp, zoned(1, truncateTimestamp)),
		},
		Fails: function.UnlessTried,
	},
}

func (u unit) isLongerThanDay() bool { return u.months > 0 || u == week }

// firstDay returns the start of the week, month, quarter or year that holds a date.
func (u unit) firstDay(date int64) int64 {
	if u == week {
		return date - int64(datetime.Weekday(date))
	}
	year, month, _ := datetime.Civil(date)
	return datetime.Date(year, month-(month-1)%int(u.months), 1)
}

func bindTruncateDate(function.Signature) function.Kernel {
	var memo function.Memo[unit]
	return function.Binary(func(b *function.Batch, date int32, name string) int32 {
		u, err := memo.Get(name, truncationUnit)
		if err != nil || !u.isLongerThanDay() {
			b.Null()
			return 0
		}
		return int32(u.firstDay(int64(date)))
	})
}

func truncateTimestamp(zone *datetime.Zone) function.Kernel {
	var memo function.Memo[unit]
	return function.Binary(func(b *function.Batch, name string, instant int64) int64 {
		u, err := memo.Get(name, truncationUnit)
		if err != nil {
			b.Null()
			return 0
		}

		var fits bool
		switch {
		case u.isLongerThanDay():
			instant, fits = zone.Midnight(u.firstDay(zone.Date(instant)))
		case u.micros > datetime.Second:
			wall := zone.Wall(instant)
			wall.Time -= wall.Time % u.micros
			instant, fits = zone.InstantLike(wall, instant)
		default: // every offset is whole seconds
			instant, fits = datetime.MulAdd(datetime.FloorDiv(instant, u.micros), u.micros, 0)
		}
		return checked(b, instant, fits)
	})
}
