package errs

// Conditions of the operators that only dataframes have.
var (
	DropAllFields    = Condition{"DATATYPE_MISMATCH.CANNOT_DROP_ALL_FIELDS", "42K09"}
	UnknownStatistic = Condition{"UNRECOGNIZED_STATISTIC", "42704"}
)
