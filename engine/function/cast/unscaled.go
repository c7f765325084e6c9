package cast

import (
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// Spark's optimizer sums short decimals as their digits, and puts the point back afterwards. These do both.
var unscaling = []function.Function{
	{Name: "unscaled", Internal: true, Cheap: true, Resolve: resolveUnscaled, Bind: function.Stateless(unscaled)},
	{Name: "with_scale", Internal: true, Resolve: resolveWithScale, Bind: function.Stateless(sameDigits)},
}

func resolveUnscaled(_ *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 1, 1); err != nil {
		return nil, err
	}
	if t := call.Args[0].Type(); t.ID != types.DecimalID || t.Precision > vector.NarrowPrecision {
		return nil, function.WrongType(call, 0, "a DECIMAL that fits in a BIGINT")
	}

	call.T = types.BigInt
	return call, nil
}

func unscaled(b *function.Batch) {
	if x := b.Args[0]; x.Kind == vector.Int64 && x.Stride() != 0 {
		copy(function.Results[int64](b), vector.Values[int64](x))
		return
	}

	xs := function.DecimalArg(b, 0)
	function.Fill(b, func(row int) int64 {
		digits, _ := xs.At(row).Int64()
		return digits
	})
}

func resolveWithScale(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 2, 2); err != nil {
		return nil, err
	}
	from := call.Args[0].Type()
	if from.ID != types.DecimalID {
		return nil, function.WrongType(call, 0, "a DECIMAL")
	}

	literal, err := r.Constant(call, 1)
	if err != nil {
		return nil, err
	}
	scale, ok := literal.Value.(int32)
	if !ok || scale < 0 || int(scale) > from.Precision {
		return nil, function.WrongType(call, 1, "an INT from 0 to the precision")
	}

	call.T = types.Decimal(from.Precision, int(scale))
	return call, nil
}

func sameDigits(b *function.Batch) {
	xs := function.DecimalArg(b, 0)
	function.FillDecimals(b, xs.At)
}
