package errs

// Conditions of writing files.
var (
	PathExists           = Condition{"PATH_ALREADY_EXISTS", "42K04"}
	UnsafeOverwrite      = Condition{"UNSUPPORTED_OVERWRITE.PATH", "42902"}
	WriteFailed          = Condition{"TASK_WRITE_FAILED", "58030"}
	UnwritableType       = Condition{"UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE", "0A000"}
	UnknownCodec         = Condition{"CODEC_NOT_AVAILABLE.WITH_AVAILABLE_CODECS_SUGGESTION", "56038"}
	NothingToWrite       = Condition{"EMPTY_SCHEMA_NOT_SUPPORTED_FOR_DATASOURCE", "0A000"}
	NoPartitionColumn    = Condition{"PARTITION_COLUMN_NOT_FOUND_IN_SCHEMA", "42000"}
	PartitionColumnType  = Condition{"INVALID_PARTITION_COLUMN_DATA_TYPE", "0A000"}
	LocalNeedsFileScheme = Condition{"LOCAL_MUST_WITH_SCHEMA_FILE", "42601"}
	OnlyPartitions       = Condition{"ALL_PARTITION_COLUMNS_NOT_ALLOWED", "KD005"}
)
