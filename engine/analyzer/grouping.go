package analyzer

import (
	"slices"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/plan"
)

// grouping is an aggregate in the making. Measures can be added to it even after nodes have been built above it.
type grouping struct {
	*session
	input  *relation
	node   *plan.Aggregate
	active bool // the block does aggregate

	keys         exprTable // from each key over the input to its column
	computesKeys bool      // some key is more than a column
	inferredKeys bool      // by GROUP BY ALL
	sets         *groupingSets
	spelled      []field // the computed keys of grouping sets, which ORDER BY can call by their generated names

	measures     map[uint64][]plan.Measure // over the input, by hash
	inputColumns plan.ColumnSet

	// restriction, if set, is a filter for every measure that is added: the test for one value of a PIVOT.
	restriction plan.Expr
}

func (s *session) newGrouping(input *relation) *grouping {
	return &grouping{session: s, input: input, node: &plan.Aggregate{Input: input.node}}
}

func (g *grouping) activate() {
	if !g.active {
		g.active, g.inputColumns = true, plan.SetOf(g.input.node.Output())
		g.costly++
	}
}

func (k *block) groupBy(n *plan.Select) error {
	if len(n.GroupBy) == 0 && n.GroupingSets == nil {
		return nil
	}
	g := k.grouping
	g.activate()

	written := n.GroupBy
	if len(written) == 1 && isAll(written[0], k.input) && k.itemNamed("all") == nil {
		written, g.inferredKeys = k.itemsWithoutAggregates(), true
	}
	if n.GroupingSets != nil {
		g.sets = newGroupingSets(g, len(n.GroupingSets))
	}

	b := k.binder(inGroupBy)
	columns, err := each(written, func(e plan.Expr) (*plan.Column, error) { return k.bindKey(b, e) })
	if err != nil || g.sets == nil {
		return err
	}
	return g.sets.finish(n.GroupingSets, columns)
}

// itemsWithoutAggregates returns the keys of GROUP BY ALL, as positions.
func (k *block) itemsWithoutAggregates() []plan.Expr {
	var positions []plan.Expr
	for i, it := range k.items {
		if it.written == nil || !k.aggregates(it.written) {
			positions = append(positions, integer(i+1))
		}
	}
	return positions
}

// aggregates reports whether an unresolved expression calls an aggregate function.
func (k *block) aggregates(e plan.Expr) bool {
	return plan.Contains(e, func(e plan.Expr) bool {
		f, ok := e.(*plan.Function)
		return ok && f.Over == nil && k.kindOf(strings.ToLower(f.Name)) == aggregateFunction
	})
}

func (k *block) itemNamed(name string) *item {
	var first *item
	k.itemIndex.search(name, len(k.items), func(i int) string { return k.items[i].name }, func(i int) {
		if first == nil {
			first = &k.items[i]
		}
	})
	return first
}

// bindKey binds one key of GROUP BY. If that is an item of the select list, by position or alias, the item becomes it.
func (k *block) bindKey(b *binder, written plan.Expr) (*plan.Column, error) {
	it, err := k.itemMeant(written)
	if err != nil {
		return nil, err
	}

	if it == nil {
		it = &item{written: written, name: plainName(written)}
	}

	if it.expr == nil {
		if err := b.bindNamed(it); err != nil {
			return nil, err
		}
	}
	if err := it.check(); err != nil {
		return nil, err
	}

	key := k.grouping.addKey(it.expr, it.name)
	if plan.Contains(it.expr, isSubquery) {
		k.subqueryKeys = append(k.subqueryKeys, item{written: it.written, expr: key})
	}
	if k.grouping.sets != nil && plainName(it.written) == "" && !it.aliased {
		k.grouping.spelled = append(k.grouping.spelled, field{column: key, name: it.name})
	}
	it.expr = key
	return key, nil
}

func (k *block) itemMeant(written plan.Expr) (*item, error) {
	if name, ok := written.(*plan.Name); ok && len(name.Parts) == 1 && name.Of == nil {
		if found, err := k.input.only("", name.Parts[0]); found == nil && err == nil {
			if it := k.itemNamed(name.Parts[0]); it != nil {
				return it, nil
			}
			return k.itemSpelled(name.Parts[0]), nil
		}
	}

	position, ok := intLiteral(written)
	switch {
	case !ok:
		return nil, nil
	case position < 1 || position > len(k.items):
		return nil, errs.GroupByPosition.New("GROUP BY %d is outside the select list, which has %d columns.",
			position, len(k.items))
	}

	it := &k.items[position-1]
	if it.written != nil && k.aggregates(it.written) {
		return nil, errs.GroupByPositionAggregate.New("GROUP BY %d refers to an aggregate function.", position).
			At(positionOf(it.written))
	}
	return it, nil
}

// itemSpelled returns the item without an alias whose generated name, such as (a + 1), is the given one, or nil.
func (k *block) itemSpelled(name string) *item {
	depth := k.depth
	defer func() { k.depth = depth }()

	for i, it := range k.items {
		if it.name != "" || it.written == nil || k.aggregates(it.written) {
			continue
		}
		if k.binder(inGroupBy).bindNamed(&it) == nil && strings.EqualFold(it.name, name) {
			return &k.items[i]
		}
	}
	return nil
}

// bindAliasInKey binds a name within a key of GROUP BY as the item that has it as an alias. It gives nil if none does.
func (b *binder) bindAliasInKey(name *plan.Name) (plan.Expr, error) {
	k := b.block
	it := k.itemNamed(name.Parts[0])
	if it == nil || !it.aliased || slices.Contains(k.expanding, it) {
		return nil, nil
	}

	k.expanding = append(k.expanding, it)
	e, err := b.bind(it.written)
	k.expanding = k.expanding[:len(k.expanding)-1]
	if err != nil {
		return nil, err
	}
	return b.reachInto(e, name.Parts[1:], name.Pos)
}

// keyAsWritten returns the key that an unresolved expression stands for, in the two cases where lifting would not find
// it afterwards. Otherwise it gives nil.
func (b *binder) keyAsWritten(e plan.Expr) plan.Expr {
	if b.block == nil || b.grouping == nil {
		return nil
	}

	// A subquery that is bound twice is not alike to itself.
	for _, key := range b.block.subqueryKeys {
		if sameText(key.written, e) {
			return key.expr
		}
	}

	if b.clause == inHaving {
		return b.block.keyDespiteAlias(e)
	}
	return nil
}

// keyDespiteAlias returns the key that an expression of HAVING is when read over the input, if an alias might otherwise
// capture its names: in SELECT year(d) AS d ... GROUP BY year(d) HAVING year(d) > 2000, d is the date.
func (k *block) keyDespiteAlias(e plan.Expr) plan.Expr {
	if !k.hidesField || !k.grouping.computesKeys || plan.Contains(e, isSubquery) {
		return nil
	}

	depth := k.depth
	bound, err := k.scope.binder(k.input, inGroupBy).bind(e)
	if k.depth = depth; err != nil || isFixedInRun(bound) {
		return nil
	}
	if key := k.grouping.keys.find(bound); key != nil {
		return key
	}
	return nil
}

func isSubquery(e plan.Expr) bool {
	_, ok := e.(*plan.Subquery)
	return ok
}

// addKey returns the column of a key, which is new unless the key has been added before.
func (g *grouping) addKey(e plan.Expr, name string) *plan.Column {
	if known := g.keys.find(e); known != nil {
		return known
	}

	column, isColumn := e.(*plan.Column)
	g.computesKeys = g.computesKeys || !isColumn
	if name == "" {
		name = "key"
	}

	if g.sets != nil {
		column = g.sets.addKey(e, name)
		g.node.Keys = append(g.node.Keys, plan.Item{Expr: column, As: column})
	} else {
		if !isColumn || !g.inputColumns[column.ID] {
			column = plan.NewColumn(name, e.Type())
		}
		g.node.Keys = append(g.node.Keys, plan.Item{Expr: e, As: column})
	}

	g.keys.add(e, column)
	if e != plan.Expr(column) {
		g.keys.add(column, column)
	}
	return column
}

// lift restates an expression over the aggregate's output. It also returns an input column that it could not restate,
// if there is one. A nil grouping leaves everything as it is.
func (g *grouping) lift(e plan.Expr) (plan.Expr, *plan.Column) {
	if g == nil {
		return e, nil
	}

	var (
		stray   *plan.Column
		restate func(e plan.Expr) plan.Expr
	)
	restate = func(e plan.Expr) plan.Expr {
		column, isColumn := e.(*plan.Column)

		// A constant stays one even if it is also a key: the function around it may need a constant.
		if isColumn || g.computesKeys {
			if key := g.keys.find(e); key != nil && !isFixedInRun(e) {
				return key
			}
		}
		if isColumn && g.inputColumns[column.ID] && stray == nil {
			stray = column
		}
		return plan.MapOperands(e, restate)
	}
	return restate(e), stray
}

// missingAggregation is the error for a column of the select list that has no one value in a group.
func (g *grouping) missingAggregation(column *plan.Column, written plan.Expr) error {
	var pos errs.Pos
	if written != nil {
		pos = positionOf(written)
	}

	name := g.nameOf(column)
	switch {
	case len(g.node.Keys) > 0:
		return errs.MissingAggregation.New("%s is neither in GROUP BY nor inside an aggregate function. Add it to "+
			"GROUP BY, or use any_value.", name).At(pos)
	case g.inferredKeys:
		return errs.UnresolvedAll.New("GROUP BY ALL finds no keys, yet %s is outside the aggregate functions.",
			name).At(pos)
	default:
		return errs.MissingGroupBy.New("%s is outside the aggregate functions, and there is no GROUP BY.",
			name).At(pos)
	}
}

// ungrouped is the error for such a column in a later clause, from which Spark cannot see it at all.
func (g *grouping) ungrouped(column *plan.Column, where clause) error {
	return errs.UnresolvedColumn.Sub("WITH_SUGGESTION").New("%s cannot use %s, which is neither in GROUP BY nor inside "+
		"an aggregate function.", where, g.nameOf(column))
}

func (g *grouping) nameOf(column *plan.Column) string {
	if i := slices.IndexFunc(g.input.fields, func(f field) bool { return f.column == column }); i >= 0 {
		return g.input.fields[i].String()
	}
	return quote(column.Name)
}
