package errs

// Conditions of arrays, maps and structs.
var (
	InvalidArrayIndex = Condition{"INVALID_ARRAY_INDEX", "22003"}
	NullMapKey        = Condition{"NULL_MAP_KEY", "2200E"}
	DuplicatedMapKey  = Condition{"DUPLICATED_MAP_KEY", "23505"}
)
