package library

import "fuseline/engine/plan"

// NeedsType lists Spark's functions that are absent because a type is, with that type. They are refused by name.
var NeedsType = map[string]string{
	"make_interval": "CalendarInterval", "try_make_interval": "CalendarInterval", plan.CastToCalendar: "CalendarInterval",

	"time": "TIME", "current_time": "TIME", "make_time": "TIME", "to_time": "TIME", "try_to_time": "TIME",
	"time_diff": "TIME", "time_trunc": "TIME",
}
