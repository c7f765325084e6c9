package errs

// Conditions of what a host hands to the library.
var (
	InvalidArrow  = Condition{"INVALID_ARROW_DATA", "22000"}
	InputFailed   = Condition{"INPUT_STREAM_FAILED", "58030"}
	InputConsumed = Condition{"INPUT_ALREADY_CONSUMED", "55000"}
)
