package program

import (
	"encoding/binary"
	"slices"

	"fuseline/engine/eval"
	"fuseline/engine/library"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// maxParts bounds the runs that are worth spelling out. Few branches of a wide union are larger, and the search for
// equal constants is quadratic.
const maxParts = 2000

// Shapes compiles each shape of run once. Runs have the same shape if they differ only in which columns and constants
// they read, and then they share a program, and a worker's registers for it.
//
// A shape is spelled out in full, with everything that the compiler looks at, so equal spellings are equal shapes.
type Shapes struct {
	first map[string]*template
	speller
}

// template is the first run of a shape.
type template struct {
	code   *eval.Code
	parts  []plan.Expr
	places map[plan.Expr]int // of parts; made when a second run needs it
	sieves []Sieve
}

// Compile is the function Compile, for a run that may have the shape of an earlier one.
func (s *Shapes) Compile(r *Run, columns []*plan.Column) *eval.Code {
	if !s.spell(r, columns) {
		return Compile(r, columns)
	}

	t := s.first[string(s.text)]
	if t == nil {
		if s.first == nil {
			s.first = map[string]*template{}
		}
		t = &template{code: Compile(r, columns), parts: slices.Clone(s.parts), sieves: r.Sieves}
		s.first[string(s.text)] = t
		return t.code
	}

	if t.places == nil {
		t.places = make(map[plan.Expr]int, len(t.parts))
		for place, part := range slices.Backward(t.parts) {
			t.places[part] = place
		}
	}
	return t.code.Like(
		func(part plan.Expr) plan.Expr { return s.parts[t.places[part]] },
		func(token any) any {
			return r.Sieves[slices.IndexFunc(t.sieves, func(sieve Sieve) bool { return sieve.Token == token })].Token
		})
}

// speller writes the shape of a run.
type speller struct {
	text      []byte
	parts     []plan.Expr // the constants, calls and detours, in the order met
	constants []plan.Expr // without repeats
	functions []*plan.HostFunction
	columns   map[plan.ColumnID]int
	shapeless bool
}

// spell reports whether the run has a shape: one with a lambda does not, nor one with a call that the compiler restates,
// since its program would hold parts that the run does not.
func (s *speller) spell(r *Run, columns []*plan.Column) bool {
	s.text, s.parts, s.constants, s.shapeless = s.text[:0], s.parts[:0], s.constants[:0], false
	if clear(s.columns); s.columns == nil {
		s.columns = map[plan.ColumnID]int{}
	}

	s.numbers(len(columns), len(r.Steps), len(r.Sieves), len(r.Exits))
	for _, column := range columns {
		s.define(column)
	}
	for _, step := range r.Steps {
		s.step(step)
	}
	for _, sieve := range r.Sieves {
		s.numbers(s.columns[sieve.Column.ID], slices.IndexFunc(r.Sieves, func(other Sieve) bool { return other.Token == sieve.Token }))
	}
	for _, exit := range r.Exits {
		s.exprs(exit...)
	}
	return !s.shapeless && len(s.parts) <= maxParts
}

func (s *speller) step(step plan.Node) {
	if filter, ok := step.(*plan.Filter); ok {
		s.numbers('f')
		s.exprs(filter.Condition)
		return
	}

	items := step.(*plan.Project).Items
	s.numbers('p', len(items))
	for _, item := range items {
		s.exprs(item.Expr)
		s.define(item.As)
	}
}

func (s *speller) define(column *plan.Column) {
	s.columns[column.ID] = len(s.text)
	s.typeOf(column.T)
}

func (s *speller) exprs(exprs ...plan.Expr) {
	s.numbers(len(exprs))
	for _, e := range exprs {
		if column, ok := e.(*plan.Column); ok {
			s.numbers('c', s.columns[column.ID])
		} else if s.parts = append(s.parts, e); len(s.parts) <= maxParts {
			s.part(e)
		}
	}
}

func (s *speller) part(e plan.Expr) {
	switch e := e.(type) {
	case *plan.Lambda:
		s.shapeless = true
	case *plan.Call:
		if lower := library.Lookup(e.Name).Lower; lower != nil && lower(e) != nil {
			s.shapeless = true
		}
		s.numbers('k', int(e.Mode), flag(library.CanFail(e)))
		s.words(e.Name, e.Zone)
		s.exprs(e.Args...)
	case *plan.Detour:
		s.numbers('d', placeIn(&s.functions, e.Function, func(a, b *plan.HostFunction) bool { return a == b }))
		s.exprs(e.Args...)
	default:
		// Equal constants share a register, and so do the expressions over them.
		literal, isLiteral := e.(*plan.Literal)
		s.numbers('v', placeIn(&s.constants, e, plan.SameHead), flag(isLiteral && literal.Value != nil))
	}
	s.typeOf(e.Type())
}

// placeIn returns the index of a value in a list, after adding it if it is new.
func placeIn[T any](list *[]T, value T, same func(a, b T) bool) int {
	if place := slices.IndexFunc(*list, func(other T) bool { return same(value, other) }); place >= 0 {
		return place
	}
	*list = append(*list, value)
	return len(*list) - 1
}

func (s *speller) typeOf(t *types.Type) {
	if s.numbers(int(t.ID), t.Precision, t.Scale, int(t.From), int(t.To)); t.IsNested() {
		s.words(t.String())
	}
}

func (s *speller) numbers(numbers ...int) {
	for _, n := range numbers {
		s.text = binary.AppendUvarint(s.text, uint64(n))
	}
}

func (s *speller) words(words ...string) {
	for _, word := range words {
		s.numbers(len(word))
		s.text = append(s.text, word...)
	}
}

func flag(set bool) int {
	if set {
		return 1
	}
	return 0
}
