package errs

// Conditions of aggregate functions.
var (
	AggregateClause   = Condition{"INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX", "42000"}
	WithinGroup       = Condition{"INVALID_WITHIN_GROUP_EXPRESSION", "42K0K"}
	NegativeFrequency = Condition{"NEGATIVE_VALUES_IN_FREQUENCY_EXPRESSION", "22003"}
)

// BitmapPosition is the condition of a bit that a bitmap does not have.
var BitmapPosition = Condition{"INVALID_BITMAP_POSITION", "22003"}
