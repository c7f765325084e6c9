package errs

// Conditions of strings and binaries.
var (
	InvalidEscapeCharacter = Condition{"INVALID_ESCAPE_CHAR", "42604"}
	InvalidIndexOfZero     = Condition{"INVALID_INDEX_OF_ZERO", "22003"}
)
