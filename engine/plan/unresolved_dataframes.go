package plan

import "slices"

// The nodes and expressions that only dataframes build. Each depends on its input's columns, which the builder need
// not know.

// WithColumns computes each item from the input. It replaces the columns of that name, or else comes last.
type WithColumns struct {
	unresolved
	Input    Node
	Items    []Item // As is a declaration
	Existing bool   // each must replace a column, as in the pipe operator SET
}

func (n *WithColumns) Inputs() []*Node { return []*Node{&n.Input} }
func (n *WithColumns) Exprs() []*Expr  { return itemSlots(n.Items) }

// Drop leaves out every column with one of Names, and the one that each of Columns refers to. It ignores what is
// absent.
type Drop struct {
	unresolved
	Input   Node
	Names   []string
	Columns []Expr
}

func (n *Drop) Inputs() []*Node { return []*Node{&n.Input} }
func (n *Drop) Exprs() []*Expr  { return slots(n.Columns) }

// Rename applies its Renames in order, each to every column of that name. It ignores what is absent.
type Rename struct {
	unresolved
	Input   Node
	Renames []Renaming
}

// Renaming is one change of name.
type Renaming struct {
	From, To string
}

func (n *Rename) Inputs() []*Node { return []*Node{&n.Input} }
func (n *Rename) Exprs() []*Expr  { return nil }

// Deduplicate keeps one row for each value of the named columns, or of all the columns if there are no Names.
type Deduplicate struct {
	unresolved
	Input Node
	Names []string
}

func (n *Deduplicate) Inputs() []*Node { return []*Node{&n.Input} }
func (n *Deduplicate) Exprs() []*Expr  { return nil }

// Melt makes a row for each of Values from every input row: the Ids, then the value's name in NameColumn, then the
// value in ValueColumn. Without Values they are all the columns that Ids do not use.
type Melt struct {
	unresolved
	Input                   Node
	Ids, Values             []Expr // as the items of a Select
	NameColumn, ValueColumn string
}

func (n *Melt) Inputs() []*Node { return []*Node{&n.Input} }
func (n *Melt) Exprs() []*Expr  { return append(slots(n.Ids), slots(n.Values)...) }

// FillNulls puts values in the place of NULL and NaN. Where two Fills name one column, the first counts.
type FillNulls struct {
	unresolved
	Input Node
	Fills []Fill

	// Cast casts each value to its columns. Otherwise it is only for those of its kind: numbers, strings or booleans.
	Cast bool
}

// Fill is a value, and the columns that it is for.
type Fill struct {
	Column Expr // a Name or a Star
	Value  Expr
}

func (n *FillNulls) Inputs() []*Node { return []*Node{&n.Input} }

func (n *FillNulls) Exprs() []*Expr {
	var exprs []*Expr
	for i := range n.Fills {
		exprs = append(exprs, &n.Fills[i].Column, &n.Fills[i].Value)
	}
	return exprs
}

// DropNulls keeps the rows in which AtLeast of the Columns are neither NULL nor NaN.
type DropNulls struct {
	unresolved
	Input   Node
	Columns []Expr // may hold a Star
	AtLeast Expr   // nil for all of them
}

func (n *DropNulls) Inputs() []*Node { return []*Node{&n.Input} }
func (n *DropNulls) Exprs() []*Expr  { return appendPresent(slots(n.Columns), &n.AtLeast) }

// Replace puts each of To in the place of the same one of From, in those Columns that are of the values' kind: numbers,
// strings or booleans.
type Replace struct {
	unresolved
	Input    Node
	Columns  []Expr // each a Name or a Star
	From, To []Expr
}

func (n *Replace) Inputs() []*Node { return []*Node{&n.Input} }

func (n *Replace) Exprs() []*Expr {
	return slices.Concat(slots(n.Columns), slots(n.From), slots(n.To))
}

// Summary gives a row for each of Statistics: its name, and then as a string its value for each column of numbers or
// strings. A statistic is count, count_distinct, approx_count_distinct, mean, stddev, min, max, or a percentile: "75%".
type Summary struct {
	unresolved
	Input      Node
	Statistics []string
}

func (n *Summary) Inputs() []*Node { return []*Node{&n.Input} }
func (n *Summary) Exprs() []*Expr  { return nil }

// WithField is the struct Base with the field at Path replaced by Value, or added at the end. If Value is nil, the
// field is left out.
type WithField struct {
	untyped
	Base  Expr
	Path  []string
	Value Expr
}

func (e *WithField) Operands() []Expr { return values(appendPresent(nil, &e.Base, &e.Value)) }

func (e *WithField) With(operands []Expr) Expr {
	changed := &WithField{Base: operands[0], Path: e.Path}
	if e.Value != nil {
		changed.Value = operands[1]
	}
	return changed
}

// Settings is its input, resolved under a mode and a zone of its own. That is how the steps of a dataframe keep their
// meaning when the connection's settings change. What Env leaves unset is as it is around the node.
type Settings struct {
	unresolved
	Input Node
	Env   Env
}

func (n *Settings) Inputs() []*Node { return []*Node{&n.Input} }
func (n *Settings) Exprs() []*Expr  { return nil }
