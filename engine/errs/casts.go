package errs

// Conditions of a value that cannot become another type.
var (
	CastInvalidInput = Condition{"CAST_INVALID_INPUT", "22018"}
	CastOverflow     = Condition{"CAST_OVERFLOW", "22003"}
	NumberTooLong    = Condition{"NUMERIC_OUT_OF_SUPPORTED_RANGE", "22003"}
)

// Conditions of a text that is read by a format.
var (
	InvalidFormat          = Condition{"INVALID_FORMAT", "42601"}
	ConversionInvalidInput = Condition{"CONVERSION_INVALID_INPUT", "22018"}
)
