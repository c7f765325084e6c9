package errs

// Conditions of arrays, maps and structs.
var (
	InvalidArrayIndex = Condition{"INVALID_ARRAY_INDEX", "22003"}
	NullMapKey        = Condition{"NULL_MAP_KEY", "2200E"}
	DuplicatedMapKey  = Condition{"DUPLICATED_MAP_KEY", "23505"}
	MapLengthsDiffer  = Condition{"_LEGACY_ERROR_TEMP_2128", "22023"}

	InvalidElementPosition = Condition{"INVALID_ARRAY_INDEX_IN_ELEMENT_AT", "22003"}
	IndexOfZero            = Condition{"INVALID_INDEX_OF_ZERO", "22003"}
	CollectionTooLarge     = Condition{"COLLECTION_SIZE_LIMIT_EXCEEDED", "54000"}
	ComparatorReturnsNull  = Condition{"COMPARATOR_RETURNS_NULL", "22004"}
	SequenceOfDatesStep    = Condition{"_LEGACY_ERROR_TEMP_3242", "22023"}
	SequenceBounds         = Condition{"_LEGACY_ERROR_TEMP_3243", "22023"}
)
