package analyzer

import (
	"slices"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/plan"
)

// withColumns is a select list of the input's fields, some replaced and some added.
func (s *scope) withColumns(n *plan.WithColumns, input *relation) (*relation, error) {
	if result, err := s.extendRun(n, input); result != nil || err != nil {
		return result, err
	}

	k := s.newBlock(input)
	k.items = itemsOf(input.fields)
	s.work += len(k.items) / 16

	seen := map[string]bool{}
	for _, given := range n.Items {
		name := given.As.Name
		if seen[strings.ToLower(name)] {
			return nil, errs.ColumnExists.New("The column %s is given twice.", quote(name))
		}
		seen[strings.ToLower(name)] = true

		it, replaced := item{written: given.Expr, name: name, aliased: true, names: []string{name}}, false
		input.named(name, func(i int) { k.items[i], replaced = it, true })
		if !replaced && n.Existing {
			return nil, s.binder(input, inOperator).unresolved(&plan.Name{Parts: []string{name}})
		} else if !replaced {
			k.items = append(k.items, it)
		}
	}

	result, err := k.resolve(&plan.Select{RowByRow: n.Existing})
	if err != nil {
		return nil, err
	}
	for _, given := range n.Items {
		if found, _ := result.only("", given.As.Name); found != nil && err == nil {
			err = verify(given.As.T, found.column.T, found.name)
		}
	}

	result.run = continued(input, result)
	return result, err
}

func (s *scope) drop(n *plan.Drop, input *relation) (*relation, error) {
	var unwanted []field
	for _, name := range n.Names {
		input.named(name, func(i int) { unwanted = append(unwanted, input.fields[i]) })
	}

	columns := plan.ColumnSet{}
	for _, written := range n.Columns {
		e, err := s.binder(input, inOperator).bind(written)
		if err != nil && !errs.UnresolvedColumn.Matches(err) {
			return nil, err
		}
		if column, ok := e.(*plan.Column); ok {
			columns[column.ID] = true
		}
	}

	fields := slices.DeleteFunc(without(input.fields, unwanted), func(f field) bool { return columns[f.column.ID] })
	return &relation{node: input.node, fields: fields, beneath: input}, nil
}

func rename(n *plan.Rename, input *relation) *relation {
	fields := slices.Clone(input.fields)
	for _, renaming := range n.Renames {
		for i, f := range fields {
			if strings.EqualFold(f.name, renaming.From) {
				fields[i] = field{column: f.column, name: renaming.To}
			}
		}
	}
	return &relation{node: input.node, fields: fields, beneath: input}
}

// deduplicate groups by the named fields, and takes the others from the first row of each group.
func (s *scope) deduplicate(n *plan.Deduplicate, input *relation) (*relation, error) {
	if len(n.Names) == 0 {
		return s.distinct(input)
	}

	keys := &relation{}
	for _, name := range n.Names {
		before := len(keys.fields)
		input.named(name, func(i int) { keys.fields = append(keys.fields, input.fields[i]) })
		if len(keys.fields) == before {
			return nil, errs.UnresolvedAmongFields.New("There is no column %s.%s", quote(name), suggestField(name, input.fields))
		}
	}
	if err := checkSetElements(keys); err != nil {
		return nil, err
	}

	g := s.newGrouping(input)
	g.activate()
	for _, key := range keys.fields {
		g.addKey(key.column, key.name)
	}

	fields, err := each(input.fields, func(f field) (field, error) {
		if g.keys.find(f.column) != nil || !f.supported() {
			return f, nil
		}
		first, err := g.measure(plan.Measure{Call: plan.Call{Name: "first", Args: []plan.Expr{f.column}}})
		return field{first, f.name, f.qualifier}, err
	})
	return &relation{node: g.node, fields: fields}, err
}
