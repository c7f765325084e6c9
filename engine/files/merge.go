package files

import (
	"fmt"
	"slices"
	"strings"

	"fuseline/engine/coerce"
	"fuseline/engine/types"
)

// MergeTypes returns a type that holds what earlier files have and what the file at path has. What cannot be
// merged becomes Unsupported, so that the other columns can still be read.
func MergeTypes(earlier, next *types.Type, path string) *types.Type {
	switch {
	case earlier.Equal(next), earlier.ID == types.UnsupportedID:
		return earlier
	case earlier.ID == types.StructID && next.ID == types.StructID:
		return types.Struct(mergeFields(earlier.Fields, next.Fields, path)...)
	case earlier.ID == types.ArrayID && next.ID == types.ArrayID:
		return types.Array(MergeTypes(earlier.Elem, next.Elem, path))
	case earlier.ID == types.MapID && next.ID == types.MapID:
		return types.Map(MergeTypes(earlier.Key, next.Key, path), MergeTypes(earlier.Elem, next.Elem, path))
	}

	if wider := widerScalar(earlier, next); wider != nil {
		return wider
	}
	return types.Unsupported(fmt.Sprintf("%s in %s but %s in earlier files", next, path, earlier))
}

// mergeFields matches names whatever their case, unless one side has two that differ only in that.
func mergeFields(earlier, next []types.Field, path string) []types.Field {
	alike := func(fields []types.Field) map[string][]int {
		places := make(map[string][]int, len(fields))
		for i, field := range fields {
			folded := strings.ToLower(field.Name)
			places[folded] = append(places[folded], i)
		}
		return places
	}
	inEarlier, inNext := alike(earlier), alike(next)

	merged := slices.Clone(earlier)
	for _, field := range next {
		folded := strings.ToLower(field.Name)
		places := inEarlier[folded]
		k := slices.IndexFunc(places, func(i int) bool {
			return earlier[i].Name == field.Name || len(places) == 1 && len(inNext[folded]) == 1
		})
		if k < 0 {
			merged = append(merged, field)
		} else {
			merged[places[k]].Type = MergeTypes(merged[places[k]].Type, field.Type, path)
		}
	}
	return merged
}

// widerScalar returns a type that both of two unequal types can be read as, or nil.
func widerScalar(a, b *types.Type) *types.Type {
	if a.ID > b.ID {
		a, b = b, a
	}

	switch {
	case a.ID == types.VoidID, a.IsInteger() && b.IsInteger(), a.ID == types.StringID && b.ID == types.BinaryID,
		a.ID == types.DateID && b.ID == types.TimestampNTZID:
		return b
	case b.IsFloating() && (a.IsInteger() || a.IsFloating()):
		return types.Double
	case b.ID == types.DecimalID && a.IsNumeric():
		a = coerce.AsDecimal(a)
		scale := max(a.Scale, b.Scale)
		if precision := max(a.Precision-a.Scale, b.Precision-b.Scale) + scale; precision <= types.MaxPrecision {
			return types.Decimal(precision, scale)
		}
	}
	return nil
}
