package errs

// Conditions of dates, times, zones and intervals.
var (
	InvalidTimezone       = Condition{"INVALID_TIMEZONE", "22009"}
	InvalidIntervalFormat = Condition{"INVALID_INTERVAL_FORMAT", "22006"}
	IntervalDividedByZero = Condition{"INTERVAL_DIVIDED_BY_ZERO", "22012"}
	DaysNotInteger        = Condition{"SECOND_FUNCTION_ARGUMENT_NOT_INTEGER", "22023"}
	InvalidExtractField   = Condition{"INVALID_EXTRACT_FIELD", "42601"}
	IllegalDayOfWeek      = Condition{"ILLEGAL_DAY_OF_WEEK", "22009"}
	InvalidNameSyntax     = Condition{"INVALID_ATTRIBUTE_NAME_SYNTAX", "42601"}
	NonFoldableArgument   = Condition{"NON_FOLDABLE_ARGUMENT", "42K08"}
	FieldOutOfBounds      = Condition{"DATETIME_FIELD_OUT_OF_BOUNDS.WITH_SUGGESTION", "22023"}
	FractionOfLeapSecond  = Condition{"INVALID_FRACTION_OF_SECOND", "22023"}
)

// Conditions of the patterns that format and parse dates and times.
var (
	InvalidDatetimePattern = Condition{"INVALID_DATETIME_PATTERN", "22007"}
	ChangedInSpark3        = Condition{"INCONSISTENT_BEHAVIOR_CROSS_VERSION", "42K0B"}
	CannotParseTimestamp   = Condition{"CANNOT_PARSE_TIMESTAMP", "22007"}
)

// Conditions of a span of time that does not suit its use.
var (
	CannotParseInterval = Condition{"CANNOT_PARSE_INTERVAL", "22006"}
	TimeAddedToDate     = Condition{"INVALID_INTERVAL_WITH_MICROSECONDS_ADDITION", "22006"}
)
