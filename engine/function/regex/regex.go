// Package regex holds the functions that take a regular expression, which means what it does in Java.
package regex

import (
	"slices"

	"fuseline/engine/function"
	"fuseline/engine/function/text"
	"fuseline/engine/javaregex"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// Functions is the family.
var Functions = slices.Concat(searches, replacements, splits)

func compile(source string) (*javaregex.Pattern, error) {
	return javaregex.Compile(text.Decoded(source))
}

// taking is the Resolve of a function of a string, a pattern and more. The last arguments may be left out for defaults.
func taking(result *types.Type, more []*types.Type, defaults ...any) function.ResolveFunc {
	params := slices.Concat([]*types.Type{types.String, types.String}, more)
	required := len(params) - len(defaults)

	return func(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
		if err := function.Count(call, required, len(params)); err != nil {
			return nil, err
		}

		for i, param := range params {
			if i == len(call.Args) {
				call.Args = append(call.Args, plan.NewLiteral(defaults[i-required], param))
			}
			if err := r.Expect(call, i, param); err != nil {
				return nil, err
			}
		}
		call.T = result
		return call, function.Refusal(r, call.Args[1], compile)
	}
}

// safePattern returns the pattern in an argument if it is a constant that cannot fail, or else nil.
func safePattern(arg plan.Expr) *javaregex.Pattern {
	if literal, ok := arg.(*plan.Literal); ok {
		source, _ := literal.Value.(string)
		if pattern, err := compile(source); err == nil && !pattern.Backtracks() {
			return pattern
		}
	}
	return nil
}

func patternFails(call *plan.Call) bool { return safePattern(call.Args[1]) == nil }

// matching is the Binder of an operation on a row's string and pattern, the first two arguments.
func matching[R vector.Value](operation func(b *function.Batch, s string, pattern *javaregex.Pattern) R) function.Binder {
	return func(function.Signature) function.Kernel {
		var patterns function.Memo[*javaregex.Pattern]

		return function.Binary(func(b *function.Batch, s, source string) (result R) {
			pattern, err := patterns.Get(source, compile)
			if err != nil {
				b.Fail(err)
				return result
			}
			pattern.Cancel = b.Cancel
			return operation(b, s, pattern)
		})
	}
}

// scan visits the matches in s, and fails the row if that takes too long.
func scan(b *function.Batch, s string, pattern *javaregex.Pattern, visit func(javaregex.Match) bool) {
	if err := pattern.Scan(s, visit); err != nil {
		b.Fail(err)
	}
}

// addString adds a row to the child of a result.
func addString(child *vector.Vector, s string) {
	row := child.Grow(1)
	vector.Values[string](child)[row] = s
}

// spanSince returns the rows that a child has gained since it had so many.
func spanSince(child *vector.Vector, start int) vector.Span {
	return vector.Span{Start: int32(start), Len: int32(child.Len - start)}
}
