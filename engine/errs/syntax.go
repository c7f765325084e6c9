package errs

// Conditions of SQL text that cannot be read.
var (
	Syntax            = Condition{"PARSE_SYNTAX_ERROR", "42601"}
	EmptyStatement    = Condition{"PARSE_EMPTY_STATEMENT", "42617"}
	UnclosedComment   = Condition{"UNCLOSED_BRACKETED_COMMENT", "42601"}
	InvalidSyntax     = Condition{"INVALID_SQL_SYNTAX", "42000"}
	InvalidIdentifier = Condition{"INVALID_IDENTIFIER", "42602"}
	InvalidSetSyntax  = Condition{"INVALID_SET_SYNTAX", "42000"}
	InvalidEscape     = Condition{"INVALID_ESC", "42604"}
	MixedParameters   = Condition{"INVALID_QUERY_MIXED_QUERY_PARAMETERS", "42613"}

	NumericLiteralRange     = Condition{"INVALID_NUMERIC_LITERAL_RANGE", "22003"}
	InvalidTypedLiteral     = Condition{"INVALID_TYPED_LITERAL", "42604"}
	UnsupportedTypedLiteral = Condition{"UNSUPPORTED_TYPED_LITERAL", "0A000"}
	PrecisionTooLarge       = Condition{"DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION", "22003"}
	TypeMissingSize         = Condition{"DATATYPE_MISSING_SIZE", "42K01"}
	IncompleteType          = Condition{"INCOMPLETE_TYPE_DEFINITION", "42K01"}

	DuplicateCTE          = Condition{"DUPLICATED_CTE_NAMES", "42602"}
	MissingWindow         = Condition{"MISSING_WINDOW_SPECIFICATION", "42P20"}
	IncompatibleJoin      = Condition{"INCOMPATIBLE_JOIN_TYPES", "42613"}
	InvalidLateralJoin    = Condition{"INVALID_LATERAL_JOIN_TYPE", "42613"}
	NotAllowedInFrom      = Condition{"NOT_ALLOWED_IN_FROM", "42601"}
	NotAllowedInPipeWhere = Condition{"NOT_ALLOWED_IN_PIPE_OPERATOR_WHERE", "42601"}
	QualifiedViewName     = Condition{"TEMP_VIEW_NAME_TOO_MANY_NAME_PARTS", "428EK"}
)
