package plan

import "fuseline/engine/errs"

// Statement is a node that is not a query. It is only ever the root of a plan.
type Statement interface {
	Node
	isStatement()
}

// statement gives a Statement its methods. The query inside one is a plan of its own, not an input.
type statement struct {
	unresolved
	origin
}

func (statement) isStatement() {}

// CreateView is CREATE [OR REPLACE] TEMPORARY VIEW. With USING and OPTIONS, Query is a Files.
type CreateView struct {
	statement
	Name    string
	Columns []string // renames all the columns, unless nil
	Query   Node
	Replace bool
	Pos     errs.Pos
}

// DropView is DROP VIEW [IF EXISTS].
type DropView struct {
	statement
	Name     string
	IfExists bool
	Pos      errs.Pos
}

// Describe lists the columns of Query, which for DESCRIBE TABLE is a Table.
type Describe struct {
	statement
	Query Node
}

// ShowTables is SHOW TABLES or SHOW VIEWS. Pattern is regular expressions with | between them, in which * matches any
// characters; without LIKE it is "*".
type ShowTables struct {
	statement
	Views   bool
	Pattern string
}

// ShowFunctions lists the host's functions, the built-in ones, or both. Pattern is as in ShowTables.
type ShowFunctions struct {
	statement
	User, System bool
	Pattern      string
}

// TimeZoneKey is the setting that SET TIME ZONE changes.
const TimeZoneKey = "spark.sql.session.timeZone"

// Set is SET key = value. SET TIME ZONE gives TimeZoneKey and a name or an offset; for LOCAL it is a Reset.
type Set struct {
	statement
	Key, Value string
}

// ShowSettings is SET key, or with an empty Key the bare SET that lists them all.
type ShowSettings struct {
	statement
	Key string
}

// Reset gives a setting its first value back, or all of them if Key is empty.
type Reset struct {
	statement
	Key string
}

// Explain describes how Query would run. Mode is empty, or "extended", "formatted", "cost", "codegen" or "analyze".
type Explain struct {
	statement
	Query Node
	Mode  string
}
