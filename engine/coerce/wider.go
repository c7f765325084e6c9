package coerce

import (
	"slices"
	"strings"

	"fuseline/engine/types"
)

// Wider returns the type that two values become when they share a column or a result, or nil if there is none.
func Wider(a, b *types.Type, ansi bool) *types.Type {
	switch {
	case a.Equal(b) || b.ID == types.VoidID:
		return a
	case a.ID == types.VoidID:
		return b
	case a.IsNumeric() && b.IsNumeric():
		return widerNumber(a, b, ansi)
	case a.IsDatetime() && b.IsDatetime():
		if a.ID == types.TimestampID || b.ID == types.TimestampID {
			return types.Timestamp
		}
		return types.TimestampNTZ
	case a.ID == types.StringID:
		return besideString(b, ansi)
	case b.ID == types.StringID:
		return besideString(a, ansi)
	case a.ID != b.ID:
		return nil
	case a.IsInterval():
		return types.Interval(min(a.From, b.From), max(a.To, b.To))
	default:
		return widerNested(a, b, ansi)
	}
}

// WiderKeepingStrings is Wider for the places where a string stays a string and nothing else becomes one, such as
// VALUES and the arguments of greatest.
func WiderKeepingStrings(a, b *types.Type, ansi bool) *types.Type {
	if mixesStrings(a, b) {
		return nil
	}
	return Wider(a, b, ansi)
}

// mixesStrings reports whether, at any depth, one type has a string where the other has a value of another type.
func mixesStrings(a, b *types.Type) bool {
	if a.ID != b.ID {
		return (a.ID == types.StringID || b.ID == types.StringID) && a.ID != types.VoidID && b.ID != types.VoidID
	}

	children, others := a.Children(), b.Children()
	for i := range min(len(children), len(others)) {
		if mixesStrings(children[i], others[i]) {
			return true
		}
	}
	return false
}

// SameShape reports whether two types are the same but for the names of struct fields.
func SameShape(a, b *types.Type) bool {
	if !a.IsNested() || a.ID != b.ID {
		return a.Equal(b)
	}
	return slices.EqualFunc(a.Children(), b.Children(), SameShape)
}

// Common returns the type that all the given ones become, or nil if there is none.
func Common(ts []*types.Type, ansi bool) *types.Type {
	common := types.Void

	// With ANSI off the rule is not associative, and Spark starts from the strings.
	for _, t := range ts {
		if !ansi && holdsStrings(t) {
			if common = Wider(common, t, ansi); common == nil {
				return nil
			}
		}
	}
	for _, t := range ts {
		if common = Wider(common, t, ansi); common == nil {
			return nil
		}
	}
	return common
}

func holdsStrings(t *types.Type) bool {
	return t.ID == types.StringID || t.ID == types.ArrayID && holdsStrings(t.Elem)
}

func widerNumber(a, b *types.Type, ansi bool) *types.Type {
	if a.ID > b.ID {
		a, b = b, a
	}

	switch {
	case b.ID == types.DecimalID:
		a = AsDecimal(a)
		whole := max(a.Precision-a.Scale, b.Precision-b.Scale)
		scale := min(max(a.Scale, b.Scale), types.MaxPrecision-whole)
		return types.Decimal(whole+scale, scale)
	case b.ID == types.FloatID && (ansi || a.ID == types.DecimalID):
		return types.Double
	default:
		return b
	}
}

func besideString(t *types.Type, ansi bool) *types.Type {
	switch {
	case t.IsNested():
		return nil
	case !ansi && (t.ID == types.BooleanID || t.ID == types.BinaryID):
		return nil
	case !ansi:
		return types.String
	case t.IsInterval():
		return nil
	case t.IsInteger():
		return types.BigInt
	case t.IsNumeric():
		return types.Double
	default:
		return t
	}
}

func widerNested(a, b *types.Type, ansi bool) *types.Type {
	children, others := a.Children(), b.Children()
	if !a.IsNested() || len(children) != len(others) {
		return nil
	}
	for i := range children {
		if children[i] = Wider(children[i], others[i], ansi); children[i] == nil {
			return nil
		}
	}

	switch a.ID {
	case types.ArrayID:
		return types.Array(children[0])
	case types.MapID:
		// A key cannot be NULL, which is what a string that is no number would become.
		if children[0].Find(types.StringID) == nil && mixesStrings(a.Key, b.Key) {
			return nil
		}
		return types.Map(children[0], children[1])
	default:
		fields := make([]types.Field, len(children))
		for i, field := range a.Fields {
			if !strings.EqualFold(field.Name, b.Fields[i].Name) {
				return nil
			}
			fields[i] = types.Field{Name: field.Name, Type: children[i]}
		}
		return types.Struct(fields...)
	}
}
