package errs

// Conditions of a run and of the connection around it.
var (
	DamagedBlock          = Condition{"DAMAGED_BLOCK", "XX001"}
	DetourAnswer          = Condition{"HOST_FUNCTION_WRONG_ANSWER", "39000"}
	UnboundInRun          = Condition{"INVALID_RUN_BINDING", "42P02"}
	RecursionRowsExceeded = Condition{"RECURSION_ROW_LIMIT_EXCEEDED", "42836"}
	ViewExists            = Condition{"TEMP_TABLE_OR_VIEW_ALREADY_EXISTS", "42P07"}
)
