package vector

import (
	"cmp"
	"strings"

	"fuseline/engine/decimal"
	"fuseline/engine/types"
)

// Compare orders a row of a against a row of b, of the same type and in any form, as Spark sorts: NULL comes first,
// inside arrays and structs too, NaN comes last and equals itself, -0.0 equals 0.0, and strings go by their bytes.
func Compare(a *Vector, i int, b *Vector, j int) int {
	if aNull, bNull := a.IsNull(i), b.IsNull(j); aNull || bNull {
		return compareBools(bNull, aNull)
	}
	if a.Type.ID == types.DecimalID {
		return a.Decimal(i).Cmp(b.Decimal(j))
	}

	a, i = a.Locate(i)
	b, j = b.Locate(j)
	switch a.Kind {
	case Bool, Int8:
		return cmp.Compare(Values[int8](a)[i], Values[int8](b)[j])
	case Int16:
		return cmp.Compare(Values[int16](a)[i], Values[int16](b)[j])
	case Int32:
		return cmp.Compare(Values[int32](a)[i], Values[int32](b)[j])
	case Int64:
		return cmp.Compare(Values[int64](a)[i], Values[int64](b)[j])
	case Float32:
		return CompareFloats(Values[float32](a)[i], Values[float32](b)[j])
	case Float64:
		return CompareFloats(Values[float64](a)[i], Values[float64](b)[j])
	case String:
		return strings.Compare(Values[string](a)[i], Values[string](b)[j])
	case List:
		return compareChildren(a, Values[Span](a)[i], b, Values[Span](b)[j])
	default:
		return compareChildren(a, Span{int32(i), 1}, b, Span{int32(j), 1})
	}
}

// CompareFloats orders two floats as Compare does.
func CompareFloats[F float32 | float64](x, y F) int {
	// cmp.Compare puts NaN first; negating and swapping the operands puts it last.
	return cmp.Compare(-y, -x)
}

func compareBools(x, y bool) int {
	switch {
	case x == y:
		return 0
	case x:
		return 1
	default:
		return -1
	}
}

func compareChildren(a *Vector, x Span, b *Vector, y Span) int {
	for k := range min(x.Len, y.Len) {
		for c, child := range a.Children {
			if order := Compare(child, int(x.Start+k), b.Children[c], int(y.Start+k)); order != 0 {
				return order
			}
		}
	}
	return cmp.Compare(x.Len, y.Len)
}

// CompareBoxed orders two boxed values as Compare does. They are of one type, which is not nested, and are not NULL.
func CompareBoxed(a, b any) int {
	switch a := a.(type) {
	case bool:
		return compareBools(a, b.(bool))
	case int8:
		return cmp.Compare(a, b.(int8))
	case int16:
		return cmp.Compare(a, b.(int16))
	case int32:
		return cmp.Compare(a, b.(int32))
	case int64:
		return cmp.Compare(a, b.(int64))
	case float32:
		return CompareFloats(a, b.(float32))
	case float64:
		return CompareFloats(a, b.(float64))
	case decimal.Int128:
		return a.Cmp(b.(decimal.Int128))
	default:
		return cmp.Compare(a.(string), b.(string))
	}
}
