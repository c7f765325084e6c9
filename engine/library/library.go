// Package library lists the built-in scalar functions, and answers what follows from their declarations.
package library

import (
	"slices"
	"strings"

	"fuseline/engine/function"
	"fuseline/engine/function/arithmetic"
	"fuseline/engine/function/bitwise"
	"fuseline/engine/function/cast"
	"fuseline/engine/function/comparison"
	"fuseline/engine/function/conditional"
	"fuseline/engine/function/csv"
	"fuseline/engine/function/encoding"
	"fuseline/engine/function/formatting"
	"fuseline/engine/function/json"
	"fuseline/engine/function/maths"
	"fuseline/engine/function/nested"
	"fuseline/engine/function/random"
	"fuseline/engine/function/regex"
	"fuseline/engine/function/session"
	"fuseline/engine/function/temporal"
	"fuseline/engine/function/text"
	"fuseline/engine/function/url"
	"fuseline/engine/plan"
)

// Family is the functions under one heading of the reference.
type Family struct {
	Heading   string
	Functions []function.Function
}

// Families holds every function.
var Families = []Family{
	{"Arithmetic", arithmetic.Functions},
	{"Arrays, maps and structs", nested.Functions},
	{"Bits and hashes", bitwise.Functions},
	{"Casts", cast.Functions},
	{"Chance and position", random.Functions},
	{"Comparisons", comparison.Functions},
	{"Conditions", conditional.Functions},
	{"CSV", csv.Functions},
	{"Dates and times", temporal.Functions},
	{"Digests, encodings and ciphers", encoding.Functions},
	{"Formatting", formatting.Functions},
	{"JSON", json.Functions},
	{"Lambdas", nested.HigherOrder},
	{"Mathematics", maths.Functions},
	{"Regular expressions", regex.Functions},
	{"Sessions", session.Functions},
	{"Strings", text.Functions},
	{"URLs", url.Functions},
}

var byName = func() map[string]*function.Function {
	index := map[string]*function.Function{}
	for _, family := range Families {
		for i, f := range family.Functions {
			for _, name := range slices.Concat([]string{f.Name}, f.Aliases) {
				if index[name] != nil {
					panic("library: two functions are named " + name)
				}
				index[name] = &family.Functions[i]
			}
		}
	}
	return index
}()

// Lookup returns the function with the given lower-case name or alias, or nil.
func Lookup(name string) *function.Function { return byName[name] }

// TakesLambda reports whether the function with the given name or alias is a higher-order one.
func TakesLambda(name string) bool {
	f := Lookup(strings.ToLower(name))
	return f != nil && slices.ContainsFunc(nested.HigherOrder, func(h function.Function) bool { return h.Name == f.Name })
}

// IsVolatile reports whether a resolved expression may give two answers for the same row.
func IsVolatile(e plan.Expr) bool { return function.IsVolatile(e, Lookup) }

// NeedsGuard reports whether a resolved expression must see only the rows that the query lets reach it: it can fail,
// takes a detour, or is volatile. Any other may move ahead of a filter or a join.
func NeedsGuard(e plan.Expr) bool {
	return plan.Contains(e, func(e plan.Expr) bool {
		switch e := e.(type) {
		case *plan.Call:
			return byName[e.Name].Volatile || CanFail(e)
		case *plan.Subquery:
			return len(e.Outer) > 0
		case *plan.Detour:
			return true
		default:
			return false
		}
	})
}

// CanFail reports whether a resolved call can itself fail, whatever its arguments do.
func CanFail(call *plan.Call) bool { return byName[call.Name].CanFail(call) }

// Lowered returns a resolved call as its function restates it for the evaluator, and anything else as it is.
func Lowered(e plan.Expr) plan.Expr {
	if call, ok := e.(*plan.Call); ok && byName[call.Name].Lower != nil {
		if lowered := byName[call.Name].Lower(call); lowered != nil {
			return lowered
		}
	}
	return e
}

// IsCheap reports whether a resolved expression needs no guard, and costs next to nothing beside reading its columns.
func IsCheap(e plan.Expr) bool {
	return !NeedsGuard(e) && !plan.Contains(e, func(e plan.Expr) bool {
		call, ok := e.(*plan.Call)
		return ok && !byName[call.Name].Cheap && call.Name != plan.And && call.Name != plan.Or && call.Name != plan.In
	})
}
