package function

import (
	"fmt"
	"slices"
	"strings"

	"fuseline/engine/coerce"
	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// Resolver gives calls their types. The analyzer makes one for a query.
type Resolver struct {
	Env plan.Env // the session's: ANSI or Legacy, and a zone
	Now int64    // when the query started, in microseconds since the epoch

	// Lookup finds a function by its lower-case name or alias, or returns nil.
	Lookup func(name string) *Function

	// Evaluate computes an expression that reads no column, or returns nil if it is not one.
	Evaluate func(plan.Expr) (*plan.Literal, error)

	// BindLambda resolves the body of a lambda, which reaches Resolve unresolved, for parameters of the given types.
	BindLambda func(lambda *plan.Lambda, params ...*types.Type) (*plan.Lambda, error)

	repeats repeats
}

// ANSI reports whether the session follows the ANSI rules of coercion.
func (r *Resolver) ANSI() bool { return r.Env.Mode == plan.ANSI }

// Resolve resolves a call whose arguments are resolved.
func (r *Resolver) Resolve(unresolved *plan.Call) (plan.Expr, error) {
	f := r.Lookup(strings.ToLower(unresolved.Name))
	if f == nil {
		return nil, errs.UnresolvedRoutine.New("There is no function %s.", types.QuoteName(unresolved.Name)).At(unresolved.Pos)
	}

	call := r.Own(unresolved, f.Name)
	resolve := f.Resolve
	if resolve == nil {
		resolve = f.ResolveOverloads
	}

	resolved, err := resolve(r, call)
	if err == nil {
		err = r.checkLimits(unresolved, resolved)
	}
	if err != nil {
		return nil, errs.From(err).At(call.Pos)
	}
	return resolved, nil
}

// Own returns a copy of a call that the caller may change, under its declared name and with the session's settings
// where it has none.
func (r *Resolver) Own(call *plan.Call, name string) *plan.Call {
	own := *call
	own.Name, own.Args = name, slices.Clone(call.Args)
	if own.Mode == plan.SessionMode {
		own.Mode = r.Env.Mode
	}
	if own.Zone == "" {
		own.Zone = r.Env.Zone
	}
	return &own
}

// Call resolves a call of another function, with the settings and the position of the call that it helps to replace.
func (r *Resolver) Call(from *plan.Call, name string, args ...plan.Expr) (plan.Expr, error) {
	return r.Resolve(&plan.Call{Name: name, Args: args, Env: from.Env, Pos: from.Pos})
}

// Cast returns e as the given type. The caller knows that the cast is allowed.
func (r *Resolver) Cast(e plan.Expr, to *types.Type) plan.Expr {
	if e.Type().Equal(to) {
		return e
	}
	if literal, ok := e.(*plan.Literal); ok && literal.Value == nil {
		return plan.Null(to)
	}

	cast := &plan.Call{Name: plan.Cast, Args: []plan.Expr{e}, T: to, Env: r.Env}
	if e.Type().ID == types.StringID && to.IsDatetime() {
		// A constant such as 'today' becomes its value when the cast is resolved.
		if resolved, err := r.Resolve(cast); err == nil {
			return resolved
		}
	}
	return cast
}

// ResolveOverloads resolves a call by f's overloads: the one that it fits exactly, or else the first that it can be
// cast to. It is the default for Resolve.
func (f *Function) ResolveOverloads(r *Resolver, call *plan.Call) (plan.Expr, error) {
	args := plan.Types(call.Args)
	castable := func(arg, param *types.Type) bool {
		if f.Strict {
			return arg.ID == types.VoidID || exactly(arg, param)
		}
		return coerce.Implicit(arg, param, r.ANSI())
	}

	overload, ok := f.overload(args, exactly)
	if !ok {
		overload, ok = f.overload(args, castable)
	}
	if !ok {
		for _, nearest := range f.Overloads {
			if len(nearest.Params) == len(args) {
				i := nearest.mismatch(args, castable)
				return nil, WrongType(call, i, nearest.Params[i].SQL())
			}
		}
		return nil, wrongCount(call, f.counts())
	}

	for i, arg := range args {
		if param := overload.Params[i]; !exactly(arg, param) {
			call.Args[i] = r.Cast(call.Args[i], param)
		}
	}
	call.T = overload.Returns
	return call, nil
}

func (f *Function) counts() string {
	var counts []string
	for _, overload := range f.Overloads {
		counts = append(counts, fmt.Sprint(len(overload.Params)))
	}
	slices.Sort(counts)
	return strings.Join(slices.Compact(counts), " or ")
}

// Expect casts one argument to a type, if Spark would.
func (r *Resolver) Expect(call *plan.Call, i int, want *types.Type) error {
	if !coerce.Implicit(call.Args[i].Type(), want, r.ANSI()) {
		return WrongType(call, i, want.SQL())
	}
	call.Args[i] = r.Cast(call.Args[i], want)
	return nil
}

// Unify casts some arguments of a call, in place, to their common type, and returns it.
func (r *Resolver) Unify(call *plan.Call, args []plan.Expr) (*types.Type, error) {
	common := coerce.Common(plan.Types(args), r.ANSI())
	if common == nil {
		var names []string
		for _, arg := range args {
			if name := arg.Type().SQL(); !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		return nil, errs.TypeMismatch.Sub("DATA_DIFF_TYPES").New("The inputs of `%s` have no common type: %s.",
			call.Name, strings.Join(names, ", "))
	}

	for i, arg := range args {
		args[i] = r.Cast(arg, common)
	}
	return common, nil
}

// Constant replaces an argument that must be constant by its value, and returns that.
func (r *Resolver) Constant(call *plan.Call, i int) (*plan.Literal, error) {
	literal, err := r.Evaluate(call.Args[i])
	if err != nil {
		return nil, err
	}
	if literal == nil {
		return nil, errs.TypeMismatch.Sub("NON_FOLDABLE_INPUT").New("Argument %d of `%s` must be a constant.", i+1, call.Name)
	}
	call.Args[i] = literal
	return literal, nil
}

// IsVolatile reports whether a resolved expression may give two answers for the same row.
func IsVolatile(e plan.Expr, lookup func(name string) *Function) bool {
	return plan.Contains(e, func(e plan.Expr) bool {
		switch e := e.(type) {
		case *plan.Call:
			return lookup(e.Name).Volatile
		case *plan.Detour:
			return !e.Function.Deterministic
		default:
			return false
		}
	})
}

// Many is the upper bound for Count that means none.
const Many = int(^uint(0) >> 1)

// Count checks the number of a call's arguments.
func Count(call *plan.Call, least, most int) error {
	switch n := len(call.Args); {
	case least <= n && n <= most:
		return nil
	case least == most:
		return wrongCount(call, fmt.Sprint(least))
	case most == Many:
		return wrongCount(call, fmt.Sprintf("at least %d", least))
	default:
		return wrongCount(call, fmt.Sprintf("%d to %d", least, most))
	}
}

func wrongCount(call *plan.Call, want string) error {
	return errs.WrongArgCount.New("`%s` takes %s arguments, not %d.", call.Name, want, len(call.Args))
}

// WrongType returns the error for an argument that is not of the wanted type.
func WrongType(call *plan.Call, i int, want string) error {
	return errs.TypeMismatch.Sub("UNEXPECTED_INPUT_TYPE").New("Argument %d of `%s` must be %s, not %s.",
		i+1, call.Name, want, call.Args[i].Type().SQL())
}
