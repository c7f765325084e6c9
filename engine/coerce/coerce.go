// Package coerce holds Spark's rules for changing a type without being asked to. There are two sets, for ANSI mode on
// and off, which differ mostly in what becomes of strings.
package coerce

import "fuseline/engine/types"

// Implicit reports whether a value of one type is cast, unasked, for a function that takes the other.
func Implicit(from, to *types.Type, ansi bool) bool {
	switch {
	case from.ID == types.VoidID || from.Equal(to):
		return true
	case from.ID == types.ArrayID && to.ID == types.ArrayID:
		return Implicit(from.Elem, to.Elem, ansi)
	case from.IsNested() || to.IsNested():
		return false
	case to.ID == types.StringID:
		return true
	case from.ID == types.StringID:
		return to.IsNumeric() || to.IsDatetime() || to.ID == types.BinaryID || ansi && to.ID == types.BooleanID
	default:
		return from.ID == to.ID || from.IsNumeric() && to.IsNumeric() || from.IsDatetime() && to.IsDatetime()
	}
}

// AsDecimal returns the decimal type that a number becomes beside a decimal.
func AsDecimal(t *types.Type) *types.Type {
	switch t.ID {
	case types.TinyIntID:
		return types.Decimal(3, 0)
	case types.SmallIntID:
		return types.Decimal(5, 0)
	case types.IntID:
		return types.Decimal(10, 0)
	case types.BigIntID:
		return types.Decimal(20, 0)
	case types.FloatID:
		return types.Decimal(14, 7)
	case types.DoubleID:
		return types.Decimal(30, 15)
	default:
		return t
	}
}
