package planjson

import (
	"reflect"
	"slices"
	"strings"

	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// shape ties a kind of JSON object to a struct.
type shape struct {
	name   string
	of     reflect.Type
	fields []field

	// check, given a pointer to the struct, tests what the types of the fields cannot say.
	check func(any) error
}

type field struct {
	name               string
	path               []int // through structs and pointers to them
	optional, nonEmpty bool

	// fallback, given a pointer to the struct with the fields before this one set, returns the value that stands for an
	// absent field. Without one that is the zero value.
	fallback func(any) any
}

func shapeOf[T any](name, fields string, checks ...func(*T) error) *shape {
	s := &shape{name: name, of: reflect.TypeFor[T]()}
	for spec := range strings.FieldsSeq(fields) {
		s.fields = append(s.fields, fieldOf(s.of, spec))
	}

	s.check = func(pointer any) error {
		for _, check := range checks {
			if err := check(pointer.(*T)); err != nil {
				return err
			}
		}
		return nil
	}
	return s
}

func fieldOf(t reflect.Type, spec string) field {
	marked, path, _ := strings.Cut(spec, "=")

	f := field{name: strings.TrimRight(marked, "?+")}
	f.optional, f.nonEmpty = strings.HasSuffix(marked, "?"), strings.HasSuffix(marked, "+")
	if path == "" {
		for word := range strings.SplitSeq(f.name, "_") {
			path += strings.ToUpper(word[:1]) + word[1:]
		}
	}

	for step := range strings.SplitSeq(path, ".") {
		if t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		member, _ := t.FieldByName(step)
		f.path, t = append(f.path, member.Index...), member.Type
	}
	return f
}

func (s *shape) withDefault(name string, fallback func(any) any) *shape {
	s.field(name).fallback = fallback
	return s
}

func (s *shape) field(name string) *field {
	if i := slices.IndexFunc(s.fields, func(f field) bool { return f.name == name }); i >= 0 {
		return &s.fields[i]
	}
	return nil
}

// place returns the field in a struct, and makes any struct on the way that is still a nil pointer.
func (f *field) place(v reflect.Value) reflect.Value {
	for _, index := range f.path {
		if v.Kind() == reflect.Pointer {
			if v.IsNil() {
				v.Set(reflect.New(v.Type().Elem()))
			}
			v = v.Elem()
		}
		v = v.Field(index)
	}
	return v
}

// enum ties words to the constants of one type.
type enum struct {
	of        reflect.Type
	constants map[string]any
}

func enumOf[T any](constants map[string]T) enum {
	e := enum{reflect.TypeFor[T](), map[string]any{}}
	for word, constant := range constants {
		e.constants[word] = constant
	}
	return e
}

// The Go types that have a JSON form of their own.
var (
	nodeType  = reflect.TypeFor[plan.Node]()
	exprType  = reflect.TypeFor[plan.Expr]()
	dataType  = reflect.TypeFor[*types.Type]()
	dataTypes = reflect.TypeFor[[]*types.Type]()
	boxedType = reflect.TypeFor[any]()
)

var (
	opsByName   = indexBy(ops, func(s *shape) string { return s.name })
	opsByType   = indexBy(ops, func(s *shape) reflect.Type { return reflect.PointerTo(s.of) })
	partsByType = indexBy(parts, func(s *shape) reflect.Type { return s.of })
	enumsByType = indexBy(enums, func(e enum) reflect.Type { return e.of })
)

func indexBy[K comparable, V any](values []V, key func(V) K) map[K]V {
	index := map[K]V{}
	for _, value := range values {
		index[key(value)] = value
	}
	return index
}
