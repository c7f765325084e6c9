package vector

import (
	"fuseline/engine/decimal"
	"fuseline/engine/types"
)

// Kind is the Go type of a vector's values.
type Kind uint8

// The kinds, and the SQL types that each holds.
const (
	Bool    Kind = iota // boolean, a byte each
	Int8                // tinyint; void, whose rows are all NULL
	Int16               // smallint
	Int32               // int; date, in days; year-month interval, in months
	Int64               // bigint; timestamps and day-time interval, in microseconds; decimal, unscaled
	Int128              // decimal of more than NarrowPrecision digits, unscaled
	Float32             // float
	Float64             // double
	String              // string and binary, as views of bytes that live elsewhere
	List                // array and map, as Spans
	Struct              // struct, which has only children
)

// NarrowPrecision is the most digits of a decimal that is always an Int64. A wider one is an Int128, except in a vector
// whose values happen to fit in an Int64: code that reads one looks at its Kind, or calls Wide.
const NarrowPrecision = 18

var widths = [...]int{
	Bool: 1, Int8: 1, Int16: 2, Int32: 4, Int64: 8, Int128: 16, Float32: 4, Float64: 8, String: 16, List: 8, Struct: 0,
}

// Width returns the bytes that one value takes.
func (k Kind) Width() int { return widths[k] }

// IsFixed reports whether values of this kind are whole in themselves, pointing at nothing.
func (k Kind) IsFixed() bool { return k < String }

// KindOf returns the kind that holds every value of a type.
func KindOf(t *types.Type) Kind {
	switch t.ID {
	case types.BooleanID:
		return Bool
	case types.SmallIntID:
		return Int16
	case types.IntID, types.DateID, types.YearMonthID:
		return Int32
	case types.BigIntID, types.TimestampID, types.TimestampNTZID, types.DayTimeID:
		return Int64
	case types.DecimalID:
		if t.Precision <= NarrowPrecision {
			return Int64
		}
		return Int128
	case types.FloatID:
		return Float32
	case types.DoubleID:
		return Float64
	case types.StringID, types.BinaryID:
		return String
	case types.ArrayID, types.MapID:
		return List
	case types.StructID:
		return Struct
	default:
		return Int8
	}
}

func kindOfValue[T Value]() Kind {
	switch any((*T)(nil)).(type) {
	case *bool:
		return Bool
	case *int8:
		return Int8
	case *int16:
		return Int16
	case *int32:
		return Int32
	case *int64:
		return Int64
	case *decimal.Int128:
		return Int128
	case *float32:
		return Float32
	case *float64:
		return Float64
	case *string:
		return String
	default:
		return List
	}
}
