package analyzer

import (
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/limit"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// item is one entry of a select list, after stars have been expanded.
type item struct {
	written   plan.Expr // without its alias; nil if it came from a star
	expr      plan.Expr // once it is bound
	name      string    // empty until it is bound, unless it has an alias
	qualifier string
	aliased   bool
	names     []string // of a generator's columns

	column *plan.Column // the new column that holds it; nil if expr is a column that will do
	staged bool         // a step computes that column, because something else in the block reads it
}

func (it *item) check() error {
	if column, ok := it.expr.(*plan.Column); ok {
		return field{column, it.name, it.qualifier}.check()
	}
	return nil
}

// block is one SELECT in the making.
type block struct {
	*scope
	input    *relation
	grouping *grouping

	items       []item // as written
	outputs     []item // as bound so far, with a generator's columns in its place
	itemIndex   nameIndex
	outputIndex nameIndex

	steps
	latest       *plan.Column // made for the aggregate or window function that was bound last
	expanding    []*item      // the aliases that are being bound as part of a key
	subqueryKeys []item       // the keys that hold a subquery, as written and as their columns
	inWindow     bool
	hidesField   bool // some alias has the name of a field of the input
}

func (s *scope) newBlock(input *relation) *block {
	return &block{scope: s, input: input, grouping: s.newGrouping(input)}
}

func (k *block) binder(where clause) *binder {
	b := &binder{scope: k.scope, input: k.input, clause: where, block: k}
	if where != inGroupBy {
		b.grouping = k.grouping
	}
	return b
}

func (s *scope) selectBlock(n *plan.Select, input *relation) (*relation, error) {
	k := s.newBlock(input)
	if err := k.listItems(n.Items); err != nil {
		return nil, err
	}

	result, err := k.resolve(n)
	if err == nil && n.Distinct {
		result, err = s.distinct(result)
	}
	return result, placed(err, n.Pos)
}

// resolve binds the clauses of a block whose items are listed, and builds its nodes.
func (k *block) resolve(n *plan.Select) (*relation, error) {
	n, err := k.joinTimeWindows(n)
	if err != nil {
		return nil, err
	}
	if err := k.groupBy(n); err != nil {
		return nil, err
	}

	b := k.binder(inItems)
	k.outputs = make([]item, 0, len(k.items))
	for _, it := range k.items {
		if err := k.bindItem(b, it); err != nil {
			return nil, err
		}
	}

	if n.RowByRow && k.grouping.active {
		return nil, errs.AggregateInPipe.New("An aggregate function needs the pipe operator AGGREGATE.")
	}
	if n.Having != nil {
		if err := k.having(n.Having); err != nil {
			return nil, err
		}
	}
	if n.Qualify != nil {
		condition, err := k.binder(inQualify).bindCondition(n.Qualify)
		if err != nil {
			return nil, err
		}
		k.add(qualifyDepth, &plan.Filter{Condition: condition})
	}

	// The pipe operators EXTEND, SET and DROP leave the keys that USING hid within reach.
	if n.RowByRow && !n.Distinct && (len(n.Items) == 0 || isWholeStar(n.Items[0])) {
		return k.build(k.input.hidden)
	}
	return k.build(nil)
}

func isWholeStar(e plan.Expr) bool {
	star, ok := e.(*plan.Star)
	return ok && len(star.Qualifier) == 0
}

func (k *block) listItems(written []plan.Expr) error {
	if err := limit.Columns.Check(len(written)); err != nil {
		return err
	}

	k.items = make([]item, 0, len(written))
	for _, e := range written {
		switch e := e.(type) {
		case *plan.Star:
			expanded, err := k.binder(inItems).expandStar(e)
			if err == nil {
				err = limit.Columns.Check(len(k.items) + len(expanded))
			}
			if err != nil {
				return err
			}
			k.items = append(k.items, expanded...)
		case *plan.Alias:
			k.items = append(k.items, item{written: e.Expr, name: e.Name, aliased: true, names: []string{e.Name}})
		case *plan.MultiAlias:
			if !k.isGenerator(e.Expr) {
				return outOfPlace(e)
			}
			k.items = append(k.items, item{written: e.Expr, names: e.Names})
		default:
			k.items = append(k.items, item{written: e, name: plainName(e)})
		}
	}
	return nil
}

func (k *block) bindItem(b *binder, it item) error {
	if k.isGenerator(it.written) {
		return k.bindGeneratorItem(b, it)
	}

	if it.expr == nil {
		if err := b.bindNamed(&it); err != nil {
			return err
		}
	}

	column, isColumn := it.expr.(*plan.Column)
	switch {
	case isColumn && column == k.latest:
		column.Name, k.latest = it.name, nil
	case !isColumn || it.aliased && column.Name != it.name || k.outer.has(column):
		it.column = plan.NewColumn(it.name, it.expr.Type())
	}

	k.outputs = append(k.outputs, it)
	return nil
}

// bindNamed binds an item, and gives it the name that Spark would if it has none.
func (b *binder) bindNamed(it *item) (err error) {
	if !it.aliased && it.name == "" {
		b.spellings = map[plan.Expr]string{}
		defer func() { b.spellings = nil }()
	}

	if it.expr, err = b.bind(it.written); err != nil {
		return err
	}

	if b.spellings != nil {
		it.name = b.spell(it.written)
	} else if name, ok := it.written.(*plan.Name); ok && !it.aliased {
		b.describe(it, name)
	}
	return nil
}

// describe settles the name and qualifier of an item that is only a name.
func (b *binder) describe(it *item, name *plan.Name) {
	found, rest, _ := b.lookupField(name)
	if found != nil && len(rest) == 0 {
		it.qualifier = found.qualifier
	}
	if _, isColumn := it.expr.(*plan.Column); found == nil && !isColumn && len(name.Parts) == 1 {
		if bare := bareFunctions[strings.ToLower(it.name)]; bare != "" {
			it.name = bare + "()"
		}
	}
}

func (k *block) outputsNamed(name string) []*item {
	var found []*item
	k.outputIndex.search(name, len(k.outputs), func(i int) string { return k.outputs[i].name }, func(i int) {
		found = append(found, &k.outputs[i])
	})
	return found
}

// lookupAlias finds the item of the select list that a name starts with. Within the list, only earlier ones count.
func (b *binder) lookupAlias(name *plan.Name) (*plan.Column, error) {
	if b.clause == inAggregate || b.clause == inGroupBy {
		return nil, nil
	}

	k := b.block
	var found *item
	for _, candidate := range k.outputsNamed(name.Parts[0]) {
		switch {
		case b.clause == inItems && !candidate.aliased && candidate.column == nil:
		case found == nil:
			found = candidate
		case b.clause == inItems:
			return nil, errs.AmbiguousLateralAlias.New("The select list has more than one alias %s.", quote(found.name))
		case found.expr != candidate.expr:
			return nil, errs.AmbiguousReference.New("The select list has more than one column %s.", quote(found.name))
		}
	}
	if found == nil {
		return nil, nil
	}

	if b.clause == inItems && found.names != nil && !k.isGenerator(found.written) {
		if k.inWindow {
			return nil, errs.UnsupportedFeature.Sub("LATERAL_COLUMN_ALIAS_IN_WINDOW").New(
				"A window function cannot use %s, which is an alias in the select list.", quote(found.name))
		}
		b.note(name, "lateralAliasReference("+found.name+")")
	}

	if found.column == nil {
		return found.expr.(*plan.Column), found.check()
	}
	if !found.staged {
		found.staged = true
		k.compute(plan.Item{Expr: found.expr, As: found.column})
	}
	return found.column, nil
}

func (k *block) having(written plan.Expr) error {
	k.grouping.activate()
	for _, it := range k.outputs {
		if found, err := k.input.only("", it.name); err != nil || found != nil && plan.Expr(found.column) != it.expr {
			k.hidesField = true
		}
	}

	condition, err := k.binder(inHaving).bind(written)
	if err != nil {
		return err
	}
	if condition, err = k.cast(positionOf(written), condition, types.Boolean); err != nil {
		return err
	}
	if k.depthOf(condition) > havingDepth {
		return errs.MisplacedWindow.New("HAVING cannot use the result of a window function or a generator; QUALIFY can.").
			At(positionOf(written))
	}

	// An error in the select list comes first.
	if err := k.liftOutputs(); err != nil {
		return err
	}
	condition, stray := k.grouping.lift(condition)
	if stray != nil {
		return placed(k.grouping.ungrouped(stray, inHaving), positionOf(written))
	}

	k.add(havingDepth, &plan.Filter{Condition: condition})
	return nil
}

func (k *block) liftOutputs() error {
	for i := range k.outputs {
		it := &k.outputs[i]
		if err := it.check(); err != nil {
			return err
		}

		// Even a constant is NULL in the grouping sets that leave it out.
		if k.grouping.sets != nil {
			if key := k.grouping.keys.find(it.expr); key != nil {
				it.expr = key
			}
		}

		var stray *plan.Column
		if it.expr, stray = k.grouping.lift(it.expr); stray != nil {
			return k.grouping.missingAggregation(stray, it.written)
		}
	}
	return nil
}

func (k *block) build(hidden []field) (*relation, error) {
	node, g := k.input.node, k.grouping
	if g.active {
		if err := k.liftOutputs(); err != nil {
			return nil, err
		}
		node = g.node
	} else {
		g = nil
	}

	node, err := k.stack(node, g)
	if err != nil {
		return nil, err
	}

	p := newProjection(len(k.outputs))
	for _, it := range k.outputs {
		switch f := (field{it.column, it.name, it.qualifier}); {
		case it.column == nil:
			f.column = it.expr.(*plan.Column)
			p.pass(f)
		case it.staged:
			p.pass(f)
		default:
			p.define(f, it.expr)
		}
	}
	p.keep(hidden...)

	result := p.over(node)
	result.beneath, result.grouping, result.hidden = k.input, g, hidden
	return result, nil
}
