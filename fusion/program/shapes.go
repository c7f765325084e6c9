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
	if s.spell(r, columns); s.restates {
		r = r.lowered()
		s.spell(r, columns)
	}
	if len(s.parts) > maxParts {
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

// lowered returns the run as the compiler sees it: a long IN list, for one, is a single constant.
func (r *Run) lowered() *Run {
	lower := func(e plan.Expr) plan.Expr { return plan.Rewrite(e, library.Lowered) }
	copied := &Run{Base: r.Base, Inputs: r.Inputs, Sieves: r.Sieves}

	for _, step := range r.Steps {
		if filter, ok := step.(*plan.Filter); ok {
			step = &plan.Filter{Condition: filter.Condition}
		} else {
			step = &plan.Project{Items: slices.Clone(step.(*plan.Project).Items)}
		}
		for _, slot := range step.Exprs() {
			*slot = lower(*slot)
		}
		copied.Steps = append(copied.Steps, step)
	}

	for _, exit := range r.Exits {
		exit = slices.Clone(exit)
		for i, e := range exit {
			exit[i] = lower(e)
		}
		copied.Exits = append(copied.Exits, exit)
	}
	return copied
}

// speller writes the shape of a run.
type speller struct {
	text      []byte
	parts     []plan.Expr // all but the columns, in the order met
	constants []plan.Expr // without repeats
	functions []*plan.HostFunction
	columns   map[plan.ColumnID]int
	variables []*plan.Variable

	// restates says that the compiler would restate some call, so that the program would hold parts that the run lacks.
	restates bool
}

func (s *speller) spell(r *Run, columns []*plan.Column) {
	s.text, s.parts, s.constants, s.variables = s.text[:0], s.parts[:0], s.constants[:0], s.variables[:0]
	s.restates = false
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
		s.numbers('l', len(e.Params))
		for _, param := range e.Params {
			s.part(param)
		}
		s.exprs(e.Body)
	case *plan.Variable:
		s.numbers('x', placeIn(&s.variables, e, func(a, b *plan.Variable) bool { return a == b }))
	case *plan.Call:
		if s.restates = s.restates || library.Lowered(e) != plan.Expr(e); s.restates {
			return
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
