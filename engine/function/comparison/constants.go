package comparison

import (
	"fuseline/engine/coerce"
	"fuseline/engine/decimal"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// fitConstant gives a constant operand the type of the other, and reports whether it could do so with the answers that
// comparing in the common type gives.
//
//	price < 24       price < 24.00
//	count > 2.5      count > 2
func fitConstant(r *function.Resolver, call *plan.Call, common *types.Type) bool {
	for i, arg := range call.Args {
		to := call.Args[1-i].Type()
		if !holds(common, to) || !holds(common, arg.Type()) {
			continue
		}

		// x < c and x >= c mean the same for the ceiling of c, and the other two for its floor.
		rounding := decimal.Floor
		if (call.Name == plan.Lt || call.Name == plan.Ge) == (i == 1) {
			rounding = decimal.Ceiling
		}
		if fitted, exact := fit(constant(r, arg), to, rounding); fitted != nil && (exact || !isEquality(call.Name)) {
			call.Args[i] = fitted
			return true
		}
	}
	return false
}

// fitItems is fitConstant for the list of an IN.
func fitItems(r *function.Resolver, call *plan.Call) bool {
	to, common := call.Args[0].Type(), coerce.Common(plan.Types(call.Args), r.ANSI())
	if common == nil || !holds(common, to) {
		return false
	}

	items := make([]plan.Expr, 0, len(call.Args))
	for _, item := range call.Args[1:] {
		if item.Type().ID != types.VoidID && !holds(common, item.Type()) {
			return false
		}
		fitted, exact := fit(constant(r, item), to, decimal.Truncate)
		if !exact {
			return false
		}
		items = append(items, fitted)
	}
	copy(call.Args[1:], items)
	return true
}

// constant returns the value of e, or nil if it is not constant or fails: an error waits for a row to reach it.
func constant(r *function.Resolver, e plan.Expr) *plan.Literal {
	literal, err := r.Evaluate(e)
	if err != nil {
		return nil
	}
	return literal
}

// fit returns an exact number rounded to another exact type, or nil if it is nil or out of range.
func fit(literal *plan.Literal, to *types.Type, rounding decimal.Rounding) (fitted *plan.Literal, exact bool) {
	if literal == nil {
		return nil, false
	}
	if literal.Value == nil {
		return plan.Null(to), true
	}

	original := function.Unscaled(literal.Value)
	rounded, ok := decimal.Rescale(original, literal.T.Scale, to.Scale, rounding)

	var value any = rounded
	switch to.ID {
	case types.TinyIntID:
		value = int8(rounded.Lo)
	case types.SmallIntID:
		value = int16(rounded.Lo)
	case types.IntID:
		value = int32(rounded.Lo)
	case types.BigIntID:
		value = int64(rounded.Lo)
	}
	if !ok || function.Unscaled(value) != rounded || !rounded.Fits(coerce.AsDecimal(to).Precision) {
		return nil, false
	}
	return plan.NewLiteral(value, to), decimal.Compare(original, literal.T.Scale, rounded, to.Scale) == 0
}

func isExact(t *types.Type) bool { return t.IsNumeric() && !t.IsFloating() }

// holds reports whether two types are exact numbers, and a cast from the second to the first loses no places. A common
// type always has the digits before the point.
func holds(wide, narrow *types.Type) bool {
	return isExact(wide) && isExact(narrow) && wide.Scale >= narrow.Scale
}
