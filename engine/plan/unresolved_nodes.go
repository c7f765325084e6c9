package plan

import (
	"slices"

	"fuseline/engine/errs"
	"fuseline/engine/types"
)

// An unresolved plan is read-only: a view is analyzed at each use, and one node may have several parents, each of which
// gets a resolved copy of its own. Besides the nodes of this file it holds these of nodes.go:
//
//	Filter     WHERE, and a dataframe's filter
//	Sort       ORDER BY, above the Select or SetOp that it orders and below any Slice. A key that is an int Literal is
//	           an output column's position, from 1; a sole Name "all" that is no column is ORDER BY ALL
//	Join       with a Condition, or with none for CROSS JOIN and the comma; Right may be a Lateral
//	Values     VALUES, whose Columns are nil (col1, col2, ...) and whose rows may differ in length and types; with one
//	           row of no columns, the input of a SELECT without FROM
//	Range      whose Column is nil (id), and whose Slices is 0 if the plan leaves that open
//
// A host that plans for itself uses these too, and Keys, NullAware, BuildLeft and Mark in a Join:
//
//	Project, Aggregate, Expand, Generate
//	Window     in whose frames At is the distance as written, as in Over
//
// Wherever those nodes define a Column (As, Columns, Mark, Position, Elements) it is only a declaration: it has no ID,
// and its T is nil unless the plan states the type. Expressions refer to it by Name or by Ordinal.

// unresolved gives its Output method to a node that the analyzer replaces.
type unresolved struct{}

func (unresolved) Output() []*Column { return nil }

// Table reads what the name stands for: the innermost definition of a With, or a view or table of the catalog.
type Table struct {
	unresolved
	origin
	Name []string
	Pos  errs.Pos
}

// Files reads files, folders or globs: FROM parquet.`path`, FROM 'path', or a dataframe reader.
type Files struct {
	unresolved
	origin
	Format  string // in lower case; empty to go by the files' names
	Paths   []string
	Options map[string]string
	Schema  []types.Field // nil to find it from the files
	Pos     errs.Pos
}

// Input reads a table that each run supplies.
type Input struct {
	unresolved
	origin
	Name   string
	Schema []types.Field

	Blocks, Lasting bool // as in source.Placeholder
}

// TableFunction is a call in FROM, such as range(10) or explode(array(1, 2)). Name is in lower case.
type TableFunction struct {
	unresolved
	origin
	Name string
	Args []Expr
	Pos  errs.Pos
}

func (n *TableFunction) Exprs() []*Expr { return slots(n.Args) }

// Aliased hides the qualifiers of its input behind Name, and renames all its columns if there are Columns. Every
// subquery in FROM is inside one; without an alias, Name is empty.
type Aliased struct {
	unresolved
	Input   Node
	Name    string
	Columns []string
	Pos     errs.Pos
}

func (n *Aliased) Inputs() []*Node { return []*Node{&n.Input} }
func (n *Aliased) Exprs() []*Expr  { return nil }

// Select is one SELECT block, and a dataframe's select and agg. Its FROM and WHERE are its Input, which is never nil.
// It aggregates if it has GroupBy, GroupingSets or Having, or an aggregate function in Items.
type Select struct {
	unresolved
	Input    Node
	Distinct bool
	Items    []Expr // any expression, an Alias, a MultiAlias or a Star

	// GroupBy is the keys as written, repeats included. One that is an int Literal is an item's position, from 1; a
	// sole Name "all" that is no column is GROUP BY ALL.
	GroupBy []Expr

	// GroupingSets is nil for a plain GROUP BY. Otherwise it is every set that ROLLUP, CUBE and GROUPING SETS stand
	// for, in Spark's order, as indexes into GroupBy. Two indexes may lead to equal keys, which are then one key.
	GroupingSets [][]int

	Having, Qualify Expr // may be nil
	RowByRow        bool // it is a pipe operator that may not aggregate
	Pos             errs.Pos
}

func (n *Select) Inputs() []*Node { return []*Node{&n.Input} }

func (n *Select) Exprs() []*Expr {
	return appendPresent(append(slots(n.Items), slots(n.GroupBy)...), &n.Having, &n.Qualify)
}

// UsingJoin joins on the equality of columns that both sides have, and gives each of those once, first. A Natural one
// has no Columns: it takes all that the sides have in common.
type UsingJoin struct {
	unresolved
	Kind        JoinKind
	Left, Right Node
	Columns     []string
	Natural     bool
	Pos         errs.Pos
}

func (n *UsingJoin) Inputs() []*Node { return []*Node{&n.Left, &n.Right} }
func (n *UsingJoin) Exprs() []*Expr  { return nil }

// Lateral lets its input read the columns of the left side of the Join or UsingJoin whose right side it is. It stands
// nowhere else. Its input is a subquery, a TableFunction or Values, usually inside an Aliased.
type Lateral struct {
	unresolved
	Input Node
	Pos   errs.Pos
}

func (n *Lateral) Inputs() []*Node { return []*Node{&n.Input} }
func (n *Lateral) Exprs() []*Expr  { return nil }

// LateralView adds the columns of a generator, such as explode(a), to those of its input. Name qualifies the new
// columns, and Columns, if there are any, renames them.
type LateralView struct {
	unresolved
	Input     Node
	Generator Expr // a Function
	Outer     bool
	Name      string
	Columns   []string
}

func (n *LateralView) Inputs() []*Node { return []*Node{&n.Input} }
func (n *LateralView) Exprs() []*Expr  { return []*Expr{&n.Generator} }

// SetKind is a set operator.
type SetKind uint8

// The set operators.
const (
	UnionOp SetKind = iota
	IntersectOp
	ExceptOp
)

// SetOp applies one set operator to two or more branches, from left to right. A chain of the same operator is one node.
type SetOp struct {
	unresolved
	Kind     SetKind
	All      bool
	Branches []Node

	// These are for a union. ByName matches columns by name, and with AllowMissing fills those that a branch lacks
	// with NULL. Aligned and Label are as in Union.
	ByName, AllowMissing, Aligned bool
	Label                         string

	Pos errs.Pos
}

func (n *SetOp) Inputs() []*Node { return slots(n.Branches) }

// Continues reports whether the operator only adds branches to another, which is its first. A union with a
// label stays a node of its own, for its rows to be counted.
func (n *SetOp) Continues(first *SetOp) bool {
	return len(first.Branches) > 0 && first.Kind == n.Kind && first.All == n.All && first.Label == "" && n.Label == "" &&
		first.ByName == n.ByName && first.AllowMissing == n.AllowMissing && first.Aligned == n.Aligned
}
func (n *SetOp) Exprs() []*Expr { return nil }

// With defines tables for its input. Each definition sees those before it and, if Recursive, itself. Names differ.
type With struct {
	unresolved
	Definitions []Definition
	Recursive   bool
	Input       Node
}

// Definition is one table of a With.
type Definition struct {
	Name     string
	Columns  []string // renames all the columns, unless nil
	Query    Node
	MaxLevel int // MAX RECURSION LEVEL, or 0
	Pos      errs.Pos
}

func (n *With) Exprs() []*Expr { return nil }

func (n *With) Inputs() []*Node {
	var inputs []*Node
	for i := range n.Definitions {
		inputs = append(inputs, &n.Definitions[i].Query)
	}
	return append(inputs, &n.Input)
}

// Slice is LIMIT and OFFSET, and TABLESAMPLE (n ROWS). Each is a constant expression, or nil if absent or ALL.
type Slice struct {
	unresolved
	Input         Node
	Offset, Count Expr
	Pos           errs.Pos
}

func (n *Slice) Inputs() []*Node { return []*Node{&n.Input} }
func (n *Slice) Exprs() []*Expr  { return appendPresent(nil, &n.Offset, &n.Count) }

// Arrange is DISTRIBUTE BY and SORT BY, or CLUSTER BY, which is both. It stands where a Sort would, and its keys
// resolve in the same way.
type Arrange struct {
	unresolved
	Input        Node
	DistributeBy []Expr
	SortBy       []SortKey
}

func (n *Arrange) Inputs() []*Node { return []*Node{&n.Input} }
func (n *Arrange) Exprs() []*Expr  { return append(slots(n.DistributeBy), keySlots(n.SortBy)...) }

// Sample keeps the rows for which rand(Seed) is at least Lower and less than Upper.
type Sample struct {
	unresolved
	Input        Node
	Lower, Upper float64
	Seed         Expr // an integer Literal, or nil for any

	// WithReplacement gives each row any number of times instead, and Upper times on average.
	WithReplacement bool

	Pos errs.Pos
}

func (n *Sample) Inputs() []*Node { return []*Node{&n.Input} }
func (n *Sample) Exprs() []*Expr  { return appendPresent(nil, &n.Seed) }

// Pivot gives a column for each of Values and each of Aggregates, computed over the rows where Key has that value.
type Pivot struct {
	unresolved
	Input      Node
	Key        Expr   // a struct Call if there are several pivot columns
	Values     []Expr // constants, each perhaps in an Alias
	Aggregates []Expr // each perhaps in an Alias

	// Grouped says that the keys are GroupBy, as for a dataframe. In SQL they are all the columns not mentioned.
	Grouped bool
	GroupBy []Expr

	Pos errs.Pos
}

func (n *Pivot) Inputs() []*Node { return []*Node{&n.Input} }

func (n *Pivot) Exprs() []*Expr {
	return slices.Concat([]*Expr{&n.Key}, slots(n.Values), slots(n.Aggregates), slots(n.GroupBy))
}

// Unpivot makes a row of each group from every input row. Its columns are those that no group mentions, then
// NameColumn with the group's label, then ValueColumns.
type Unpivot struct {
	unresolved
	Input        Node
	Groups       []UnpivotGroup
	NameColumn   string
	ValueColumns []string
	IncludeNulls bool // keep the rows whose values are all NULL
	Pos          errs.Pos
}

// UnpivotGroup is the columns that fill the ValueColumns of one row. An empty Label is their names, joined by "_".
type UnpivotGroup struct {
	Columns []Expr
	Label   string
}

func (n *Unpivot) Inputs() []*Node { return []*Node{&n.Input} }

func (n *Unpivot) Exprs() []*Expr {
	var exprs []*Expr
	for _, group := range n.Groups {
		exprs = append(exprs, slots(group.Columns)...)
	}
	return exprs
}
