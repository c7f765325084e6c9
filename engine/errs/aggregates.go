package errs

// Conditions of aggregate functions.
var (
	AggregateClause = Condition{"INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX", "42000"}
)
