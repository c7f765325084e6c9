package json

import (
	stdjson "encoding/json"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/sql"
	"fuseline/engine/types"
)

// parseSchema reads a type or a list of fields in DDL, or a type in the JSON that Spark writes for one.
func parseSchema(text string) (*types.Type, error) {
	if strings.HasPrefix(strings.TrimSpace(text), "{") {
		var described any
		if err := stdjson.Unmarshal([]byte(text), &described); err != nil {
			return nil, errs.InvalidSchema.Sub("PARSE_ERROR").New("The schema is not JSON: %w.", err)
		}
		return describedType(described)
	}

	t, err := sql.ParseType(text)
	if err == nil {
		return t, nil
	}
	fields, fieldsErr := sql.ParseSchema(text)
	switch {
	case fieldsErr == nil:
		return types.Struct(fields...), nil
	case plainName.MatchString(text):
		return nil, err
	default:
		return nil, fieldsErr
	}
}

func describedType(described any) (*types.Type, error) {
	if name, ok := described.(string); ok {
		return sql.ParseType(name)
	}

	switch parts, _ := described.(map[string]any); parts["type"] {
	case "array":
		element, err := describedType(parts["elementType"])
		if err != nil {
			return nil, err
		}
		return types.Array(element), nil
	case "map":
		key, err := describedType(parts["keyType"])
		if err != nil {
			return nil, err
		}
		value, err := describedType(parts["valueType"])
		if err != nil {
			return nil, err
		}
		return types.Map(key, value), nil
	case "struct":
		fields, _ := parts["fields"].([]any)
		return describedStruct(fields)
	default:
		return nil, errs.InvalidSchema.Sub("PARSE_ERROR").New("%.100v is no type in the schema's JSON.", described)
	}
}

func describedStruct(described []any) (*types.Type, error) {
	fields := make([]types.Field, len(described))
	for i, field := range described {
		parts, _ := field.(map[string]any)
		t, err := describedType(parts["type"])
		if err != nil {
			return nil, err
		}

		name, _ := parts["name"].(string)
		fields[i] = types.Field{Name: name, Type: t}
	}
	return types.Struct(fields...), nil
}
