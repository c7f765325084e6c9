package parquet

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
	"time"

	"github.com/parquet-go/parquet-go/format"

	"fuseline/engine/coerce"
	"fuseline/engine/datetime"
	"fuseline/engine/decimal"
	"fuseline/engine/kernel"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// conversion turns a leaf's stored values into those of a type.
type conversion struct {
	typ *types.Type

	// append adds values to the end of a vector.
	append func(v *vector.Vector, values batch) error

	// verbatim marks values that are stored just as a vector holds them.
	verbatim bool

	// shuffles marks a conversion that may change the order of values, so that statistics do not bound them.
	shuffles bool
}

// set makes v hold a batch, without a copy if it can.
func (c *conversion) set(v *vector.Vector, values batch) error {
	if c.verbatim {
		layouts[vector.KindOf(c.typ)].borrow(v, values)
		return nil
	}
	v.Reset(0)
	return c.append(v, values)
}

// convert returns how a leaf is read as a type, or nil if it cannot be. These are the widenings of Spark's reader.
func (b *binder) convert(l *leaf, to *types.Type) *conversion {
	var c *conversion
	switch {
	case to.ID == types.DecimalID:
		c = toDecimal(l, to)
	case l.physical == format.Boolean && to.ID == types.BooleanID:
		c = verbatim[bool]()
	case l.physical == format.Int32:
		c = b.fromInt32(l, to)
	case l.physical == format.Int64:
		c = b.fromInt64(l, to)
	case l.physical == format.Int96 && to.ID == types.TimestampID:
		c = b.calendar.int96.rebaseInstants(fromInt96())
	case l.physical == format.Int96 && to.ID == types.TimestampNTZID:
		c = fromInt96()
	case to.ID == types.FloatID:
		c = toFloat[float32](l, format.Float)
	case to.ID == types.DoubleID && l.physical == format.Float:
		c = cast[float64, float32]()
	case to.ID == types.DoubleID:
		c = toFloat[float64](l, format.Double)
	case to.ID == types.StringID, to.ID == types.BinaryID:
		c = toString(l)
	}

	if c != nil {
		c.typ = to
	}
	return c
}

func verbatim[T vector.Value]() *conversion {
	return &conversion{verbatim: true, append: func(v *vector.Vector, values batch) error {
		from := viewAs[T](values.fixed)
		copy(extend[T](v, len(from)), from)
		return nil
	}}
}

type number interface {
	int8 | int16 | int32 | int64 | float32 | float64
}

func cast[To, From number]() *conversion {
	return &conversion{append: func(v *vector.Vector, values batch) error {
		from := viewAs[From](values.fixed)
		kernel.Convert(extend[To](v, len(from)), from)
		return nil
	}}
}

// each returns the conversion of values of a given width, one by one.
func each[T vector.Value](width int, convert func(stored []byte) (T, error)) *conversion {
	return &conversion{append: func(v *vector.Vector, values batch) (err error) {
		if width == 0 {
			out := extend[T](v, len(values.strings))
			for i := 0; i < len(out) && err == nil; i++ {
				out[i], err = convert(vector.AsBytes(values.strings[i]))
			}
			return err
		}

		out := extend[T](v, len(values.fixed)/width)
		for i := 0; i < len(out) && err == nil; i++ {
			out[i], err = convert(values.fixed[i*width:][:width])
		}
		return err
	}}
}

// then returns c followed by a change to its results.
func then[T vector.Value](c *conversion, change func(values []T) error) *conversion {
	return &conversion{shuffles: c.shuffles, append: func(v *vector.Vector, values batch) error {
		first := v.Len
		if err := c.append(v, values); err != nil {
			return err
		}
		return change(vector.Values[T](v)[first:])
	}}
}

func (b *binder) fromInt32(l *leaf, to *types.Type) *conversion {
	// Spark reads any INT32 as any integer, whether or not it fits.
	wraps := func(c *conversion) *conversion {
		c.shuffles = l.typ.ID > to.ID && (l.unsigned || to.ID < types.IntID)
		return c
	}
	isUnsigned32 := l.unsigned && l.typ.ID == types.BigIntID

	switch {
	case to.ID == types.TinyIntID:
		return wraps(cast[int8, int32]())
	case to.ID == types.SmallIntID:
		return wraps(cast[int16, int32]())
	case to.ID == types.IntID, to.ID == types.YearMonthID && !isUnsigned32:
		return wraps(verbatim[int32]())
	case to.ID == types.BigIntID && isUnsigned32:
		return each(4, func(stored []byte) (int64, error) { return int64(binary.LittleEndian.Uint32(stored)), nil })
	case to.ID == types.BigIntID:
		return cast[int64, int32]()
	case to.ID == types.DoubleID && isUnsigned32:
		return each(4, func(stored []byte) (float64, error) { return float64(binary.LittleEndian.Uint32(stored)), nil })
	case to.ID == types.DoubleID && l.typ.IsInteger():
		return cast[float64, int32]()
	case to.ID == types.DateID && !isUnsigned32:
		return rebaseDates[int32](b.calendar.datetime, verbatim[int32]())
	case to.ID == types.TimestampNTZID && l.typ.ID == types.DateID:
		return then(rebaseDates[int64](b.calendar.datetime, cast[int64, int32]()), scaleTimes(datetime.Day))
	default:
		return nil
	}
}

func (b *binder) fromInt64(l *leaf, to *types.Type) *conversion {
	c := verbatim[int64]()
	switch {
	case to.ID == types.BigIntID, to.ID == types.DayTimeID:
		c.shuffles = l.unsigned
		return c
	case to.ID == types.DoubleID && l.typ.ID == types.BigIntID && b.inferred:
		return cast[float64, int64]()
	case l.unit == 0 || to.ID != types.TimestampID && to.ID != types.TimestampNTZID:
		return nil
	case l.unit == time.Millisecond:
		c = then(c, scaleTimes(datetime.Millisecond))
	case l.unit == time.Nanosecond:
		c = then(c, dropNanoseconds)
	}

	if to.ID == types.TimestampID && l.typ.ID == types.TimestampID {
		return b.calendar.datetime.rebaseInstants(c)
	}
	return c
}

func scaleTimes(unit int64) func([]int64) error {
	return func(values []int64) error {
		for i, count := range values {
			var fits bool
			if values[i], fits = datetime.MulAdd(count, unit, 0); !fits {
				return errTimestampRange
			}
		}
		return nil
	}
}

var errTimestampRange = errors.New("a value is outside the range of a timestamp")

func dropNanoseconds(values []int64) error {
	for i, nanos := range values {
		values[i] = datetime.FloorDiv(nanos, 1000)
	}
	return nil
}

// fromInt96 reads nanoseconds of the day and a Julian day number. The sum may wrap, and undoes a wrap in Spark's writer
// by doing so.
func fromInt96() *conversion {
	const epochDay = 2_440_588

	c := each(12, func(stored []byte) (int64, error) {
		nanos, day := int64(binary.LittleEndian.Uint64(stored)), int32(binary.LittleEndian.Uint32(stored[8:]))
		return int64(day-epochDay)*datetime.Day + nanos/1000, nil
	})
	c.shuffles = true
	return c
}

// toFloat reads half floats, or those of the physical type that T has.
func toFloat[T float32 | float64](l *leaf, physical format.Type) *conversion {
	switch {
	case l.physical == physical:
		return verbatim[T]()
	case l.physical == format.FixedLenByteArray && l.typ.ID == types.FloatID:
		return each(2, func(stored []byte) (T, error) { return T(fromHalf(binary.LittleEndian.Uint16(stored))), nil })
	default:
		return nil
	}
}

// fromHalf widens a half float. Arrow's float16 package gets the subnormal ones wrong.
func fromHalf(half uint16) float32 {
	sign, magnitude := uint32(half&0x8000)<<16, uint32(half&0x7fff)<<13
	if half&0x7c00 == 0x7c00 {
		return math.Float32frombits(sign | 0x7f800000 | magnitude)
	}
	return math.Float32frombits(sign|magnitude) * 0x1p112 // the difference between the exponents' biases
}

func toString(l *leaf) *conversion {
	var c *conversion
	switch l.physical {
	case format.ByteArray:
		c = &conversion{verbatim: true, append: func(v *vector.Vector, values batch) error {
			copy(extend[string](v, len(values.strings)), values.strings)
			return nil
		}}
	case format.FixedLenByteArray:
		c = each(l.width, func(stored []byte) (string, error) { return vector.AsString(stored), nil })
	default:
		return nil
	}

	c.shuffles = l.typ.ID != types.StringID && l.typ.ID != types.BinaryID
	return c
}

// toDecimal reads a decimal or an integer as a decimal that has room for all its digits.
func toDecimal(l *leaf, to *types.Type) *conversion {
	from := l.typ
	if from.IsInteger() {
		from = coerce.AsDecimal(from)
	}
	zeros := to.Scale - from.Scale
	if from.ID != types.DecimalID || zeros < 0 || to.Precision-zeros < from.Precision {
		return nil
	}

	if to.Precision > vector.NarrowPrecision {
		return toWideDecimal(l, decimal.Pow10(zeros))
	}

	var c *conversion
	switch {
	case l.physical == format.Int64:
		c = verbatim[int64]()
	case l.physical == format.Int32:
		c = cast[int64, int32]()
	case 0 < l.width && l.width <= 8:
		c = fromShortBigEndian(l.width)
	default:
		c = each(l.width, func(stored []byte) (int64, error) {
			wide, err := bigEndian(stored)
			value, fits := wide.Int64()
			if !fits {
				err = errDecimalRange
			}
			return value, err
		})
	}

	if zeros == 0 {
		return c
	}
	return then(c, func(values []int64) error {
		if kernel.AddZeros(values, values, zeros) {
			return errDecimalRange
		}
		return nil
	})
}

var errDecimalRange = errors.New("a decimal has more digits than its type")

func fromShortBigEndian(width int) *conversion {
	return &conversion{append: func(v *vector.Vector, values batch) error {
		stored, unused := values.fixed, uint(64-8*width)&63
		out := extend[int64](v, len(stored)/width)

		i := 0
		for ; len(stored) >= 8; i, stored = i+1, stored[width:] {
			out[i] = int64(binary.BigEndian.Uint64(stored)) >> unused
		}
		for ; i < len(out); i, stored = i+1, stored[width:] {
			out[i] = int64(bits.ReverseBytes64(wordAt(stored, 0))) >> unused
		}
		return nil
	}}
}

func toWideDecimal(l *leaf, factor decimal.Int128) *conversion {
	read := bigEndian
	switch {
	case l.unsigned:
		read = func(stored []byte) (decimal.Int128, error) { return decimal.Int128{Lo: wordAt(stored, 0)}, nil }
	case l.physical == format.Int32 || l.physical == format.Int64:
		unused := 64 - 8*l.width
		read = func(stored []byte) (decimal.Int128, error) {
			return decimal.From64(int64(wordAt(stored, 0)) << unused >> unused), nil
		}
	}

	c := each(l.width, read)
	if factor == decimal.From64(1) {
		return c
	}
	return then(c, func(values []decimal.Int128) error {
		for i, value := range values {
			values[i] = value.Mul(factor)
		}
		return nil
	})
}

func bigEndian(stored []byte) (decimal.Int128, error) {
	if n := len(stored); 8 < n && n <= 16 {
		high := int64(binary.BigEndian.Uint64(stored)) >> (128 - 8*n)
		return decimal.Int128{Lo: binary.BigEndian.Uint64(stored[n-8:]), Hi: high}, nil
	}

	value, fits := decimal.FromBigEndian(stored)
	if !fits {
		return value, errDecimalRange
	}
	return value, nil
}
