package parquet

import (
	"fmt"
	"time"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"fuseline/engine/types"
)

// logical is what a leaf's stored values mean.
type logical struct {
	typ      *types.Type // the nearest that Spark has
	unsigned bool
	unit     time.Duration // of a timestamp in an INT64
}

var (
	unannotated = map[format.Type]*types.Type{
		format.Boolean: types.Boolean, format.Int32: types.Int, format.Int64: types.BigInt,
		format.Int96: types.Timestamp, format.Float: types.Float, format.Double: types.Double,
		format.ByteArray: types.Binary, format.FixedLenByteArray: types.Binary,
	}

	integers = map[format.IntType]*types.Type{
		{8, true}: types.TinyInt, {16, true}: types.SmallInt, {32, true}: types.Int, {64, true}: types.BigInt,
		{8, false}: types.SmallInt, {16, false}: types.Int, {32, false}: types.BigInt, {64, false}: types.Decimal(20, 0),
	}

	millis, micros = format.TimeUnit{&format.MilliSeconds{}}, format.TimeUnit{&format.MicroSeconds{}}

	// converted holds the annotations of the format's first version, as their successors.
	converted = map[deprecated.ConvertedType]format.LogicalTypeValue{
		deprecated.UTF8: &format.StringType{}, deprecated.Enum: &format.EnumType{},
		deprecated.Json: &format.JsonType{}, deprecated.Bson: &format.BsonType{},
		deprecated.List: &format.ListType{}, deprecated.Map: &format.MapType{}, deprecated.MapKeyValue: &format.MapType{},
		deprecated.Date:       &format.DateType{},
		deprecated.TimeMillis: &format.TimeType{true, millis}, deprecated.TimeMicros: &format.TimeType{true, micros},
		deprecated.TimestampMillis: &format.TimestampType{true, millis},
		deprecated.TimestampMicros: &format.TimestampType{true, micros},
		deprecated.Int8:            &format.IntType{8, true}, deprecated.Uint8: &format.IntType{8, false},
		deprecated.Int16: &format.IntType{16, true}, deprecated.Uint16: &format.IntType{16, false},
		deprecated.Int32: &format.IntType{32, true}, deprecated.Uint32: &format.IntType{32, false},
		deprecated.Int64: &format.IntType{64, true}, deprecated.Uint64: &format.IntType{64, false},
	}
)

// annotationOf returns an element's logical type, or nil if it has none that is known here.
func annotationOf(e *schemaElement) format.LogicalTypeValue {
	switch old := deprecated.ConvertedType(e.Converted.V); {
	case e.Logical.Value != nil || !e.Converted.Valid:
		return e.Logical.Value
	case old == deprecated.Decimal:
		return &format.DecimalType{Scale: e.Scale, Precision: e.Precision}
	default:
		return converted[old]
	}
}

func logicalOf(e *schemaElement) logical {
	physical, annotation := e.Physical.V, annotationOf(e)
	isInteger := physical == format.Int32 || physical == format.Int64
	isBytes := physical == format.ByteArray || physical == format.FixedLenByteArray

	var meaning logical
	var fits bool
	switch a := annotation.(type) {
	case nil:
		if e.Converted.Valid && deprecated.ConvertedType(e.Converted.V) == deprecated.Interval {
			return logical{typ: types.Unsupported("Parquet INTERVAL")}
		}
		return logical{typ: unannotated[physical]}
	case *format.NullType:
		return logical{typ: types.Void}
	case *format.StringType, *format.EnumType, *format.JsonType:
		meaning.typ, fits = types.String, isBytes
	case *format.BsonType, *format.UUIDType:
		meaning.typ, fits = types.Binary, isBytes
	case *format.Float16Type:
		meaning.typ, fits = types.Float, physical == format.FixedLenByteArray && e.Length == 2
	case *format.DateType:
		meaning.typ, fits = types.Date, physical == format.Int32
	case *format.IntType:
		meaning.typ, meaning.unsigned = integers[*a], !a.IsSigned
		fits = meaning.typ != nil && isInteger && (a.BitWidth == 64) == (physical == format.Int64)
	case *format.DecimalType:
		meaning.typ = types.Decimal(int(a.Precision), int(a.Scale))
		fits = (isInteger || isBytes) &&
			0 <= a.Scale && max(a.Scale, 1) <= a.Precision && a.Precision <= types.MaxPrecision
	case *format.TimestampType:
		if fits = physical == format.Int64 && a.Unit.Value != nil; fits {
			meaning.typ, meaning.unit = types.TimestampNTZ, a.Unit.Value.Duration()
		}
		if a.IsAdjustedToUTC {
			meaning.typ = types.Timestamp
		}
	}

	if !fits {
		return logical{typ: types.Unsupported(fmt.Sprintf("Parquet %v as %v", physical, annotation))}
	}
	return meaning
}
