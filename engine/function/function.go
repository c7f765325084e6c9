// Package function says how a built-in function is declared, resolved and run. The functions themselves are in its
// subpackages, a family each, and package library lists the families.
//
// A function is one declaration. Most need only overloads, each with the operation on one value:
//
//	{
//		Name: "octet_length", Doc: "The number of bytes in a string.",
//		Example:   Example{SQL: "octet_length('né')", Result: "3"},
//		Overloads: []Overload{Takes(types.String).Gives(types.Int, Pure1(byteCount))},
//	}
//
// One whose types depend on its arguments has Resolve and Bind instead. One that is only another way to write
// something has just Resolve, and returns that something.
//
// The evaluator sees to NULLs, constants, dictionaries and guards, so a kernel never does.
package function

import (
	"slices"

	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// Function declares a scalar function.
type Function struct {
	Name    string
	Aliases []string
	Doc     string // one line for the reference page
	Example Example

	// Internal marks a function that only other functions' Resolve and the analyzer call. SQL cannot name it.
	Internal bool

	Overloads []Overload

	// Parameters, if a call may name its arguments, lists them all.
	Parameters []Parameter

	// Strict marks a function whose overloads Spark casts nothing to, but a bare NULL.
	Strict bool

	// Resolve checks a call whose arguments are resolved, and returns it with its arguments cast and its type set, or
	// an equivalent expression. The call is Resolve's own copy. Resolving the result again must change nothing.
	Resolve ResolveFunc

	// Lower restates a resolved call for the evaluator, in a form that runs faster but that the optimizer would not
	// know, or returns nil. No plan holds the result.
	Lower func(call *plan.Call) *plan.Call

	// Bind makes the kernel for a resolved call.
	Bind Binder

	// Fails reports whether a resolved call can fail on some row. If it is nil, none can: such a call may run on rows
	// that the query has ruled out, and be shared between guards.
	Fails func(call *plan.Call) bool

	// Volatile marks a function with state, or that depends on the partition. It is bound anew for each partition,
	// sees that partition's live rows once each and in order, and is never folded, shared or moved.
	Volatile bool

	// InRounds marks a function that calls its lambda once for each row, and then again, rather than row after row.
	InRounds bool

	// SeesNulls marks a function whose kernel handles NULL arguments. Any other gives NULL if an argument is NULL.
	SeesNulls bool

	// Cheap marks a function that, on fixed-width arguments, costs less to run on a whole tile than to think about.
	Cheap bool

	// DivisorFirst marks a function of two arguments whose second Spark evaluates first.
	DivisorFirst bool
}

// ResolveFunc is the type of a function's Resolve.
type ResolveFunc = func(r *Resolver, call *plan.Call) (plan.Expr, error)

// Parameter is the name of an argument, and its value if it may be left out.
type Parameter struct {
	Name    string
	Default plan.Expr
}

// Example is a call and its result, as a cast to string gives it. It is shown in the reference, and run as a test.
type Example struct {
	SQL, Result string
}

// Signature is all that a kernel may be specialised on. Literals are not part of it, because branches that differ only
// in literals share their kernels: a kernel finds them as constant vectors, and may keep work on them in a Memo.
type Signature struct {
	Args   []*types.Type
	Result *types.Type
	plan.Env
	Partition int // for a Volatile function
	Round     int // likewise: how often the step of the recursion that it is in has run before
}

// Binder makes a kernel. Each worker gets its own for each call, so a kernel may keep buffers and state.
type Binder func(Signature) Kernel

// Stateless is the Binder of a kernel that has no state, and so serves every worker.
func Stateless(kernel Kernel) Binder { return func(Signature) Kernel { return kernel } }

// Overload is one list of argument types that a function takes. Other types are cast to it where Spark would.
type Overload struct {
	Params  []*types.Type // an interval or decimal type here takes all of its family, as they are
	Returns *types.Type
	Bind    Binder
}

// Takes starts an overload.
func Takes(params ...*types.Type) Overload { return Overload{Params: params} }

// Gives ends an overload with a kernel that has no state, and so serves every worker.
func (o Overload) Gives(result *types.Type, kernel Kernel) Overload {
	return o.Binds(result, Stateless(kernel))
}

// Binds ends an overload with a kernel that needs its signature, or has state.
func (o Overload) Binds(result *types.Type, bind Binder) Overload {
	o.Returns, o.Bind = result, bind
	return o
}

// mismatch returns the first argument that does not fit its parameter, or -1.
func (o Overload) mismatch(args []*types.Type, fits func(arg, param *types.Type) bool) int {
	for i, arg := range args {
		if !fits(arg, o.Params[i]) {
			return i
		}
	}
	return -1
}

func (f *Function) overload(args []*types.Type, fits func(arg, param *types.Type) bool) (Overload, bool) {
	i := slices.IndexFunc(f.Overloads, func(o Overload) bool { return len(o.Params) == len(args) && o.mismatch(args, fits) < 0 })
	if i < 0 {
		return Overload{}, false
	}
	return f.Overloads[i], true
}

func exactly(arg, param *types.Type) bool {
	return arg.ID == param.ID && (!param.IsNested() || arg.Equal(param))
}

// NewKernel returns a kernel for a resolved call of f.
func (f *Function) NewKernel(signature Signature) Kernel {
	if f.Bind != nil {
		return f.Bind(signature)
	}
	overload, _ := f.overload(signature.Args, exactly)
	return overload.Bind(signature)
}

// CanFail reports whether a resolved call of f can itself fail, whatever its arguments do.
func (f *Function) CanFail(call *plan.Call) bool { return f.Fails != nil && f.Fails(call) }

// Always is the Fails of a function that can fail in any mode.
func Always(*plan.Call) bool { return true }

// UnderANSI is the Fails of a function that fails only in ANSI mode.
func UnderANSI(call *plan.Call) bool { return call.Mode == plan.ANSI }
