package vector

import (
	"strings"

	"fuseline/engine/decimal"
	"fuseline/engine/types"
)

// A boxed value is one value outside any vector, as literals, parameters and statistics are:
//
//	NULL           nil
//	decimal        decimal.Int128, whatever its precision
//	array, struct  []any
//	map            []any of keys and values in turn
//	the rest       the Go type of their Kind

// NewConst returns a constant vector of a boxed value.
func NewConst(t *types.Type, value any) *Vector {
	v := New(t)
	v.ResetConst(value)
	return v
}

// ResetConst makes v a constant of a boxed value, under a new stamp.
func (v *Vector) ResetConst(value any) {
	kind := KindOf(v.Type)
	if wide, ok := value.(decimal.Int128); ok {
		if _, fits := wide.Int64(); fits {
			kind = Int64
		}
	}

	v.ResetAs(kind, 1)
	v.Put(0, value)
	v.Form, v.Stamp = Const, NewStamp()
}

// Get returns a row as a boxed value that shares nothing with v.
func (v *Vector) Get(row int) any {
	if v.IsNull(row) {
		return nil
	}
	if v.Type.ID == types.DecimalID {
		return v.Decimal(row)
	}

	v, row = v.Locate(row)
	switch v.Kind {
	case Bool:
		return Values[bool](v)[row]
	case Int8:
		return Values[int8](v)[row]
	case Int16:
		return Values[int16](v)[row]
	case Int32:
		return Values[int32](v)[row]
	case Int64:
		return Values[int64](v)[row]
	case Float32:
		return Values[float32](v)[row]
	case Float64:
		return Values[float64](v)[row]
	case String:
		return strings.Clone(Values[string](v)[row])
	case List:
		return v.getChildren(Values[Span](v)[row])
	default:
		return v.getChildren(Span{int32(row), 1})
	}
}

func (v *Vector) getChildren(span Span) []any {
	values := make([]any, 0, int(span.Len)*len(v.Children))
	for i := span.Start; i < span.End(); i++ {
		for _, child := range v.Children {
			values = append(values, child.Get(int(i)))
		}
	}
	return values
}

// Put stores a boxed value in a row of v, which was Reset.
func (v *Vector) Put(row int, value any) {
	if v.Nulls != nil {
		v.OwnNulls().Clear(row)
	}

	switch value := value.(type) {
	case nil:
		v.SetNull(row)
	case bool:
		Values[bool](v)[row] = value
	case int8:
		Values[int8](v)[row] = value
	case int16:
		Values[int16](v)[row] = value
	case int32:
		Values[int32](v)[row] = value
	case int64:
		Values[int64](v)[row] = value
	case float32:
		Values[float32](v)[row] = value
	case float64:
		Values[float64](v)[row] = value
	case string:
		Values[string](v)[row] = value
	case decimal.Int128:
		if v.Kind == Int64 {
			Values[int64](v)[row] = int64(value.Lo)
		} else {
			Values[decimal.Int128](v)[row] = value
		}
	case []any:
		v.putChildren(row, value)
	default:
		panic("vector: not a boxed value")
	}
}

func (v *Vector) putChildren(row int, values []any) {
	width := len(v.Children)
	if v.Kind == List {
		span := Span{int32(v.Children[0].Len), int32(len(values) / width)}
		Values[Span](v)[row] = span
		for _, child := range v.Children {
			row = child.Grow(int(span.Len))
		}
	}

	for i, value := range values {
		v.Children[i%width].Put(row+i/width, value)
	}
}

// Of returns a flat vector of boxed values.
func Of(t *types.Type, values ...any) *Vector {
	v := New(t)
	v.Reset(len(values))
	for row, value := range values {
		v.Put(row, value)
	}
	return v
}
