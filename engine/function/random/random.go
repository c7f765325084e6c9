// Package random holds the functions whose values come from chance, or from where a row is in its partition.
package random

import (
	"math/rand/v2"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/sparkhash"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// Functions is the family.
var Functions = []function.Function{
	{
		Name: "rand", Aliases: []string{"random"},
		Doc:     "A double from 0 up to but not including 1. A seed makes the values repeatable.",
		Example: function.Example{SQL: "rand(0)", Result: "0.7604953758285915"},
		Resolve: resolveSeeded(types.Double), Bind: bindSeeded((*sparkhash.Random).Float64), Volatile: true,
	},
	{
		Name:    "randn",
		Doc:     "A double of the standard normal distribution. A seed makes the values repeatable.",
		Example: function.Example{SQL: "randn(0)", Result: "1.6034991609278433"},
		Resolve: resolveSeeded(types.Double), Bind: bindSeeded((*sparkhash.Random).Normal), Volatile: true,
	},
	{
		Name:    "uniform",
		Doc:     "A number between two constants, of their type. A seed makes the values repeatable.",
		Example: function.Example{SQL: "uniform(0, 10, 0)", Result: "7"},
		Resolve: resolveUniform,
	},
	{
		Name:    "uuid",
		Doc:     "A random UUID, of version 4. A seed makes the values repeatable.",
		Example: function.Example{SQL: "uuid(0)", Result: "269567e9-5d09-4af5-b20f-16851fc4a81a"},
		Resolve: resolveUUID, Bind: bindUUID, Volatile: true,
	},
	{
		Name:    "randstr",
		Doc:     "A string of a constant length, of random letters and digits. A seed makes the values repeatable.",
		Example: function.Example{SQL: "randstr(12, 0)", Result: "ceV0PXaR2IlB"},
		Resolve: resolveRandomString, Bind: bindRandomString, Volatile: true,
	},
	{
		Name:    "shuffle",
		Doc:     "An array with its elements in a random order. A seed makes the order repeatable.",
		Example: function.Example{SQL: "shuffle(array(1, 2, 3, 4, 5), 7)", Result: "[1, 2, 5, 3, 4]"},
		Resolve: resolveShuffle, Bind: bindShuffle, Volatile: true,
	},
	{
		Name:      "monotonically_increasing_id",
		Doc:       "A bigint that is unique to a row: its partition's index times 2^33, plus its index there.",
		Example:   function.Example{SQL: "monotonically_increasing_id()", Result: "0"},
		Overloads: []function.Overload{function.Takes().Binds(types.BigInt, bindRowID)},
		Volatile:  true,
	},
	{
		Name:      "spark_partition_id",
		Doc:       "The index of a row's partition.",
		Example:   function.Example{SQL: "spark_partition_id()", Result: "0"},
		Overloads: []function.Overload{function.Takes().Binds(types.Int, bindPartitionID)},
		Volatile:  true,
	},
}

func resolveSeeded(result *types.Type) function.ResolveFunc {
	return func(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
		if err := function.Count(call, 0, 1); err != nil {
			return nil, err
		}
		call.T = result
		return call, fixSeed(r, call, 0)
	}
}

func resolveUUID(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := needLiteralSeed(call, 0); err != nil {
		return nil, err
	}
	return resolveSeeded(types.String)(r, call)
}

// needLiteralSeed checks argument i, if that is the last, of a function that takes only a literal, and NULL for none.
func needLiteralSeed(call *plan.Call, i int) error {
	if len(call.Args) == i+1 {
		switch seed, ok := call.Args[i].(*plan.Literal); {
		case ok && seed.Value == nil:
			call.Args = call.Args[:i]
		case !ok || !isSeed(seed.T):
			return errs.InvalidParameter.Sub("LONG").New("The seed of `%s` must be a literal INT or BIGINT.", call.Name)
		}
	}
	return nil
}

func isSeed(t *types.Type) bool {
	return t.ID == types.IntID || t.ID == types.BigIntID || t.ID == types.VoidID
}

// fixSeed makes argument i, the last, a bigint literal, which it picks if the query did not.
func fixSeed(r *function.Resolver, call *plan.Call, i int) error {
	seed := rand.Int64()
	if len(call.Args) > i {
		literal, err := r.Evaluate(call.Args[i])
		switch {
		case err != nil:
			return err
		case !isSeed(call.Args[i].Type()):
			return function.WrongType(call, i, "INT or BIGINT")
		case literal == nil:
			return errs.SeedNotConstant.New("The seed of `%s` must be a constant.", call.Name)
		case literal.Value == nil:
			seed = 0
		default:
			seed, _ = function.Unscaled(literal.Value).Int64()
		}
	}

	call.Args = append(call.Args[:i], plan.NewLiteral(seed, types.BigInt))
	return nil
}

// seedOf returns the seed for a kernel's partition and round.
func seedOf(b *function.Batch, s function.Signature) int64 {
	return vector.At[int64](b.Args[len(b.Args)-1], 0) + int64(s.Partition) + int64(s.Round)
}

func bindSeeded(draw func(*sparkhash.Random) float64) function.Binder {
	return func(s function.Signature) function.Kernel {
		var generator *sparkhash.Random
		return func(b *function.Batch) {
			if generator == nil {
				generator = sparkhash.NewRandom(seedOf(b, s))
			}

			out := function.Results[float64](b)
			for row := range b.Live.Rows() {
				out[row] = draw(generator)
			}
		}
	}
}

// resolveUniform writes low + (high - low) * rand(seed) in doubles, and casts that to the type of the bounds.
func resolveUniform(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 2, 3); err != nil {
		return nil, err
	}
	for i, arg := range call.Args {
		if !arg.Type().IsNumeric() && arg.Type().ID != types.VoidID {
			return nil, function.WrongType(call, i, "a number")
		}
		if _, err := r.Constant(call, i); err != nil {
			return nil, err
		}
	}

	value, err := r.Call(call, "rand", call.Args[2:]...)
	if err != nil {
		return nil, err
	}
	operator := func(name string, x, y plan.Expr) plan.Expr {
		return &plan.Call{Name: name, Args: []plan.Expr{x, y}, T: types.Double, Env: call.Env, Pos: call.Pos}
	}
	low, high := r.Cast(call.Args[0], types.Double), r.Cast(call.Args[1], types.Double)
	value = operator("+", low, operator("*", operator("-", high, low), value))
	return r.Cast(value, uniformType(call.Args[0].Type(), call.Args[1].Type())), nil
}

func uniformType(low, high *types.Type) *types.Type {
	lowIsWider := low.Scale >= high.Scale && low.Precision-low.Scale >= high.Precision-high.Scale
	switch {
	case low.ID == types.VoidID || high.ID == types.VoidID:
		return types.Double
	case low.ID > high.ID || low.ID == high.ID && lowIsWider:
		return low
	default:
		return high
	}
}

// rowBits is how many bits of a row's id count the rows of its partition.
const rowBits = 33

func bindRowID(s function.Signature) function.Kernel {
	next := int64(s.Partition) << rowBits
	return func(b *function.Batch) {
		out := function.Results[int64](b)
		for row := range b.Live.Rows() {
			out[row] = next
			next++
		}
	}
}

func bindPartitionID(s function.Signature) function.Kernel {
	return func(b *function.Batch) {
		function.Fill(b, func(int) int32 { return int32(s.Partition) })
	}
}
