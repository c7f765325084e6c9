package plan

// Exchange sorts rows into partitions, and gives them as blocks for the host to move. Its columns are the partition,
// the number of rows and the block.
//
// A row's partition is Target or, without one, how many of Bounds come before it in the order of Keys.
type Exchange struct {
	Input      Node
	Partitions int
	Target     Expr
	Keys       []SortKey
	Bounds     [][]Expr // in order; once resolved, literals
	Columns    []*Column
}

func (n *Exchange) Inputs() []*Node   { return []*Node{&n.Input} }
func (n *Exchange) Exprs() []*Expr    { return appendPresent(keySlots(n.Keys), &n.Target) }
func (n *Exchange) Output() []*Column { return n.Columns }

// Planned is the root of a plan that a host has optimized itself, so that its filters and joins stay where they are.
type Planned struct {
	unresolved
	Input Node
}

func (n *Planned) Inputs() []*Node { return []*Node{&n.Input} }
func (n *Planned) Exprs() []*Expr  { return nil }
