package arithmetic

import (
	"slices"

	"fuseline/engine/decimal"
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/kernel"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// decimalOperation is an operation of package decimal.
type decimalOperation func(x decimal.Int128, xScale int, y decimal.Int128, yScale, scale int) (decimal.Int128, bool)

// decimalKernel computes an operator on decimals of any two types.
type decimalKernel struct {
	operator string
	result   *types.Type
	operands [2]decimalOperand
	exact    decimalOperation

	// dense is the operator on unscaled values of 64 bits. It is nil if results must be rounded.
	dense func(out, xs, ys []int64) (overflow bool)
}

// decimalOperand brings one operand into the form that the dense way needs.
type decimalOperand struct {
	scale  int
	zeros  int // how many places it lacks
	buffer []int64
}

func onDecimals(operator string, x, y *types.Type) function.Kernel {
	k := &decimalKernel{operator: operator, result: resultType(operator, x, y)}
	k.operands[0].scale, k.operands[1].scale = x.Scale, y.Scale

	_, scale := resultDigits(operator, x, y)
	switch operator {
	case add:
		k.exact, k.dense = decimal.Add, kernel.Add
	case subtract:
		k.exact, k.dense = decimal.Subtract, kernel.Subtract
	case multiply:
		k.exact, k.dense = decimal.Multiply, kernel.Multiply
	case divide:
		k.exact = decimal.Divide
	case quotient:
		k.exact = decimalQuotient
		return k.runQuotient
	case remainder:
		k.exact = decimal.Remainder
	default:
		k.exact = decimalModulus
	}

	if k.dense == nil || k.result.Scale != scale {
		return k.runExact
	}
	if operator != multiply {
		k.operands[0].zeros, k.operands[1].zeros = scale-x.Scale, scale-y.Scale
	}
	return k.run
}

// run needs no check of precision on the dense way: a result type either has room for every result, or has 38 digits,
// which is room for every int64.
func (k *decimalKernel) run(b *function.Batch) {
	if !b.IsSparse() {
		xs, xFits := k.operands[0].unscaled(b.Args[0])
		ys, yFits := k.operands[1].unscaled(b.Args[1])

		b.Out.ResetAs(vector.Int64, b.Len)
		if xFits && yFits && !k.dense(vector.Values[int64](b.Out), xs, ys) {
			return
		}
	}
	k.runExact(b)
}

// unscaled returns v's values with the places that they lack, if they all fit in 64 bits.
func (o *decimalOperand) unscaled(v *vector.Vector) (values []int64, fits bool) {
	o.buffer = slices.Grow(o.buffer[:0], v.Len)[:v.Len]
	if v.Kind == vector.Int64 {
		values, fits = vector.Values[int64](v), true
	} else {
		values, fits = o.buffer, kernel.Narrow(o.buffer, vector.Values[decimal.Int128](v))
	}

	if o.zeros == 0 {
		return values, fits
	}
	return o.buffer, fits && o.zeros <= decimal.MaxDigits64 && !kernel.AddZeros(o.buffer, values, o.zeros)
}

func (k *decimalKernel) runExact(b *function.Batch) {
	xs, ys := function.DecimalArg(b, 0), function.DecimalArg(b, 1)
	function.FillDecimals(b, func(row int) decimal.Int128 { return k.compute(b, xs.At(row), ys.At(row)) })
}

// runQuotient keeps the low 64 bits of each quotient, as Spark does in every mode.
func (k *decimalKernel) runQuotient(b *function.Batch) {
	xs, ys := function.DecimalArg(b, 0), function.DecimalArg(b, 1)
	function.Fill(b, func(row int) int64 { return int64(k.compute(b, xs.At(row), ys.At(row)).Lo) })
}

func (k *decimalKernel) compute(b *function.Batch, x, y decimal.Int128) decimal.Int128 {
	if k.dense == nil && y.IsZero() {
		rejectZero(b, k.operator)
		return y
	}

	result, ok := k.exact(x, k.operands[0].scale, y, k.operands[1].scale, k.result.Scale)
	if !ok || !result.Fits(k.result.Precision) {
		k.rejectOverflow(b, x, y)
		return decimal.Int128{}
	}
	return result
}

func (k *decimalKernel) rejectOverflow(b *function.Batch, x, y decimal.Int128) {
	b.Reject(func() error {
		return errs.DecimalOutOfRange.New("%s %s %s has too many digits for %s.",
			decimal.Format(x, k.operands[0].scale), k.operator, decimal.Format(y, k.operands[1].scale), k.result.SQL())
	})
}

func decimalQuotient(x decimal.Int128, xScale int, y decimal.Int128, yScale, _ int) (decimal.Int128, bool) {
	return decimal.Quotient(x, xScale, y, yScale)
}

func decimalModulus(x decimal.Int128, xScale int, y decimal.Int128, yScale, scale int) (decimal.Int128, bool) {
	rest, ok := decimal.Remainder(x, xScale, y, yScale, scale)
	if rest.Sign() < 0 && y.Sign() > 0 {
		return decimal.Add(rest, scale, y, yScale, scale)
	}
	return rest, ok
}
