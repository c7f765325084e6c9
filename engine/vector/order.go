package vector

import (
	"cmp"

	"fuseline/engine/decimal"
)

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
