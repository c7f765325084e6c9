package plan

import (
	"hash/maphash"
	"math"
	"slices"
)

// Equal reports whether two resolved expressions are written alike, exactly: 0.0 is not -0.0, and a subquery is only
// itself. Two equal expressions still differ in value if they are volatile.
func Equal(a, b Expr) bool {
	return a == b || a != nil && b != nil && SameHead(a, b) && slices.EqualFunc(a.Operands(), b.Operands(), Equal)
}

// SameHead is Equal without a look at the operands.
func SameHead(a, b Expr) bool {
	switch a := a.(type) {
	case *Literal:
		b, ok := b.(*Literal)
		return ok && a.T.Equal(b.T) && sameValue(a.Value, b.Value)
	case *Column:
		b, ok := b.(*Column)
		return ok && a.ID == b.ID
	case *Param:
		b, ok := b.(*Param)
		return ok && a.Name == b.Name
	case *Call:
		b, ok := b.(*Call)
		return ok && a.Name == b.Name && a.Env == b.Env && a.T.Equal(b.T)
	case *Detour:
		b, ok := b.(*Detour)
		return ok && a.Function == b.Function
	case *Lambda:
		b, ok := b.(*Lambda)
		return ok && slices.Equal(a.Params, b.Params)
	case *Subquery:
		b, ok := b.(*Subquery)
		return ok && a.Kind == b.Kind && a.Plan == b.Plan
	default:
		return a == b
	}
}

func sameValue(a, b any) bool {
	if as, ok := a.([]any); ok {
		bs, ok := b.([]any)
		return ok && slices.EqualFunc(as, bs, sameValue)
	}
	return exact(a) == exact(b)
}

// exact returns a comparable stand-in for a boxed value: all of a scalar, but only the length of a nested one.
func exact(value any) any {
	switch value := value.(type) {
	case float32:
		return math.Float32bits(value)
	case float64:
		return math.Float64bits(value)
	case []any:
		return len(value)
	default:
		return value
	}
}

var seed = maphash.MakeSeed()

// Hash returns a number that is the same for Equal expressions.
func Hash(e Expr) uint64 {
	hash := HashHead(e)
	for _, operand := range e.Operands() {
		hash = hash*31 + Hash(operand)
	}
	return hash
}

// HashHead is to SameHead what Hash is to Equal.
func HashHead(e Expr) uint64 {
	var key any
	switch e := e.(type) {
	case *Literal:
		key = exact(e.Value)
	case *Column:
		key = e.ID
	case *Param:
		key = e.Name
	case *Call:
		key = e.Name
	case *Detour:
		key = e.Function
	case *Subquery:
		key = e.Plan
	case *Variable:
		key = e
	}
	return maphash.Comparable(seed, key)
}
