package aggregate

import (
	"fuseline/engine/aggregate/arena"
	"fuseline/engine/function"
	"fuseline/engine/keys"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// The functions whose result is the value in one of the rows.
var pickFunctions = []Function{
	{
		Name: "first", Aliases: []string{"first_value"}, Ordered: true,
		Doc:     "The value in the first row. IGNORE NULLS, or a second argument of true, passes over NULLs.",
		Example: function.Example{SQL: "first(x, true) FROM VALUES (NULL), (5), (7) t(x)", Result: "5"},
		resolve: resolvePick, bind: picker{}.bind, buffer: pickBuffer, takesIgnoreNulls: true,
	},
	{
		Name: "last", Aliases: []string{"last_value"}, Ordered: true,
		Doc:     "The value in the last row. IGNORE NULLS, or a second argument of true, passes over NULLs.",
		Example: function.Example{SQL: "last(x) IGNORE NULLS FROM VALUES (5), (7), (NULL) t(x)", Result: "7"},
		resolve: resolvePick, bind: picker{last: true}.bind, buffer: pickBuffer, takesIgnoreNulls: true,
	},
	{
		Name: "any_value", Doc: "The value in some row. It takes what `first` does.", Ordered: true,
		Example: function.Example{SQL: "any_value(x, true) FROM VALUES (NULL), (5) t(x)", Result: "5"},
		resolve: resolvePick, bind: picker{}.bind, takesIgnoreNulls: true,
	},
	{
		Name: "min_by", Doc: "The first argument in the last row where the second is least.", Ordered: true,
		Example: function.Example{SQL: "min_by(x, y) FROM VALUES ('a', 7), ('b', 5) t(x, y)", Result: "b"},
		resolve: resolveRanked, bind: least.bindRanked, buffer: rankedBuffer,
	},
	{
		Name: "max_by", Doc: "The first argument in the last row where the second is greatest.", Ordered: true,
		Example: function.Example{SQL: "max_by(x, y) FROM VALUES ('a', 7), ('b', 5) t(x, y)", Result: "a"},
		resolve: resolveRanked, bind: greatest.bindRanked, buffer: rankedBuffer,
	},
}

func resolvePick(r *function.Resolver, m *plan.Measure) error {
	call := &m.Call
	if err := function.Count(call, 1, 2); err != nil {
		return err
	}

	if len(call.Args) == 2 {
		literal, err := r.Constant(call, 1)
		if err != nil {
			return err
		}
		ignoreNulls, ok := literal.Value.(bool)
		if !ok {
			return function.WrongType(call, 1, "true or false")
		}
		m.IgnoreNulls, call.Args = m.IgnoreNulls || ignoreNulls, call.Args[:1]
	}
	call.T = call.Args[0].Type()
	return nil
}

// picker keeps the first or the last value, encoded, in a buffer that is empty until there is one.
type picker struct{ last bool }

func (p picker) bind(m *plan.Measure) recipe {
	r := recipe{accumulator: p, inputs: firstArg, finish: finishEncoded}
	if !m.IgnoreNulls {
		r.nullable = 1
	}
	return r
}

func (picker) words() int { return wordsOf[arena.Buffer]() }

func (p picker) update(s states, in *rows) error {
	for row := range in.live.Rows() {
		if err := p.add(s, in, row); err != nil {
			return err
		}
	}
	return nil
}

func (p picker) add(s states, in *rows, row int) error {
	if state := at[arena.Buffer](s, in.groups[row]); p.last || state.IsEmpty() {
		return in.buffers.Set(state, in.encode(0, row))
	}
	return nil
}

func (p picker) merge(dst states, to []int32, src states, from []int32, w *workspace) error {
	return mergeEach(dst, to, src, from, func(state, other *arena.Buffer) error {
		if other.IsEmpty() || !p.last && !state.IsEmpty() {
			return nil
		}
		return w.buffers.Set(state, w.buffers.Bytes(*other))
	})
}

func resolveRanked(_ *function.Resolver, m *plan.Measure) error {
	if err := function.Count(&m.Call, 2, 2); err != nil {
		return err
	}
	m.Call.T = m.Call.Args[0].Type()
	return expectOrderable(&m.Call, 1)
}

// ranked is the state of min_by and max_by: two encoded values, or none.
type ranked struct {
	value, rank arena.Buffer
}

// rankedPicker takes a rank, and then a value that may be NULL.
type rankedPicker struct {
	end
	rankType *types.Type
}

func (e end) bindRanked(m *plan.Measure) recipe {
	p := rankedPicker{e, m.Call.Args[1].Type()}
	return recipe{accumulator: p, inputs: swappedArgs, nullable: 1, finish: finishEncoded}
}

func (rankedPicker) words() int { return wordsOf[ranked]() }

// yields reports whether a state gives way to a later row of the given rank.
func (p rankedPicker) yields(state *ranked, rank []byte, w *workspace) bool {
	return state.rank.IsEmpty() || !p.nearer(keys.CompareEncoded(p.rankType, w.buffers.Bytes(state.rank), rank))
}

func (p rankedPicker) update(s states, in *rows) error {
	for row := range in.live.Rows() {
		state, rank := at[ranked](s, in.groups[row]), in.encode(0, row)
		if !p.yields(state, rank, in.workspace) {
			continue
		}

		if err := in.buffers.Set(&state.rank, rank); err != nil {
			return err
		}
		if err := in.buffers.Set(&state.value, in.encode(1, row)); err != nil {
			return err
		}
	}
	return nil
}

func (p rankedPicker) merge(dst states, to []int32, src states, from []int32, w *workspace) error {
	return mergeEach(dst, to, src, from, func(state, other *ranked) error {
		rank := w.buffers.Bytes(other.rank)
		if len(rank) == 0 || !p.yields(state, rank, w) {
			return nil
		}

		if err := w.buffers.Set(&state.rank, rank); err != nil {
			return err
		}
		return w.buffers.Set(&state.value, w.buffers.Bytes(other.value))
	})
}

func finishRank(out *vector.Vector, s states, n int, live vector.Bits, w *workspace) error {
	return finishEncoded(out, states{s.words[wordsOf[arena.Buffer]():], s.stride}, n, live, w)
}
