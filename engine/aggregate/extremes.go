package aggregate

import (
	"bytes"

	"fuseline/engine/aggregate/arena"
	"fuseline/engine/decimal"
	"fuseline/engine/function"
	"fuseline/engine/kernel"
	"fuseline/engine/keys"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var extremeFunctions = []Function{
	{
		Name: "min", Doc: "The least value.",
		Example: function.Example{SQL: "min(x) FROM VALUES (5), (NULL), (7) t(x)", Result: "5"},
		resolve: resolveExtreme, bind: least.bind,
	},
	{
		Name: "max", Doc: "The greatest value.",
		Example: function.Example{SQL: "max(x) FROM VALUES (5), (NULL), (7) t(x)", Result: "7"},
		resolve: resolveExtreme, bind: greatest.bind,
	},
}

// end is one end of an order: the sign of a comparison whose left side is nearer to it.
type end int

const (
	least    end = -1
	greatest end = 1
)

// nearer reports whether a comparison found its left side strictly nearer to e. Of equal values the first is kept.
func (e end) nearer(order int) bool { return order*int(e) > 0 }

func resolveExtreme(_ *function.Resolver, m *plan.Measure) error {
	if err := function.Count(&m.Call, 1, 1); err != nil {
		return err
	}
	m.Call.T, m.Distinct = m.Call.Args[0].Type(), false
	return expectOrderable(&m.Call, 0)
}

func (e end) bind(m *plan.Measure) recipe {
	var extreme interface {
		accumulator
		finish(out *vector.Vector, s states, n int, live vector.Bits, w *workspace) error
	}

	switch t := m.Call.T; vector.KindOf(t) {
	case vector.Bool, vector.Int8:
		extreme = numberExtreme[int8]{e}
	case vector.Int16:
		extreme = numberExtreme[int16]{e}
	case vector.Int32:
		extreme = numberExtreme[int32]{e}
	case vector.Int64:
		extreme = numberExtreme[int64]{e}
	case vector.Float32:
		extreme = numberExtreme[float32]{e}
	case vector.Float64:
		extreme = numberExtreme[float64]{e}
	case vector.Int128:
		extreme = decimalExtreme{e}
	case vector.String:
		extreme = stringExtreme{e}
	default:
		extreme = nestedExtreme{e, t}
	}
	return recipe{accumulator: extreme, inputs: firstArg, finish: extreme.finish}
}

// best is the state of a minimum or a maximum.
type best[T any] struct {
	value T
	found bool
}

type numberExtreme[T kernel.Number] struct{ end }

func (numberExtreme[T]) words() int { return wordsOf[best[T]]() }

func (e numberExtreme[T]) offer(state *best[T], x T) {
	low, high := x, state.value
	if e.end == greatest {
		low, high = high, low
	}

	// NaN is the one value that differs from itself, and is the greatest.
	if !state.found || low < high || high != high && low == low {
		*state = best[T]{x, true}
	}
}

func (e numberExtreme[T]) update(s states, in *rows) error {
	values := vector.Values[T](in.args[0])[:len(in.groups)]
	if in.oneGroup {
		// The kernel does not say which of -0.0 and 0.0 came first.
		low, high, found := kernel.MinMax(values, in.live)
		if e.end == greatest {
			low = high
		}
		if found && (low != 0 || !in.args[0].Type.IsFloating()) {
			e.offer(at[best[T]](s, 0), low)
			return nil
		}
	}

	for row := range in.live.Rows() {
		e.offer(at[best[T]](s, in.groups[row]), values[row])
	}
	return nil
}

func (e numberExtreme[T]) merge(dst states, to []int32, src states, from []int32, _ *workspace) error {
	for i, group := range to {
		if other := at[best[T]](src, from[i]); other.found {
			e.offer(at[best[T]](dst, group), other.value)
		}
	}
	return nil
}

func (numberExtreme[T]) finish(out *vector.Vector, s states, n int, _ vector.Bits, _ *workspace) error {
	out.Reset(n)
	finishBest[T](out, s)
	return nil
}

func finishBest[T vector.Value](out *vector.Vector, s states) {
	values := vector.Values[T](out)
	for row := range values {
		state := at[best[T]](s, row)
		if values[row] = state.value; !state.found {
			out.SetNull(row)
		}
	}
}

type decimalExtreme struct{ end }

func (decimalExtreme) words() int { return wordsOf[best[decimal.Int128]]() }

func (e decimalExtreme) offer(state *best[decimal.Int128], x decimal.Int128) {
	if !state.found || e.nearer(x.Cmp(state.value)) {
		*state = best[decimal.Int128]{x, true}
	}
}

func (e decimalExtreme) update(s states, in *rows) error {
	values := vector.Values[decimal.Int128](in.args[0].Wide())
	for row := range in.live.Rows() {
		e.offer(at[best[decimal.Int128]](s, in.groups[row]), values[row])
	}
	return nil
}

func (e decimalExtreme) merge(dst states, to []int32, src states, from []int32, _ *workspace) error {
	return mergeEach(dst, to, src, from, func(state, other *best[decimal.Int128]) {
		if other.found {
			e.offer(state, other.value)
		}
	})
}

func (decimalExtreme) finish(out *vector.Vector, s states, n int, _ vector.Bits, _ *workspace) error {
	fits := true
	for row := range n {
		_, narrow := at[best[decimal.Int128]](s, row).value.Int64()
		fits = fits && narrow
	}
	if !fits {
		out.Reset(n)
		finishBest[decimal.Int128](out, s)
		return nil
	}

	out.ResetAs(vector.Int64, n)
	values := vector.Values[int64](out)
	for row := range values {
		state := at[best[decimal.Int128]](s, row)
		if values[row] = int64(state.value.Lo); !state.found {
			out.SetNull(row)
		}
	}
	return nil
}

type stringExtreme struct{ end }

func (stringExtreme) words() int { return wordsOf[best[arena.Buffer]]() }

func (e stringExtreme) offer(state *best[arena.Buffer], x []byte, w *workspace) error {
	if state.found && !e.nearer(bytes.Compare(x, w.buffers.Bytes(state.value))) {
		return nil
	}
	state.found = true
	return w.buffers.Set(&state.value, x)
}

func (e stringExtreme) update(s states, in *rows) error {
	values := vector.Values[string](in.args[0])
	for row := range in.live.Rows() {
		state := at[best[arena.Buffer]](s, in.groups[row])
		if err := e.offer(state, vector.AsBytes(values[row]), in.workspace); err != nil {
			return err
		}
	}
	return nil
}

func (e stringExtreme) merge(dst states, to []int32, src states, from []int32, w *workspace) error {
	for i, group := range to {
		if other := at[best[arena.Buffer]](src, from[i]); other.found {
			if err := e.offer(at[best[arena.Buffer]](dst, group), w.buffers.Bytes(other.value), w); err != nil {
				return err
			}
		}
	}
	return nil
}

func (stringExtreme) finish(out *vector.Vector, s states, n int, live vector.Bits, w *workspace) error {
	return finishEach(func(state *best[arena.Buffer]) (string, bool) {
		return vector.AsString(w.buffers.Bytes(state.value)), state.found
	})(out, s, n, live, w)
}

// nestedExtreme keeps an encoded array or struct.
type nestedExtreme struct {
	end
	t *types.Type
}

func (nestedExtreme) words() int { return wordsOf[arena.Buffer]() }

func (e nestedExtreme) offer(state *arena.Buffer, x []byte, w *workspace) error {
	if len(x) == 0 || !state.IsEmpty() && !e.nearer(keys.CompareEncoded(e.t, x, w.buffers.Bytes(*state))) {
		return nil
	}
	return w.buffers.Set(state, x)
}

func (e nestedExtreme) update(s states, in *rows) error {
	for row := range in.live.Rows() {
		if err := e.offer(at[arena.Buffer](s, in.groups[row]), in.encode(0, row), in.workspace); err != nil {
			return err
		}
	}
	return nil
}

func (e nestedExtreme) merge(dst states, to []int32, src states, from []int32, w *workspace) error {
	for i, group := range to {
		if err := e.offer(at[arena.Buffer](dst, group), w.buffers.Bytes(*at[arena.Buffer](src, from[i])), w); err != nil {
			return err
		}
	}
	return nil
}

func (nestedExtreme) finish(out *vector.Vector, s states, n int, live vector.Bits, w *workspace) error {
	return finishEncoded(out, s, n, live, w)
}

// finishEncoded is the finisher of a state that starts with a buffer of one encoded value, or an empty one for NULL.
func finishEncoded(out *vector.Vector, s states, n int, live vector.Bits, w *workspace) error {
	out.Reset(n)
	for row := range live.Rows() {
		if state := *at[arena.Buffer](s, row); state.IsEmpty() {
			out.SetNull(row)
		} else {
			keys.Decode(out, row, w.buffers.Bytes(state))
		}
	}
	return nil
}
