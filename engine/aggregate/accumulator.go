package aggregate

import (
	"unsafe"

	"fuseline/engine/aggregate/arena"
	"fuseline/engine/checked"
	"fuseline/engine/keys"
	"fuseline/engine/memory"
	"fuseline/engine/vector"
)

// recipe is how one measure is computed.
type recipe struct {
	// accumulator is compared with ==: measures that feed the same values to equal accumulators share one state.
	accumulator accumulator

	// inputs are the arguments that the accumulator reads. It never sees a row in which one of them is NULL, except
	// for the last few, as many as nullable says.
	inputs   []int
	nullable int

	// ignoresRepeats marks an accumulator that is best given each value once, as if the measure were DISTINCT.
	ignoresRepeats bool

	finish finisher
}

// The usual inputs.
var (
	firstArg    = []int{0}
	bothArgs    = []int{0, 1}
	swappedArgs = []int{1, 0}
)

// accumulator folds rows into a state for each group. A state has a fixed size, holds no Go pointer, and starts as
// zeros. The accumulator has no state of its own, so it serves every worker.
type accumulator interface {
	// words returns the size of a state.
	words() int

	// update adds each live row to the state of its group, in order.
	update(s states, in *rows) error

	// merge adds state from[i] of src to state to[i] of dst, for each i in turn, as if its rows came after that one's.
	// It leaves src as it was, and shares nothing with it.
	merge(dst states, to []int32, src states, from []int32, w *workspace) error
}

// finisher resets out to n rows, and fills the live ones with the results of the first n states. It changes no state.
type finisher func(out *vector.Vector, s states, n int, live vector.Bits, w *workspace) error

// states is one accumulator's part of each record of a table.
type states struct {
	words  []uint64 // from the first state on
	stride int
}

// from returns the states from the given one on.
func (s states) from(group int) states { return states{s.words[group*s.stride:], s.stride} }

// at returns the state of a group, as the type that its accumulator knows it to have.
func at[S any, G int | int32](s states, group G) *S {
	if checked.On {
		checked.Reach(s.words, int(group)*s.stride, int(unsafe.Sizeof(*new(S))))
	}
	return (*S)(unsafe.Pointer(&s.words[int(group)*s.stride]))
}

func wordsOf[S any]() int { return (int(unsafe.Sizeof(*new(S))) + 7) / 8 }

// rows is what an accumulator gets of one tile.
type rows struct {
	args   []*vector.Vector // flat
	groups []int32          // one for each row of the tile; garbage in the rows that are not live
	live   vector.Bits      // never empty
	count  int              // of the live rows

	dense    bool // every row is live
	oneGroup bool // every row is in group 0

	*workspace
}

// prepare points in at a fold's inputs among the columns of a tile, and at the rows that it is to see: those that are
// live, pass its filter, and have the values that it needs. It reports whether there are any.
func (in *rows) prepare(f *fold, columns []*vector.Vector, live vector.Bits) bool {
	n := len(in.groups)
	in.live, in.args = live, in.args[:0]
	in.mask = in.mask.Sized(n)

	if f.filter != noFilter {
		in.live = passing(in.mask, columns[f.filter], n, live)
	}

	_, countsOnly := f.accumulator.(counter)
	for i, input := range f.columns {
		arg := columns[input]
		if arg.Nulls != nil && i < len(f.columns)-f.nullable {
			arg.Present(in.mask, in.live)
			in.live = in.mask
		}
		if !countsOnly {
			in.args = append(in.args, arg.Flat(n))
		}
	}

	in.count = in.live.Count()
	in.dense = in.count == n
	return in.count > 0
}

// encode returns a row of an argument as keys.EncodeExact gives it, good until the next call.
func (in *rows) encode(arg, row int) []byte {
	in.scratch = keys.EncodeExact(in.scratch[:0], in.args[arg], row)
	return in.scratch
}

// workspace is what one worker lends to accumulators.
type workspace struct {
	account *memory.Account
	buffers *arena.Writer
	stopped func() error // asked by a finisher whose one group may take long

	ofWindow bool // Spark finishes some states otherwise there

	scratch []byte
	values  [][]byte
	floats  []float64
	hashes  []int64
	mask    vector.Bits
}

// mergeEach is the loop of a merge. The accumulators that are hot have their own, where the step is inlined.
func mergeEach[S any](dst states, to []int32, src states, from []int32, merge func(state, other *S) error) error {
	for i, group := range to {
		if err := merge(at[S](dst, group), at[S](src, from[i])); err != nil {
			return err
		}
	}
	return nil
}

// finishEach returns the finisher that makes each result from one state. result reports false for NULL.
func finishEach[S any, R vector.Value](result func(state *S) (R, bool)) finisher {
	return func(out *vector.Vector, s states, n int, live vector.Bits, _ *workspace) error {
		out.Reset(n)
		values := vector.Values[R](out)
		for row := range live.Rows() {
			var present bool
			if values[row], present = result(at[S](s, row)); !present {
				out.SetNull(row)
			}
		}
		return nil
	}
}
