package aggregate

import (
	"encoding/binary"
	"iter"
	"slices"

	"fuseline/engine/aggregate/arena"
	"fuseline/engine/cancel"
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/keys"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var collectFunctions = []Function{
	{
		Name: "collect_list", Aliases: []string{"array_agg"}, Ordered: true,
		Doc:     "An array of the values that are not NULL.",
		Example: function.Example{SQL: "collect_list(x) FROM VALUES (7), (NULL), (5), (7) t(x)", Result: "[7, 5, 7]"},
		resolve: resolveList, bind: bindList,
	},
	{
		Name: "collect_set", Doc: "An array of the different values that are not NULL. Its order is not promised.",
		Example: function.Example{SQL: "collect_set(x) FROM VALUES (7), (NULL), (5), (7) t(x)", Result: "[5, 7]"},
		resolve: resolveSet, bind: bindSet,
	},
	{
		Name:    "mode",
		Doc:     "The most frequent value. Of several it is the least, or the first in the order of WITHIN GROUP.",
		Example: function.Example{SQL: "mode(x) FROM VALUES (7), (5), (7) t(x)", Result: "7"},
		resolve: resolveMode, within: modeWithin, bind: least.bindMode,
	},
	{Name: "mode_descending", Internal: true, resolve: resolveMode, bind: greatest.bindMode},
}

// log is what the accumulators have in common whose state is a buffer to which each row is appended.
type log struct{}

func (log) words() int { return wordsOf[arena.Buffer]() }

func (log) merge(dst states, to []int32, src states, from []int32, w *workspace) error {
	return mergeEach(dst, to, src, from, func(state, other *arena.Buffer) error {
		return w.buffers.Append(state, w.buffers.Bytes(*other))
	})
}

// collector logs each input of each row, encoded, after its length.
type collector struct{ log }

func (collector) update(s states, in *rows) error {
	var entry []byte
	for row := range in.live.Rows() {
		entry = entry[:0]
		for arg := range in.args {
			encoded := in.encode(arg, row)
			entry = append(binary.AppendUvarint(entry, uint64(len(encoded))), encoded...)
		}
		if err := in.buffers.Append(at[arena.Buffer](s, in.groups[row]), entry); err != nil {
			return err
		}
	}
	return nil
}

// collected yields the encoded values that a collector has for a group. It ends early if the run is canceled.
func collected(s states, group int, w *workspace) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for rest, count := w.buffers.Bytes(*at[arena.Buffer](s, group)), 1; len(rest) > 0; count++ {
			size, start := binary.Uvarint(rest)
			if !yield(rest[start:][:size]) || count%vector.TileRows == 0 && w.stopped() != nil {
				return
			}
			rest = rest[start:][size:]
		}
	}
}

// list returns what collected yields, good until the next call. It counts first, since nothing stops a large slice
// while it grows.
func (w *workspace) list(s states, group int) [][]byte {
	count := 0
	for range collected(s, group, w) {
		count++
	}
	w.values = slices.AppendSeq(slices.Grow(w.values[:0], count), collected(s, group, w))
	return w.values
}

func resolveList(_ *function.Resolver, m *plan.Measure) error {
	if err := function.Count(&m.Call, 1, 1); err != nil {
		return err
	}
	m.Call.T = types.Array(m.Call.Args[0].Type())
	return nil
}

func bindList(*plan.Measure) recipe {
	return recipe{accumulator: collector{}, inputs: firstArg, finish: finishArrays(collected)}
}

// finishArrays returns the finisher that makes an array of some encoded values for each group.
func finishArrays(elements func(s states, group int, w *workspace) iter.Seq[[]byte]) finisher {
	return func(out *vector.Vector, s states, n int, live vector.Bits, w *workspace) error {
		out.Reset(n)
		spans, child := vector.Values[vector.Span](out), out.Children[0]

		for row := range live.Rows() {
			start := child.Len
			for encoded := range elements(s, row, w) {
				keys.Decode(child, child.Grow(1), encoded)
			}
			spans[row] = vector.Span{Start: int32(start), Len: int32(child.Len - start)}

			if err := w.stopped(); err != nil {
				return err
			}
		}
		return nil
	}
}

func resolveSet(r *function.Resolver, m *plan.Measure) error {
	if err := resolveList(r, m); err != nil {
		return err
	}
	if m.Call.T.Find(types.MapID) != nil {
		return errs.TypeMismatch.Sub("UNSUPPORTED_INPUT_TYPE").New("`collect_set` cannot compare values of %s.",
			m.Call.T.Elem.SQL())
	}
	return nil
}

// bindSet sorts each set, which makes it the same however its rows arrived, and drops the repeats that a window logs.
func bindSet(m *plan.Measure) recipe {
	compare := func(a, b []byte) int { return keys.CompareEncoded(m.Call.T.Elem, a, b) }

	finish := finishArrays(func(s states, group int, w *workspace) iter.Seq[[]byte] {
		return func(yield func([]byte) bool) {
			values := w.list(s, group)
			err := cancel.Sort(w.stopped, values, compare)

			for i := 0; i < len(values) && err == nil; i, err = i+1, w.stopped() {
				if isNew := i == 0 || compare(values[i-1], values[i]) != 0; isNew && !yield(values[i]) {
					return
				}
			}
		}
	})
	return recipe{accumulator: collector{}, inputs: firstArg, ignoresRepeats: true, finish: finish}
}

func modeWithin(m *plan.Measure, order []plan.SortKey) error {
	key, err := soleOrder(m, order)
	if err != nil {
		return err
	}
	if len(m.Call.Args) > 0 {
		return errs.WithinGroup.Sub("WRONG_NUM_ORDERINGS").New("`mode` takes arguments or WITHIN GROUP, not both.")
	}

	if m.Call.Args = []plan.Expr{key.Expr}; key.Descending {
		m.Call.Name = "mode_descending"
	}
	return nil
}

// resolveMode drops the second argument, which asks for a result that does not depend on chance. None does.
func resolveMode(r *function.Resolver, m *plan.Measure) error {
	call := &m.Call
	if len(call.Args) == 0 {
		return missingOrder(call)
	}
	if err := function.Count(call, 1, 2); err != nil {
		return err
	}

	if len(call.Args) == 2 {
		switch literal, err := r.Evaluate(call.Args[1]); {
		case err != nil:
			return err
		case literal == nil:
			return errs.NonFoldableArgument.New("Argument 2 of `mode` must be a constant.")
		case literal.Value == nil:
			return errs.TypeMismatch.Sub("UNEXPECTED_NULL").New("Argument 2 of `mode` must not be NULL.")
		case literal.T.ID != types.BooleanID:
			return errs.UnexpectedInputType.New("Argument 2 of `mode` must be BOOLEAN, not %s.", literal.T.SQL())
		}
	}
	call.Args, call.T = call.Args[:1], call.Args[0].Type()
	return nil
}

func (e end) bindMode(m *plan.Measure) recipe {
	finish := func(out *vector.Vector, s states, n int, live vector.Bits, w *workspace) error {
		out.Reset(n)
		for row := range live.Rows() {
			if mode := e.mostFrequent(m.Call.T, collected(s, row, w)); mode == nil {
				out.SetNull(row)
			} else {
				keys.Decode(out, row, mode)
			}

			if err := w.stopped(); err != nil {
				return err
			}
		}
		return nil
	}
	return recipe{accumulator: collector{}, inputs: firstArg, finish: finish}
}

// mostFrequent returns the encoded value that comes most often and is nearest to e, or nil if there are none.
func (e end) mostFrequent(t *types.Type, values iter.Seq[[]byte]) (mode []byte) {
	counts, most := map[string]int{}, 0
	for value := range values {
		key := vector.AsString(value)
		counts[key]++
		if count := counts[key]; count > most || count == most && e.nearer(keys.CompareEncoded(t, value, mode)) {
			mode, most = value, count
		}
	}
	return mode
}
