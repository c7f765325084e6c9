package function

import "fuseline/engine/plan"

// Trying is the Resolve of the try_ form of a function.
func Trying(name string) ResolveFunc {
	return func(r *Resolver, call *plan.Call) (plan.Expr, error) {
		call.Mode = plan.Try
		return r.Call(call, name, call.Args...)
	}
}

// TryingAll is Trying for a form that forgives its arguments too.
func TryingAll(name string) ResolveFunc {
	return func(r *Resolver, call *plan.Call) (plan.Expr, error) {
		e, err := Trying(name)(r, call)
		if err != nil {
			return nil, err
		}
		return r.forgiving(e), nil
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
		return ok && r.Lookup(call.Name).CanFail(call)
	}
	isSubquery := func(e plan.Expr) bool { _, ok := e.(*plan.Subquery); return ok }

	return plan.MapOperands(e, func(arg plan.Expr) plan.Expr {
		if !plan.Contains(arg, canFail) || plan.Contains(arg, isSubquery) {
			return arg
		}
		return &plan.Call{Name: Attempt, Args: []plan.Expr{&plan.Lambda{Body: arg}}, T: arg.Type(), Env: r.Env}
	})
}
