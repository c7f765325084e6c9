package errs

// Conditions of dates, times, zones and intervals.
var (
	InvalidTimezone       = Condition{"INVALID_TIMEZONE", "22009"}
	InvalidIntervalFormat = Condition{"INVALID_INTERVAL_FORMAT", "22006"}
)
