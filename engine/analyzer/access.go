package analyzer

import (
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

func (b *binder) bindAccess(written, writtenBase, writtenKey plan.Expr, pos errs.Pos) (plan.Expr, error) {
	base, err := b.bind(writtenBase)
	if err != nil {
		return nil, err
	}

	// In ORDER BY, an alias that has no parts gives way to the column that it hides.
	if _, isName := writtenBase.(*plan.Name); isName && !base.Type().IsNested() && b.above && b.input.beneath != nil {
		beneath := *b
		beneath.input = b.input.beneath
		if hidden, err := beneath.bind(writtenBase); err == nil {
			base, b.reached = hidden, true
		}
	}

	key, err := b.bind(writtenKey)
	if err != nil {
		return nil, err
	}

	if _, named := stringLiteral(key); named && base.Type().ID != types.MapID {
		b.note(written, "field")
	}
	return b.access(base, key, pos)
}

// reachInto follows the parts of a name that come after its column.
func (s *session) reachInto(e plan.Expr, parts []string, pos errs.Pos) (plan.Expr, error) {
	for _, part := range parts {
		var err error
		if e, err = s.access(e, text(part), pos); err != nil {
			return nil, err
		}
	}
	return e, nil
}

// access resolves base[key], which is also what base.key means.
func (s *session) access(base, key plan.Expr, pos errs.Pos) (plan.Expr, error) {
	t := base.Type()
	name, named := stringLiteral(key)

	switch {
	case named && t.ID == types.StructID:
		return s.fieldNamed(base, t, name, pos)
	case named && t.ID == types.ArrayID && t.Elem.ID == types.StructID:
		return s.fieldNamed(base, t.Elem, name, pos)
	case t.ID == types.ArrayID || t.ID == types.MapID:
		return s.call(pos, "get_item", base, key)
	case t.ID == types.StructID:
		return nil, errs.InvalidExtractKey.New("A field of a struct is chosen by its name, as a string literal.").At(pos)
	default:
		return nil, errs.InvalidExtractBase.New("Only a struct, an array or a map has parts, and this is %s.", t.SQL()).
			At(pos)
	}
}

func stringLiteral(e plan.Expr) (string, bool) {
	if literal, ok := e.(*plan.Literal); ok && literal.T.ID == types.StringID && literal.Value != nil {
		return literal.Value.(string), true
	}
	return "", false
}

func (s *session) fieldNamed(base plan.Expr, structure *types.Type, name string, pos errs.Pos) (plan.Expr, error) {
	i, err := fieldIndex(structure, name)
	if err != nil {
		return nil, placed(err, pos)
	}
	return s.fieldAt(base, i)
}

func (s *session) fieldAt(base plan.Expr, i int) (plan.Expr, error) {
	return s.call(errs.Pos{}, "get_field", base, integer(i))
}

func fieldIndex(structure *types.Type, name string) (int, error) {
	found := -1
	for i, f := range structure.Fields {
		if strings.EqualFold(f.Name, name) {
			if found >= 0 {
				return 0, errs.AmbiguousField.New("%s has more than one field named %s.", structure.SQL(), quote(name))
			}
			found = i
		}
	}
	if found >= 0 {
		return found, nil
	}

	var names []string
	for _, f := range structure.Fields {
		names = append(names, f.Name)
	}
	return 0, errs.FieldNotFound.New("%s has no field %s.%s", structure.SQL(), quote(name), suggest(name, names))
}

// structOf returns a struct of the given items, which are bound.
func (s *session) structOf(items []item, pos errs.Pos) (plan.Expr, error) {
	args := make([]plan.Expr, 0, 2*len(items))
	for _, it := range items {
		args = append(args, text(it.name), it.expr)
	}
	return s.call(pos, "named_struct", args...)
}
