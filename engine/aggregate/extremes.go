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
		resolve: resolveExtreme, bind: least.bind, buffer: resultBuffer,
	},
	{
		Name: "max", Doc: "The greatest value.",
		Example: function.Example{SQL: "max(x) FROM VALUES (5), (NULL), (7) t(x)", Result: "7"},
		resolve: resolveExtreme, bind: greatest.bind, buffer: resultBuffer,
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
	r := recipe{inputs: firstArg}
	switch t := m.Call.T; vector.KindOf(t) {
	case vector.Bool, vector.Int8:
		r.accumulator, r.finish = numberExtreme[int8]{e}, finishHeld[int8]
	case vector.Int16:
		r.accumulator, r.finish = numberExtreme[int16]{e}, finishHeld[int16]
	case vector.Int32:
		r.accumulator, r.finish = numberExtreme[int32]{e}, finishHeld[int32]
	case vector.Int64:
		r.accumulator, r.finish = numberExtreme[int64]{e}, finishHeld[int64]
	case vector.Float32:
		r.accumulator, r.finish = numberExtreme[float32]{e}, finishHeld[float32]
	case vector.Float64:
		r.accumulator, r.finish = numberExtreme[float64]{e}, finishHeld[float64]
	case vector.Int128:
		r.accumulator, r.finish = decimalExtreme{e}, finishHeldDecimal
	case vector.String:
		r.accumulator, r.finish = stringExtreme{e}, finishHeldString
	default:
		r.accumulator, r.finish = nestedExtreme{e, t}, finishEncoded
	}
	return r
}

// held is a state that is one value, such as a minimum, or none.
type held[T any] struct {
	value T
	found bool
}

// extremeOf returns the live value that is nearest to an end.
func extremeOf[T kernel.Number](e end, values []T, in *rows) T {
	low, high, _ := kernel.MinMax(values[:len(in.groups)], in.live)
	if e == least {
		return low
	}
	return high
}

type numberExtreme[T kernel.Number] struct{ end }

func (numberExtreme[T]) words() int { return wordsOf[held[T]]() }

func (e numberExtreme[T]) offer(state *held[T], x T) {
	low, high := x, state.value
	if e.end == greatest {
		low, high = high, low
	}

	if !state.found || low < high || isNaN(high) && !isNaN(low) {
		*state = held[T]{x, true}
	}
}

func isNaN[T kernel.Number](x T) bool { return x != x } //nolint:gocritic,staticcheck // only NaN differs from itself

func (e numberExtreme[T]) update(s states, in *rows) error {
	values := vector.Values[T](in.args[0])
	if in.oneGroup {
		e.offer(at[held[T]](s, 0), extremeOf(e.end, values, in))
		return nil
	}

	for row := range in.live.Rows() {
		e.offer(at[held[T]](s, in.groups[row]), values[row])
	}
	return nil
}

func (e numberExtreme[T]) merge(dst states, to []int32, src states, from []int32, _ *workspace) error {
	for i, group := range to {
		if other := at[held[T]](src, from[i]); other.found {
			e.offer(at[held[T]](dst, group), other.value)
		}
	}
	return nil
}

func finishHeld[T vector.Value](out *vector.Vector, s states, n int, _ vector.Bits, _ *workspace) error {
	out.Reset(n)
	values := vector.Values[T](out)
	for row := range values {
		state := at[held[T]](s, row)
		if values[row] = state.value; !state.found {
			out.SetNull(row)
		}
	}
	return nil
}

type decimalExtreme struct{ end }

func (decimalExtreme) words() int { return wordsOf[held[decimal.Int128]]() }

func (e decimalExtreme) offer(state *held[decimal.Int128], x decimal.Int128) {
	if !state.found || e.nearer(x.Cmp(state.value)) {
		*state = held[decimal.Int128]{x, true}
	}
}

func (e decimalExtreme) update(s states, in *rows) error {
	if in.oneGroup && in.args[0].Kind == vector.Int64 {
		e.offer(at[held[decimal.Int128]](s, 0), decimal.From64(extremeOf(e.end, vector.Values[int64](in.args[0]), in)))
		return nil
	}

	values := vector.Values[decimal.Int128](in.args[0].Wide())
	for row := range in.live.Rows() {
		e.offer(at[held[decimal.Int128]](s, in.groups[row]), values[row])
	}
	return nil
}

func (e decimalExtreme) merge(dst states, to []int32, src states, from []int32, _ *workspace) error {
	return mergeEach(dst, to, src, from, func(state, other *held[decimal.Int128]) error {
		if other.found {
			e.offer(state, other.value)
		}
		return nil
	})
}

// finishHeldDecimal gives 64-bit values if they all fit.
func finishHeldDecimal(out *vector.Vector, s states, n int, live vector.Bits, w *workspace) error {
	fits := true
	for row := range n {
		_, narrow := at[held[decimal.Int128]](s, row).value.Int64()
		fits = fits && narrow
	}
	if !fits {
		return finishHeld[decimal.Int128](out, s, n, live, w)
	}

	out.ResetAs(vector.Int64, n)
	values := vector.Values[int64](out)
	for row := range values {
		state := at[held[decimal.Int128]](s, row)
		if values[row] = int64(state.value.Lo); !state.found {
			out.SetNull(row)
		}
	}
	return nil
}

type stringExtreme struct{ end }

func (stringExtreme) words() int { return wordsOf[held[arena.Buffer]]() }

func (e stringExtreme) offer(state *held[arena.Buffer], x []byte, w *workspace) error {
	if state.found && !e.nearer(bytes.Compare(x, w.buffers.Bytes(state.value))) {
		return nil
	}
	state.found = true
	return w.buffers.Set(&state.value, x)
}

func (e stringExtreme) update(s states, in *rows) error {
	values := vector.Values[string](in.args[0])
	for row := range in.live.Rows() {
		state := at[held[arena.Buffer]](s, in.groups[row])
		if err := e.offer(state, vector.AsBytes(values[row]), in.workspace); err != nil {
			return err
		}
	}
	return nil
}

func (e stringExtreme) merge(dst states, to []int32, src states, from []int32, w *workspace) error {
	return mergeEach(dst, to, src, from, func(state, other *held[arena.Buffer]) error {
		if !other.found {
			return nil
		}
		return e.offer(state, w.buffers.Bytes(other.value), w)
	})
}

func finishHeldString(out *vector.Vector, s states, n int, live vector.Bits, w *workspace) error {
	return finishEach(func(state *held[arena.Buffer]) (string, bool) {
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
	return mergeEach(dst, to, src, from, func(state, other *arena.Buffer) error {
		return e.offer(state, w.buffers.Bytes(*other), w)
	})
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
