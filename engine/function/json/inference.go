package json

import (
	"slices"
	"strconv"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/function/record"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

var inferences = []function.Function{{
	Name:    "schema_of_json",
	Doc:     "The type of a constant JSON text, in DDL.",
	Example: function.Example{SQL: `schema_of_json('[{"a": 1}]')`, Result: "ARRAY<STRUCT<a: BIGINT>>"},
	Resolve: resolveInference,
}}

func resolveInference(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 1, 2); err != nil {
		return nil, err
	}
	if _, err := record.ResolveOptions(r, call, 1, ""); err != nil {
		return nil, err
	}

	s, err := record.ResolveSample(r, call)
	if err != nil {
		return nil, err
	}

	in, t := inferrer{document: document{dialect: nonNumbers}}, types.Void
	if in.parse(s) {
		t = in.infer(0)
	} else if strings.TrimLeft(s, whiteSpace) != "" {
		return nil, errs.MalformedRecord.New("%.200q is not JSON.", s)
	}

	ddl, ok := spell(t)
	switch {
	case ok:
	case t.ID == types.StructID:
		ddl = "STRUCT<>"
	case t.Elem.ID == types.StructID:
		ddl = "ARRAY<STRUCT<>>"
	default:
		ddl = "STRING"
	}
	return plan.NewLiteral(ddl, types.String), in.err
}

type inferrer struct {
	document
	err error
}

// infer gives void for what says nothing of its type: null and the empty string.
func (in *inferrer) infer(i int) *types.Type {
	switch n := in.nodes[i]; {
	case n.kind == arrayKind:
		common := types.Void
		for element := range in.elements(i) {
			common = in.merge(common, in.infer(element))
		}
		return types.Array(common)
	case n.kind == objectKind:
		var fields []types.Field
		for key, value := range in.members(i) {
			fields = append(fields, types.Field{Name: key, Type: in.infer(value)})
		}
		return types.Struct(fields...)
	case n.kind == nullKind || n.text == "":
		return types.Void
	case n.kind == booleanKind:
		return types.Boolean
	case n.kind == stringKind:
		return types.String
	case n.kind == floatKind || len(strings.TrimPrefix(n.text, "-")) > types.MaxPrecision:
		return types.Double
	default:
		if _, err := strconv.ParseInt(n.text, 10, 64); err != nil {
			return types.Decimal(len(strings.TrimPrefix(n.text, "-")), 0)
		}
		return types.BigInt
	}
}

func (in *inferrer) merge(a, b *types.Type) *types.Type {
	const bigIntDigits = 20
	if a.ID > b.ID {
		a, b = b, a
	}

	switch {
	case a.ID == types.VoidID || a.Equal(b) || a.IsNumeric() && b.ID == types.DoubleID:
		return b
	case a.ID == types.BigIntID && b.ID == types.DecimalID:
		return types.Decimal(max(bigIntDigits, b.Precision), 0)
	case a.ID != b.ID:
		return types.String
	case a.ID == types.DecimalID:
		return types.Decimal(max(a.Precision, b.Precision), 0)
	case a.ID == types.ArrayID:
		return types.Array(in.merge(a.Elem, b.Elem))
	}

	merged := types.Struct(slices.Clone(a.Fields)...)
	for _, field := range b.Fields {
		if i := record.FieldIndex(merged, field.Name); i >= 0 {
			merged.Fields[i].Type = in.merge(merged.Fields[i].Type, field.Type)
			continue
		}
		if slices.ContainsFunc(a.Fields, func(f types.Field) bool { return strings.EqualFold(f.Name, field.Name) }) {
			in.err = errs.UnsupportedFeature.New("`schema_of_json` cannot merge keys that differ only in case, as %q does.", field.Name)
		}
		merged.Fields = append(merged.Fields, field)
	}
	return merged
}

// spell writes a type with its fields in order of name, and without empty structs. It reports whether anything is left.
func spell(t *types.Type) (string, bool) {
	switch t.ID {
	case types.VoidID:
		return "STRING", true
	case types.ArrayID:
		element, ok := spell(t.Elem)
		return "ARRAY<" + element + ">", ok
	case types.StructID:
		var fields []string
		for _, field := range slices.SortedStableFunc(slices.Values(t.Fields), byName) {
			if !record.PlainName.MatchString(field.Name) {
				field.Name = "`" + strings.ReplaceAll(field.Name, "`", "``") + "`"
			}
			if spelled, ok := spell(field.Type); ok {
				fields = append(fields, field.Name+": "+spelled)
			}
		}
		return "STRUCT<" + strings.Join(fields, ", ") + ">", len(fields) > 0
	default:
		return t.SQL(), true
	}
}

func byName(a, b types.Field) int { return strings.Compare(a.Name, b.Name) }
