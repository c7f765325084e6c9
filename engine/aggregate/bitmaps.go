package aggregate

import (
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var bitmapFunctions = []Function{
	{
		Name: "bitmap_construct_agg", Doc: "A bitmap in which the bits at some positions, from 0 to 32,767, are set.",
		Example: function.Example{SQL: "bitmap_count(bitmap_construct_agg(x)) FROM VALUES (5), (7), (5) t(x)", Result: "2"},
		resolve: takes(types.Binary, types.BigInt), bind: bitmapper{}.bind,
	},
	{
		Name: "bitmap_or_agg", Doc: "The bits that any bitmap has.",
		Example: function.Example{SQL: "bitmap_count(bitmap_or_agg(x)) FROM VALUES (x'03'), (x'06') t(x)", Result: "3"},
		resolve: resolveBitmaps, bind: bitmapper{}.bind,
	},
	{
		Name: "bitmap_and_agg", Doc: "The bits that every bitmap has.",
		Example: function.Example{SQL: "bitmap_count(bitmap_and_agg(x)) FROM VALUES (x'03'), (x'06') t(x)", Result: "1"},
		resolve: resolveBitmaps, bind: bitmapper{inverted: 0xFF}.bind,
	},
}

func resolveBitmaps(r *function.Resolver, m *plan.Measure) error {
	if len(m.Call.Args) == 1 && m.Call.Args[0].Type().ID != types.BinaryID {
		return function.WrongType(&m.Call, 0, types.Binary.SQL())
	}
	return takes(types.Binary, types.Binary)(r, m)
}

type bitmap [4096]byte

// bitmapper unites bitmaps, or positions in them. To intersect them it unites their complements, so that its state can
// start as zeros.
type bitmapper struct{ inverted byte }

func (b bitmapper) bind(*plan.Measure) recipe {
	finish := finishEach(func(state *bitmap) (string, bool) {
		result := *state
		for i := range result {
			result[i] ^= b.inverted
		}
		return string(result[:]), true
	})
	return recipe{accumulator: b, inputs: firstArg, finish: finish}
}

func (bitmapper) words() int { return wordsOf[bitmap]() }

func (b bitmapper) update(s states, in *rows) error {
	for row := range in.live.Rows() {
		state := at[bitmap](s, in.groups[row])
		if in.args[0].Kind == vector.String {
			b.unite(state, vector.At[string](in.args[0], row))
			continue
		}

		position := vector.At[int64](in.args[0], row)
		if position < 0 || position >= int64(8*len(state)) {
			return errs.BitmapPosition.New("A bitmap has the positions 0 to %d, and not %d.", 8*len(state)-1, position)
		}
		state[position/8] |= 1 << (position % 8)
	}
	return nil
}

// unite takes a short bitmap to end in zeros.
func (b bitmapper) unite(state *bitmap, other string) {
	for i := range state {
		if i < len(other) {
			state[i] |= other[i] ^ b.inverted
		} else {
			state[i] |= b.inverted
		}
	}
}

func (bitmapper) merge(dst states, to []int32, src states, from []int32, _ *workspace) error {
	return mergeEach(dst, to, src, from, func(state, other *bitmap) error {
		bitmapper{}.unite(state, vector.AsString(other[:]))
		return nil
	})
}
