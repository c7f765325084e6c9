// Package types describes Spark SQL's data types.
//
// A Type is immutable and shared by pointer. Compare two with Equal, never with ==. Nullability is not part of a
// type: any value may be NULL, map keys aside.
package types

import "slices"

// ID names a family of types, such as all the decimals.
type ID uint8

// The families. The numeric ones are in Spark's order of widening.
const (
	VoidID ID = iota
	BooleanID
	TinyIntID
	SmallIntID
	IntID
	BigIntID
	DecimalID
	FloatID
	DoubleID
	StringID
	BinaryID
	DateID
	TimestampID
	TimestampNTZID
	YearMonthID
	DayTimeID
	ArrayID
	MapID
	StructID
	UnsupportedID
)

// MaxPrecision is the most digits that a decimal holds.
const MaxPrecision = 38

// Unit is one field of an interval.
type Unit uint8

// The units, largest first.
const (
	Year Unit = iota
	Month
	Day
	Hour
	Minute
	Second
)

// Type is a data type. Only the fields of its family are set.
type Type struct {
	ID ID

	Precision, Scale int  // decimal
	From, To         Unit // intervals

	Key    *Type   // map
	Elem   *Type   // array element, map value
	Fields []Field // struct

	Origin string // unsupported: what the source calls it
}

// Field is a named member of a struct or a schema.
type Field struct {
	Name string
	Type *Type
}

// The types without parameters, and the intervals that span all their units.
var (
	Void         = &Type{ID: VoidID}
	Boolean      = &Type{ID: BooleanID}
	TinyInt      = &Type{ID: TinyIntID}
	SmallInt     = &Type{ID: SmallIntID}
	Int          = &Type{ID: IntID}
	BigInt       = &Type{ID: BigIntID}
	Float        = &Type{ID: FloatID}
	Double       = &Type{ID: DoubleID}
	String       = &Type{ID: StringID}
	Binary       = &Type{ID: BinaryID}
	Date         = &Type{ID: DateID}
	Timestamp    = &Type{ID: TimestampID}
	TimestampNTZ = &Type{ID: TimestampNTZID}
	YearMonth    = Interval(Year, Month)
	DayTime      = Interval(Day, Second)
)

// Decimal returns decimal(precision, scale). The caller has checked that 0 <= scale <= precision <= MaxPrecision.
func Decimal(precision, scale int) *Type {
	return &Type{ID: DecimalID, Precision: precision, Scale: scale}
}

// Interval returns the year-month or day-time interval that spans the given units.
func Interval(from, to Unit) *Type {
	if from <= Month {
		return &Type{ID: YearMonthID, From: from, To: to}
	}
	return &Type{ID: DayTimeID, From: from, To: to}
}

// Array returns array<elem>.
func Array(elem *Type) *Type { return &Type{ID: ArrayID, Elem: elem} }

// Map returns map<key, value>.
func Map(key, value *Type) *Type { return &Type{ID: MapID, Key: key, Elem: value} }

// Struct returns a struct of the given fields.
func Struct(fields ...Field) *Type { return &Type{ID: StructID, Fields: fields} }

// Unsupported stands for a source's type that has no counterpart here. A query fails only if it uses such a column.
func Unsupported(origin string) *Type { return &Type{ID: UnsupportedID, Origin: origin} }

// IsInteger reports whether t is one of the four integers.
func (t *Type) IsInteger() bool { return TinyIntID <= t.ID && t.ID <= BigIntID }

// IsFloating reports whether t is float or double.
func (t *Type) IsFloating() bool { return t.ID == FloatID || t.ID == DoubleID }

// IsNumeric reports whether t is an integer, a decimal, a float or a double.
func (t *Type) IsNumeric() bool { return TinyIntID <= t.ID && t.ID <= DoubleID }

// IsDatetime reports whether t is a date or either timestamp.
func (t *Type) IsDatetime() bool { return DateID <= t.ID && t.ID <= TimestampNTZID }

// IsInterval reports whether t is either interval.
func (t *Type) IsInterval() bool { return t.ID == YearMonthID || t.ID == DayTimeID }

// IsNested reports whether t is an array, a map or a struct.
func (t *Type) IsNested() bool { return ArrayID <= t.ID && t.ID <= StructID }

// Children returns the types directly inside t: an array's element, a map's key and value, a struct's fields.
func (t *Type) Children() []*Type {
	switch t.ID {
	case ArrayID:
		return []*Type{t.Elem}
	case MapID:
		return []*Type{t.Key, t.Elem}
	case StructID:
		children := make([]*Type, len(t.Fields))
		for i, field := range t.Fields {
			children[i] = field.Type
		}
		return children
	default:
		return nil
	}
}

// Find returns the first type of the given family in t, t itself included, or nil.
func (t *Type) Find(id ID) *Type {
	if t.ID == id {
		return t
	}
	for _, child := range t.Children() {
		if found := child.Find(id); found != nil {
			return found
		}
	}
	return nil
}

// Equal reports whether two types are the same, down to the names of struct fields.
func (t *Type) Equal(u *Type) bool {
	if t == u {
		return true
	}
	if t.ID != u.ID {
		return false
	}

	switch t.ID {
	case ArrayID:
		return t.Elem.Equal(u.Elem)
	case MapID:
		return t.Key.Equal(u.Key) && t.Elem.Equal(u.Elem)
	case StructID:
		return slices.EqualFunc(t.Fields, u.Fields, func(a, b Field) bool {
			return a.Name == b.Name && a.Type.Equal(b.Type)
		})
	default:
		return t.Precision == u.Precision && t.Scale == u.Scale && t.From == u.From && t.To == u.To &&
			t.Origin == u.Origin
	}
}

// SameValues is Equal as far as Arrow can tell, which has no units for intervals.
func (t *Type) SameValues(u *Type) bool {
	switch {
	case t.ID != u.ID:
		return false
	case t.IsNested():
		sameName := func(a, b Field) bool { return a.Name == b.Name }
		return slices.EqualFunc(t.Fields, u.Fields, sameName) && slices.EqualFunc(t.Children(), u.Children(), (*Type).SameValues)
	default:
		return t.IsInterval() || t.Equal(u)
	}
}
