package analyzer

import (
	"slices"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// This file rebuilds structs: with fields changed, or laid out as another struct's are.

// draft is a value that may be a struct whose fields are being changed.
type draft struct {
	name   string
	value  plan.Expr // as it was before any change
	fields []*draft  // nil until one changes
}

// bindWithField takes a whole chain of changes at once. One at a time, each would repeat all those before it for every
// field.
func (b *binder) bindWithField(last *plan.WithField) (plan.Expr, error) {
	chain := fieldChanges(last)
	base, err := b.bind(chain[0].Base)
	if err != nil {
		return nil, err
	}

	whole := &draft{value: base}
	for _, change := range chain {
		var value plan.Expr
		if change.Value != nil {
			if value, err = b.bind(change.Value); err != nil {
				return nil, err
			}
		}
		if err := b.changeField(whole, change.Path, value); err != nil {
			return nil, err
		}
	}
	return b.finish(whole)
}

// fieldChanges returns a chain of changes, from the first.
func fieldChanges(last *plan.WithField) []*plan.WithField {
	var chain []*plan.WithField
	for change, ok := last, true; ok; change, ok = change.Base.(*plan.WithField) {
		chain = append(chain, change)
	}
	slices.Reverse(chain)
	return chain
}

// changeField sets the field at a path, or leaves it out if the value is nil.
func (s *session) changeField(d *draft, path []string, value plan.Expr) error {
	if err := s.open(d); err != nil {
		return err
	}
	isMeant := func(f *draft) bool { return strings.EqualFold(f.name, path[0]) }

	switch i := slices.IndexFunc(d.fields, isMeant); {
	case len(path) > 1 && i < 0:
		return errs.FieldNotFound.New("%s has no field %s.", d.value.Type().SQL(), quote(path[0]))
	case len(path) > 1 && slices.ContainsFunc(d.fields[i+1:], isMeant):
		return errs.AmbiguousField.New("%s has more than one field named %s.", d.value.Type().SQL(), quote(path[0]))
	case len(path) > 1:
		return s.changeField(d.fields[i], path[1:], value)

	case value == nil:
		if d.fields = slices.DeleteFunc(d.fields, isMeant); len(d.fields) == 0 {
			return errs.DropAllFields.New("Without %s, the struct would have no field left.", quote(path[0]))
		}
	case i < 0:
		d.fields = append(d.fields, &draft{name: path[0], value: value})
	default:
		for i, f := range d.fields {
			if isMeant(f) {
				d.fields[i] = &draft{name: path[0], value: value}
			}
		}
	}
	return nil
}

func (s *session) open(d *draft) error {
	if d.fields != nil {
		return nil
	}
	if t := d.value.Type(); t.ID != types.StructID {
		return errs.TypeMismatch.Sub("UNEXPECTED_INPUT_TYPE").New("Only a struct has fields to change, and this is %s.",
			t.SQL())
	}

	items, err := s.fieldItems(d.value, nil)
	for _, it := range items {
		d.fields = append(d.fields, &draft{name: it.name, value: it.expr})
	}
	return err
}

func (s *session) finish(d *draft) (plan.Expr, error) {
	if d.fields == nil {
		return d.value, nil
	}

	items, err := each(d.fields, func(f *draft) (item, error) {
		e, err := s.finish(f)
		return item{expr: e, name: f.name}, err
	})
	if err != nil {
		return nil, err
	}
	return s.rebuilt(d.value, items)
}

// rebuilt returns a struct of some items, which is NULL where the original is.
func (s *session) rebuilt(original plan.Expr, items []item) (plan.Expr, error) {
	structure, err := s.structOf(items, errs.Pos{})
	if err != nil {
		return nil, err
	}
	return s.call(errs.Pos{}, plan.Case, plan.Test(plan.NotNull, original), structure)
}

// mergedLayout returns a with the fields that only b has added to its structs, at any depth of structs and arrays.
func mergedLayout(a, b *types.Type) *types.Type {
	switch {
	case a.ID == types.VoidID:
		return b
	case a.ID == types.ArrayID && b.ID == types.ArrayID:
		return types.Array(mergedLayout(a.Elem, b.Elem))
	case a.ID != types.StructID || b.ID != types.StructID || a.Equal(b):
		return a
	}

	fields := slices.Clone(a.Fields)
	for _, f := range b.Fields {
		if i := positionOfField(fields, f.Name); i >= 0 {
			fields[i].Type = mergedLayout(fields[i].Type, f.Type)
		} else {
			fields = append(fields, f)
		}
	}
	return types.Struct(fields...)
}

func positionOfField(fields []types.Field, name string) int {
	return slices.IndexFunc(fields, func(f types.Field) bool { return strings.EqualFold(f.Name, name) })
}

// laidOut returns a value whose structs have the fields of a layout, by name and in its order, but their own types.
func (s *session) laidOut(e plan.Expr, layout *types.Type, allowMissing bool) (plan.Expr, error) {
	switch t := e.Type(); {
	case t.ID != layout.ID || t.Equal(layout):
		return e, nil

	case t.ID == types.ArrayID:
		element := &plan.Variable{Name: "element", T: t.Elem}
		body, err := s.laidOut(element, layout.Elem, allowMissing)
		if err != nil || body == plan.Expr(element) {
			return e, err
		}
		return s.call(errs.Pos{}, "transform", e, &plan.Lambda{Params: []*plan.Variable{element}, Body: body})

	case t.ID == types.StructID:
		items, err := each(layout.Fields, func(wanted types.Field) (item, error) {
			if allowMissing && positionOfField(t.Fields, wanted.Name) < 0 {
				return item{expr: plan.Null(wanted.Type), name: wanted.Name}, nil
			}
			value, err := s.fieldNamed(e, t, wanted.Name, errs.Pos{})
			if err == nil {
				value, err = s.laidOut(value, wanted.Type, allowMissing)
			}
			return item{expr: value, name: wanted.Name}, err
		})
		if err != nil {
			return nil, err
		}
		return s.rebuilt(e, items)

	default:
		return e, nil
	}
}

// alignStructs gives the structs of branches whose columns are aligned, in place, the same fields in the same order.
func (s *session) alignStructs(branches []*relation, allowMissing bool) error {
	for i := range branches[0].fields {
		layout := types.Void
		for _, branch := range branches {
			layout = mergedLayout(layout, branch.fields[i].column.T)
		}

		for b, branch := range branches {
			column := branch.fields[i].column
			e, err := s.laidOut(column, layout, allowMissing)
			if err != nil {
				return err
			}
			if e != plan.Expr(column) {
				branches[b] = changed(branch, map[plan.Expr]plan.Expr{column: e})
			}
		}
	}
	return nil
}
