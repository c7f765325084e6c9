package arithmetic

import (
	"slices"

	"fuseline/engine/coerce"
	"fuseline/engine/decimal"
	"fuseline/engine/function"
	"fuseline/engine/function/temporal"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// minAdjustedScale is the places that a decimal result keeps when it gives up others to fit in 38 digits.
const minAdjustedScale = 6

func resolveOperator(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 2, 2); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(call.Args, isTemporal) {
		return temporal.ResolveArithmetic(r, call)
	}

	promoteStrings(r, call)
	promoteNulls(r, call)

	x, y := call.Args[0].Type(), call.Args[1].Type()
	exact := !x.IsFloating() && !y.IsFloating()
	switch {
	case !x.IsNumeric() || !y.IsNumeric() || call.Name == quotient && !exact:
		return nil, function.WrongOperands(call)
	case exact && (x.ID == types.DecimalID || y.ID == types.DecimalID):
		return resolveDecimals(r, call), nil
	case call.Name == divide:
		call.T = types.Double
	case call.Name == quotient:
		call.T = types.BigInt
	default:
		call.T = coerce.Wider(x, y, r.ANSI())
	}

	for i, arg := range call.Args {
		call.Args[i] = r.Cast(arg, call.T)
	}
	return call, nil
}

func isTemporal(e plan.Expr) bool { return e.Type().IsDatetime() || e.Type().IsInterval() }

// promoteStrings makes a string a double, or in ANSI mode what the other operand suggests.
func promoteStrings(r *function.Resolver, call *plan.Call) {
	for i, arg := range call.Args {
		if arg.Type().ID != types.StringID {
			continue
		}

		to := types.Double
		if r.ANSI() {
			if to = coerce.Wider(arg.Type(), call.Args[1-i].Type(), true); to == nil {
				continue
			}
			call.Args[1-i] = r.Cast(call.Args[1-i], to)
		}

		// The try_ functions forgive a string that is no number, too.
		lenient := *r
		if call.Mode == plan.Try {
			lenient.Env.Mode = plan.Try
		}
		call.Args[i] = lenient.Cast(arg, to)
	}
}

// promoteNulls gives an untyped NULL the type of the other operand.
func promoteNulls(r *function.Resolver, call *plan.Call) {
	for i, arg := range call.Args {
		switch other := call.Args[1-i].Type(); {
		case arg.Type().ID != types.VoidID:
		case other.ID == types.VoidID && call.Name == quotient:
			call.Args[i] = r.Cast(arg, types.BigInt)
		case other.ID == types.VoidID, call.Name == divide && i == 0 && other.IsNumeric():
			call.Args[i] = r.Cast(arg, types.Double)
		case other.IsNumeric():
			call.Args[i] = r.Cast(arg, other)
		}
	}
}

// resolveDecimals leaves each operand its own precision and scale: the kernel aligns them.
func resolveDecimals(r *function.Resolver, call *plan.Call) plan.Expr {
	for i, arg := range call.Args {
		call.Args[i] = r.BesideDecimal(arg)
	}

	call.T = types.BigInt
	if call.Name != quotient {
		call.T = resultType(call.Name, call.Args[0].Type(), call.Args[1].Type())
	}
	return call
}

// resultType returns the decimal type of an operator's result. When 38 digits are too few, places go first.
func resultType(operator string, x, y *types.Type) *types.Type {
	whole, scale := resultDigits(operator, x, y)
	if whole+scale <= types.MaxPrecision {
		return types.Decimal(whole+scale, scale)
	}
	return types.Decimal(types.MaxPrecision, max(types.MaxPrecision-whole, min(scale, minAdjustedScale)))
}

// resultDigits returns the digits that Spark would like a result to have, before and after the point.
func resultDigits(operator string, x, y *types.Type) (whole, scale int) {
	switch operator {
	case add, subtract:
		return max(wholeDigits(x), wholeDigits(y)) + 1, max(x.Scale, y.Scale)
	case multiply:
		return wholeDigits(x) + wholeDigits(y) + 1, x.Scale + y.Scale
	case divide:
		return wholeDigits(x) + y.Scale, max(minAdjustedScale, x.Scale+y.Precision+1)
	case quotient:
		return wholeDigits(x) + y.Scale, 0
	default:
		return min(wholeDigits(x), wholeDigits(y)), max(x.Scale, y.Scale)
	}
}

func wholeDigits(t *types.Type) int { return t.Precision - t.Scale }

// canOverflow reports whether a call fails on a result that its type cannot hold.
func canOverflow(call *plan.Call) bool {
	x, y := call.Args[0].Type(), call.Args[1].Type()
	if call.Mode != plan.ANSI || x.ID != types.DecimalID {
		return call.Mode == plan.ANSI && x.IsInteger()
	}

	whole, _ := resultDigits(call.Name, x, y)
	if call.Name == modulus {
		whole = wholeDigits(y)
	}
	return whole > wholeDigits(resultType(call.Name, x, y))
}

// divisionFails reports whether a division can fail, as it can unless its divisor is known to be harmless.
func divisionFails(call *plan.Call) bool {
	divisor, known := call.Args[1].(*plan.Literal)
	if call.Mode != plan.ANSI || !known {
		return call.Mode == plan.ANSI
	}

	switch value := divisor.Value.(type) {
	case nil:
		return false
	case float32:
		return value == 0
	case float64:
		return value == 0
	case decimal.Int128:
		return value.IsZero() || canOverflow(call)
	default:
		return function.Unscaled(value).IsZero() || call.Name == quotient && value == int64(-1)
	}
}
