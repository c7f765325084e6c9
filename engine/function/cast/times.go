package cast

import (
	"math"

	"fuseline/engine/datetime"
	"fuseline/engine/decimal"
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// zoneOf returns the zone in which a value of a type has its wall.
func (c conversion) zoneOf(t *types.Type) *datetime.Zone {
	if t.ID == types.TimestampID {
		return c.zone()
	}
	return datetime.UTC
}

func (c conversion) toDate() function.Kernel {
	if c.from.ID == types.StringID {
		return parsed(c, datetime.ParseDate)
	}
	zone := c.zoneOf(c.from)
	return func(b *function.Batch) {
		instants, out := inputs[int64](b), function.Results[int32](b)
		for row := range b.Live.Rows() {
			out[row] = int32(zone.Date(instants[row]))
		}
	}
}

func (c conversion) toTimestamp() function.Kernel {
	source, target := c.zoneOf(c.from), c.zoneOf(c.to)
	switch {
	case c.from.ID == types.StringID && c.to.ID == types.TimestampNTZID:
		return parsed(c, datetime.ParseTimestampNTZ)
	case c.from.ID == types.StringID:
		return parsed(c, func(text string) (int64, bool) { return datetime.ParseTimestamp(text, target) })
	case c.from.ID == types.DateID:
		return function.Unary(func(b *function.Batch, date int32) int64 {
			instant, ok := target.Midnight(int64(date))
			if !ok {
				c.raiseBeyondTimestamps(b)
			}
			return instant
		})
	case c.from.IsDatetime():
		return function.Unary(func(b *function.Batch, x int64) int64 {
			instant, ok := target.Instant(source.Wall(x))
			if !ok {
				c.raiseBeyondTimestamps(b)
			}
			return instant
		})
	case c.from.ID == types.BooleanID:
		return func(b *function.Batch) { convert(function.Results[int64](b), b) }
	case c.from.ID == types.DecimalID:
		return function.Pure1(func(x decimal.Int128) int64 { return wrappedMicros(x, c.from.Scale) })
	case c.from.IsFloating():
		return widened(c.doubleToTimestamp)
	default:
		return widened(func(_ *function.Batch, seconds int64) int64 {
			if instant, ok := datetime.MulAdd(seconds, datetime.Second, 0); ok {
				return instant
			}
			return math.MaxInt64 ^ seconds>>63
		})
	}
}

func (c conversion) raiseBeyondTimestamps(b *function.Batch) {
	b.Raise(func() error {
		return errs.DatetimeOverflow.New("%s is out of range for %s.", Text(b.Args[0], b.Row, c.Env), c.to.SQL())
	})
}

// wrappedMicros returns the low 64 bits of the whole microseconds in some seconds, which Spark first rounds to the
// digits of a decimal128.
func wrappedMicros(seconds decimal.Int128, scale int) int64 {
	const keptDigits = 34
	if excess := seconds.Digits() - keptDigits; excess > 0 {
		seconds, _ = decimal.Rescale(seconds, excess, 0, decimal.HalfEven)
		scale -= excess
	}

	if scale <= 6 {
		return int64(seconds.Lo) * decimal.Pow10Int64(6-scale)
	}
	micros, _ := decimal.Rescale(seconds, scale, 6, decimal.Truncate)
	return int64(micros.Lo)
}

func (c conversion) doubleToTimestamp(b *function.Batch, seconds float64) int64 {
	micros := seconds * datetime.Second
	switch {
	case math.IsNaN(seconds) || math.IsInf(seconds, 0):
		c.rejectMalformed(b)
	case c.Mode != plan.Legacy && math.Abs(micros) > 1<<63:
		c.rejectOverflow(b)
	}
	return Saturate(micros)
}

// toInterval counts a number in the target's last unit.
func toInterval[R int32 | int64](c conversion) function.Kernel {
	unit := datetime.UnitSize(c.to.To)
	switch {
	case c.from.ID == types.StringID:
		return function.Unary(func(b *function.Batch, text string) R {
			value, err := datetime.ParseInterval(text, c.to)
			if err != nil {
				b.Raise(func() error { return err })
			}
			return R(value)
		})
	case c.from.IsInterval():
		return function.Pure1(func(x R) R { return x - x%R(unit) })
	case c.from.ID == types.DecimalID:
		return function.Unary(func(b *function.Batch, x decimal.Int128) R {
			product, ok := decimal.Multiply(x, c.from.Scale, decimal.From64(unit), 0, 0)
			value, fits := product.Int64()
			if !ok || !fits || int64(R(value)) != value {
				c.rejectOverflow(b)
			}
			return R(value)
		})
	default:
		return widened(func(b *function.Batch, count int64) R {
			value, fits := datetime.MulAdd(count, unit, 0)
			if !fits || int64(R(value)) != value {
				c.rejectOverflow(b)
			}
			return R(value)
		})
	}
}
