package errs

// Conditions that any part of the engine may raise.
var (
	Internal           = Condition{"INTERNAL_ERROR", "XX000"}
	UnsupportedFeature = Condition{"UNSUPPORTED_FEATURE", "0A000"}
	UnsupportedType    = Condition{"UNSUPPORTED_DATATYPE", "0A000"}
	LimitExceeded      = Condition{"LIMIT_EXCEEDED", "54000"}
	OutOfMemory        = Condition{"UNABLE_TO_ACQUIRE_MEMORY", "53200"}
	Canceled           = Condition{"OPERATION_CANCELED", "HY008"}
	InvalidPlan        = Condition{"INVALID_PLAN", "42000"}
	InvalidOption      = Condition{"INVALID_OPTION", "22023"}
)

// Conditions of a call that does not fit its function.
var (
	UnresolvedRoutine = Condition{"UNRESOLVED_ROUTINE", "42883"}
	WrongArgCount     = Condition{"WRONG_NUM_ARGS.WITHOUT_SUGGESTION", "42605"}
	TypeMismatch      = Condition{"DATATYPE_MISMATCH", "42K09"}
	InvalidParameter  = Condition{"INVALID_PARAMETER_VALUE", "22023"}
)

// Conditions of a value that arithmetic, casts and aggregates all meet.
var (
	ArithmeticOverflow = Condition{"ARITHMETIC_OVERFLOW", "22003"}
	DecimalOutOfRange  = Condition{"NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION", "22003"}
	DivideByZero       = Condition{"DIVIDE_BY_ZERO", "22012"}
	IntervalOverflow   = Condition{"INTERVAL_ARITHMETIC_OVERFLOW", "22015"}
	DatetimeOverflow   = Condition{"DATETIME_OVERFLOW", "22008"}
)
