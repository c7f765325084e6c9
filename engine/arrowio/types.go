// Package arrowio moves rows between Arrow arrays and tiles.
//
// A Reader shows a run of an array as a vector, in place where the layouts agree. It takes every layout that Arrow has
// for a type, and trusts no offset or code. A Writer collects the live rows of tiles into a batch, in the one layout
// that Schema gives each type. The tables put a Reader behind the source interfaces.
package arrowio

import (
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"fuseline/engine/types"
)

// plainTypes are the Arrow types of the families whose parameters, if they have any, Arrow cannot carry.
var plainTypes = map[types.ID]arrow.DataType{
	types.VoidID:         arrow.Null,
	types.BooleanID:      arrow.FixedWidthTypes.Boolean,
	types.TinyIntID:      arrow.PrimitiveTypes.Int8,
	types.SmallIntID:     arrow.PrimitiveTypes.Int16,
	types.IntID:          arrow.PrimitiveTypes.Int32,
	types.BigIntID:       arrow.PrimitiveTypes.Int64,
	types.FloatID:        arrow.PrimitiveTypes.Float32,
	types.DoubleID:       arrow.PrimitiveTypes.Float64,
	types.StringID:       arrow.BinaryTypes.String,
	types.BinaryID:       arrow.BinaryTypes.Binary,
	types.DateID:         arrow.FixedWidthTypes.Date32,
	types.TimestampID:    &arrow.TimestampType{Unit: arrow.Microsecond, TimeZone: "UTC"},
	types.TimestampNTZID: &arrow.TimestampType{Unit: arrow.Microsecond},
	types.YearMonthID:    arrow.FixedWidthTypes.MonthInterval,
	types.DayTimeID:      arrow.FixedWidthTypes.Duration_us,
	types.UnsupportedID:  arrow.Null,
}

// Schema returns the schema of a result with the given columns. The types are those of PySpark's toArrow.
func Schema(fields []types.Field) *arrow.Schema { return arrow.NewSchema(arrowFields(fields), nil) }

// DataType returns the Arrow type in which values of t leave the engine.
func DataType(t *types.Type) arrow.DataType {
	switch t.ID {
	case types.DecimalID:
		return &arrow.Decimal128Type{Precision: int32(t.Precision), Scale: int32(t.Scale)}
	case types.ArrayID:
		return arrow.ListOfField(arrow.Field{Name: "element", Type: DataType(t.Elem), Nullable: true})
	case types.MapID:
		return arrow.MapOfFields(arrow.Field{Type: DataType(t.Key)}, arrow.Field{Type: DataType(t.Elem), Nullable: true})
	case types.StructID:
		return arrow.StructOf(arrowFields(t.Fields)...)
	default:
		return plainTypes[t.ID]
	}
}

func arrowFields(fields []types.Field) []arrow.Field {
	out := make([]arrow.Field, len(fields))
	for i, field := range fields {
		// A name may come from a value, as a pivot's does, and Arrow's must be UTF-8.
		out[i] = arrow.Field{Name: strings.ToValidUTF8(field.Name, "\uFFFD"), Type: DataType(field.Type), Nullable: true}
	}
	return out
}

// nearestTypes are the counterparts of the Arrow types whose parameters make no difference.
var nearestTypes = map[arrow.Type]*types.Type{
	arrow.NULL: types.Void, arrow.BOOL: types.Boolean,
	arrow.INT8: types.TinyInt, arrow.INT16: types.SmallInt, arrow.INT32: types.Int, arrow.INT64: types.BigInt,
	arrow.UINT8: types.SmallInt, arrow.UINT16: types.Int, arrow.UINT32: types.BigInt, arrow.UINT64: types.Decimal(20, 0),
	arrow.FLOAT16: types.Float, arrow.FLOAT32: types.Float, arrow.FLOAT64: types.Double,
	arrow.STRING: types.String, arrow.LARGE_STRING: types.String, arrow.STRING_VIEW: types.String,
	arrow.BINARY: types.Binary, arrow.LARGE_BINARY: types.Binary, arrow.BINARY_VIEW: types.Binary,
	arrow.FIXED_SIZE_BINARY: types.Binary,
	arrow.DATE32:            types.Date, arrow.DATE64: types.Date,
	arrow.INTERVAL_MONTHS: types.YearMonth, arrow.DURATION: types.DayTime,
}

// TypeOf returns the nearest type that Spark has to an Arrow type, whatever its layout, or an unsupported one.
func TypeOf(dataType arrow.DataType) *types.Type {
	if t, ok := nearestTypes[dataType.ID()]; ok {
		return t
	}

	switch t := dataType.(type) {
	case arrow.ExtensionType:
		return TypeOf(t.StorageType())
	case *arrow.DictionaryType:
		return TypeOf(t.ValueType)
	case *arrow.RunEndEncodedType:
		return TypeOf(t.Encoded())
	case *arrow.TimestampType:
		if t.TimeZone == "" {
			return types.TimestampNTZ
		}
		return types.Timestamp
	case arrow.DecimalType:
		scale := int(t.GetScale())
		if precision := max(int(t.GetPrecision()), scale); scale >= 0 && 0 < precision && precision <= types.MaxPrecision {
			return types.Decimal(precision, scale)
		}
	case *arrow.MapType:
		return types.Map(TypeOf(t.KeyType()), TypeOf(t.ItemType()))
	case arrow.ListLikeType:
		return types.Array(TypeOf(t.Elem()))
	case *arrow.StructType:
		return types.Struct(FieldsOf(t.Fields())...)
	}
	return types.Unsupported("Arrow " + dataType.String())
}

// FieldsOf applies TypeOf to the fields of a schema or a struct.
func FieldsOf(fields []arrow.Field) []types.Field {
	out := make([]types.Field, len(fields))
	for i, field := range fields {
		out[i] = types.Field{Name: field.Name, Type: TypeOf(field.Type)}
	}
	return out
}

// SameLayout reports whether one Reader serves both types: they differ at most in names, metadata and nullability.
func SameLayout(a, b arrow.DataType) bool {
	x, xNested := a.(arrow.NestedType)
	y, yNested := b.(arrow.NestedType)
	if !xNested || !yNested || a.ID() != b.ID() {
		return arrow.TypeEqual(a, b)
	}

	if list, ok := a.(*arrow.FixedSizeListType); ok && list.Len() != b.(*arrow.FixedSizeListType).Len() {
		return false
	}
	return slices.EqualFunc(x.Fields(), y.Fields(), func(f, g arrow.Field) bool { return SameLayout(f.Type, g.Type) })
}
