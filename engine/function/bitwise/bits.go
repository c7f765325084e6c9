package bitwise

import (
	"math/bits"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// A shift counts modulo the width of its operand, as in Java.
var shifts = []function.Function{
	{
		Name: "shiftleft", Aliases: []string{"<<"},
		Doc:     "An int or a bigint with its bits moved up.",
		Example: function.Example{SQL: "shiftleft(1, 4)", Result: "16"},
		Resolve: resolveShift,
		Overloads: shifting(
			func(x, count int32) int32 { return x << (count & 31) },
			func(x int64, count int32) int64 { return x << (count & 63) }),
	},
	{
		Name: "shiftright", Aliases: []string{">>"},
		Doc:     "An int or a bigint with its bits moved down, keeping its sign.",
		Example: function.Example{SQL: "shiftright(-8, 1)", Result: "-4"},
		Resolve: resolveShift,
		Overloads: shifting(
			func(x, count int32) int32 { return x >> (count & 31) },
			func(x int64, count int32) int64 { return x >> (count & 63) }),
	},
	{
		Name: "shiftrightunsigned", Aliases: []string{">>>"},
		Doc:     "An int or a bigint with its bits moved down, and zeros moved in.",
		Example: function.Example{SQL: "shiftrightunsigned(-1, 28)", Result: "15"},
		Resolve: resolveShift,
		Overloads: shifting(
			func(x, count int32) int32 { return int32(uint32(x) >> (count & 31)) },
			func(x int64, count int32) int64 { return int64(uint64(x) >> (count & 63)) }),
	},
}

func shifting(ints func(x, count int32) int32, longs func(x int64, count int32) int64) []function.Overload {
	return []function.Overload{
		function.Takes(types.Int, types.Int).Gives(types.Int, function.Pure2(ints)),
		function.Takes(types.BigInt, types.Int).Gives(types.BigInt, function.Pure2(longs)),
	}
}

// resolveShift keeps a bigint as it is and makes anything else an int, whatever the type of the count.
func resolveShift(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 2, 2); err != nil {
		return nil, err
	}

	if call.T = call.Args[0].Type(); call.T.ID != types.BigIntID {
		call.T = types.Int
	}
	if err := r.Expect(call, 0, call.T); err != nil {
		return nil, err
	}
	return call, r.Expect(call, 1, types.Int)
}

var bitTests = []function.Function{
	{
		Name:    "bit_count",
		Doc:     "How many bits are set in an integer, widened to 64 of them, or in a boolean.",
		Example: function.Example{SQL: "bit_count(7)", Result: "3"},
		Resolve: resolveBitCount,
		Overloads: []function.Overload{function.Takes(types.BigInt).Gives(types.Int,
			function.Pure1(func(x int64) int32 { return int32(bits.OnesCount64(uint64(x))) }))},
	},
	{
		Name: "bit_get", Aliases: []string{"getbit"},
		Doc:     "One bit of an integer, counted from 0 at the lowest.",
		Example: function.Example{SQL: "bit_get(5, 2)", Result: "1"},
		Resolve: resolveBitGet, Bind: bindBitGet, Fails: function.Always,
	},
}

func resolveBitCount(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 1, 1); err != nil {
		return nil, err
	}
	if call.Args[0].Type().ID != types.BooleanID {
		if err := expectInteger(r, call); err != nil {
			return nil, err
		}
	}

	call.Args[0], call.T = r.Cast(call.Args[0], types.BigInt), types.Int
	return call, nil
}

func resolveBitGet(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 2, 2); err != nil {
		return nil, err
	}
	if err := expectInteger(r, call); err != nil {
		return nil, err
	}

	call.T = types.TinyInt
	return call, r.Expect(call, 1, types.Int)
}

func bindBitGet(s function.Signature) function.Kernel {
	width := vector.KindOf(s.Args[0]).Width()
	return func(b *function.Batch) {
		bytes, stride, positions := b.Args[0].Bytes(), b.Args[0].Stride(), function.Arg[int32](b, 1)

		function.Fill(b, func(row int) int8 {
			position := int(positions.At(row))
			if position < 0 || position >= 8*width {
				b.Fail(errs.InvalidParameter.Sub("BIT_POSITION_RANGE").New("%s has bits 0 to %d, and no bit %d.",
					s.Args[0].SQL(), 8*width-1, position))
				return 0
			}
			return int8(bytes[(row&stride)*width+position/8] >> (position % 8) & 1)
		})
	}
}
