package planjson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/sql"
	"fuseline/engine/types"
)

// Decode reads a document. An entry that several others refer to becomes one node or expression with several parents.
func Decode(document []byte) (plan.Node, error) {
	texts, err := entryTexts(document)
	if err != nil {
		return nil, err
	}

	d := decoder{types: map[string]*types.Type{}, functions: map[string]*plan.HostFunction{}}
	stream := json.NewDecoder(bytes.NewReader(texts))
	stream.UseNumber()

	// The whole document has been checked as JSON, so reading it again cannot fail.
	for _, _ = stream.Token(); stream.More(); {
		var source any
		_ = stream.Decode(&source)
		if err := d.add(source); err != nil {
			return nil, err
		}
	}

	if len(d.entries) > 0 {
		if root, ok := d.entries[len(d.entries)-1].value.(plan.Node); ok {
			return root, nil
		}
	}
	return nil, errs.InvalidPlan.New("The last of a plan's nodes must be a relation or a statement.")
}

// entryTexts checks what surrounds the entries, and returns their JSON array.
func entryTexts(document []byte) ([]byte, error) {
	if len(document) > MaxText {
		return nil, errs.LimitExceeded.New("The plan has %d bytes, and the limit is %d.", len(document), MaxText)
	}
	if !utf8.Valid(document) {
		return nil, errs.InvalidPlan.New("The plan is not valid UTF-8.")
	}

	var top map[string]json.RawMessage
	err := json.Unmarshal(document, &top)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, errs.InvalidPlan.New("The plan is not valid JSON: %w, at byte %d.", err, syntax.Offset)
	}

	switch version := string(top["version"]); {
	case version == "":
		return nil, errs.InvalidPlan.New(`A plan is a JSON object with the fields "version" and "nodes".`)
	case version != strconv.Itoa(Version):
		return nil, errs.InvalidPlan.New("The plan has version %.20s, and this library reads %d.", version, Version)
	case !bytes.HasPrefix(top["nodes"], []byte("[")):
		return nil, errs.InvalidPlan.New(`A plan needs the field "nodes", which is a list.`)
	}

	for _, name := range slices.Sorted(maps.Keys(top)) {
		if name != "version" && name != "nodes" {
			return nil, errs.InvalidPlan.New("A plan has no field %.60q.", name)
		}
	}
	return top["nodes"], nil
}

type decoder struct {
	entries []*entry
	current entry // grows with each reference

	types     map[string]*types.Type
	functions map[string]*plan.HostFunction
}

type entry struct {
	op          string
	value       any // a plan.Node or a plan.Expr
	size, depth int

	// Of the nodes that it refers to, the first, and the depth that the others give it.
	first       *entry
	othersDepth int

	continued bool // a later entry has taken over its operands
}

func (d *decoder) add(source any) error {
	index := len(d.entries)

	object, _ := source.(map[string]any)
	name, named := object["op"].(string)
	op := opsByName[name]
	switch {
	case !named:
		return errs.InvalidPlan.New(`Node %d is not an object with the string field "op".`, index)
	case op == nil:
		return errs.InvalidPlan.New("Node %d has the unknown op %.60q.", index, name)
	}
	delete(object, "op")

	d.current = entry{op: name, size: 1, depth: 1}
	value := reflect.New(op.of)
	err := d.object(op, object, value.Elem())
	if err == nil {
		d.current.value, err = d.complete(value.Interface())
		d.flatten()
	}

	var place *fieldError
	switch {
	case errors.As(err, &place):
		return errs.InvalidPlan.New("Node %d (%s), field %s: %v.", index, name, place.path(), place.cause)
	case err != nil:
		return err
	case d.current.depth > MaxDepth:
		return errs.LimitExceeded.New("Node %d (%s) is more than %d references deep.", index, name, MaxDepth)
	case d.current.size > MaxSize:
		return errs.LimitExceeded.New(
			"Node %d (%s) stands for more than %d nodes with all sharing written out.", index, name, MaxSize)
	}

	d.entries = append(d.entries, new(d.current))
	return nil
}

// complete turns a decoded struct into what the plan holds. An error in SQL keeps its own condition and position.
func (d *decoder) complete(value any) (any, error) {
	const bytesPerEntry = 16 // about what SQL takes to say as much as one entry

	switch value := value.(type) {
	case *queryText:
		d.current.size += len(value.Text) / bytesPerEntry
		return sql.Parse(value.Text)
	case *exprText:
		d.current.size += len(value.Text) / bytesPerEntry
		return sql.ParseExpr(value.Text)
	case *windowed:
		return value.merged()
	case *plan.Detour:
		return value, d.declare(value)
	default:
		return value, nil
	}
}

// declare gives all the calls of a host function one description, since that is how they are known to be the same.
func (d *decoder) declare(detour *plan.Detour) error {
	first, known := d.functions[detour.Function.Name]
	if !known {
		d.functions[detour.Function.Name] = detour.Function
		return nil
	}

	same := reflect.DeepEqual(first, detour.Function)
	detour.Function = first
	return must(same, "name", "an earlier detour declares this function differently")
}

func (d *decoder) object(s *shape, object map[string]any, into reflect.Value) error {
	var unknown []string
	for name := range object {
		if s.field(name) == nil {
			unknown = append(unknown, name)
		}
	}
	if unknown != nil {
		name := fmt.Sprintf("%.60s", slices.Min(unknown))
		return within(name, fmt.Errorf("there is no such field, only %s", s.names()))
	}

	for i := range s.fields {
		if err := d.field(&s.fields[i], object, into); err != nil {
			return within(s.fields[i].name, err)
		}
	}
	return s.check(into.Addr().Interface())
}

func (s *shape) names() string {
	names := make([]string, len(s.fields))
	for i, f := range s.fields {
		names[i] = f.name
	}
	return strings.Join(names, ", ")
}

func (d *decoder) field(f *field, object map[string]any, into reflect.Value) (err error) {
	source, present := object[f.name]
	switch {
	case !present && !f.optional:
		return errors.New("it is missing")
	case source == nil && f.optional:
		if f.fallback != nil {
			f.place(into).Set(reflect.ValueOf(f.fallback(into.Addr().Interface())))
		}
		return nil
	}

	switch parent := into.Addr().Interface().(type) {
	case *plan.Literal:
		if f.name == "value" {
			parent.Value, err = decodeValue(source, parent.T)
			return err
		}
	case *plan.Name, *plan.Star:
		if f.name == "of" {
			defer func(before entry) { d.current = before }(d.current) // It only points: nothing is visited through it.
		}
	}

	if err := d.value(source, f.place(into)); err != nil {
		return err
	}
	if f.nonEmpty && f.place(into).Len() == 0 {
		return errors.New("it must not be empty")
	}
	return nil
}

// value decodes by the Go type of the place that it fills.
func (d *decoder) value(source any, into reflect.Value) error {
	t := into.Type()
	switch t.Kind() {
	case reflect.Slice:
		return d.list(source, into)
	case reflect.Map:
		return d.mapping(source, into)
	case reflect.Struct:
		object, ok := source.(map[string]any)
		if !ok {
			return unexpected(source, "an object")
		}
		return d.object(partsByType[t], object, into)
	case reflect.Pointer:
		if t != dataType {
			into.Set(reflect.New(t.Elem()))
			return d.value(source, into.Elem())
		}
	}

	value, err := d.scalar(source, t)
	if err == nil {
		into.Set(reflect.ValueOf(value))
	}
	return err
}

func (d *decoder) list(source any, into reflect.Value) error {
	elements, ok := source.([]any)
	if !ok {
		return unexpected(source, "a list")
	}

	into.Grow(len(elements))
	into.SetLen(len(elements))
	for i, element := range elements {
		if anyType := element == nil && into.Type() == dataTypes; anyType {
			continue
		}
		if err := d.value(element, into.Index(i)); err != nil {
			return atIndex(i, err)
		}
	}
	return nil
}

func (d *decoder) mapping(source any, into reflect.Value) error {
	object, ok := source.(map[string]any)
	if !ok {
		return unexpected(source, "an object")
	}

	options := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		value, err := decodeText(object[key])
		if err != nil {
			return within(key, err)
		}
		options[key] = value
	}
	into.Set(reflect.ValueOf(options))
	return nil
}

func (d *decoder) scalar(source any, t reflect.Type) (any, error) {
	if enum, ok := enumsByType[t]; ok {
		word, _ := source.(string)
		if constant, ok := enum.constants[word]; ok {
			return constant, nil
		}
		return nil, unexpected(source, "one of "+strings.Join(slices.Sorted(maps.Keys(enum.constants)), ", "))
	}

	switch t.Kind() {
	case reflect.Interface:
		return d.reference(source, t)
	case reflect.Pointer:
		return d.dataType(source)
	case reflect.Int:
		return decodeCount(source)
	case reflect.Int64:
		return decodeInteger(source, 64)
	case reflect.Float64:
		return decodeFloat(source, 64)
	case reflect.Bool:
		return decodeBool(source)
	default:
		return decodeText(source)
	}
}

func (d *decoder) reference(source any, want reflect.Type) (any, error) {
	index, err := decodeCount(source)
	if err != nil || index >= len(d.entries) {
		return nil, unexpected(source, "the index of an earlier node")
	}

	target := d.entries[index]
	_, isExpr := target.value.(plan.Expr)
	switch _, isStatement := target.value.(plan.Statement); {
	case want == exprType && !isExpr:
		return nil, fmt.Errorf("node %d (%s) is not an expression", index, target.op)
	case want == nodeType && (isExpr || isStatement):
		return nil, fmt.Errorf("node %d (%s) is not a relation", index, target.op)
	}

	d.current.size += target.size
	d.current.depth = max(d.current.depth, target.depth+1)
	if d.current.first == nil {
		d.current.first = target
	} else {
		d.current.othersDepth = max(d.current.othersDepth, target.depth+1)
	}
	return target.value, nil
}

func (d *decoder) dataType(source any) (*types.Type, error) {
	text, err := decodeText(source)
	if err != nil || d.types[text] != nil {
		return d.types[text], err
	}

	if d.types[text], err = sql.ParseType(text); err != nil {
		return nil, fmt.Errorf("%.60q is not a type (%s)", text, errs.From(err).Message)
	}
	return d.types[text], nil
}

// fieldError is a fault in an entry, and the way to it.
type fieldError struct {
	steps []string // innermost first
	cause error
}

func (e *fieldError) Error() string { return e.path() + ": " + e.cause.Error() }

func (e *fieldError) path() string {
	var path strings.Builder
	for _, step := range slices.Backward(e.steps) {
		path.WriteString(step)
	}
	return strings.TrimPrefix(path.String(), ".")
}

func within(name string, err error) error { return under("."+name, err) }

func atIndex(index int, err error) error { return under("["+strconv.Itoa(index)+"]", err) }

func under(step string, err error) error {
	place, ok := errors.AsType[*fieldError](err)
	if !ok {
		place = &fieldError{cause: err}
	}
	place.steps = append(place.steps, step)
	return place
}

func unexpected(source any, want string) error {
	found, _ := json.Marshal(source)
	return fmt.Errorf("expected %s, found %.60s", want, found)
}
