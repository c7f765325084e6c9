// Package text holds the functions of strings and binaries.
//
// A string is bytes that are usually UTF-8, but need not be. Spark reads the others in three ways, and so do we:
//
//   - Functions that count or cut trust each first byte to say how long its character is.
//   - Functions that work on a Java string first replace what is malformed as Java does: see [Decoded].
//   - Functions that change case replace it as the Unicode standard recommends, which differs only for surrogates.
package text

import (
	"slices"

	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// Functions is the family.
var Functions = slices.Concat(
	lengths, substrings, letterCases, concatenations, trims, searches, paddings, rewritings, likes, codes, validities,
)

// orBinary gives a function overloads for binaries, which it takes only if the arguments at the given places are all
// binaries or absent. The usual choice would not do, because a string and a binary each can be cast to the other.
func orBinary(f function.Function, places []int, overloads ...function.Overload) function.Function {
	ofStrings, ofBinaries := function.Function{Overloads: f.Overloads}, function.Function{Overloads: overloads}

	f.Overloads = slices.Concat(f.Overloads, overloads)
	f.Resolve = func(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
		if slices.ContainsFunc(places, func(i int) bool { return i < len(call.Args) && !isBinary(call.Args[i]) }) {
			return ofStrings.ResolveOverloads(r, call)
		}
		return ofBinaries.ResolveOverloads(r, call)
	}
	return f
}

func isBinary(e plan.Expr) bool { return e.Type().ID == types.BinaryID }

// isModest reports whether so many characters in each row are within the limits for any tile.
func isModest(count int32) bool { return count <= 4096 }
