package errs

// Conditions of what a host hands to the library.
var (
	InvalidArrow  = Condition{"INVALID_ARROW_DATA", "22000"}
	InputFailed   = Condition{"INPUT_STREAM_FAILED", "58030"}
	InputConsumed = Condition{"INPUT_ALREADY_CONSUMED", "55000"}
)

// Conditions of a call that breaks a rule of the C API.
var (
	InvalidHandle = Condition{"INVALID_HANDLE", "HY009"}
	InvalidCall   = Condition{"INVALID_API_CALL", "HY010"}
)

// HostFunctionFailed is the condition of a detour whose callback did not succeed.
var HostFunctionFailed = Condition{"FAILED_EXECUTE_UDF", "39000"}
