package analyzer

import (
	"fuseline/engine/errs"
	"fuseline/engine/library"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// evaluate returns the value of an expression, or nil if it is not a constant.
func (s *session) evaluate(e plan.Expr) (*plan.Literal, error) {
	if literal, ok := e.(*plan.Literal); ok {
		return literal, nil
	}
	return s.resolver.Evaluate(e)
}

func (s *session) evaluateAs(e plan.Expr, t *types.Type) (*plan.Literal, error) {
	cast, err := s.cast(errs.Pos{}, e, t)
	if err != nil {
		return nil, err
	}
	return s.evaluate(cast)
}

// isFixedInRun reports whether a resolved expression has one value throughout a run, which the engine alone can find.
func isFixedInRun(e plan.Expr) bool {
	return !library.IsVolatile(e) && !plan.Contains(e, func(e plan.Expr) bool {
		switch e.(type) {
		case *plan.Column, *plan.Detour, *plan.Subquery:
			return true
		default:
			return false
		}
	})
}

func intLiteral(e plan.Expr) (int, bool) {
	if literal, ok := e.(*plan.Literal); ok && literal.T.ID == types.IntID && literal.Value != nil {
		return int(literal.Value.(int32)), true
	}
	return 0, false
}

func integer(value int) *plan.Literal  { return plan.NewLiteral(int32(value), types.Int) }
func bigint(value int64) *plan.Literal { return plan.NewLiteral(value, types.BigInt) }
func text(value string) *plan.Literal  { return plan.NewLiteral(value, types.String) }

func (s *scope) parameter(e *plan.Param) (plan.Expr, error) {
	given := s.parameters[e.Name]
	switch {
	case given == nil && e.T != nil:
		return e, nil
	case given == nil || given.Type() == nil:
		return nil, errs.UnboundParameter.New("The parameter %s has no value.", quote(e.Name)).At(e.Pos)
	case e.T != nil:
		return s.cast(e.Pos, given, e.T)
	default:
		return given, nil
	}
}

func (s *session) typedLiteral(e *plan.TypedLiteral) (plan.Expr, error) {
	literal, err := s.evaluateAs(text(e.Text), e.T)
	if err != nil || literal == nil || literal.Value == nil {
		return nil, errs.InvalidTypedLiteral.New("%q is not a valid %s.", e.Text, e.T.SQL()).At(e.Pos)
	}
	return literal, nil
}
