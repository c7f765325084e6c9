package errs

// Conditions of arithmetic and the mathematical functions.
var (
	RemainderByZero      = Condition{"REMAINDER_BY_ZERO", "22012"}
	SmallIntegerOverflow = Condition{"BINARY_ARITHMETIC_OVERFLOW", "22003"}
	RoundedOutOfRange    = Condition{"NUMERIC_VALUE_OUT_OF_RANGE.WITHOUT_SUGGESTION", "22003"}
	SeedNotConstant      = Condition{"SEED_EXPRESSION_IS_UNFOLDABLE", "42K08"}
)
