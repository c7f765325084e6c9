package temporal

import (
	"fuseline/engine/coerce"
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// ResolveSign resolves a call of negative or abs on an interval.
func ResolveSign(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if call.Name == "abs" {
		return r.Call(call, intervalAbs, call.Args...)
	}
	return r.Call(call, intervalNegative, call.Args...)
}

// ResolveArithmetic resolves a call of a binary operator that has a date, a timestamp or an interval among its
// operands. The result calls this package's functions.
func ResolveArithmetic(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	o := operation{r, call, call.Args[0], call.Args[1]}
	switch call.Name {
	case "+":
		return o.add()
	case "-":
		return o.subtract()
	case "*":
		if !o.left.Type().IsInterval() {
			o = o.swapped()
		}
		return o.scale(intervalTimes)
	case "/":
		return o.scale(intervalOver)
	case "div":
		return o.combine(intervalQuotient)
	default:
		return nil, o.mismatch()
	}
}

// operation is a call of a binary operator, whose operands may have changed places.
type operation struct {
	*function.Resolver
	call        *plan.Call
	left, right plan.Expr
}

func (o operation) swapped() operation { return operation{o.Resolver, o.call, o.right, o.left} }

// rank orders the operands of +: what is moved comes before what it is moved by.
func rank(t *types.Type) int {
	switch {
	case t.IsDatetime():
		return 0
	case t.ID == types.DayTimeID:
		return 2
	default:
		return 1
	}
}

func (o operation) add() (plan.Expr, error) {
	if rank(o.left.Type()) > rank(o.right.Type()) {
		o = o.swapped()
	}

	switch left, right := o.left.Type(), o.right.Type(); {
	case left.IsDatetime() && right.ID == types.VoidID:
		o.right = o.Cast(o.right, types.DayTime)
		return o.move(plusInterval, "date_add")
	case o.isMove():
		return o.move(plusInterval, "date_add")
	case left.ID == types.DateID || right.ID == types.DateID:
		return o.moveByDays("date_add")
	default:
		return o.combine(intervalPlus)
	}
}

func (o operation) subtract() (plan.Expr, error) {
	switch left, right := o.left.Type(), o.right.Type(); {
	case o.isMove():
		return o.move(minusInterval, "date_sub")
	case isTimestamp(left) || isTimestamp(right):
		return o.subtractTimestamps()
	case right.ID == types.DateID, left.ID == types.DateID && o.takesOtherType(right):
		return o.Call(o.call, dateMinusDate, o.left, o.right)
	case left.ID == types.DateID:
		return o.moveByDays("date_sub")
	default:
		return o.combine(intervalMinus)
	}
}

// takesOtherType reports whether an operand is cast to the type of the date or timestamp beside it.
func (o operation) takesOtherType(t *types.Type) bool {
	return t.ID == types.VoidID || t.ID == types.StringID && o.ANSI()
}

// isMove reports whether Spark takes the left operand for a point in time, and the right one for a distance.
func (o operation) isMove() bool {
	left, right := o.left.Type(), o.right.Type()
	return left.IsDatetime() && right.IsInterval() ||
		right.ID == types.DayTimeID && left.ID != types.DayTimeID && left.ID != types.VoidID
}

// move adds or subtracts an interval. A date stays a date if the interval has nothing shorter than days, and a string
// comes back as a string.
func (o operation) move(byInterval, byDays string) (plan.Expr, error) {
	point, distance := o.left.Type(), o.right.Type()
	switch {
	case point.ID == types.DateID && distance.To == types.Day:
		days, err := o.Call(o.call, intervalDays, o.right)
		if err != nil {
			return nil, err
		}
		return o.Call(o.call, byDays, o.left, days)
	case point.ID == types.StringID, point.ID == types.DateID && distance.ID == types.DayTimeID:
		o.left = castLike(o.call, o.left, types.Timestamp)
	case !point.IsDatetime():
		return nil, o.wrongOperand(point, "a date or a timestamp")
	}

	moved, err := o.Call(o.call, byInterval, o.left, o.right)
	if err != nil || point.ID != types.StringID {
		return moved, err
	}
	return castLike(o.call, moved, point), nil
}

func (o operation) moveByDays(name string) (plan.Expr, error) {
	if days := o.right.Type(); !isDayCount(days) {
		return nil, o.wrongOperand(days, "an interval or an INT of days")
	}
	return o.Call(o.call, name, o.left, o.right)
}

func (o operation) subtractTimestamps() (plan.Expr, error) {
	left, right := o.left.Type(), o.right.Type()
	for _, t := range []*types.Type{left, right} {
		if !t.IsDatetime() && !o.takesOtherType(t) {
			return nil, o.wrongOperand(t, "a date or a timestamp")
		}
	}

	common := types.Timestamp
	if left.ID == types.TimestampNTZID || right.ID == types.TimestampNTZID {
		common = types.TimestampNTZ
	}
	return o.Call(o.call, timestampMinusTimestamp, castLike(o.call, o.left, common), castLike(o.call, o.right, common))
}

// scale multiplies or divides an interval by a number.
func (o operation) scale(name string) (plan.Expr, error) {
	switch factor := o.right.Type(); {
	case !o.left.Type().IsInterval():
		return nil, o.mismatch()
	case factor.IsInteger():
		o.right = o.Cast(o.right, types.BigInt)
	case factor.ID == types.DecimalID:
	case coerce.Implicit(factor, types.Double, o.ANSI()):
		o.right = castLike(o.call, o.right, types.Double)
	default:
		return nil, o.wrongOperand(factor, "a number")
	}
	return o.Call(o.call, name, o.left, o.right)
}

// combine applies a function to two intervals of one kind.
func (o operation) combine(name string) (plan.Expr, error) {
	common := coerce.Wider(o.left.Type(), o.right.Type(), o.ANSI())
	if common == nil || !common.IsInterval() {
		return nil, o.mismatch()
	}
	return o.Call(o.call, name, o.Cast(o.left, common), o.Cast(o.right, common))
}

func (o operation) wrongOperand(t *types.Type, want string) error {
	return errs.TypeMismatch.Sub("UNEXPECTED_INPUT_TYPE").New("%s: it needs %s in the place of %s.",
		o.complaint(), want, t.SQL())
}

// mismatch returns the error for operands that the operator has no meaning for. Its condition depends on whether
// Spark finds them a common type first.
func (o operation) mismatch() error {
	left, right := o.left.Type(), o.right.Type()
	condition := "BINARY_OP_DIFF_TYPES"
	besideString := left.IsDatetime() && right.ID == types.StringID || left.ID == types.StringID && right.IsDatetime()
	if left.Equal(right) || besideString && o.ANSI() {
		condition = "BINARY_OP_WRONG_TYPE"
	}
	return errs.TypeMismatch.Sub(condition).New("%s.", o.complaint())
}

func (o operation) complaint() string {
	operands := plan.Types(o.call.Args)
	return "`" + o.call.Name + "` does not apply to " + operands[0].SQL() + " and " + operands[1].SQL()
}
