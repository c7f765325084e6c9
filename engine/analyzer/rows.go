package analyzer

import (
	"math"
	"slices"

	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// The nodes of this file choose and order rows, and leave the fields as they are.

func (s *scope) filter(n *plan.Filter, input *relation) (*relation, error) {
	b := s.binderAbove(input, inWhere)
	condition, err := b.bindCondition(n.Condition)
	if err != nil {
		return nil, err
	}

	node := &plan.Filter{Input: input.node, Condition: condition}
	return input.under(node), b.reachDown(node)
}

func (s *scope) sort(written []plan.SortKey, input *relation) (*relation, error) {
	b := s.binderAbove(input, inOrderBy)

	if len(written) == 1 && isAll(written[0].Expr, input) {
		written = slices.Repeat(written, len(input.fields))
		for i := range written {
			written[i].Expr = &plan.Ordinal{Index: i}
		}
	}

	keys, err := each(written, func(key plan.SortKey) (plan.SortKey, error) {
		if position, ok := intLiteral(key.Expr); ok {
			if position < 1 || position > len(input.fields) {
				return key, errs.OrderByPosition.New("ORDER BY %d is outside the select list, which has %d columns.",
					position, len(input.fields))
			}
			key.Expr = &plan.Ordinal{Index: position - 1}
		}
		return b.bindSortKey(key)
	})
	if err != nil || len(keys) == 0 {
		return input, err
	}

	node := &plan.Sort{Input: input.node, Keys: keys}
	return input.under(node), b.reachDown(node)
}

// isAll reports whether e is the keyword of GROUP BY ALL or ORDER BY ALL, and not a column that is named so.
func isAll(e plan.Expr, input *relation) bool {
	name, ok := e.(*plan.Name)
	if !ok || !isWord(name, "all") {
		return false
	}
	found, err := input.only("", "all")
	return found == nil && err == nil
}

func (b *binder) bindSortKey(key plan.SortKey) (plan.SortKey, error) {
	e, err := b.bind(key.Expr)
	if err != nil {
		return key, err
	}
	if e.Type().Find(types.MapID) != nil {
		return key, errs.TypeMismatch.Sub("INVALID_ORDERING_TYPE").New("Values of type %s have no order.", e.Type().SQL()).
			At(positionOf(key.Expr))
	}

	key.Expr = e
	return key, nil
}

// arrange checks DISTRIBUTE BY and otherwise ignores it: all the rows in one partition is a distribution by any keys,
// and there SORT BY is ORDER BY.
func (s *scope) arrange(n *plan.Arrange, input *relation) (*relation, error) {
	if _, err := s.binderAbove(input, inOrderBy).bindAll(n.DistributeBy); err != nil {
		return nil, err
	}
	return s.sort(n.SortBy, input)
}

func (s *scope) slice(n *plan.Slice, input *relation) (*relation, error) {
	node := &plan.Limit{Input: input.node, Count: plan.NoLimit}

	var err error
	if n.Count != nil {
		node.Count, err = s.rowCount("LIMIT", n.Count, input)
	}
	if n.Offset != nil && err == nil {
		node.Offset, err = s.rowCount("OFFSET", n.Offset, input)
	}

	switch {
	case err != nil:
		return nil, placed(err, n.Pos)
	case node.Offset+node.Count > math.MaxInt32:
		return nil, errs.LimitPlusOffset.New("LIMIT and OFFSET add up to more than %d.", math.MaxInt32).At(n.Pos)
	case n.Count == nil && n.Offset == nil:
		return input, nil
	default:
		return input.under(node), nil
	}
}

func (s *scope) rowCount(clause string, written plan.Expr, input *relation) (int64, error) {
	e, err := s.binder(input, inConstant).bind(written)
	if err != nil {
		return 0, err
	}

	// A host may have only one type for the integers that it binds.
	if _, ok := written.(*plan.Param); ok && e.Type().IsInteger() {
		e = &plan.Call{Name: plan.Cast, Args: []plan.Expr{e}, T: types.Int, Env: plan.Env{Mode: plan.ANSI, Zone: "UTC"}}
	}

	literal, err := s.evaluate(e)
	switch {
	case err != nil:
		return 0, err
	case literal == nil:
		return 0, errs.InvalidLimit.Sub("IS_UNFOLDABLE").New("%s must be a constant.", clause)
	case literal.T.ID != types.IntID:
		return 0, errs.InvalidLimit.Sub("DATA_TYPE").New("%s must be INT, not %s.", clause, literal.T.SQL())
	case literal.Value == nil:
		return 0, errs.InvalidLimit.Sub("IS_NULL").New("%s cannot be NULL.", clause)
	}

	count, _ := intLiteral(literal)
	if count < 0 {
		return 0, errs.InvalidLimit.Sub("IS_NEGATIVE").New("%s must be 0 or more, not %d.", clause, count)
	}
	return int64(count), nil
}

// sample draws one number for each row, as Spark's sampler does, so the same seed keeps the same rows.
func (s *scope) sample(n *plan.Sample, input *relation) (*relation, error) {
	rand := &plan.Call{Name: "rand", Pos: n.Pos}
	if n.Seed != nil {
		rand.Args = []plan.Expr{n.Seed}
	}
	e, err := s.binder(input, inConstant).bind(rand)
	if err != nil {
		return nil, err
	}

	draw := plan.NewColumn("draw", types.Double)
	project := &plan.Project{Input: input.node, Items: plan.Pass(input.node.Output())}
	project.Items = append(project.Items, plan.Item{Expr: e, As: draw})

	if n.WithReplacement {
		return s.copies(input, project, draw, n.Upper)
	}

	kept, err := s.binder(input, inWhere).bind(&plan.Call{Name: plan.And, Args: []plan.Expr{
		&plan.Call{Name: plan.Ge, Args: []plan.Expr{draw, plan.NewLiteral(n.Lower, types.Double)}},
		&plan.Call{Name: plan.Lt, Args: []plan.Expr{draw, plan.NewLiteral(n.Upper, types.Double)}},
	}})
	return input.under(&plan.Filter{Input: project, Condition: kept}), err
}

// copies repeats each row a number of times that has Poisson's distribution: how many of its quantiles a uniform draw
// has passed.
func (s *scope) copies(input *relation, drawn plan.Node, draw *plan.Column, mean float64) (*relation, error) {
	const negligible = 1e-12

	count, times := &plan.Call{Name: plan.Case}, 0
	for below := 0.0; below < 1-negligible && float64(times) < mean+10*math.Sqrt(mean)+20; times++ {
		logFactorial, _ := math.Lgamma(float64(times + 1))
		if below += math.Exp(math.Log(max(mean, negligible))*float64(times) - mean - logFactorial); below > negligible {
			test := &plan.Call{Name: plan.Lt, Args: []plan.Expr{draw, plan.NewLiteral(below, types.Double)}}
			count.Args = append(count.Args, test, integer(times))
		}
	}
	count.Args = append(count.Args, integer(times-1))

	e, err := s.binder(input, inOperator).bind(&plan.Call{Name: "array_repeat", Args: []plan.Expr{plan.Bool(true), count}})
	element := plan.NewColumn("copy", types.Boolean)
	return input.under(&plan.Generate{Input: drawn, Collection: e, Elements: []*plan.Column{element}}), err
}
