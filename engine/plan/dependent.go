package plan

import "slices"

// The resolved nodes of this file have an input that is run again and again, each time for other rows.

// LateralJoin is a join whose right side is correlated: it reads the Outer columns of the left side, just as the plan
// of a Subquery does. Each left row is paired with the rows that Right gives for it, if Condition is true for the pair.
// The optimizer turns it into a Join.
type LateralJoin struct {
	Kind        JoinKind // Inner or LeftOuter
	Left, Right Node
	Outer       []*Column // never empty
	Condition   Expr      // may be nil
}

func (n *LateralJoin) Inputs() []*Node   { return []*Node{&n.Left, &n.Right} }
func (n *LateralJoin) Exprs() []*Expr    { return appendPresent(nil, &n.Condition) }
func (n *LateralJoin) Output() []*Column { return slices.Concat(n.Left.Output(), n.Right.Output()) }

// Recursion is WITH RECURSIVE. Its first round is the rows of Anchor, and each later round the rows that Step gives
// when each LastRound inside it reads the round before. It gives the rounds in order, and ends after an empty one, or
// when nothing above it wants more rows.
//
// Anchor and Step have the types of Columns, position by position. Since a column that nothing above needs may feed the
// next round, neither columns nor filters may be pushed into it.
type Recursion struct {
	Anchor, Step Node
	Rounds       *Rounds
	Columns      []*Column
}

// Rounds ties a Recursion to the LastRound inside it. The pointer identifies it.
type Rounds struct {
	Name string

	// MaxLevel is the most rounds that may have rows. One more is errs.RecursionLevelExceeded.
	MaxLevel int
}

func (n *Recursion) Inputs() []*Node   { return []*Node{&n.Anchor, &n.Step} }
func (n *Recursion) Exprs() []*Expr    { return nil }
func (n *Recursion) Output() []*Column { return n.Columns }

// LastRound reads the rows of a Recursion's latest round, with all their columns. A Step has one or more,
// and they are never inside a Subquery or a Shared plan.
type LastRound struct {
	origin
	Rounds  *Rounds
	Columns []*Column
}

func (n *LastRound) Output() []*Column { return n.Columns }
