package prune

import (
	"math"
	"math/big"
	"reflect"

	"fuseline/engine/decimal"
	"fuseline/engine/plan"
	"fuseline/engine/source"
	"fuseline/engine/types"
)

// operand gives the bounds of an expression in a run of rows.
type operand func(run) source.Bounds

const microsPerDay = 86_400_000_000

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
		return func(bound any, _ int64) any { return boxInteger(unscaled(bound).Int64(), to) }
	case from.ID == types.FloatID && to.ID == types.DoubleID:
		return func(bound any, _ int64) any { return float64(bound.(float32)) }
	case from.ID == types.DateID && to.IsDatetime() && to.ID != types.DateID:
		return func(bound any, side int64) any { return midnight(bound.(int32), side, to) }
	case !from.IsInteger() && from.ID != types.DecimalID:
		return nil
	case to.IsFloating():
		return func(bound any, _ int64) any {
			return boxFloat(new(big.Rat).SetFrac(unscaled(bound), powerOfTen(from.Scale)), to)
		}
	case to.ID == types.DecimalID && to.Scale >= from.Scale && wholeDigits(to) >= wholeDigits(from):
		factor := powerOfTen(to.Scale - from.Scale)
		return func(bound any, _ int64) any { return boxDecimal(new(big.Int).Mul(unscaled(bound), factor)) }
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
	return (int64(days) + side) * microsPerDay
}

func wholeDigits(t *types.Type) int {
	if t.ID == types.DecimalID {
		return t.Precision - t.Scale
	}
	return [...]int{3, 5, 10, 19}[t.ID-types.TinyIntID]
}

func powerOfTen(n int) *big.Int { return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil) }

func unscaled(value any) *big.Int {
	if wide, ok := value.(decimal.Int128); ok {
		return wide.Big()
	}
	return big.NewInt(reflect.ValueOf(value).Int())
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

func boxFloat(x *big.Rat, t *types.Type) any {
	if t.ID == types.FloatID {
		nearest, _ := x.Float32()
		return nearest
	}
	nearest, _ := x.Float64()
	return nearest
}

func boxDecimal(x *big.Int) any {
	if x.BitLen() > 127 {
		return nil
	}
	low := new(big.Int).And(x, new(big.Int).SetUint64(math.MaxUint64))
	return decimal.Int128{Lo: low.Uint64(), Hi: x.Rsh(x, 64).Int64()}
}
