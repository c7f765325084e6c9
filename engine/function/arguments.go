package function

import (
	"fuseline/engine/plan"
	"fuseline/engine/vector"
)

// OptionalArg is Arg for an argument that a call may leave out.
func OptionalArg[T vector.Value](b *Batch, i int, otherwise T) Operand[T] {
	if i < len(b.Args) {
		return Arg[T](b, i)
	}
	return Operand[T]{values: []T{otherwise}}
}

// UnlessConstant is the Fails of a function that cannot fail if one argument is left out, NULL, or a safe constant.
func UnlessConstant[T any](i int, isSafe func(T) bool) func(*plan.Call) bool {
	return func(call *plan.Call) bool {
		if i >= len(call.Args) {
			return false
		}
		literal, ok := call.Args[i].(*plan.Literal)
		return !ok || literal.Value != nil && !isSafe(literal.Value.(T))
	}
}
