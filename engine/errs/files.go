package errs

// Conditions of finding and reading files.
var (
	EmptyLocation         = Condition{"INVALID_EMPTY_LOCATION", "42K05"}
	PathNotFound          = Condition{"PATH_NOT_FOUND", "42K03"}
	NoSchema              = Condition{"UNABLE_TO_INFER_SCHEMA", "42KD9"}
	ConflictingPartitions = Condition{"CONFLICTING_PARTITION_COLUMN_NAMES", "KD009"}
	InvalidPartition      = Condition{"INVALID_PARTITION_VALUE", "42846"}
	UnreadableFile        = Condition{"FAILED_READ_FILE.NO_HINT", "KD001"}
	MissingFile           = Condition{"FAILED_READ_FILE.FILE_NOT_EXIST", "KD001"}
	ChangedFile           = Condition{"FAILED_READ_FILE.FILE_CHANGED", "KD001"}
	UnreadableFooter      = Condition{"FAILED_READ_FILE.CANNOT_READ_FILE_FOOTER", "KD001"}
	ColumnTypeMismatch    = Condition{"FAILED_READ_FILE.PARQUET_COLUMN_DATA_TYPE_MISMATCH", "KD001"}
	AmbiguousText         = Condition{"FAILED_READ_FILE.AMBIGUOUS_TEXT", "KD001"}
	AncientDatetime       = Condition{"INCONSISTENT_BEHAVIOR_CROSS_VERSION.READ_ANCIENT_DATETIME", "42K0B"}
)
