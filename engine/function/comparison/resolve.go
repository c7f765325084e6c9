package comparison

import (
	"slices"

	"fuseline/engine/coerce"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

func resolveComparison(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 2, 2); err != nil {
		return nil, err
	}
	call.T = types.Boolean

	if !sameLayout(call.Args[0].Type(), call.Args[1].Type()) {
		if err := unifyOperands(r, call); err != nil {
			return nil, err
		}
	}
	return call, function.NeedOrder(call, call.Args[0].Type())
}

func unifyOperands(r *function.Resolver, call *plan.Call) error {
	x, y := call.Args[0], call.Args[1]
	if isExact(x.Type()) && isExact(y.Type()) && x.Type().IsInteger() != y.Type().IsInteger() {
		x, y = r.BesideDecimal(x), r.BesideDecimal(y)
	}

	common := comparedAs(r, call.Name, x.Type(), y.Type())
	if common == nil {
		return function.WrongOperands(call)
	}
	if !fitConstant(r, call, common) {
		call.Args[0], call.Args[1] = r.Cast(x, common), r.Cast(y, common)
	}
	return nil
}

// comparedAs returns the type in which Spark compares two others, or nil if it does not.
func comparedAs(r *function.Resolver, operator string, x, y *types.Type) *types.Type {
	if x.ID > y.ID {
		x, y = y, x
	}

	switch {
	case x.ID == types.VoidID:
		return y
	case y.IsNested() && !widensSimply(x, y):
		return nil
	case r.ANSI():
		return coerce.Wider(x, y, true)
	case x.ID == types.BooleanID && y.IsNumeric() && isEquality(operator):
		// A decimal may have no digit before its point for the 1 that true is.
		if y.ID == types.DecimalID {
			return coerce.Wider(types.Decimal(1, 0), y, false)
		}
		return y
	case x.ID == types.DecimalID && y.ID == types.StringID:
		return types.Double
	case y.ID == types.StringID:
		return x
	case x.ID == types.StringID && y.IsInterval():
		return nil
	case x.ID == types.StringID:
		return y
	default:
		return coerce.Wider(x, y, false)
	}
}

// widensSimply reports whether two types meet by the only changes that Spark makes inside the operands of a
// comparison: none to strings, and none to decimals.
func widensSimply(x, y *types.Type) bool {
	switch {
	case x.Equal(y) || x.ID == types.VoidID || y.ID == types.VoidID:
		return true
	case x.IsNested() || y.IsNested():
		return x.ID == y.ID && slices.EqualFunc(x.Children(), y.Children(), widensSimply)
	case x.ID == types.DecimalID:
		return y.IsInteger() && x.Precision-x.Scale >= coerce.AsDecimal(y).Precision
	case y.ID == types.DecimalID:
		return widensSimply(y, x)
	default:
		return x.ID != types.StringID && y.ID != types.StringID
	}
}

// sameLayout reports whether two types differ in the names of struct fields at most.
func sameLayout(x, y *types.Type) bool {
	return x.Equal(y) || x.IsNested() && x.ID == y.ID && slices.EqualFunc(x.Children(), y.Children(), sameLayout)
}

func isEquality(operator string) bool {
	return operator == plan.Eq || operator == plan.NullEq || operator == plan.Ne
}

// resolveBetween writes two comparisons, unless computing the value twice could give two answers.
func resolveBetween(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 3, 3); err != nil {
		return nil, err
	}

	above, err := r.Call(call, plan.Ge, call.Args[0], call.Args[1])
	if err != nil {
		return nil, err
	}
	below, err := r.Call(call, plan.Le, call.Args[0], call.Args[2])
	if err != nil {
		return nil, err
	}
	if !function.IsVolatile(call.Args[0], r.Lookup) {
		return plan.Test(plan.And, above, below), nil
	}

	call.T = types.Boolean
	_, err = r.Unify(call, call.Args)
	return call, err
}

// maxGuardedItems is the longest list of an IN that is searched for items that need a guard.
const maxGuardedItems = 64

func resolveIn(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 1, function.Many); err != nil {
		return nil, err
	}
	call.T = types.Boolean

	value, items := call.Args[0], call.Args[1:]
	differs := func(item plan.Expr) bool { return !sameLayout(value.Type(), item.Type()) }
	if slices.ContainsFunc(items, differs) && !fitItems(r, call) {
		if _, err := r.Unify(call, call.Args); err != nil {
			return nil, err
		}
	}
	if err := function.NeedOrder(call, call.Args[0].Type()); err != nil {
		return nil, err
	}

	// Spark stops at the first match, so the items before one that can fail must guard it.
	needsGuard := func(item plan.Expr) bool { return canFail(r, item) && constant(r, item) == nil }
	if len(items) > maxGuardedItems || !slices.ContainsFunc(items, needsGuard) || function.IsVolatile(value, r.Lookup) {
		return call, nil
	}

	terms := make([]plan.Expr, len(items))
	for i, item := range items {
		terms[i] = plan.Test(plan.Eq, call.Args[0], item)
	}
	if len(terms) == 1 {
		return terms[0], nil
	}
	return plan.Test(plan.Or, terms...), nil
}

func canFail(r *function.Resolver, e plan.Expr) bool {
	return plan.Contains(e, func(e plan.Expr) bool {
		_, isDetour := e.(*plan.Detour)
		call, isCall := e.(*plan.Call)
		return isDetour || isCall && r.Lookup(call.Name).CanFail(call)
	})
}
