package bitwise

import (
	"math/bits"

	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// bitmapBits is how many integers share a bucket, and so a bitmap.
const bitmapBits = 32768

var bitmaps = []function.Function{
	{
		Name:      "bitmap_bucket_number",
		Doc:       "The bitmap that an integer belongs to, when distinct integers are counted in bitmaps.",
		Example:   function.Example{SQL: "bitmap_bucket_number(32769)", Result: "2"},
		Overloads: []function.Overload{function.Takes(types.BigInt).Gives(types.BigInt, function.Pure1(bucketNumber))},
	},
	{
		Name:      "bitmap_bit_position",
		Doc:       "An integer's bit in the bitmap that it belongs to.",
		Example:   function.Example{SQL: "bitmap_bit_position(32770)", Result: "1"},
		Overloads: []function.Overload{function.Takes(types.BigInt).Gives(types.BigInt, function.Pure1(bitPosition))},
	},
	{
		Name:      "bitmap_count",
		Doc:       "How many bits are set in a binary.",
		Example:   function.Example{SQL: "bitmap_count(x'FF01')", Result: "9"},
		Resolve:   resolveBitmapCount,
		Overloads: []function.Overload{function.Takes(types.Binary).Gives(types.BigInt, function.Pure1(bitmapCount))},
	},
}

func bucketNumber(x int64) int64 {
	if x > 0 {
		return 1 + (x-1)/bitmapBits
	}
	return x / bitmapBits
}

func bitPosition(x int64) int64 {
	if x > 0 {
		return (x - 1) % bitmapBits
	}
	return -x % bitmapBits
}

// resolveBitmapCount takes a binary alone: a string is not cast to one.
func resolveBitmapCount(_ *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 1, 1); err != nil {
		return nil, err
	}
	if call.Args[0].Type().ID != types.BinaryID {
		return nil, function.WrongType(call, 0, types.Binary.SQL())
	}
	call.T = types.BigInt
	return call, nil
}

func bitmapCount(bitmap string) (count int64) {
	for i := range len(bitmap) {
		count += int64(bits.OnesCount8(bitmap[i]))
	}
	return count
}
