package analyzer

import (
	"cmp"
	"slices"
	"strings"

	"fuseline/engine/coerce"
	"fuseline/engine/errs"
	"fuseline/engine/plan"
)

// defaultMaxLevel is Spark's spark.sql.cteRecursionLevelLimit.
const defaultMaxLevel = 100

// round is what a recursive definition's name means inside its own step.
type round struct {
	rounds *plan.Rounds
	fields []field // the anchor's; nil while the anchor itself is analyzed
	reads  int
}

// mentions reports whether an unresolved plan reads a table of the given name that it does not define itself.
func mentions(node plan.Node, name string) bool {
	switch n := node.(type) {
	case *plan.Table:
		return len(n.Name) == 1 && strings.EqualFold(n.Name[0], name)
	case *plan.With:
		for _, d := range n.Definitions {
			hides := strings.EqualFold(d.Name, name)
			if hides && n.Recursive {
				return false
			}
			if found := mentions(d.Query, name); found || hides {
				return found
			}
		}
		return mentions(n.Input, name)
	}

	inSubquery := func(e plan.Expr) bool {
		subquery, ok := e.(*plan.Subquery)
		return ok && mentions(subquery.Plan, name)
	}
	return slices.ContainsFunc(node.Inputs(), func(input *plan.Node) bool { return mentions(*input, name) }) ||
		slices.ContainsFunc(node.Exprs(), func(e *plan.Expr) bool { return plan.Contains(*e, inSubquery) })
}

// recursion resolves a definition that refers to itself, which must be anchor UNION ALL step.
func (d *definition) recursion() (*relation, error) {
	anchorQuery, stepQuery, err := d.split(d.Query)
	if err != nil {
		return nil, err
	}

	self := &definition{Definition: d.Definition, previous: d.previous, scope: d.scope, round: &round{
		rounds: &plan.Rounds{Name: d.Name, MaxLevel: cmp.Or(d.MaxLevel, defaultMaxLevel)},
	}}
	s := d.scope.seeing(self)

	anchor, err := s.analyze(anchorQuery)
	if err != nil {
		return nil, err
	}
	if anchor, err = alias(anchor, d.Name, d.Columns, errs.AliasCountMismatch, d.Pos); err != nil {
		return nil, err
	}

	self.round.fields = anchor.fields
	step, err := s.analyze(stepQuery)
	if err != nil {
		return nil, err
	}
	if step, err = d.fitStep(step, anchor); err != nil {
		return nil, err
	}

	// The rounds vary within the recursion only.
	s.varying -= self.round.reads
	s.costly++

	node := &plan.Recursion{Rounds: self.round.rounds, Columns: freshColumns(anchor.fields)}
	if node.Anchor, err = anchor.settle(); err != nil {
		return nil, err
	}
	if node.Step, err = step.settle(); err != nil {
		return nil, err
	}
	return relationOf(node, d.Name), d.checkPlace(node)
}

func (d *definition) split(query plan.Node) (anchor, step plan.Node, err error) {
	switch n := query.(type) {
	case *plan.With:
		if anchor, step, err = d.split(n.Input); err != nil {
			return nil, nil, err
		}
		return &plan.With{Definitions: n.Definitions, Recursive: n.Recursive, Input: anchor},
			&plan.With{Definitions: n.Definitions, Recursive: n.Recursive, Input: step}, nil

	case *plan.SetOp:
		if n.Kind != plan.UnionOp {
			break
		}
		if !n.All {
			return nil, nil, errs.RecursiveUnion.New("The recursive %s needs UNION ALL, not UNION.", quote(d.Name)).At(d.Pos)
		}

		last := len(n.Branches) - 1
		if anchor = n.Branches[0]; last > 1 {
			anchor = &plan.SetOp{All: true, Branches: n.Branches[:last], Pos: n.Pos}
		}
		return anchor, n.Branches[last], nil
	}
	return nil, nil, d.notRecursive()
}

func (d *definition) notRecursive() *errs.Error {
	return errs.InvalidRecursion.New("%s refers to itself, so it must be a UNION ALL of which only the last "+
		"branch does so.", quote(d.Name)).At(d.Pos)
}

// fitStep casts the step's columns to the anchor's types, which they may not widen.
func (d *definition) fitStep(step, anchor *relation) (*relation, error) {
	if len(step.fields) != len(anchor.fields) {
		return nil, errs.ColumnCountMismatch.New("The first part of %s has %d columns, but the recursive part has %d.",
			quote(d.Name), len(anchor.fields), len(step.fields)).At(d.Pos)
	}

	s := d.scope
	for i, f := range anchor.fields {
		want, have := f.column.T, step.fields[i].column.T
		if wider := coerce.Wider(want, have, s.resolver.ANSI()); wider == nil || !wider.Equal(want) {
			return nil, errs.CannotMergeTypes.New("Column %d of %s is %s in the first part, but %s in the recursive part.",
				i+1, quote(d.Name), want.SQL(), have.SQL()).At(d.Pos)
		}
	}
	return convert(step, func(i int, e plan.Expr) plan.Expr { return s.resolver.Cast(e, anchor.fields[i].column.T) })
}

func (s *scope) lastRound(d *definition, pos errs.Pos) (*relation, error) {
	switch {
	case d.round.fields == nil:
		return nil, d.notRecursive().At(pos)
	case s.outer != d.scope.outer:
		return nil, errs.UnsupportedFeature.New(
			"Fuseline does not support a subquery in which %s refers to itself.", quote(d.Name)).At(pos)
	}

	s.varying++
	d.round.reads++
	return relationOf(&plan.LastRound{Rounds: d.round.rounds, Columns: freshColumns(d.round.fields)}, d.Name), nil
}

// checkPlace refuses a step in which one row of the last round could change what another gives.
func (d *definition) checkPlace(recursion *plan.Recursion) error {
	var walk func(node plan.Node, barred bool) bool
	walk = func(node plan.Node, barred bool) bool {
		if read, ok := node.(*plan.LastRound); ok {
			return barred && read.Rounds == recursion.Rounds
		}

		// A use of an outer WITH definition has no input yet.
		for i, input := range node.Inputs() {
			if *input != nil && walk(*input, barred || barsRecursion(node, i) && !d.scope.setJoins[node]) {
				return true
			}
		}
		return false
	}

	if walk(recursion.Step, false) {
		return errs.InvalidRecursiveReference.Sub("PLACE").New("%s cannot refer to itself under an aggregate or a "+
			"window, or on the optional side of a join.", quote(d.Name)).At(d.Pos)
	}
	return nil
}

func barsRecursion(node plan.Node, input int) bool {
	switch n := node.(type) {
	case *plan.Aggregate:
		return len(n.Measures) > 0
	case *plan.Window:
		return true
	case *plan.Join:
		return n.Kind == plan.FullOuter || n.Kind != plan.Inner && (n.Kind == plan.RightOuter) == (input == 0)
	default:
		return false
	}
}
