package errs

// Conditions of the files that operators spill to.
var (
	DiskFull    = Condition{"SPILL_DISK_FULL", "53100"}
	SpillFailed = Condition{"SPILL_IO_FAILED", "58030"}
)
