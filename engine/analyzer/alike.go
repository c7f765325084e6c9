package analyzer

import (
	"reflect"
	"slices"

	"fuseline/engine/errs"
	"fuseline/engine/plan"
)

// Two expressions are alike if Spark takes one for the other when it matches the select list with GROUP BY: they are
// equal but for the order of a symmetric operator's operands, and for the names of lambdas' parameters.

// mirrored gives, for an operator of two operands, the one that does the same with them swapped.
var mirrored = map[string]string{
	"+": "+", "*": "*", "&": "&", "|": "|", "^": "^", plan.And: plan.And, plan.Or: plan.Or,
	plan.Eq: plan.Eq, plan.NullEq: plan.NullEq, plan.Ne: plan.Ne,
	plan.Lt: plan.Gt, plan.Gt: plan.Lt, plan.Le: plan.Ge, plan.Ge: plan.Le,
}

func alike(a, b plan.Expr) bool { return renaming(nil).alike(a, b) }

// renaming pairs the parameters of the lambdas that are being compared.
type renaming [][2]*plan.Variable

func (r renaming) alike(a, b plan.Expr) bool {
	if a == b || a == nil || b == nil {
		return a == b
	}

	switch a := a.(type) {
	case *plan.Variable:
		b, ok := b.(*plan.Variable)
		return ok && slices.Contains(r, [2]*plan.Variable{a, b})

	case *plan.Lambda:
		b, ok := b.(*plan.Lambda)
		if !ok || len(a.Params) != len(b.Params) {
			return false
		}
		for i := range a.Params {
			r = append(slices.Clip(r), [2]*plan.Variable{a.Params[i], b.Params[i]})
		}
		return r.alike(a.Body, b.Body)

	case *plan.Call:
		b, ok := b.(*plan.Call)
		if ok && len(a.Args) == 2 && len(b.Args) == 2 && mirrored[a.Name] == b.Name && a.Env == b.Env && a.T.Equal(b.T) &&
			hashAlike(a.Args[0]) != hashAlike(b.Args[0]) {
			return r.alike(a.Args[0], b.Args[1]) && r.alike(a.Args[1], b.Args[0])
		}
	}
	return plan.SameHead(a, b) && slices.EqualFunc(a.Operands(), b.Operands(), r.alike)
}

// hashAlike returns a number that is the same for expressions that are alike.
func hashAlike(e plan.Expr) uint64 {
	const multiplier = 0x9E3779B97F4A7C15

	switch e := e.(type) {
	case *plan.Variable:
		return 1
	case *plan.Call:
		if mirrored[e.Name] != "" && len(e.Args) == 2 {
			sum := hashAlike(e.Args[0]) + hashAlike(e.Args[1]) + uint64(min(e.Name[0], mirrored[e.Name][0]))
			return (sum ^ sum>>32) * multiplier
		}
	}

	hash := plan.HashHead(e)
	for _, operand := range e.Operands() {
		hash = hash*multiplier + hashAlike(operand)
	}
	return hash
}

// sameText reports whether two unresolved expressions differ only in their positions.
func sameText(a, b plan.Expr) bool { return sameValue(reflect.ValueOf(a), reflect.ValueOf(b)) }

func sameValue(a, b reflect.Value) bool {
	if !a.IsValid() || !b.IsValid() || a.Type() != b.Type() {
		return !a.IsValid() && !b.IsValid()
	}

	pairwise := func(count int, part func(reflect.Value, int) reflect.Value) bool {
		for i := range count {
			if !sameValue(part(a, i), part(b, i)) {
				return false
			}
		}
		return true
	}

	switch a.Kind() {
	case reflect.Pointer:
		return a.Equal(b) || sameValue(a.Elem(), b.Elem())
	case reflect.Interface:
		return sameValue(a.Elem(), b.Elem())
	case reflect.Struct:
		return a.Type() == reflect.TypeFor[errs.Pos]() || pairwise(a.NumField(), reflect.Value.Field)
	case reflect.Slice:
		return a.Len() == b.Len() && pairwise(a.Len(), reflect.Value.Index)
	case reflect.Map:
		return a.Len() == 0 && b.Len() == 0
	default:
		return a.Equal(b)
	}
}

// exprTable maps expressions, and those alike, to columns. The zero table is empty.
type exprTable struct {
	entries map[uint64][]plan.Item
}

func (t *exprTable) add(e plan.Expr, column *plan.Column) {
	if t.entries == nil {
		t.entries = map[uint64][]plan.Item{}
	}
	hash := hashAlike(e)
	t.entries[hash] = append(t.entries[hash], plan.Item{Expr: e, As: column})
}

func (t *exprTable) find(e plan.Expr) *plan.Column {
	if len(t.entries) == 0 {
		return nil
	}
	for _, entry := range t.entries[hashAlike(e)] {
		if alike(entry.Expr, e) {
			return entry.As
		}
	}
	return nil
}
