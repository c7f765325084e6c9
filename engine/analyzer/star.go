package analyzer

import (
	"cmp"
	"slices"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// expandStar returns the bound items that a star stands for.
func (b *binder) expandStar(star *plan.Star) ([]item, error) {
	items, err := b.starItems(star)
	if err == nil && len(star.Except) > 0 {
		items, err = b.except(items, star.Except)
	}

	if err == nil && star.Pattern != "" {
		items, err = b.matching(items, star.Pattern)
	}

	b.work += len(items)
	return items, placed(cmp.Or(err, b.checkWork()), star.Pos)
}

func (b *binder) starItems(star *plan.Star) ([]item, error) {
	if star.Of != nil {
		return b.starOf(star)
	}
	if len(star.Qualifier) == 0 {
		return itemsOf(b.input.fields), nil
	}

	if fields := b.input.qualifiedBy(star.Qualifier); len(fields) > 0 {
		return itemsOf(fields), nil
	}

	if b.outer != nil {
		if fields := b.outer.binder.input.qualifiedBy(star.Qualifier); len(fields) > 0 {
			return each(fields, func(f field) (item, error) {
				return item{expr: b.correlate(f.column), name: f.name}, f.check()
			})
		}
	}

	switch base, err := b.bindName(&plan.Name{Parts: star.Qualifier}); {
	case errs.UnresolvedColumn.Matches(err):
		return nil, errs.CannotExpandStar.New("There is no table or struct %s to take the columns of.%s",
			quote(star.Qualifier...), suggest(star.Qualifier[0], b.input.qualifiers()))
	case err != nil:
		return nil, err
	default:
		return b.fieldItems(base, star.Qualifier)
	}
}

// matching keeps the items whose whole names match a regular expression, in any case.
func (s *session) matching(items []item, pattern string) ([]item, error) {
	var kept []item
	for _, it := range items {
		test, err := s.call(errs.Pos{}, "rlike", text(it.name), text(`(?i)\A(?:`+pattern+`)\z`))
		if err != nil {
			return nil, err
		}

		matches, err := s.evaluate(test)
		if err != nil {
			return nil, err
		}
		if matches.Value == true {
			kept = append(kept, it)
		}
	}
	return kept, nil
}

func (r *relation) qualifiedBy(qualifier []string) []field {
	if len(qualifier) != 1 {
		return nil
	}
	return slices.DeleteFunc(slices.Concat(r.hidden, r.fields), func(f field) bool {
		return !strings.EqualFold(f.qualifier, qualifier[0])
	})
}

func (r *relation) qualifiers() []string {
	var names []string
	for _, f := range r.fields {
		if f.qualifier != "" {
			names = append(names, f.qualifier)
		}
	}
	return slices.Compact(names)
}

func itemsOf(fields []field) []item {
	items := make([]item, len(fields))
	for i, f := range fields {
		items[i] = item{expr: f.column, name: f.name, qualifier: f.qualifier}
	}
	return items
}

// fieldItems returns an item for each field of a struct.
func (s *session) fieldItems(base plan.Expr, name []string) ([]item, error) {
	t := base.Type()
	if t.ID != types.StructID {
		return nil, errs.CannotExpandStar.New("%s is %s, and only a struct has fields to take.", quote(name...), t.SQL())
	}

	items := make([]item, len(t.Fields))
	for i, f := range t.Fields {
		e, err := s.fieldAt(base, i)
		if err != nil {
			return nil, err
		}
		items[i] = item{expr: e, name: f.Name}
	}
	return items, nil
}

// except leaves out the items that the paths name. A longer path rebuilds a struct without that field.
func (s *session) except(items []item, paths [][]string) ([]item, error) {
	// The items stand in as columns, so that a path resolves as any name does.
	candidates, position := &relation{}, map[*plan.Column]int{}
	for i, it := range items {
		column := &plan.Column{}
		candidates.fields, position[column] = append(candidates.fields, field{column, it.name, it.qualifier}), i
	}

	removed := map[int][][]string{}
	for _, path := range paths {
		found, rest, err := candidates.find(path)
		if err != nil {
			return nil, err
		}
		if found == nil {
			return nil, errs.UnresolvedColumn.Sub("WITH_SUGGESTION").New("There is no column %s to leave out.%s",
				quote(path...), suggestField(path[len(path)-1], candidates.fields))
		}
		removed[position[found.column]] = append(removed[position[found.column]], rest)
	}

	var kept []item
	for i, it := range items {
		inner := removed[i]
		whole := slices.ContainsFunc(inner, func(rest []string) bool { return len(rest) == 0 })

		switch {
		case whole && len(inner) > 1:
			return nil, errs.ExceptOverlap.New("EXCEPT names %s more than once.", quote(it.name))
		case whole:
			continue
		case len(inner) > 0:
			e, err := s.exceptFields(it, inner)
			if err != nil {
				return nil, err
			}
			it = item{expr: e, name: it.name}
		}
		kept = append(kept, it)
	}
	return kept, nil
}

func (s *session) exceptFields(structure item, paths [][]string) (plan.Expr, error) {
	if t := structure.expr.Type(); t.ID != types.StructID {
		return nil, errs.InvalidExtractBase.New("%s is %s, which has no fields.", quote(structure.name), t.SQL())
	}
	for _, path := range paths {
		if _, err := fieldIndex(structure.expr.Type(), path[0]); err != nil {
			return nil, err
		}
	}

	fields, err := s.fieldItems(structure.expr, nil)
	if err != nil {
		return nil, err
	}
	if fields, err = s.except(fields, paths); err != nil {
		return nil, err
	}
	return s.structOf(fields, errs.Pos{})
}
