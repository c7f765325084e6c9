package analyzer

import (
	"slices"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/library"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// sides is the two inputs of a join.
type sides struct {
	kind        plan.JoinKind
	left, right *relation
	outer       []*plan.Column // the left columns that a lateral right side reads
	extends     bool           // nothing else has the left side's list of fields, or needs it afterwards
}

func (s *scope) joinSides(kind plan.JoinKind, left *relation, right plan.Node) (j sides, err error) {
	s.costly++
	j = sides{kind: kind, left: left}

	lateral, ok := right.(*plan.Lateral)
	if !ok {
		j.right, err = s.analyze(right)
		return j, err
	}
	if kind != plan.Inner && kind != plan.LeftOuter {
		return j, errs.InvalidLateralJoin.New("LATERAL needs an inner, cross or left outer join.").At(lateral.Pos)
	}

	var outer *correlation
	j.right, outer, err = s.binder(left, inJoin).nested(lateral.Input)
	j.outer = outer.columns
	return j, err
}

// both returns the fields that a join's condition sees.
func (j sides) both() *relation {
	both := &relation{hidden: slices.Concat(j.left.hidden, j.right.hidden), trailStart: j.left.trailStart}
	if j.extends {
		both.fields, both.index = append(j.left.fields, j.right.fields...), j.left.index
	} else {
		both.fields = slices.Concat(j.left.fields, j.right.fields)
	}
	return both
}

func (j sides) node(join plan.Join) plan.Node {
	if len(j.outer) > 0 {
		return &plan.LateralJoin{
			Kind: j.kind, Left: j.left.node, Right: j.right.node, Outer: j.outer, Condition: join.Condition,
		}
	}
	join.Kind, join.Left, join.Right = j.kind, j.left.node, j.right.node
	return &join
}

func (s *scope) join(n *plan.Join) (*relation, error) {
	left, err := s.analyze(n.Left)
	if err != nil {
		return nil, err
	}
	if view := asLateralView(n); view != nil {
		return s.joinGenerator(view, n.Condition, left)
	}

	j, err := s.joinSides(n.Kind, left, n.Right)
	if err != nil {
		return nil, err
	}

	before, isChain := n.Left.(*plan.Join)
	j.extends = isChain && before.Kind < plan.Semi && n.Kind < plan.Semi && asLateralView(before) == nil
	both := j.both()
	s.work += len(both.fields) / 16

	join := plan.Join{NullAware: n.NullAware, BuildLeft: n.BuildLeft}
	if join.Condition, err = s.joinCondition(s.pairSelfEqualities(n.Condition, j), both); err != nil {
		if _, isLateral := n.Right.(*plan.Lateral); isLateral && errs.NondeterministicExpression.Matches(err) {
			err = errs.UnsupportedSubquery.Sub("LATERAL_JOIN_CONDITION_NON_DETERMINISTIC").New("%s", errs.From(err).Message).
				At(positionOf(n.Condition))
		}
		return nil, err
	}
	if join.Keys, err = s.hostJoinKeys(n, j); err != nil {
		return nil, err
	}

	switch n.Kind {
	case plan.Semi, plan.Anti:
		return &relation{node: j.node(join), fields: left.fields, hidden: left.hidden}, nil
	case plan.Existence:
		if join.Mark, err = declare(n.Mark, "exists", types.Boolean); err != nil {
			return nil, err
		}
		mark := field{column: join.Mark, name: join.Mark.Name}
		return &relation{node: j.node(join), fields: append(slices.Clip(left.fields), mark), hidden: left.hidden}, nil
	default:
		return both.under(j.node(join)), nil
	}
}

func (s *scope) joinCondition(written plan.Expr, both *relation) (plan.Expr, error) {
	if written == nil {
		return nil, nil
	}

	volatile := s.volatile
	condition, err := s.binder(both, inJoin).bind(written)
	switch {
	case err != nil:
		return nil, err
	case condition.Type().ID != types.BooleanID:
		return nil, errs.JoinConditionNotBoolean.New("The condition of a join must be BOOLEAN, not %s.",
			condition.Type().SQL()).At(positionOf(written))
	case s.volatile > volatile && library.IsVolatile(condition):
		return nil, errs.NondeterministicExpression.New("The condition of a join must be deterministic.").
			At(positionOf(written))
	default:
		return condition, nil
	}
}

// asLateralView returns the LATERAL VIEW that a join to a lateral generator amounts to, or nil if it is not one.
func asLateralView(n *plan.Join) *plan.LateralView {
	lateral, ok := n.Right.(*plan.Lateral)
	if !ok || n.Kind != plan.Inner && (n.Kind != plan.LeftOuter || !isAlwaysTrue(n.Condition)) {
		return nil
	}

	// Without a condition, Spark keeps no unmatched rows even in a left join.
	view := &plan.LateralView{Outer: n.Kind == plan.LeftOuter && n.Condition != nil}

	input := lateral.Input
	if named, ok := input.(*plan.Aliased); ok {
		view.Name, view.Columns, input = named.Name, named.Columns, named.Input
	}

	call, ok := input.(*plan.TableFunction)
	if !ok || generators[call.Name].build == nil {
		return nil
	}
	view.Generator = asFunction(call)
	return view
}

func isAlwaysTrue(condition plan.Expr) bool {
	literal, ok := condition.(*plan.Literal)
	return condition == nil || ok && literal.Value == true
}

func (s *scope) joinGenerator(view *plan.LateralView, written plan.Expr, left *relation) (*relation, error) {
	result, err := s.lateralView(view, left)
	if err != nil || isAlwaysTrue(written) {
		return result, err
	}

	condition, err := s.joinCondition(written, result)
	return result.under(&plan.Filter{Input: result.node, Condition: condition}), err
}

func (s *scope) usingJoin(n *plan.UsingJoin) (*relation, error) {
	left, err := s.analyze(n.Left)
	if err != nil {
		return nil, err
	}
	j, err := s.joinSides(n.Kind, left, n.Right)
	if err != nil {
		return nil, err
	}

	names := n.Columns
	if n.Natural {
		names = commonNames(j.left, j.right)
	}

	leftKeys, err := usingKeys(j.left, names, "left")
	if err != nil {
		return nil, placed(err, n.Pos)
	}
	rightKeys, err := usingKeys(j.right, names, "right")
	if err != nil {
		return nil, placed(err, n.Pos)
	}

	terms := make([]plan.Expr, len(names))
	for i := range terms {
		if terms[i], err = s.call(n.Pos, plan.Eq, leftKeys[i].column, rightKeys[i].column); err != nil {
			return nil, err
		}
	}
	return s.mergeKeys(j, j.node(plan.Join{Condition: plan.Conjunction(terms)}), leftKeys, rightKeys)
}

func commonNames(left, right *relation) []string {
	unmatched := map[string]bool{}
	for _, f := range right.fields {
		unmatched[strings.ToLower(f.name)] = true
	}

	var names []string
	for _, f := range left.fields {
		if key := strings.ToLower(f.name); unmatched[key] {
			unmatched[key], names = false, append(names, f.name)
		}
	}
	return names
}

// usingKeys finds the keys on one side. Like Spark it takes the first of several fields with a name.
func usingKeys(side *relation, names []string, which string) ([]field, error) {
	return each(names, func(name string) (field, error) {
		i := slices.IndexFunc(side.fields, func(f field) bool { return strings.EqualFold(f.name, name) })
		if i < 0 {
			return field{}, errs.UnresolvedUsingColumn.New("The %s side of the join has no column %s.%s",
				which, quote(name), suggestField(name, side.fields))
		}
		return side.fields[i], side.fields[i].check()
	})
}

// mergeKeys shows each key of a USING join once and first, from whichever side always has it.
func (s *scope) mergeKeys(j sides, node plan.Node, leftKeys, rightKeys []field) (*relation, error) {
	keys, merged := leftKeys, rightKeys
	switch j.kind {
	case plan.Semi, plan.Anti:
		return &relation{node: node, fields: slices.Concat(keys, without(j.left.fields, keys)), hidden: j.left.hidden}, nil
	case plan.RightOuter:
		keys, merged = rightKeys, leftKeys
	case plan.FullOuter:
		keys, merged = nil, slices.Concat(leftKeys, rightKeys)
	}

	fields := slices.Concat(keys, without(j.left.fields, leftKeys), without(j.right.fields, rightKeys))
	hidden := slices.Concat(merged, j.left.hidden, j.right.hidden)
	if j.kind != plan.FullOuter {
		return &relation{node: node, fields: fields, hidden: hidden}, nil
	}

	p := newProjection(len(leftKeys) + len(fields))
	for i, key := range leftKeys {
		either, err := s.call(errs.Pos{}, plan.Coalesce, key.column, rightKeys[i].column)
		if err != nil {
			return nil, err
		}
		p.compute(key.name, either)
	}
	p.pass(fields...)
	p.keep(hidden...)

	result := p.over(node)
	result.hidden = hidden
	return result, nil
}

func without(fields, unwanted []field) []field {
	drop := make(map[field]bool, len(unwanted))
	for _, f := range unwanted {
		drop[f] = true
	}
	return slices.DeleteFunc(slices.Clone(fields), func(f field) bool { return drop[f] })
}
