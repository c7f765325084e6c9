package parquet

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go/format"

	"fuseline/engine/files"
	"fuseline/engine/types"
)

// mergeSchemas returns the columns of all the files, in the order in which they first appear.
func mergeSchemas(parts []part, binaryAsString bool) []types.Field {
	var merged *types.Type
	for _, p := range parts {
		next := inferType(p.footer.root, sparkSchema(p.footer), binaryAsString)
		if merged == nil {
			merged = next
		} else {
			merged = files.MergeTypes(merged, next, p.file.Path)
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
