package record

import (
	"encoding/json"
	"regexp"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/sql"
	"fuseline/engine/types"
)

// PlainName matches a name that needs no quotes.
var PlainName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// ResolveSchema makes a constant of a call's second argument, and returns the type that it describes.
func ResolveSchema(r *function.Resolver, call *plan.Call) (*types.Type, error) {
	literal, err := r.Constant(call, 1)
	if err != nil || literal.T.ID != types.StringID || literal.Value == nil {
		return nil, errs.InvalidSchema.Sub("NON_STRING_LITERAL").New("The schema of `%s` must be a constant string.", call.Name)
	}
	return parseSchema(literal.Value.(string))
}

// ResolveSample returns the constant text that a call infers a schema from.
func ResolveSample(r *function.Resolver, call *plan.Call) (string, error) {
	switch literal, err := r.Constant(call, 0); {
	case err != nil:
		return "", err
	case literal.Value == nil:
		return "", errs.TypeMismatch.Sub("UNEXPECTED_NULL").New("The text of `%s` must not be NULL.", call.Name)
	case literal.T.ID != types.StringID:
		return "", function.WrongType(call, 0, "STRING")
	default:
		return literal.Value.(string), nil
	}
}

// parseSchema reads a type or a list of fields in DDL, or a type in the JSON that Spark writes for one.
func parseSchema(text string) (*types.Type, error) {
	if strings.HasPrefix(strings.TrimSpace(text), "{") {
		var described any
		if err := json.Unmarshal([]byte(text), &described); err != nil {
			return nil, errs.Syntax.New("The schema is neither DDL nor JSON: %w.", err)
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
	case PlainName.MatchString(text):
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
		return nil, errs.Syntax.New("%.100v is no type in the schema's JSON.", described)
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
