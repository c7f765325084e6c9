package arrowio

import (
	"math"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/float16"

	"fuseline/engine/decimal"
	"fuseline/engine/errs"
	"fuseline/engine/kernel"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// plainLayouts are the layouts that keep nothing from tile to tile.
var plainLayouts = map[arrow.Type]layout{
	arrow.BOOL:            readBools,
	arrow.INT8:            borrow[int8],
	arrow.INT16:           borrow[int16],
	arrow.INT32:           borrow[int32],
	arrow.INT64:           borrow[int64],
	arrow.FLOAT32:         borrow[float32],
	arrow.FLOAT64:         borrow[float64],
	arrow.DATE32:          borrow[int32],
	arrow.INTERVAL_MONTHS: borrow[int32],
	arrow.UINT8:           widen[uint8, int16],
	arrow.UINT16:          widen[uint16, int32],
	arrow.UINT32:          widen[uint32, int64],
	arrow.UINT64:          convert(func(x uint64) (decimal.Int128, bool) { return decimal.Int128{Lo: x}, true }),
	arrow.FLOAT16:         convert(func(x uint16) (float32, bool) { return halfToFloat(x), true }),
	arrow.DATE64:          convert(millisToDays),
	arrow.DECIMAL32:       decimals(widen[int32, int64]),
	arrow.DECIMAL64:       decimals(borrow[int64]),
	arrow.DECIMAL128:      decimals(readDecimal128),
	arrow.DECIMAL256:      decimals(readDecimal256),
}

// timeLayouts turn timestamps and durations into microseconds.
var timeLayouts = [...]layout{
	arrow.Second:      convert(scaleBy(1_000_000)),
	arrow.Millisecond: convert(scaleBy(1_000)),
	arrow.Microsecond: borrow[int64],
	arrow.Nanosecond:  convert(func(x int64) (int64, bool) { return floorDivide(x, 1_000), true }),
}

func borrow[T vector.Value](out *vector.Vector, w window) error {
	values, err := valuesIn[T](w, 1, w.n)
	if err != nil {
		return err
	}

	vector.Borrow(out, values)
	return w.markNulls(out)
}

func widen[From uint8 | uint16 | uint32 | int32, To int16 | int32 | int64](out *vector.Vector, w window) error {
	values, err := valuesIn[From](w, 1, w.n)
	if err != nil {
		return err
	}

	out.Reset(w.n)
	wider := vector.Values[To](out)
	for i, x := range values {
		wider[i] = To(x)
	}
	return w.markNulls(out)
}

// convert returns the layout of values that each need a change, which reports whether the result is in range.
func convert[From any, To vector.Value](change func(From) (To, bool)) layout {
	return func(out *vector.Vector, w window) error {
		values, err := valuesIn[From](w, 1, w.n)
		if err != nil {
			return err
		}
		changed, err := reset[To](out, vector.KindOf(out.Type), w)
		if err != nil {
			return err
		}

		for i, x := range values {
			var fits bool
			if changed[i], fits = change(x); !fits && !out.IsNull(i) {
				return errs.DatetimeOverflow.New("The value %v in an Arrow array of %s is out of range for %s.",
					x, w.data.DataType(), out.Type.SQL())
			}
		}
		return nil
	}
}

func scaleBy(factor int64) func(int64) (int64, bool) {
	limit := math.MaxInt64 / factor
	return func(x int64) (int64, bool) { return x * factor, -limit <= x && x <= limit }
}

func floorDivide(x, by int64) int64 { return x/by + x%by>>63 }

func millisToDays(millis int64) (int32, bool) {
	days := floorDivide(millis, 24*60*60*1000)
	return int32(days), days == int64(int32(days))
}

func halfToFloat(half uint16) float32 {
	const exponent, fraction, sign = 0x7c00, 0x03ff, 0x8000
	if half&exponent != 0 {
		return float16.FromBits(half).Float32()
	}

	// A subnormal half is a normal float.
	magnitude := float32(half&fraction) * 0x1p-24
	return math.Float32frombits(math.Float32bits(magnitude) | uint32(half&sign)<<16)
}

func readBools(out *vector.Vector, w window) error {
	out.Reset(w.n)

	// The vector's NULL bits are free for a moment.
	set := out.OwnNulls()
	if err := w.bitsIn(1, set); err != nil {
		return err
	}
	kernel.BitsToBools(vector.Values[bool](out), set)
	out.Nulls = nil

	return w.markNulls(out)
}

// decimals guards a layout against the precisions and scales that Spark lacks.
func decimals(read layout) layout {
	return func(out *vector.Vector, w window) error {
		if out.Type.ID == types.UnsupportedID {
			return readNothing(out, w)
		}
		return read(out, w)
	}
}

const tooManyDigits = "a value with more digits than that type allows"

// readDecimal128 narrows the values to 64 bits whenever the tile allows it, because every kernel is faster on those.
func readDecimal128(out *vector.Vector, w window) error {
	values, err := valuesIn[decimal.Int128](w, 1, w.n)
	if err != nil {
		return err
	}
	narrow, err := reset[int64](out, vector.Int64, w)
	if err != nil || kernel.Narrow(narrow, values) {
		return err
	}

	for i, x := range values {
		var fits bool
		if narrow[i], fits = x.Int64(); fits || out.IsNull(i) {
			continue
		}
		if out.Type.Precision <= vector.NarrowPrecision {
			return w.invalid(tooManyDigits)
		}
		return borrow[decimal.Int128](out, w)
	}
	return nil
}

// sparseShare says when to fetch just the live decimals: a cache miss costs about as much as streaming so many.
const sparseShare = 16

// narrowLive is readDecimal128 for the live rows alone. It gives up, and returns false, at anything unusual.
func narrowLive(out *vector.Vector, w window, live []int32) bool {
	values, err := valuesIn[decimal.Int128](w, 1, w.n)
	if err != nil {
		return false
	}
	narrow, err := reset[int64](out, vector.Int64, w)
	if err != nil {
		return false
	}

	// The loop has no branch to mispredict, so its cache misses overlap.
	var excess int64
	for _, row := range live {
		x := values[row]
		narrow[row] = int64(x.Lo)
		excess |= x.Hi ^ int64(x.Lo)>>63
	}
	return excess == 0
}

func readDecimal256(out *vector.Vector, w window) error {
	values, err := valuesIn[struct{ low, high decimal.Int128 }](w, 1, w.n)
	if err != nil {
		return err
	}
	out.Reset(w.n)
	if err := w.markNulls(out); err != nil {
		return err
	}

	for i, x := range values {
		fits := x.high == decimal.From64(x.low.Hi>>63)
		if out.Kind == vector.Int64 {
			small, isSmall := x.low.Int64()
			vector.Values[int64](out)[i], fits = small, fits && isSmall
		} else {
			vector.Values[decimal.Int128](out)[i] = x.low
		}

		if !fits && !out.IsNull(i) {
			return w.invalid(tooManyDigits)
		}
	}
	return nil
}
