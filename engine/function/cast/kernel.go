package cast

import (
	"slices"

	"fuseline/engine/function"
	"fuseline/engine/kernel"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// NewKernel returns the kernel of a cast that is allowed. It has state, and serves one worker.
func NewKernel(from, to *types.Type, env plan.Env) function.Kernel {
	c := conversion{from, to, env}
	switch {
	case from.ID == types.VoidID || from.ID == types.DateID && isNumberLike(to):
		return toNull
	case c.keepsValues():
		return keep
	}

	switch to.ID {
	case types.BooleanID:
		return c.toBoolean()
	case types.TinyIntID:
		return toInteger[int8](c)
	case types.SmallIntID:
		return toInteger[int16](c)
	case types.IntID:
		return toInteger[int32](c)
	case types.BigIntID:
		return toInteger[int64](c)
	case types.FloatID:
		return toFloat[float32](c)
	case types.DoubleID:
		return toFloat[float64](c)
	case types.DecimalID:
		return c.toDecimal()
	case types.StringID:
		return c.toString()
	case types.BinaryID:
		return integerToBinary
	case types.DateID:
		return c.toDate()
	case types.TimestampID, types.TimestampNTZID:
		return c.toTimestamp()
	case types.YearMonthID:
		return toInterval[int32](c)
	case types.DayTimeID:
		return toInterval[int64](c)
	default:
		return c.toNested()
	}
}

// keepsValues reports whether the conversion changes only the type.
func (c conversion) keepsValues() bool {
	from, to := c.from, c.to
	switch {
	case from.ID != to.ID && isTimestamp(from) && isTimestamp(to):
		return c.zone().IsFixed() && c.zone().Offset(0) == 0
	case from.ID != to.ID:
		return vector.KindOf(from) == vector.String && vector.KindOf(to) == vector.String
	case from.ID == types.DecimalID:
		return from.Scale == to.Scale && from.Precision <= to.Precision
	case from.IsInterval():
		return from.To <= to.To
	default:
		return from.Equal(to)
	}
}

func isTimestamp(t *types.Type) bool { return t.IsDatetime() && t.ID != types.DateID }

func keep(b *function.Batch) {
	in := b.Args[0]
	if !in.Kind.IsFixed() {
		b.Out.Alias(in)
		return
	}
	b.Out.ResetAs(in.Kind, b.Len)
	copy(b.Out.Bytes(), in.Bytes())
}

func toNull(b *function.Batch) {
	b.Out.Reset(b.Len)
	b.Out.AddNulls(b.Live)
}

// inputs returns the values that a batch casts.
func inputs[T vector.Value](b *function.Batch) []T { return vector.Values[T](b.Args[0])[:b.Len] }

// convert casts a boolean, an integer or a float to a number as Go does, which is as Java does.
func convert[R kernel.Number](out []R, b *function.Batch) {
	switch b.Args[0].Kind {
	case vector.Bool, vector.Int8:
		kernel.Convert(out, inputs[int8](b))
	case vector.Int16:
		kernel.Convert(out, inputs[int16](b))
	case vector.Int32:
		kernel.Convert(out, inputs[int32](b))
	case vector.Int64:
		kernel.Convert(out, inputs[int64](b))
	case vector.Float32:
		kernel.Convert(out, inputs[float32](b))
	default:
		kernel.Convert(out, inputs[float64](b))
	}
}

// widener reads the inputs of a batch as the widest type of their family, so that one loop serves them all.
type widener[T int64 | float64] []T

func (w *widener[T]) read(b *function.Batch) []T {
	if kind := b.Args[0].Kind; kind == vector.Int64 || kind == vector.Float64 {
		return inputs[T](b)
	}
	*w = slices.Grow((*w)[:0], b.Len)[:b.Len]
	convert(*w, b)
	return *w
}

// widened returns the kernel of an operation on any integer, or on either float.
func widened[T int64 | float64, R vector.Value](op func(b *function.Batch, x T) R) function.Kernel {
	var w widener[T]
	return func(b *function.Batch) {
		xs := w.read(b)
		function.Fill(b, func(row int) R { return op(b, xs[row]) })
	}
}

// parsed returns the kernel that reads a value from a string.
func parsed[R vector.Value](c conversion, parse func(text string) (R, bool)) function.Kernel {
	return function.Unary(func(b *function.Batch, text string) R {
		value, ok := parse(text)
		if !ok {
			c.rejectMalformed(b)
		}
		return value
	})
}
