package errs

// Conditions of arguments that are passed by name.
var (
	PositionalAfterNamed = Condition{"UNEXPECTED_POSITIONAL_ARGUMENT", "4274K"}
	UnknownParameterName = Condition{"UNRECOGNIZED_PARAMETER_NAME", "4274K"}
	ParameterGivenTwice  = Condition{"DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT", "4274K"}
	ParameterMissing     = Condition{"REQUIRED_PARAMETER_NOT_FOUND", "4274K"}
)
