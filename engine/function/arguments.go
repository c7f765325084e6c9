package function

import (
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

// Trying is the Resolve of the try_ form of a function.
func Trying(name string) func(*Resolver, *plan.Call) (plan.Expr, error) {
	return func(r *Resolver, call *plan.Call) (plan.Expr, error) {
		call.Mode = plan.Try
		return r.Call(call, name, call.Args...)
	}
}

// UnlessTried is the Fails of a function whose kernel calls Raise.
func UnlessTried(call *plan.Call) bool { return call.Mode != plan.Try }

// Attempt names the function that gives the value of a lambda without parameters, or NULL where that fails.
const Attempt = "attempt"

// forgiving returns a resolved call with NULL for whatever fails in its arguments, as some of Spark's try_ forms have.
func (r *Resolver) forgiving(e plan.Expr) plan.Expr {
	canFail := func(e plan.Expr) bool {
		call, ok := e.(*plan.Call)
		return ok && r.Lookup(call.Name).Fails != nil && r.Lookup(call.Name).Fails(call)
	}
	isSubquery := func(e plan.Expr) bool { _, ok := e.(*plan.Subquery); return ok }

	return plan.MapOperands(e, func(arg plan.Expr) plan.Expr {
		if !plan.Contains(arg, canFail) || plan.Contains(arg, isSubquery) {
			return arg
		}
		return &plan.Call{Name: Attempt, Args: []plan.Expr{&plan.Lambda{Body: arg}}, T: arg.Type(), Env: r.Env}
	})
}

// TryingAll is Trying for a form that forgives its arguments too.
func TryingAll(name string) func(*Resolver, *plan.Call) (plan.Expr, error) {
	return func(r *Resolver, call *plan.Call) (plan.Expr, error) {
		e, err := Trying(name)(r, call)
		if err != nil {
			return nil, err
		}
		return r.forgiving(e), nil
	}
}
