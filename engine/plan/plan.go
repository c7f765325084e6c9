// Package plan is the one representation of a query, from the parser to the executor.
//
// A plan is a tree of Nodes that hold Exprs. It starts unresolved: it names tables and columns, and leaves types out.
// The analyzer makes it resolved: every expression has a type, every name has become a Column, and nothing remains of
// what the files unresolved_*.go declare.
//
// Expressions are immutable and may be shared. Nodes belong to one parent, and passes rewrite them in place.
package plan

import (
	"slices"
	"sync/atomic"

	"fuseline/engine/types"
)

// Node is a relational operator.
type Node interface {
	// Inputs and Exprs return the places where the node keeps its children and its expressions, so that one walk
	// serves for reading and for rewriting.
	Inputs() []*Node
	Exprs() []*Expr

	// Output returns the columns of a resolved node. The caller must not change the slice.
	Output() []*Column
}

// Expr is a scalar expression.
type Expr interface {
	// Type returns nil until the expression is resolved.
	Type() *types.Type

	// Operands returns the expressions directly inside, and With a copy that has others in their place.
	Operands() []Expr
	With(operands []Expr) Expr
}

// ColumnID tells a column from every other in the process.
type ColumnID int64

var columnIDs atomic.Int64

// NewColumn returns a column that is unlike any other.
func NewColumn(name string, t *types.Type) *Column {
	return &Column{ID: ColumnID(columnIDs.Add(1)), Name: name, T: t}
}

// Schema returns the names and types of columns.
func Schema(columns []*Column) []types.Field {
	fields := make([]types.Field, len(columns))
	for i, column := range columns {
		fields[i] = types.Field{Name: column.Name, Type: column.T}
	}
	return fields
}

// Refs returns columns as expressions.
func Refs(columns []*Column) []Expr {
	exprs := make([]Expr, len(columns))
	for i, column := range columns {
		exprs[i] = column
	}
	return exprs
}

// Types returns the type of each expression.
func Types[E Expr](exprs []E) []*types.Type {
	ts := make([]*types.Type, len(exprs))
	for i, e := range exprs {
		ts[i] = e.Type()
	}
	return ts
}

// Walk visits e and what is inside it, parents first. Where visit returns false it goes no deeper. It does not enter
// the plan of a subquery.
func Walk(e Expr, visit func(Expr) bool) {
	if visit(e) {
		for _, operand := range e.Operands() {
			Walk(operand, visit)
		}
	}
}

// Contains reports whether e or anything inside it satisfies match.
func Contains(e Expr, match func(Expr) bool) bool {
	return match(e) || slices.ContainsFunc(e.Operands(), func(operand Expr) bool { return Contains(operand, match) })
}

// MapOperands returns e with each operand replaced by what rewrite gives for it, or e itself if none changed.
func MapOperands(e Expr, rewrite func(Expr) Expr) Expr {
	operands := e.Operands()

	var changed []Expr
	for i, operand := range operands {
		if rewritten := rewrite(operand); rewritten != operand {
			if changed == nil {
				changed = slices.Clone(operands)
			}
			changed[i] = rewritten
		}
	}

	if changed == nil {
		return e
	}
	return e.With(changed)
}

// Rewrite applies rule to everything in e, operands first.
func Rewrite(e Expr, rule func(Expr) Expr) Expr {
	return rule(MapOperands(e, func(operand Expr) Expr { return Rewrite(operand, rule) }))
}

// Substitute replaces the columns of e that have a definition.
func Substitute(e Expr, definitions map[ColumnID]Expr) Expr {
	return Rewrite(e, func(e Expr) Expr {
		if column, ok := e.(*Column); ok && definitions[column.ID] != nil {
			return definitions[column.ID]
		}
		return e
	})
}

// ColumnSet is a set of columns.
type ColumnSet map[ColumnID]bool

// SetOf returns the set of the given columns.
func SetOf(columns []*Column) ColumnSet {
	set := make(ColumnSet, len(columns))
	for _, column := range columns {
		set[column.ID] = true
	}
	return set
}

// AddUsed adds the columns that e reads.
func (s ColumnSet) AddUsed(e Expr) {
	if column, ok := e.(*Column); ok {
		s[column.ID] = true
	}
	for _, operand := range e.Operands() {
		s.AddUsed(operand)
	}
}

// Covers reports whether e reads no column outside the set.
func (s ColumnSet) Covers(e Expr) bool {
	return !Contains(e, func(e Expr) bool {
		column, ok := e.(*Column)
		return ok && !s[column.ID]
	})
}

// Keep returns those of the columns that are in the set.
func (s ColumnSet) Keep(columns []*Column) []*Column {
	return slices.DeleteFunc(slices.Clone(columns), func(column *Column) bool { return !s[column.ID] })
}
