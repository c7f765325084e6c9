package errs

// Conditions of a run and of the connection around it.
var (
	DetourAnswer = Condition{"HOST_FUNCTION_WRONG_ANSWER", "39000"}
	UnboundInRun = Condition{"INVALID_RUN_BINDING", "42P02"}
	ViewExists   = Condition{"TEMP_TABLE_OR_VIEW_ALREADY_EXISTS", "42P07"}
)
