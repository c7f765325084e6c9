package plan

import (
	"slices"

	"fuseline/engine/errs"
	"fuseline/engine/types"
)

// Besides the expressions of this file, an unresolved plan holds these of exprs.go:
//
//	Literal   as it is; a bare NULL is void
//	Param     with T nil, unless the plan declares the type that every run will supply
//	Lambda    whose Params have only names; its body refers to them by Name, and they hide columns
//	Subquery  without Outer; (a, b) IN (SELECT ...) has two Args
//	Detour    for a host function that the plan declares itself
//	Call      for a built-in scalar function that nothing can shadow
//
// A Call keeps its Mode and Zone where they are set. Its T is nil, or a cast's target, or a declared result type that
// the analyzer checks. SQL gives a Function for name(arguments), and a Call for operators and special syntax:
//
//	+ - * / % div & | ^ = <=> != < <= > >=     two arguments; == is =, and <> is !=
//	shiftleft shiftright shiftrightunsigned    << >> >>>
//	concat                                     ||, with two arguments
//	negative positive ~ not                    the prefix operators; a minus before a number is part of the Literal
//	and or                                     a whole chain of terms
//	isnull isnotnull                           IS [NOT] NULL and IS [NOT] UNKNOWN
//	like ilike rlike                           the value, the pattern, and the ESCAPE string if there is one
//	in                                         the value, then the list
//	between                                    the value, the lower bound, the upper bound
//	case                                       as in exprs.go, but without the else if none is written
//	cast                                       CAST and ::; TRY_CAST has the mode Try; CHAR and VARCHAR are string
//	struct                                     (a, b) and STRUCT(a AS x, b); an argument may be an Alias or a Star
//	extract                                    the field as a string literal, spelled as written, then the source
//	trim ltrim rtrim                           TRIM([BOTH|LEADING|TRAILING] [characters] FROM s): [characters,] s
//	substring                                  SUBSTRING(s FROM i [FOR n]): s, i[, n]
//	position                                   POSITION(part IN s): part, s
//	overlay                                    OVERLAY(s PLACING t FROM i [FOR n]): s, t, i[, n]
//	timestampadd timestampdiff                 the unit as a string literal, spelled as written, then the others
//
// NOT IN, NOT LIKE and NOT BETWEEN are a not around the Call. IS TRUE is <=> TRUE, and IS DISTINCT FROM the not of <=>.

// untyped gives its Type method to an expression that the analyzer replaces.
type untyped struct{}

func (untyped) Type() *types.Type { return nil }

// Name refers to a column, a lambda's parameter or an alias, perhaps with qualifiers before it and struct fields after
// it. Parts are spelled as written. CURRENT_DATE and its kin without parentheses are Names too, since a column wins.
type Name struct {
	untyped
	leaf
	Parts []string

	// Of, if set, is the node somewhere below whose column is meant, as in the dataframe expression left.id. It is not
	// an input, and only the pointer matters.
	Of  Node
	Pos errs.Pos
}

func (e *Name) With([]Expr) Expr { return e }

// Ordinal refers to a column of the node's input by its index, from 0. The Condition of a Join counts the left columns
// and then the right ones; each side of a JoinKey counts its own.
type Ordinal struct {
	untyped
	leaf
	Index int
}

func (e *Ordinal) With([]Expr) Expr { return e }

// Star stands for all the columns, or those of the relation or struct that Qualifier names, less those in Except.
// It may be an item of a Select or an argument of a function: count(*) is a Function of one Star.
type Star struct {
	untyped
	leaf
	Qualifier []string
	Except    [][]string // each a name in parts, which may reach into a struct
	Of        Node       // as in a Name; it takes the place of Qualifier
	Pattern   string     // if set, a regular expression that the whole name of each column must match, in any case
	Pos       errs.Pos
}

func (e *Star) With([]Expr) Expr { return e }

// Alias names an output column, a field of a struct, or a value or an aggregate of a Pivot.
type Alias struct {
	untyped
	Expr Expr
	Name string
}

func (e *Alias) Operands() []Expr          { return []Expr{e.Expr} }
func (e *Alias) With(operands []Expr) Expr { return &Alias{Expr: operands[0], Name: e.Name} }

// MultiAlias names the columns of a generator among the items of a Select: explode(m) AS (k, v).
type MultiAlias struct {
	untyped
	Expr  Expr
	Names []string
}

func (e *MultiAlias) Operands() []Expr { return []Expr{e.Expr} }
func (e *MultiAlias) With(operands []Expr) Expr {
	return &MultiAlias{Expr: operands[0], Names: e.Names}
}

// Function calls whatever has the name: a host function, or a built-in scalar, aggregate, window or generator function.
// The parser gives Name in lower case, and joins the parts of a qualified one with dots.
type Function struct {
	untyped
	Name string
	Args []Expr // may hold a Star, a Lambda or a NamedArg

	// Label, if set, is what the names of columns show in the place of Name.
	Label string

	Distinct    bool
	IgnoreNulls bool
	Filter      Expr      // FILTER (WHERE ...), or nil
	WithinGroup []SortKey // WITHIN GROUP (ORDER BY ...)
	Over        *Over     // nil unless it is a window function
	Pos         errs.Pos
}

// CastToCalendar is the Name of the Function for CAST(x AS INTERVAL), whose type the engine lacks.
const CastToCalendar = "cast as interval"

// Over is the window of a Function. The parser has replaced named windows by their definitions.
type Over struct {
	PartitionBy []Expr
	OrderBy     []SortKey

	// Frame is nil if none is written. The At of a bound is the distance as written: 2 for both 2 PRECEDING and
	// 2 FOLLOWING.
	Frame *Frame
}

func (e *Function) Operands() []Expr { return values(e.slots()) }

func (e *Function) With(operands []Expr) Expr {
	function := *e
	function.Args, function.WithinGroup = slices.Clone(e.Args), slices.Clone(e.WithinGroup)
	if e.Over != nil {
		function.Over = &Over{PartitionBy: slices.Clone(e.Over.PartitionBy), OrderBy: slices.Clone(e.Over.OrderBy)}
		if e.Over.Frame != nil {
			function.Over.Frame = new(*e.Over.Frame)
		}
	}

	for i, slot := range function.slots() {
		*slot = operands[i]
	}
	return &function
}

func (e *Function) slots() []*Expr {
	exprs := append(appendPresent(slots(e.Args), &e.Filter), keySlots(e.WithinGroup)...)
	if e.Over == nil {
		return exprs
	}

	exprs = slices.Concat(exprs, slots(e.Over.PartitionBy), keySlots(e.Over.OrderBy))
	if frame := e.Over.Frame; frame != nil {
		exprs = appendPresent(exprs, &frame.Start.At, &frame.End.At)
	}
	return exprs
}

func values(slots []*Expr) []Expr {
	exprs := make([]Expr, len(slots))
	for i, slot := range slots {
		exprs[i] = *slot
	}
	return exprs
}

// NamedArg is the argument name => value.
type NamedArg struct {
	untyped
	Name  string
	Value Expr
}

func (e *NamedArg) Operands() []Expr          { return []Expr{e.Value} }
func (e *NamedArg) With(operands []Expr) Expr { return &NamedArg{Name: e.Name, Value: operands[0]} }

// Member is base.name where the base is not itself a Name: a field of a struct or of an array of structs, or the value
// of a map at that key.
type Member struct {
	untyped
	Base Expr
	Name string
	Pos  errs.Pos
}

func (e *Member) Operands() []Expr { return []Expr{e.Base} }
func (e *Member) With(operands []Expr) Expr {
	return &Member{Base: operands[0], Name: e.Name, Pos: e.Pos}
}

// Subscript is base[index]: an element of an array, counted from 0, a value of a map, or a struct's field by name.
type Subscript struct {
	untyped
	Base, Index Expr
	Pos         errs.Pos
}

func (e *Subscript) Operands() []Expr { return []Expr{e.Base, e.Index} }

func (e *Subscript) With(operands []Expr) Expr {
	return &Subscript{Base: operands[0], Index: operands[1], Pos: e.Pos}
}

// SimpleCase is CASE value WHEN a THEN b ... END. Args are a, b, and so on, and then the else if one is written.
type SimpleCase struct {
	untyped
	Value Expr
	Args  []Expr
	Pos   errs.Pos
}

func (e *SimpleCase) Operands() []Expr { return append([]Expr{e.Value}, e.Args...) }

func (e *SimpleCase) With(operands []Expr) Expr {
	return &SimpleCase{Value: operands[0], Args: operands[1:], Pos: e.Pos}
}

// LikeMany is value [NOT] LIKE|ILIKE ANY|ALL (patterns): the OR, or with All the AND, of a test for each pattern.
// Negated applies to each test, not to the whole.
type LikeMany struct {
	untyped
	Value                    Expr
	Patterns                 []Expr
	All, Negated, IgnoreCase bool
	Pos                      errs.Pos
}

func (e *LikeMany) Operands() []Expr { return append([]Expr{e.Value}, e.Patterns...) }

func (e *LikeMany) With(operands []Expr) Expr {
	like := *e
	like.Value, like.Patterns = operands[0], operands[1:]
	return &like
}

// TypedLiteral is DATE, TIMESTAMP or TIMESTAMP_NTZ before a string. Its value may depend on the session's zone and
// clock ('today'), so the analyzer reads the text.
type TypedLiteral struct {
	untyped
	leaf
	Text string
	T    *types.Type
	Pos  errs.Pos
}

func (e *TypedLiteral) With([]Expr) Expr { return e }
