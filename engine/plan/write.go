package plan

import "fuseline/engine/errs"

// Write puts the rows of Query in files, each time that it runs. It is only ever the root of a plan, and has neither
// columns nor rows.
type Write struct {
	unresolved
	origin
	Query       Node
	Path        string
	Format      string
	Mode        SaveMode
	PartitionBy []string
	Options     map[string]string
	SingleFile  bool // Path is the file itself, not a folder of files
	Pos         errs.Pos
}

// SaveMode says what a Write does when something is at its path already.
type SaveMode uint8

// The modes, as Spark has them.
const (
	ErrorIfExists SaveMode = iota
	Overwrite
	Append
	Ignore
)
