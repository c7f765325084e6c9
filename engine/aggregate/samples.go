package aggregate

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"unsafe"

	"fuseline/engine/aggregate/arena"
	"fuseline/engine/cancel"
	"fuseline/engine/checked"
	"fuseline/engine/decimal"
	"fuseline/engine/errs"
	"fuseline/engine/kernel"
	"fuseline/engine/memory"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// ordinal is a double as an integer that sorts as it does, with NaN last. Spark computes percentiles in doubles.
type ordinal int64

func ordinalOf(x float64) ordinal {
	if math.IsNaN(x) {
		x = math.NaN()
	}
	bits := ordinal(math.Float64bits(x))
	return bits ^ bits>>63&math.MaxInt64
}

func (o ordinal) float() float64 { return math.Float64frombits(uint64(o ^ o>>63&math.MaxInt64)) }

// weighted is a value that counts some number of times.
type weighted struct {
	value  ordinal
	weight int64
}

// sampler logs the ordinal of each value.
type sampler struct{ log }

func (sampler) update(s states, in *rows) error {
	values := in.doubles()

	var entry [8]byte
	for row := range in.live.Rows() {
		binary.NativeEndian.PutUint64(entry[:], uint64(ordinalOf(values[row])))
		if err := in.buffers.Append(at[arena.Buffer](s, in.groups[row]), entry[:]); err != nil {
			return err
		}
	}
	return nil
}

// weightedSampler logs a weighted for each value and frequency.
type weightedSampler struct{ log }

func (weightedSampler) update(s states, in *rows) error {
	values, weights := in.doubles(), vector.Values[int64](in.args[1])

	var entry [16]byte
	for row := range in.live.Rows() {
		if weights[row] < 0 {
			return errs.NegativeFrequency.New("A value of `percentile` cannot count %d times.", weights[row])
		}
		if weights[row] == 0 {
			continue
		}

		binary.NativeEndian.PutUint64(entry[:], uint64(ordinalOf(values[row])))
		binary.NativeEndian.PutUint64(entry[8:], uint64(weights[row]))
		if err := in.buffers.Append(at[arena.Buffer](s, in.groups[row]), entry[:]); err != nil {
			return err
		}
	}
	return nil
}

// doubles returns the live values of the first input as doubles. A time or an interval is a count of its units.
func (in *rows) doubles() []float64 {
	v, n := in.args[0], len(in.groups)
	in.floats = slices.Grow(in.floats[:0], n)[:n]

	switch out := in.floats; {
	case v.Type.ID == types.DecimalID:
		for row := range in.live.Rows() {
			out[row] = decimal.ToFloat64(v.Decimal(row), v.Type.Scale)
		}
	case v.Kind == vector.Int8:
		kernel.Convert(out, vector.Values[int8](v)[:n])
	case v.Kind == vector.Int16:
		kernel.Convert(out, vector.Values[int16](v)[:n])
	case v.Kind == vector.Int32:
		kernel.Convert(out, vector.Values[int32](v)[:n])
	case v.Kind == vector.Int64:
		kernel.Convert(out, vector.Values[int64](v)[:n])
	case v.Kind == vector.Float32:
		kernel.Convert(out, vector.Values[float32](v)[:n])
	default:
		return vector.Values[float64](v)
	}
	return in.floats
}

// putDouble is the way back from doubles. It cuts off a fraction that the type has no room for.
func putDouble(out *vector.Vector, row int, x float64) {
	whole := int64(math.MaxInt64)
	if x < math.MaxInt64 {
		whole = int64(x)
	}

	switch {
	case out.Type.ID == types.DecimalID:
		if unscaled, ok := decimal.FromFloat64(x, out.Type.Scale); ok && unscaled.Fits(out.Type.Precision) {
			out.Put(row, unscaled)
		} else {
			out.SetNull(row)
		}
	case out.Kind == vector.Int8:
		vector.Values[int8](out)[row] = int8(whole)
	case out.Kind == vector.Int16:
		vector.Values[int16](out)[row] = int16(whole)
	case out.Kind == vector.Int32:
		vector.Values[int32](out)[row] = int32(whole)
	case out.Kind == vector.Int64:
		vector.Values[int64](out)[row] = whole
	case out.Kind == vector.Float32:
		vector.Values[float32](out)[row] = float32(x)
	default:
		vector.Values[float64](out)[row] = x
	}
}

// finishSamples returns the finisher of a sampler. compute appends the percentiles of a sample, which is not empty, and
// is its own to change. It may give up, with any results, once the workspace is stopped.
func finishSamples[E ordinal | weighted](compute func(w *workspace, results []float64, sample []E) []float64) finisher {
	const size = int(unsafe.Sizeof(ordinal(0)))

	return func(out *vector.Vector, s states, n int, live vector.Bits, w *workspace) (err error) {
		var sample []E
		defer func() { memory.Free(w.account, sample) }()

		out.Reset(n)
		for row := range live.Rows() {
			logged := w.buffers.Bytes(*at[arena.Buffer](s, row))
			if sample, err = memory.Grow(w.account, sample[:0], len(logged)/size/wordsOf[E]()); err != nil {
				return err
			}

			if w.floats = w.floats[:0]; len(sample) > 0 {
				if checked.On {
					checked.Reach(sample, 0, len(logged))
				}
				room := unsafe.Slice((*byte)(unsafe.Pointer(&sample[0])), len(logged))
				if err := memory.Copy(room, logged, w.stopped); err != nil {
					return err
				}
				w.floats = compute(w, w.floats, sample)
			}
			if err := w.stopped(); err != nil {
				return err
			}
			putPercentiles(out, row, w.floats)
		}
		return nil
	}
}

func putPercentiles(out *vector.Vector, row int, results []float64) {
	switch {
	case len(results) == 0:
		out.SetNull(row)
	case out.Kind != vector.List:
		putDouble(out, row, results[0])
	default:
		first := out.Children[0].Grow(len(results))
		vector.Values[vector.Span](out)[row] = vector.Span{Start: int32(first), Len: int32(len(results))}
		for i, x := range results {
			putDouble(out.Children[0], first+i, x)
		}
	}
}

// unwatchedValues is the most that are sorted without a look at whether the run is canceled.
const unwatchedValues = 1 << 16

// sortSample is slices.Sort, unless it is stopped.
func sortSample(values []ordinal, stopped func() error) {
	if len(values) <= unwatchedValues {
		slices.Sort(values)
		return
	}

	if middle := len(values) / 2; stopped() == nil {
		selectRank(values, middle, stopped)
		sortSample(values[:middle], stopped)
		sortSample(values[middle:], stopped)
	}
}

// selectRank puts one value where sorting would. It is Hoare's method, with loops that do not branch on the values.
func selectRank(values []ordinal, rank int, stopped func() error) {
	const few = 16

	for len(values) > few {
		if len(values) > unwatchedValues && stopped() != nil {
			return
		}

		pivot := values[rand.IntN(len(values))] //nolint:gosec // any pivot gives the same result
		below := moveBelow(values, pivot, stopped)
		if rank < below {
			values = values[:below]
			continue
		}

		// No ordinal is the greatest integer, so the sum does not overflow.
		upTo := below + moveBelow(values[below:], pivot+1, stopped)
		if rank < upTo {
			return
		}
		values, rank = values[upTo:], rank-upTo
	}
	slices.Sort(values)
}

// moveBelow moves the values that are less than limit to the front, and returns how many they are, unless it is stopped.
func moveBelow(values []ordinal, limit ordinal, stopped func() error) (count int) {
	for start := 0; start < len(values) && (start == 0 || stopped() == nil); start += unwatchedValues {
		for i := start; i < min(start+unwatchedValues, len(values)); i++ {
			x := values[i]
			values[i], values[count] = values[count], x
			step := 0
			if x < limit {
				step = 1
			}
			count += step
		}
	}
	return count
}

// rankWeighted returns how many values a sample stands for, and a way to get the one of each rank.
func rankWeighted(sample []weighted, stopped func() error) (count int64, ofRank func(int64) float64) {
	_ = cancel.Sort(stopped, sample, func(a, b weighted) int { return cmp.Compare(a.value, b.value) }) // the finisher asks
	for i := range sample {
		count += sample[i].weight
		sample[i].weight = count
	}

	return count, func(rank int64) float64 {
		return sample[sort.Search(len(sample)-1, func(i int) bool { return sample[i].weight > rank })].value.float()
	}
}
