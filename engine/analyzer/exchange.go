package analyzer

import (
	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

func (s *scope) hostExchange(n *plan.Exchange, input *relation) (_ *relation, err error) {
	node := &plan.Exchange{Partitions: n.Partitions, Columns: []*plan.Column{
		plan.NewColumn("partition", types.Int), plan.NewColumn("rows", types.Int), plan.NewColumn("block", types.Binary),
	}}

	b := s.binder(input, inOperator)
	if n.Target != nil {
		if node.Target, err = b.bind(n.Target); err != nil {
			return nil, err
		}
		if err := verify(types.Int, node.Target.Type(), "target"); err != nil {
			return nil, err
		}
	}
	if node.Keys, err = each(n.Keys, b.bindSortKey); err != nil {
		return nil, err
	}

	for _, bound := range n.Bounds {
		for i, value := range bound {
			if literal, ok := value.(*plan.Literal); !ok || !literal.T.SameValues(node.Keys[i].Expr.Type()) {
				return nil, errs.InvalidPlan.New("A bound of an exchange must be a literal of its key's type, %s.",
					node.Keys[i].Expr.Type().SQL())
			}
		}
	}
	node.Bounds = n.Bounds

	node.Input, err = input.settle()
	return relationOf(node, ""), err
}
