package plan

// The nodes that only dataframes build. Each depends on its input's columns, which the builder need not know.

// WithColumns computes each item from the input. It replaces the columns of that name, or else comes last.
type WithColumns struct {
	unresolved
	Input Node
	Items []Item // As is a declaration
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
