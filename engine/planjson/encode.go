package planjson

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"

	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// Encode writes an unresolved plan as a document with a line for each entry. What is shared is written once. Positions
// in SQL text are left out.
func Encode(root plan.Node) ([]byte, error) {
	e := encoder{indexes: map[any]int{}}
	fmt.Fprintf(&e.document, `{"version":%d,"nodes":[`, Version)

	if e.entry(root); e.err != nil {
		return nil, e.err
	}
	return append(e.document.Bytes(), "\n]}\n"...), nil
}

// encoder keeps an error and goes on, since nothing that follows depends on what failed.
type encoder struct {
	document bytes.Buffer
	indexes  map[any]int // of the entries written so far
	err      error
}

// entry writes a node or an expression after all that it refers to, and returns its index.
func (e *encoder) entry(pointer any) int {
	if index, written := e.indexes[pointer]; written {
		return index
	}

	op := opsByType[reflect.TypeOf(pointer)]
	if op == nil {
		e.err = errs.InvalidPlan.New("The JSON form is for unresolved plans, and has no place for a %T.", pointer)
		return 0
	}
	line := e.appendFields([]byte(`{"op":"`+op.name+`"`), op, reflect.ValueOf(pointer).Elem())

	index := len(e.indexes)
	if e.indexes[pointer] = index; index > 0 {
		e.document.WriteByte(',')
	}
	e.document.WriteByte('\n')
	e.document.Write(line)
	return index
}

// appendFields finishes an object that has been opened.
func (e *encoder) appendFields(text []byte, s *shape, parent reflect.Value) []byte {
	for _, f := range s.fields {
		value, err := parent.FieldByIndexErr(f.path)
		if err != nil || f.optional && f.isDefault(value, parent) {
			continue
		}

		if text[len(text)-1] != '{' {
			text = append(text, ',')
		}
		text = append(strconv.AppendQuote(text, f.name), ':')

		if value.Type() == boxedType {
			literal := parent.Addr().Interface().(*plan.Literal)
			text = e.appendJSON(text, encodeValue(literal.Value, literal.T))
		} else {
			text = e.appendValue(text, value)
		}
	}
	return append(text, '}')
}

// isDefault reports whether the decoder would give the same without the field. A name behind a pointer is written even
// if it is empty, because it is what makes the pointer.
func (f *field) isDefault(value, parent reflect.Value) bool {
	if f.fallback != nil {
		return value.Interface() == f.fallback(parent.Addr().Interface())
	}
	behindPointer := len(f.path) > 1 && parent.Field(f.path[0]).Kind() == reflect.Pointer
	return value.IsZero() && (!behindPointer || value.Kind() != reflect.String)
}

func (e *encoder) appendValue(text []byte, value reflect.Value) []byte {
	switch t := value.Type(); {
	case t.Kind() == reflect.Struct:
		return e.appendFields(append(text, '{'), partsByType[t], value)
	case t.Kind() == reflect.Pointer && value.IsNil():
		return append(text, "null"...)
	case t.Kind() == reflect.Pointer && t != dataType:
		return e.appendValue(text, value.Elem())
	case t.Kind() == reflect.Slice:
		text = append(text, '[')
		for i := range value.Len() {
			if i > 0 {
				text = append(text, ',')
			}
			text = e.appendValue(text, value.Index(i))
		}
		return append(text, ']')
	default:
		return e.appendJSON(text, e.scalar(value))
	}
}

// scalar returns what encoding/json writes in the place of a value.
func (e *encoder) scalar(value reflect.Value) any {
	if value.Kind() == reflect.Interface {
		return e.entry(value.Interface())
	}
	for word, constant := range enumsByType[value.Type()].constants {
		if constant == value.Interface() {
			return word
		}
	}

	switch value := value.Interface().(type) {
	case *types.Type:
		return encodeText(value.String())
	case map[string]string:
		options := map[string]any{}
		for key, option := range value {
			options[key] = encodeText(option)
		}
		return options
	default:
		return encodeValue(value, types.String)
	}
}

// appendJSON leaves < and > as they are, for types and operators to be readable.
func (e *encoder) appendJSON(text []byte, value any) []byte {
	buffer := bytes.NewBuffer(text)
	writer := json.NewEncoder(buffer)
	writer.SetEscapeHTML(false)

	if err := writer.Encode(value); err != nil {
		e.err = errs.InvalidPlan.New("The plan holds a value that JSON cannot: %w.", err)
	}
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))
}
