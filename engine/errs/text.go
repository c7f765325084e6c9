package errs

// Conditions of strings and binaries.
var (
	InvalidEscapeCharacter = Condition{"INVALID_ESCAPE_CHAR", "42604"}
	InvalidUTF8            = Condition{"INVALID_UTF8_STRING", "22029"}
	MalformedCoding        = Condition{"MALFORMED_CHARACTER_CODING", "22000"}
	UserRaised             = Condition{"USER_RAISED_EXCEPTION", "P0001"}
)

// Conditions of regular expressions and URLs.
var (
	InvalidReplacement = Condition{"INVALID_REGEXP_REPLACE", "22023"}
	InvalidURL         = Condition{"INVALID_URL", "22P02"}
	CannotDecodeURL    = Condition{"CANNOT_DECODE_URL", "22546"}
)
