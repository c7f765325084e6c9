package prune

import (
	"math"
	"reflect"

	"fuseline/engine/coerce"
	"fuseline/engine/datetime"
	"fuseline/engine/decimal"
	"fuseline/engine/plan"
	"fuseline/engine/source"
	"fuseline/engine/types"
)

// operand gives the bounds of an expression in a run of rows.
type operand func(run) source.Bounds

// operand returns nil for an expression whose bounds do not follow from those of the columns.
func (c *compiler) operand(e plan.Expr) operand {
	switch e := e.(type) {
	case *plan.Literal:
		bounds := source.Exactly(e.Value)
		return func(run) source.Bounds { return bounds }
	case *plan.Column:
		if position, ok := c.positions[e.ID]; ok {
			c.used[position] = true
			return func(r run) source.Bounds { return r(position) }
		}
	case *plan.Call:
		if e.Name == plan.Cast {
			return c.cast(e.Args[0], e.T)
		}
	}
	return nil
}

func (c *compiler) cast(e plan.Expr, to *types.Type) operand {
	convert := widening(e.Type(), to)
	if convert == nil {
		return nil
	}
	x := c.operand(e)
	if x == nil {
		return nil
	}

	return func(r run) source.Bounds {
		bounds := x(r)
		if bounds.Min != nil {
			bounds.Min = convert(bounds.Min, -1)
		}
		if bounds.Max != nil {
			bounds.Max = convert(bounds.Max, +1)
		}
		bounds.Values = nil
		return bounds
	}
}

// widening returns how to cast a lower (side -1) or upper (side +1) bound. It returns nil unless the cast keeps the
// order of values and gives neither an error nor a NULL. The conversion itself may give nil, the unknown bound.
func widening(from, to *types.Type) func(bound any, side int64) any {
	switch {
	case from.IsInteger() && to.IsInteger() && from.ID <= to.ID:
		return func(bound any, _ int64) any { return boxInteger(int64(unscaled(bound).Lo), to) }
	case from.ID == types.FloatID && to.ID == types.DoubleID:
		return func(bound any, _ int64) any { return float64(bound.(float32)) }
	case from.ID == types.DateID && to.IsDatetime() && to.ID != types.DateID:
		return func(bound any, side int64) any { return midnight(bound.(int32), side, to) }
	case from.IsDatetime() && to.IsDatetime() && to.ID != types.DateID:
		return func(bound any, side int64) any { return inAnyZone(bound.(int64), side) }
	case !from.IsInteger() && from.ID != types.DecimalID:
		return nil
	case to.ID == types.FloatID:
		return func(bound any, _ int64) any { return decimal.ToFloat32(unscaled(bound), from.Scale) }
	case to.ID == types.DoubleID:
		return func(bound any, _ int64) any { return decimal.ToFloat64(unscaled(bound), from.Scale) }
	case to.ID == types.DecimalID && to.Scale >= from.Scale && wholeDigits(to) >= wholeDigits(from):
		return func(bound any, _ int64) any {
			if wider, fits := decimal.Rescale(unscaled(bound), from.Scale, to.Scale, decimal.HalfUp); fits {
				return wider
			}
			return nil
		}
	default:
		return nil
	}
}

// midnight bounds the start of a day. No time zone is a whole day away from UTC.
func midnight(days int32, side int64, to *types.Type) any {
	const mostDays = 100_000_000
	if days < -mostDays || days > mostDays {
		return nil
	}
	if to.ID == types.TimestampNTZID {
		side = 0
	}
	return (int64(days) + side) * datetime.Day
}

// inAnyZone bounds a timestamp that gains or loses its zone.
func inAnyZone(micros, side int64) any {
	if micros < math.MinInt64+datetime.Day || micros > math.MaxInt64-datetime.Day {
		return nil
	}
	return micros + side*datetime.Day
}

func wholeDigits(t *types.Type) int {
	t = coerce.AsDecimal(t)
	return t.Precision - t.Scale
}

// unscaled widens a boxed integer or decimal.
func unscaled(value any) decimal.Int128 {
	if wide, ok := value.(decimal.Int128); ok {
		return wide
	}
	return decimal.From64(reflect.ValueOf(value).Int())
}

func boxInteger(x int64, t *types.Type) any {
	switch t.ID {
	case types.TinyIntID:
		return int8(x)
	case types.SmallIntID:
		return int16(x)
	case types.IntID:
		return int32(x)
	default:
		return x
	}
}
