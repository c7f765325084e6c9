package bitwise

import (
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/sparkhash"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var hashes = []function.Function{
	{
		Name:    "hash",
		Doc:     "Spark's Murmur3 hash of some values, as an int. NULLs are skipped.",
		Example: function.Example{SQL: "hash(1)", Result: "-559580957"},
		Resolve: resolveHash(types.Int), Bind: bindHash(sparkhash.Murmur3), SeesNulls: true,
	},
	{
		Name:    "xxhash64",
		Doc:     "Spark's xxHash of some values, as a bigint. NULLs are skipped.",
		Example: function.Example{SQL: "xxhash64(1)", Result: "-6698625589789238999"},
		Resolve: resolveHash(types.BigInt), Bind: bindHash(sparkhash.XXHash64), SeesNulls: true,
	},
}

func resolveHash(result *types.Type) function.ResolveFunc {
	return func(_ *function.Resolver, call *plan.Call) (plan.Expr, error) {
		for _, arg := range call.Args {
			if arg.Type().Find(types.MapID) != nil {
				return nil, errs.TypeMismatch.Sub("HASH_MAP_TYPE").New(
					"`%s` does not take %s: equal maps may differ in order.", call.Name, arg.Type().SQL())
			}
		}
		call.T = result
		return call, function.Count(call, 1, function.Many)
	}
}

func bindHash[H int32 | int64](mix func(hashes []H, column *vector.Vector, rows vector.Bits)) function.Binder {
	return func(function.Signature) function.Kernel {
		return func(b *function.Batch) {
			out := function.Results[H](b)
			for row := range out {
				out[row] = sparkhash.Seed
			}
			for _, arg := range b.Args {
				mix(out, arg, b.Live)
			}
		}
	}
}
