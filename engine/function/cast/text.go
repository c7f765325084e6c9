package cast

import (
	"strconv"

	"fuseline/engine/datetime"
	"fuseline/engine/decimal"
	"fuseline/engine/function"
	"fuseline/engine/kernel"
	"fuseline/engine/limit"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// Formatter appends a row of a vector, in any form, as a cast to string gives it. The row is not NULL.
type Formatter func(text []byte, v *vector.Vector, row int) []byte

// Text returns a row that is not NULL as a cast to string gives it. For many rows, use a Formatter.
func Text(v *vector.Vector, row int, env plan.Env) string {
	return string(NewFormatter(v.Type, env)(nil, v, row))
}

func (c conversion) toString() function.Kernel { return formatting(NewFormatter(c.from, c.Env)) }

//go:noinline
func formatting(format Formatter) function.Kernel {
	const usualLength = 64

	return func(b *function.Batch) {
		in, out := b.Args[0], function.Results[string](b)
		for row := range b.Live.Rows() {
			text := format(b.Out.Scratch(usualLength), in, row)
			if b.Row = row; !b.Allows(len(text)) {
				return
			}
			if out[row] = b.Out.Keep(text); !b.GoesOn() && b.StopsAfter(row) {
				return
			}
		}
	}
}

// NewFormatter returns the formatter for a type. It has no state.
func NewFormatter(t *types.Type, env plan.Env) Formatter {
	switch t.ID {
	case types.BooleanID:
		return formatter(strconv.AppendBool)
	case types.VoidID, types.TinyIntID:
		return formatter(appendInteger[int8])
	case types.SmallIntID:
		return formatter(appendInteger[int16])
	case types.IntID:
		return formatter(appendInteger[int32])
	case types.BigIntID:
		return formatter(appendInteger[int64])
	case types.FloatID:
		return formatter(AppendFloat)
	case types.DoubleID:
		return formatter(AppendDouble)
	case types.DecimalID:
		appendDecimal := decimal.Append
		if env.Mode == plan.Legacy {
			appendDecimal = decimal.AppendScientific
		}
		return func(text []byte, v *vector.Vector, row int) []byte {
			return appendDecimal(text, v.Decimal(row), t.Scale)
		}
	case types.DateID:
		return formatter(func(text []byte, date int32) []byte { return datetime.AppendDate(text, int64(date)) })
	case types.TimestampID, types.TimestampNTZID:
		zone := conversion{Env: env}.zoneOf(t)
		return formatter(func(text []byte, instant int64) []byte {
			return datetime.AppendWall(text, zone.Wall(instant))
		})
	case types.YearMonthID:
		return formatter(func(text []byte, months int32) []byte {
			return datetime.AppendInterval(text, int64(months), t)
		})
	case types.DayTimeID:
		return formatter(func(text []byte, micros int64) []byte { return datetime.AppendInterval(text, micros, t) })
	case types.ArrayID, types.MapID, types.StructID:
		return NestedFormatter(t, "null", " null", func(child *types.Type) Formatter { return NewFormatter(child, env) })
	default:
		return formatter(func(text []byte, s string) []byte { return append(text, s...) })
	}
}

func formatter[T vector.Value](appendValue func([]byte, T) []byte) Formatter {
	return func(text []byte, v *vector.Vector, row int) []byte { return appendValue(text, vector.At[T](v, row)) }
}

func appendInteger[T kernel.Integer](text []byte, x T) []byte {
	return strconv.AppendInt(text, int64(x), 10)
}

// NestedFormatter writes a value's members between brackets. NULL is firstNull right after the opening bracket, and
// elsewhere laterNull, which also takes the place of the space before it. It leaves out the members that come after the
// limit of a string has been passed.
func NestedFormatter(t *types.Type, firstNull, laterNull string, ofChild func(*types.Type) Formatter) Formatter {
	brackets, joint := "{}", ","
	switch t.ID {
	case types.ArrayID:
		brackets = "[]"
	case types.MapID:
		joint = " ->"
	}

	var formatters []Formatter
	for _, child := range t.Children() {
		formatters = append(formatters, ofChild(child))
	}

	return func(text []byte, v *vector.Vector, row int) []byte {
		v, row = v.Locate(row)
		span := vector.Span{Start: int32(row), Len: 1}
		if v.Kind == vector.List {
			span = vector.Values[vector.Span](v)[row]
		}

		longest := len(text) + limit.StringBytes.Most
		text = append(text, brackets[0])
		before, space, null := "", "", firstNull
		for member := int(span.Start); member < int(span.End()) && len(text) <= longest; member, before = member+1, "," {
			for i, child := range v.Children {
				if text = append(function.Roomy(text), before...); child.IsNull(member) {
					text = append(text, null...)
				} else {
					text = formatters[i](append(text, space...), child, member)
				}
				before, space, null = joint, " ", laterNull
			}
		}
		return append(text, brackets[1])
	}
}
