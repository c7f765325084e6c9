package plan

import (
	"fuseline/engine/errs"
	"fuseline/engine/types"
)

// leaf gives an expression without operands the one method that it can share.
type leaf struct{}

func (leaf) Operands() []Expr { return nil }

// Literal is a constant. Value is boxed, as package vector describes.
type Literal struct {
	leaf
	Value any
	T     *types.Type
}

// NewLiteral returns a constant.
func NewLiteral(value any, t *types.Type) *Literal { return &Literal{Value: value, T: t} }

// Null returns the NULL of a type.
func Null(t *types.Type) *Literal { return NewLiteral(nil, t) }

// Bool returns TRUE or FALSE.
func Bool(value bool) *Literal { return NewLiteral(value, types.Boolean) }

func (e *Literal) Type() *types.Type { return e.T }
func (e *Literal) With([]Expr) Expr  { return e }

// Column is an output of some node, and a reference to it. Only ID identifies it; Name is for people.
type Column struct {
	leaf
	ID   ColumnID
	Name string
	T    *types.Type
}

func (e *Column) Type() *types.Type { return e.T }
func (e *Column) With([]Expr) Expr  { return e }

// Param is a constant that each run supplies. Positional parameters are named "1", "2" and so on.
type Param struct {
	leaf
	Name string
	T    *types.Type
	Pos  errs.Pos
}

func (e *Param) Type() *types.Type { return e.T }
func (e *Param) With([]Expr) Expr  { return e }

// Mode says what a function does with a value that overflows or makes no sense.
type Mode uint8

const (
	// SessionMode is for the analyzer to fill in from the settings.
	SessionMode Mode = iota
	// ANSI fails.
	ANSI
	// Legacy wraps around or gives NULL, as Spark does with ANSI off.
	Legacy
	// Try gives NULL where ANSI fails.
	Try
)

// Env is the settings that decide what a call means. Each call has its own, so that a plan can follow its host.
type Env struct {
	Mode Mode
	Zone string // empty until resolved
}

// Call is a built-in function or an operator. Once it is resolved, Name is the function's declared name and the
// arguments have the types that it takes.
type Call struct {
	Name string
	Args []Expr
	T    *types.Type // of a cast, its target, from the start
	Env
	Pos errs.Pos
}

// The calls that the evaluator and the optimizer know by name. The first four guard their later arguments.
const (
	And      = "and"      // two or more arguments
	Or       = "or"       // two or more arguments
	Case     = "case"     // condition, value, condition, value, ..., and always an else
	Coalesce = "coalesce" // one or more arguments
	Not      = "not"
	IsNull   = "isnull"
	NotNull  = "isnotnull"
	Cast     = "cast"
	In       = "in" // the value, then the list
	Eq       = "="
	NullEq   = "<=>"
	Ne       = "!="
	Lt       = "<"
	Le       = "<="
	Gt       = ">"
	Ge       = ">="
)

func (e *Call) Type() *types.Type { return e.T }
func (e *Call) Operands() []Expr  { return e.Args }

func (e *Call) With(args []Expr) Expr {
	call := *e
	call.Args = args
	return &call
}

// HostFunction describes a function that only the host can evaluate. A run finds its code by Name.
type HostFunction struct {
	Name    string
	Params  []*types.Type // the analyzer casts the arguments to these; a nil entry takes any type, a nil slice anything
	Returns *types.Type

	Deterministic bool
	EveryRow      bool // ask once for each row although it is deterministic, since it may count its calls
}

// Detour is a call of a host function.
type Detour struct {
	Function *HostFunction
	Args     []Expr
	Pos      errs.Pos
}

func (e *Detour) Type() *types.Type     { return e.Function.Returns }
func (e *Detour) Operands() []Expr      { return e.Args }
func (e *Detour) With(args []Expr) Expr { return &Detour{e.Function, args, e.Pos} }

// Lambda is the argument of a higher-order function. Its type is its body's.
type Lambda struct {
	Params []*Variable
	Body   Expr
}

func (e *Lambda) Type() *types.Type     { return e.Body.Type() }
func (e *Lambda) Operands() []Expr      { return []Expr{e.Body} }
func (e *Lambda) With(body []Expr) Expr { return &Lambda{e.Params, body[0]} }

// Variable is a lambda's parameter, and a reference to it. The pointer identifies it.
type Variable struct {
	leaf
	Name string
	T    *types.Type
}

func (e *Variable) Type() *types.Type { return e.T }
func (e *Variable) With([]Expr) Expr  { return e }

// SubqueryKind says what is asked of a subquery's rows.
type SubqueryKind uint8

const (
	// Scalar is the value of the only row, or NULL if there is none.
	Scalar SubqueryKind = iota
	// Exists is whether there is a row.
	Exists
	// InQuery is whether Args are among the rows, with the NULL rules of IN.
	InQuery
)

// Subquery is a query inside an expression. A correlated one reads columns of the query around it, which Outer lists.
// The optimizer turns all of them into joins, except uncorrelated Scalar ones: a run computes those first, and they
// are constants from then on.
type Subquery struct {
	Kind  SubqueryKind
	Plan  Node
	Args  []Expr
	Outer []*Column
	Pos   errs.Pos
}

func (e *Subquery) Type() *types.Type {
	if e.Kind != Scalar {
		return types.Boolean
	}
	if output := e.Plan.Output(); len(output) > 0 {
		return output[0].T
	}
	return nil
}

// Operands includes Outer, so that a walk sees every column that the subquery needs.
func (e *Subquery) Operands() []Expr {
	return append(e.Args[:len(e.Args):len(e.Args)], Refs(e.Outer)...)
}

// With keeps Outer as it is: the plan inside refers to those very columns.
func (e *Subquery) With(operands []Expr) Expr {
	subquery := *e
	subquery.Args = operands[:len(e.Args):len(e.Args)]
	return &subquery
}

// AsCall returns e if it is a call of the named function, and otherwise nil.
func AsCall(e Expr, name string) *Call {
	if call, ok := e.(*Call); ok && call.Name == name {
		return call
	}
	return nil
}

// Test returns a resolved call of one of the boolean functions named above, whose arguments fit it already.
func Test(name string, args ...Expr) *Call { return &Call{Name: name, Args: args, T: types.Boolean} }

// Conjuncts returns the terms that must all be true for e to be, in order. A nil e has none.
func Conjuncts(e Expr) []Expr { return appendTerms(nil, e, And) }

// Disjuncts returns the terms of which one must be true for e to be, in order.
func Disjuncts(e Expr) []Expr { return appendTerms(nil, e, Or) }

func appendTerms(terms []Expr, e Expr, name string) []Expr {
	call := AsCall(e, name)
	switch {
	case e == nil:
	case call == nil:
		terms = append(terms, e)
	default:
		for _, arg := range call.Args {
			terms = appendTerms(terms, arg, name)
		}
	}
	return terms
}

// Conjunction returns the AND of resolved terms, or nil if there are none.
func Conjunction(terms []Expr) Expr {
	switch len(terms) {
	case 0:
		return nil
	case 1:
		return terms[0]
	default:
		return Test(And, terms...)
	}
}
