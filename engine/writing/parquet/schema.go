package parquet

import (
	"encoding/json"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"fuseline/engine/errs"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// The most digits of a decimal that is stored as an INT32.
const int32Precision = 9

// schema is the columns as Parquet has them. Everything is optional but the keys of maps.
type schema struct {
	elements []format.SchemaElement
	leaves   []*leaf
}

// leaf is a column of plain values.
type leaf struct {
	names    []string // from the root down
	route    []int    // the column, and then which child to take at each level
	physical format.Type
	width    int // of a value in a piece; 0 for BYTE_ARRAY

	maxDefinition, maxRepetition int
}

func (s *schema) build(fields []types.Field) error {
	s.elements = []format.SchemaElement{{Name: "spark_schema", NumChildren: some(int32(len(fields)))}}
	for i, field := range fields {
		if err := s.add(field.Name, field.Type, format.Optional, leaf{route: []int{i}}); err != nil {
			return err
		}
	}
	return nil
}

// add describes a value and what is inside it. above has the names and levels of the groups around it.
func (s *schema) add(name string, t *types.Type, repetition format.FieldRepetitionType, above leaf) error {
	here := s.enter(name, repetition, above)
	element := &s.elements[len(s.elements)-1]
	if here.maxDefinition >= math.MaxUint8 {
		return errs.LimitExceeded.New("The column %s is nested too deeply to be written as Parquet.",
			types.QuoteName(here.names[0]))
	}

	switch t.ID {
	case types.StructID:
		if len(t.Fields) == 0 {
			return errs.UnwritableType.New("Parquet cannot hold the column %s, which has a struct without fields.",
				types.QuoteName(here.names[0]))
		}
		names := make([]string, len(t.Fields))
		for i, field := range t.Fields {
			names[i] = field.Name
		}
		return s.addChildren(t, here, names...)
	case types.ArrayID:
		annotate(element, &format.ListType{}, deprecated.List)
		element.NumChildren = some[int32](1)
		return s.addChildren(t, s.enter("list", format.Repeated, here), "element")
	case types.MapID:
		annotate(element, &format.MapType{}, deprecated.Map)
		element.NumChildren = some[int32](1)
		return s.addChildren(t, s.enter("key_value", format.Repeated, here), "key", "value")
	default:
		here.physical, here.width = describeScalar(element, t)
		element.Type, s.leaves = some(here.physical), append(s.leaves, &here)
		return nil
	}
}

// enter adds an element, and returns the names and levels inside it.
func (s *schema) enter(name string, repetition format.FieldRepetitionType, above leaf) leaf {
	s.elements = append(s.elements, format.SchemaElement{Name: name, RepetitionType: some(repetition)})

	above.names = append(slices.Clip(above.names), name)
	if repetition != format.Required {
		above.maxDefinition++
	}
	if repetition == format.Repeated {
		above.maxRepetition++
	}
	return above
}

// addChildren fills the group that was entered last.
func (s *schema) addChildren(t *types.Type, group leaf, names ...string) error {
	s.elements[len(s.elements)-1].NumChildren = some(int32(len(names)))

	for i, child := range t.Children() {
		below, repetition := group, format.Optional
		below.route = append(slices.Clip(group.route), i)
		if isKey(t, i) {
			repetition = format.Required
		}
		if err := s.add(names[i], child, repetition, below); err != nil {
			return err
		}
	}
	return nil
}

func isKey(parent *types.Type, child int) bool { return parent.ID == types.MapID && child == 0 }

// describeScalar annotates an element, and returns how its values are stored.
func describeScalar(e *format.SchemaElement, t *types.Type) (physical format.Type, width int) {
	micros := format.TimeUnit{Value: &format.MicroSeconds{}}

	switch t.ID {
	case types.BooleanID:
		return format.Boolean, 1
	case types.FloatID:
		return format.Float, 4
	case types.DoubleID:
		return format.Double, 8
	case types.BinaryID:
		return format.ByteArray, 0
	case types.StringID:
		annotate(e, &format.StringType{}, deprecated.UTF8)
		return format.ByteArray, 0
	case types.DecimalID:
		return describeDecimal(e, t)
	case types.VoidID:
		e.LogicalType.Value = &format.NullType{}
	case types.TinyIntID:
		annotate(e, &format.IntType{BitWidth: 8, IsSigned: true}, deprecated.Int8)
	case types.SmallIntID:
		annotate(e, &format.IntType{BitWidth: 16, IsSigned: true}, deprecated.Int16)
	case types.DateID:
		annotate(e, &format.DateType{}, deprecated.Date)
	case types.TimestampID:
		annotate(e, &format.TimestampType{IsAdjustedToUTC: true, Unit: micros}, deprecated.TimestampMicros)
	case types.TimestampNTZID:
		e.LogicalType.Value = &format.TimestampType{Unit: micros}
	}

	if vector.KindOf(t) == vector.Int64 {
		return format.Int64, 8
	}
	return format.Int32, 4
}

func describeDecimal(e *format.SchemaElement, t *types.Type) (physical format.Type, width int) {
	annotate(e, &format.DecimalType{Precision: int32(t.Precision), Scale: int32(t.Scale)}, deprecated.Decimal)
	e.Precision, e.Scale = some(int32(t.Precision)), some(int32(t.Scale))

	switch {
	case t.Precision <= int32Precision:
		return format.Int32, 4
	case t.Precision <= vector.NarrowPrecision:
		return format.Int64, 8
	default:
		e.TypeLength = some[int32](16)
		return format.FixedLenByteArray, 16
	}
}

// annotate gives an element its meaning, also in the way of the format's first version.
func annotate(e *format.SchemaElement, logical format.LogicalTypeValue, converted deprecated.ConvertedType) {
	e.LogicalType.Value, e.ConvertedType = logical, some(converted)
}

func some[T any](value T) thrift.Null[T] { return thrift.Null[T]{V: value, Valid: true} }

// sparkSchema returns the columns in Spark's JSON form, from which it tells an interval from an integer.
func sparkSchema(fields []types.Field) string {
	text, _ := json.Marshal(sparkType(types.Struct(fields...))) // it holds only strings and booleans
	return string(text)
}

func sparkType(t *types.Type) any {
	type object = map[string]any

	switch t.ID {
	case types.ArrayID:
		return object{"type": "array", "elementType": sparkType(t.Elem), "containsNull": true}
	case types.MapID:
		return object{"type": "map", "keyType": sparkType(t.Key), "valueType": sparkType(t.Elem), "valueContainsNull": true}
	case types.StructID:
		fields := make([]object, len(t.Fields))
		for i, field := range t.Fields {
			fields[i] = object{"name": field.Name, "type": sparkType(field.Type), "nullable": true, "metadata": object{}}
		}
		return object{"type": "struct", "fields": fields}
	case types.TinyIntID, types.SmallIntID, types.IntID, types.BigIntID:
		return [...]string{"byte", "short", "integer", "long"}[t.ID-types.TinyIntID]
	default:
		return t.String()
	}
}
