package function

import (
	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/types"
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

// Require is Expect for an argument that Spark does not cast: it must have the type already, or be an untyped NULL.
func (r *Resolver) Require(call *plan.Call, i int, want *types.Type) error {
	if t := call.Args[i].Type(); t.ID != types.VoidID && !t.Equal(want) {
		return WrongType(call, i, want.SQL())
	}
	return r.Expect(call, i, want)
}

// Refusal returns the error of parsing a constant pattern or format that Spark would take and we cannot, so that a host
// can compute the call itself. One that is malformed fails as it does in Spark, when a row reaches it.
func Refusal[T any](r *Resolver, arg plan.Expr, parse func(string) (T, error)) error {
	literal, _ := r.Evaluate(arg)
	if literal == nil || literal.Value == nil {
		return nil
	}
	if _, err := parse(literal.Value.(string)); errs.UnsupportedFeature.Matches(err) {
		return err
	}
	return nil
}
