package function

import (
	"fuseline/engine/coerce"
	"fuseline/engine/decimal"
	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// BesideDecimal returns an integer or a decimal as the decimal that it is when an operator's other operand is one. A
// literal gets just the digits that it needs, unless it is a tinyint.
func (r *Resolver) BesideDecimal(e plan.Expr) plan.Expr {
	if literal, ok := e.(*plan.Literal); ok && literal.Value != nil && literal.T.IsInteger() {
		value, t := Unscaled(literal.Value), coerce.AsDecimal(literal.T)
		if literal.T.ID != types.TinyIntID {
			t = types.Decimal(value.Digits(), 0)
		}
		return plan.NewLiteral(value, t)
	}
	return r.Cast(e, coerce.AsDecimal(e.Type()))
}

// Unscaled returns a boxed integer, or the unscaled value of a boxed decimal.
func Unscaled(value any) decimal.Int128 {
	switch value := value.(type) {
	case int8:
		return decimal.From64(int64(value))
	case int16:
		return decimal.From64(int64(value))
	case int32:
		return decimal.From64(int64(value))
	case int64:
		return decimal.From64(value)
	default:
		return value.(decimal.Int128)
	}
}

// WrongOperands returns the error for an operator that does not take the types of its two operands.
func WrongOperands(call *plan.Call) error {
	x, y := call.Args[0].Type(), call.Args[1].Type()
	if x.Equal(y) {
		return errs.TypeMismatch.Sub("BINARY_OP_WRONG_TYPE").New("`%s` does not take operands of type %s.",
			call.Name, x.SQL())
	}
	return errs.TypeMismatch.Sub("BINARY_OP_DIFF_TYPES").New(
		"The operands of `%s` have types that do not go together: %s and %s.", call.Name, x.SQL(), y.SQL())
}

// NeedOrder checks that the values of a type can be compared, which those that hold a map cannot.
func NeedOrder(call *plan.Call, t *types.Type) error {
	if t.Find(types.MapID) != nil {
		return errs.TypeMismatch.Sub("INVALID_ORDERING_TYPE").New(
			"`%s` cannot compare values of type %s: maps have no order.", call.Name, t.SQL())
	}
	return nil
}

// sparseShare is how many rows a SIMD kernel computes in the time that a loop over the live rows takes for one.
const sparseShare = 32

// IsSparse reports whether so few rows are live that visiting them costs less than computing the whole tile.
func (b *Batch) IsSparse() bool { return b.Live.Count()*sparseShare < b.Len }
