package plan

import (
	"slices"

	"fuseline/engine/source"
)

// origin gives its methods to a node without inputs.
type origin struct{}

func (origin) Inputs() []*Node { return nil }
func (origin) Exprs() []*Expr  { return nil }

// Item is an expression and the column that it becomes. One that passes a column on unchanged has it as both.
type Item struct {
	Expr Expr
	As   *Column
}

// Pass returns items that pass the given columns on.
func Pass(columns []*Column) []Item {
	items := make([]Item, len(columns))
	for i, column := range columns {
		items[i] = Item{column, column}
	}
	return items
}

// Scan reads some columns of a table.
type Scan struct {
	origin
	Table   source.Table
	Name    string // what the query called the table, for explain
	Fields  []int  // where each column is in the table's schema
	Columns []*Column
}

func (n *Scan) Output() []*Column { return n.Columns }

// Range counts from Start up or down to End, which it leaves out, in Slices partitions cut as Spark cuts them.
type Range struct {
	origin
	Start, End, Step int64
	Slices           int
	Column           *Column
}

func (n *Range) Output() []*Column { return []*Column{n.Column} }

// Values is rows of constant expressions. With no rows it is the empty relation; with one row and no columns, what a
// SELECT without FROM reads.
type Values struct {
	origin
	Rows    [][]Expr
	Columns []*Column
}

func (n *Values) Exprs() []*Expr    { return rowSlots(n.Rows) }
func (n *Values) Output() []*Column { return n.Columns }

// Reuse reads a subplan that is computed once, however many Reuse nodes share it.
type Reuse struct {
	origin
	Shared  *Shared
	Fields  []int // where each column is in the output of the shared plan
	Columns []*Column
}

// Shared is the subplan behind Reuse nodes. It is no node's input, so a pass must visit it by itself, once.
type Shared struct {
	Name      string
	Plan      Node
	Unordered bool // no reader can see the order of its rows
}

func (n *Reuse) Output() []*Column { return n.Columns }

// Filter keeps the rows for which Condition is true. Each term of an AND guards those after it.
type Filter struct {
	Input     Node
	Condition Expr
}

func (n *Filter) Inputs() []*Node   { return []*Node{&n.Input} }
func (n *Filter) Exprs() []*Expr    { return []*Expr{&n.Condition} }
func (n *Filter) Output() []*Column { return n.Input.Output() }

// Project computes new columns from each row.
type Project struct {
	Input Node
	Items []Item
}

func (n *Project) Inputs() []*Node   { return []*Node{&n.Input} }
func (n *Project) Exprs() []*Expr    { return itemSlots(n.Items) }
func (n *Project) Output() []*Column { return itemColumns(n.Items) }

// Union is UNION ALL. Each branch has the types of Columns, position by position.
type Union struct {
	Branches []Node
	Columns  []*Column

	// Aligned makes partition i of the union partition i of every branch. Otherwise its partitions are the first
	// branch's, then the second's, and so on.
	Aligned bool

	Label string // what a host knows it by in the profile
}

func (n *Union) Inputs() []*Node   { return slots(n.Branches) }
func (n *Union) Exprs() []*Expr    { return nil }
func (n *Union) Output() []*Column { return n.Columns }

// Expand makes a row of each projection from every input row, as grouping sets and UNPIVOT need.
type Expand struct {
	Input       Node
	Projections [][]Expr
	Columns     []*Column
}

func (n *Expand) Inputs() []*Node   { return []*Node{&n.Input} }
func (n *Expand) Exprs() []*Expr    { return rowSlots(n.Projections) }
func (n *Expand) Output() []*Column { return n.Columns }

// Generate repeats each row for every element of an array or entry of a map, with the element beside it.
type Generate struct {
	Input      Node
	Collection Expr
	Outer      bool      // an empty or NULL collection gives one row of NULLs instead of none
	Position   *Column   // the element's index, if it is wanted
	Elements   []*Column // the element, or the key and the value
}

func (n *Generate) Inputs() []*Node { return []*Node{&n.Input} }
func (n *Generate) Exprs() []*Expr  { return []*Expr{&n.Collection} }

func (n *Generate) Output() []*Column {
	if n.Position == nil {
		return slices.Concat(n.Input.Output(), n.Elements)
	}
	return slices.Concat(n.Input.Output(), []*Column{n.Position}, n.Elements)
}

// JoinKind says which rows a join gives.
type JoinKind uint8

// The kinds of join. Those from Semi on give each left row at most once, and none of the right side's columns.
const (
	Inner JoinKind = iota
	LeftOuter
	RightOuter
	FullOuter
	Single    // LeftOuter, but a second match for a left row is an error: a correlated scalar subquery
	Semi      // the left rows that have a match
	Anti      // the left rows that have none
	Existence // every left row, with Mark saying whether it has a match
)

// JoinKey is one equality of a join. Both sides have the same type.
type JoinKey struct {
	Left, Right Expr
	NullSafe    bool // NULL matches NULL
}

// Join pairs the rows whose Keys are equal and for which Condition is true. With neither it is a cross join. The
// analyzer puts everything in Condition; the optimizer finds the keys and picks the side to build.
type Join struct {
	Kind        JoinKind
	Left, Right Node
	Keys        []JoinKey
	Condition   Expr // may be nil
	Mark        *Column

	// NullAware gives an Anti or Existence join, with one key and no Condition, the three-valued logic of IN: a row
	// without a match is unknown if its key is NULL and there are right rows, or if a right key is NULL.
	NullAware bool

	// BuildLeft holds the left side in the table and streams the right, instead of the other way round.
	BuildLeft bool
}

func (n *Join) Inputs() []*Node { return []*Node{&n.Left, &n.Right} }

func (n *Join) Exprs() []*Expr {
	var exprs []*Expr
	for i := range n.Keys {
		exprs = append(exprs, &n.Keys[i].Left, &n.Keys[i].Right)
	}
	return appendPresent(exprs, &n.Condition)
}

func (n *Join) Output() []*Column { return appendOutput(nil, n) }

// appendOutput copies each column once, however long a chain of joins it comes up through.
func appendOutput(columns []*Column, n Node) []*Column {
	join, ok := n.(*Join)
	if !ok {
		return append(columns, n.Output()...)
	}

	switch columns = appendOutput(columns, join.Left); join.Kind {
	case Semi, Anti:
		return columns
	case Existence:
		return append(columns, join.Mark)
	default:
		return appendOutput(columns, join.Right)
	}
}

// Measure is a call of an aggregate or window function, and the column that it becomes.
type Measure struct {
	Call        Call
	Distinct    bool
	IgnoreNulls bool
	Filter      Expr // guards the arguments too; may be nil
	As          *Column
}

// Aggregate gives a row for each distinct value of Keys, or exactly one row if there are no keys.
type Aggregate struct {
	Input    Node
	Keys     []Item
	Measures []Measure
}

func (n *Aggregate) Inputs() []*Node { return []*Node{&n.Input} }

func (n *Aggregate) Exprs() []*Expr {
	exprs := itemSlots(n.Keys)
	for i := range n.Measures {
		exprs = n.Measures[i].appendSlots(exprs)
	}
	return exprs
}

func (n *Aggregate) Output() []*Column {
	columns := itemColumns(n.Keys)
	for _, measure := range n.Measures {
		columns = append(columns, measure.As)
	}
	return columns
}

// SortKey is one key of an order.
type SortKey struct {
	Expr       Expr
	Descending bool
	NullsFirst bool
}

// Sort orders all the rows.
type Sort struct {
	Input Node
	Keys  []SortKey
}

func (n *Sort) Inputs() []*Node   { return []*Node{&n.Input} }
func (n *Sort) Exprs() []*Expr    { return keySlots(n.Keys) }
func (n *Sort) Output() []*Column { return n.Input.Output() }

// NoLimit is the Count of a Limit that has only an offset.
const NoLimit = -1

// Limit skips Offset rows and keeps the next Count.
type Limit struct {
	Input         Node
	Offset, Count int64
}

func (n *Limit) Inputs() []*Node   { return []*Node{&n.Input} }
func (n *Limit) Exprs() []*Expr    { return nil }
func (n *Limit) Output() []*Column { return n.Input.Output() }

// BoundKind is where one end of a window frame lies.
type BoundKind uint8

// The ends of frames, in order.
const (
	UnboundedPreceding BoundKind = iota
	Preceding
	CurrentRow
	Following
	UnboundedFollowing
)

// Bound is one end of a frame. For Preceding and Following, At is a resolved expression: in a ROWS frame the literal
// number of rows, as a bigint; in a RANGE frame the value of the order key at that end for the current row, such as
// key - 2, which has the key's type. Beside an integer key a NULL there is an overflow, which the window raises only
// if it needs that value, as Spark does.
type Bound struct {
	Kind BoundKind
	At   Expr
}

// Frame is the rows of a partition that a window function sees from the current one.
type Frame struct {
	Rows       bool // ROWS, not RANGE
	Start, End Bound
}

// WindowMeasure is one function of a Window.
type WindowMeasure struct {
	Measure
	Frame Frame
}

// Window adds to each row the functions of the rows around it.
type Window struct {
	Input       Node
	PartitionBy []Expr
	OrderBy     []SortKey
	Measures    []WindowMeasure
}

func (n *Window) Inputs() []*Node { return []*Node{&n.Input} }

func (n *Window) Exprs() []*Expr {
	exprs := append(slots(n.PartitionBy), keySlots(n.OrderBy)...)
	for i := range n.Measures {
		measure := &n.Measures[i]
		exprs = appendPresent(measure.appendSlots(exprs), &measure.Frame.Start.At, &measure.Frame.End.At)
	}
	return exprs
}

func (n *Window) Output() []*Column {
	columns := slices.Clone(n.Input.Output())
	for _, measure := range n.Measures {
		columns = append(columns, measure.As)
	}
	return columns
}
