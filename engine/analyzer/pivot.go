package analyzer

import (
	"slices"
	"strings"

	"fuseline/engine/coerce"
	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// pivot lowers to one aggregate, in which each measure is filtered by one value of the key.
func (s *scope) pivot(n *plan.Pivot, input *relation) (*relation, error) {
	k := s.newBlock(input)
	key, err := s.binder(input, inOperator).bind(n.Key)
	if err != nil {
		return nil, err
	}
	if key.Type().Find(types.MapID) != nil {
		return nil, errs.IncomparablePivotColumn.New("PIVOT cannot compare values of type %s.", key.Type().SQL()).At(n.Pos)
	}

	aggregates, used, err := s.surveyAggregates(n, input)
	if err != nil {
		return nil, placed(err, n.Pos)
	}

	used.AddUsed(key)
	if err := k.pivotKeys(n, used); err != nil {
		return nil, err
	}

	for _, value := range n.Values {
		if err := k.pivotValue(key, value, aggregates); err != nil {
			return nil, placed(err, n.Pos)
		}
	}

	k.grouping.restriction = nil
	result, err := k.build(nil)
	if err != nil {
		return nil, placed(err, n.Pos)
	}
	return &relation{node: result.node, fields: result.fields}, nil
}

// surveyAggregates binds the aggregates of a pivot once, on the side, to learn their names, types and columns.
func (s *scope) surveyAggregates(n *plan.Pivot, input *relation) ([]item, plan.ColumnSet, error) {
	trial := s.newBlock(input)
	if err := trial.listItems(n.Aggregates); err != nil {
		return nil, nil, err
	}
	trial.grouping.activate()

	b := trial.binder(inOperator)
	for i := range trial.items {
		it := &trial.items[i]
		if it.written == nil {
			return nil, nil, outOfPlace(&plan.Star{})
		}
		if err := b.bindNamed(it); err != nil {
			return nil, nil, err
		}
		if _, stray := trial.grouping.lift(it.expr); stray != nil {
			return nil, nil, errs.PivotNeedsAggregate.New("PIVOT can use %s only inside an aggregate function.",
				quote(stray.Name))
		}
	}

	used := plan.ColumnSet{}
	for _, slot := range trial.grouping.node.Exprs() {
		used.AddUsed(*slot)
	}
	return trial.items, used, nil
}

func (k *block) pivotKeys(n *plan.Pivot, used plan.ColumnSet) error {
	if n.Grouped {
		if err := k.listItems(n.GroupBy); err != nil {
			return err
		}
	} else {
		k.items = itemsOf(k.input.fieldsOutside(used))
	}

	k.grouping.activate()
	b := k.binder(inGroupBy)
	for i := range k.items {
		if _, err := k.bindKey(b, integer(i+1)); err != nil {
			return err
		}
		if err := k.bindItem(b, k.items[i]); err != nil {
			return err
		}
	}
	return nil
}

func (r *relation) fieldsOutside(columns plan.ColumnSet) []field {
	return slices.DeleteFunc(slices.Clone(r.fields), func(f field) bool { return columns[f.column.ID] })
}

func (k *block) pivotValue(key, written plan.Expr, aggregates []item) error {
	value, label, err := k.pivotConstant(written, key.Type())
	if err != nil {
		return err
	}
	if k.grouping.restriction, err = k.call(errs.Pos{}, plan.NullEq, key, value); err != nil {
		return err
	}

	// Spark pivots numbers and booleans in a way of its own, in which a value without rows gives NULL even for count.
	nullIfAbsent := !slices.ContainsFunc(aggregates, func(it item) bool {
		return !it.expr.Type().IsNumeric() && it.expr.Type().ID != types.BooleanID
	})

	b := k.binder(inOperator)
	b.block = nil
	for _, it := range aggregates {
		written := it.written
		if nullIfAbsent {
			rows := &plan.Function{Name: "count", Args: []plan.Expr{&plan.Star{}}}
			present := &plan.Call{Name: plan.Gt, Args: []plan.Expr{rows, bigint(0)}}
			written = &plan.Call{Name: plan.Case, Args: []plan.Expr{present, written}}
		} else {
			written = plan.Rewrite(written, skipNullsAtEnds)
		}

		output := item{name: label, aliased: true}
		if len(aggregates) > 1 {
			output.name += "_" + it.name
		}
		if output.expr, err = b.bind(written); err != nil {
			return err
		}
		if err := k.bindItem(b, output); err != nil {
			return err
		}
	}
	return nil
}

// skipNullsAtEnds makes first and last ignore NULLs, as they do in Spark's other way of pivoting.
func skipNullsAtEnds(e plan.Expr) plan.Expr {
	f, ok := e.(*plan.Function)
	if !ok || len(f.Args) == 0 || !slices.Contains([]string{"first", "first_value", "last", "last_value"}, f.Name) {
		return e
	}

	skipping := *f
	skipping.Args, skipping.IgnoreNulls = f.Args[:1], true
	return &skipping
}

// pivotConstant returns a value of a pivot as the key's type, and the name that it gives to columns.
func (k *block) pivotConstant(written plan.Expr, t *types.Type) (value *plan.Literal, label string, err error) {
	e, err := k.scope.binder(k.input, inConstant).bind(written)
	if err != nil {
		return nil, "", err
	}

	value, err = k.evaluateAs(e, t)
	switch {
	case errs.TypeMismatch.Matches(err):
		return nil, "", errs.PivotValueMismatch.New("A value of PIVOT is %s, but its column is %s.", e.Type().SQL(), t.SQL())
	case err != nil:
		return nil, "", err
	case value == nil:
		return nil, "", errs.NonLiteralPivotValue.New("The values of PIVOT must be constants.")
	}

	if named, ok := written.(*plan.Alias); ok {
		return value, named.Name, nil
	}
	shown, err := k.evaluateAs(e, types.String)
	if err != nil {
		return nil, "", err
	}
	if label, ok := stringLiteral(shown); ok {
		return value, label, nil
	}
	return value, "null", nil
}

func (s *scope) unpivot(n *plan.Unpivot, input *relation) (*relation, error) {
	rows, used, err := s.unpivotRows(n, input)
	if err != nil {
		return nil, placed(err, n.Pos)
	}

	return s.expandRows(n, &relation{node: input.node, fields: input.fieldsOutside(used)}, rows)
}

// melt is an unpivot of single columns, which says what it keeps.
func (s *scope) melt(n *plan.Melt, input *relation) (*relation, error) {
	k := s.newBlock(input)
	if err := k.listItems(n.Ids); err != nil {
		return nil, err
	}
	ids := len(k.items)

	values := n.Values
	if len(values) == 0 {
		values = []plan.Expr{&plan.Star{}}
	}
	if err := k.listItems(slices.Concat(n.Ids, values)); err != nil {
		return nil, err
	}
	both, err := k.resolve(&plan.Select{})
	if err != nil {
		return nil, err
	}
	if len(both.fields) != len(k.items) {
		return nil, errs.UnsupportedFeature.New("A function that gives several columns cannot be unpivoted.")
	}

	used := plan.ColumnSet{}
	if len(n.Values) == 0 {
		for _, id := range k.outputs[:ids] {
			used.AddUsed(id.expr)
		}
	}

	var rows [][]plan.Expr
	for _, f := range (&relation{fields: both.fields[ids:]}).fieldsOutside(used) {
		if err := f.check(); err != nil {
			return nil, err
		}
		rows = append(rows, []plan.Expr{text(f.name), f.column})
	}
	if len(rows) == 0 {
		return nil, errs.UnpivotNeedsValues.New("There is no column left to take values from.")
	}

	shape := &plan.Unpivot{NameColumn: n.NameColumn, ValueColumns: []string{n.ValueColumn}, IncludeNulls: true}
	return s.expandRows(shape, &relation{node: both.node, fields: both.fields[:ids]}, rows)
}

// expandRows gives each row of a relation once for each label and its values.
func (s *scope) expandRows(n *plan.Unpivot, kept *relation, rows [][]plan.Expr) (*relation, error) {
	ids, err := kept.columns()
	if err != nil {
		return nil, placed(err, n.Pos)
	}

	label := plan.NewColumn(n.NameColumn, types.String)
	node := &plan.Expand{Input: kept.node, Columns: append(freshColumns(kept.fields), label)}

	var present []plan.Expr
	for i, name := range n.ValueColumns {
		column, err := s.unpivotColumn(rows, i+1, name)
		if err != nil {
			return nil, placed(err, n.Pos)
		}
		node.Columns, present = append(node.Columns, column), append(present, plan.Test(plan.NotNull, column))
	}
	for _, row := range rows {
		node.Projections = append(node.Projections, append(plan.Refs(ids), row...))
	}
	s.work += len(rows) * len(node.Columns)

	result := relationOf(node, "")
	switch {
	case n.IncludeNulls:
	case len(present) == 1:
		result.node = &plan.Filter{Input: node, Condition: present[0]}
	default:
		result.node = &plan.Filter{Input: node, Condition: plan.Test(plan.Or, present...)}
	}
	return result, nil
}

// unpivotRows returns the label and the values of each group, and the columns that they use.
func (s *scope) unpivotRows(n *plan.Unpivot, input *relation) ([][]plan.Expr, plan.ColumnSet, error) {
	if len(n.Groups) == 0 || len(n.ValueColumns) == 0 {
		return nil, nil, errs.UnpivotNeedsValues.New("UNPIVOT needs at least one column of values.")
	}

	b, used := s.binder(input, inOperator), plan.ColumnSet{}
	rows, err := each(n.Groups, func(group plan.UnpivotGroup) ([]plan.Expr, error) {
		if len(group.Columns) != len(n.ValueColumns) {
			return nil, errs.UnpivotSizeMismatch.New("A group of UNPIVOT has %d columns where %d are expected.",
				len(group.Columns), len(n.ValueColumns))
		}

		row, names := make([]plan.Expr, 1, 1+len(group.Columns)), []string(nil)
		for _, written := range group.Columns {
			it := item{written: written, name: plainName(written)}
			if err := b.bindNamed(&it); err != nil {
				return nil, err
			}
			used.AddUsed(it.expr)
			row, names = append(row, it.expr), append(names, it.name)
		}

		if row[0] = text(group.Label); group.Label == "" {
			row[0] = text(strings.Join(names, "_"))
		}
		return row, nil
	})
	return rows, used, err
}

// unpivotColumn casts one value of every row, in place, to their common type.
func (s *scope) unpivotColumn(rows [][]plan.Expr, i int, name string) (*plan.Column, error) {
	t := types.Void
	for _, row := range rows {
		wider := coerce.WiderKeepingStrings(t, row[i].Type(), s.resolver.ANSI())
		if wider == nil {
			return nil, errs.UnpivotTypeMismatch.New("UNPIVOT cannot put both %s and %s in the column %s.",
				t.SQL(), row[i].Type().SQL(), quote(name))
		}
		t = wider
	}

	for _, row := range rows {
		row[i] = s.resolver.Cast(row[i], t)
	}
	return plan.NewColumn(name, t), nil
}
