package parquet

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go/format"

	"fuseline/engine/coerce"
	"fuseline/engine/types"
)

// mergeSchemas returns the columns of all the files, in the order in which they first appear. A column whose types
// cannot be merged becomes Unsupported, so that the others can still be read.
func mergeSchemas(parts []part, binaryAsString bool) []types.Field {
	var merged *types.Type
	for _, p := range parts {
		next := inferType(p.footer.root, sparkSchema(p.footer), binaryAsString)
		if merged == nil {
			merged = next
		} else {
			merged = mergeTypes(merged, next, p.file.Path)
		}
	}
	return merged.Fields
}

// sparkSchema returns the schema that Spark left in a file, as decoded JSON, if it says more than Parquet's own does.
// Only intervals need it: they are stored as plain integers.
func sparkSchema(f *footer) (schema any) {
	text, _ := f.property("org.apache.spark.sql.parquet.row.metadata")
	if !strings.Contains(text, `"interval `) || json.Unmarshal([]byte(text), &schema) != nil {
		return nil
	}
	return schema
}

// inferType returns the type that a node has in a table. spark is its part of Spark's schema, or nil.
func inferType(n *node, spark any, binaryAsString bool) *types.Type {
	hints, _ := spark.(map[string]any)
	child := func(i int, hint any) *types.Type { return inferType(n.children[i], hint, binaryAsString) }

	switch n.typ.ID {
	case types.ArrayID:
		return types.Array(child(0, hints["elementType"]))
	case types.MapID:
		return types.Map(child(0, hints["keyType"]), child(1, hints["valueType"]))
	case types.StructID:
		fields := slices.Clone(n.typ.Fields)
		fieldHints, _ := hints["fields"].([]any)
		for i := range fields {
			var hint map[string]any
			if len(fieldHints) == len(fields) {
				hint, _ = fieldHints[i].(map[string]any)
			}
			fields[i].Type = child(i, hint["type"])
		}
		return types.Struct(fields...)
	case types.BinaryID:
		if binaryAsString && n.leaf.physical == format.ByteArray {
			return types.String
		}
	case types.IntID:
		return intervalNamed(spark, types.Year, types.Month, n.typ)
	case types.BigIntID:
		return intervalNamed(spark, types.Day, types.Second, n.typ)
	}
	return n.typ
}

// intervalNamed returns the interval within the given units that has a name, or else the other type.
func intervalNamed(name any, first, last types.Unit, other *types.Type) *types.Type {
	for from := first; from <= last && name != nil; from++ {
		for to := from; to <= last; to++ {
			if t := types.Interval(from, to); name == t.String() {
				return t
			}
		}
	}
	return other
}

// mergeTypes returns a type that holds what earlier files have and what the file at path has.
func mergeTypes(earlier, next *types.Type, path string) *types.Type {
	switch {
	case earlier.Equal(next), earlier.ID == types.UnsupportedID:
		return earlier
	case earlier.ID == types.StructID && next.ID == types.StructID:
		return types.Struct(mergeFields(earlier.Fields, next.Fields, path)...)
	case earlier.ID == types.ArrayID && next.ID == types.ArrayID:
		return types.Array(mergeTypes(earlier.Elem, next.Elem, path))
	case earlier.ID == types.MapID && next.ID == types.MapID:
		return types.Map(mergeTypes(earlier.Key, next.Key, path), mergeTypes(earlier.Elem, next.Elem, path))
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
			merged[places[k]].Type = mergeTypes(merged[places[k]].Type, field.Type, path)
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
