package errs

// Conditions of the functions that read and write JSON.
var (
	InvalidSchema        = Condition{"INVALID_SCHEMA", "42K07"}
	InvalidOptions       = Condition{"INVALID_OPTIONS", "42K06"}
	ParseModeUnsupported = Condition{"PARSE_MODE_UNSUPPORTED", "42601"}
	InvalidCorruptRecord = Condition{"INVALID_CORRUPT_RECORD_TYPE", "42804"}
	MalformedRecord      = Condition{"MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION", "22023"}
)
