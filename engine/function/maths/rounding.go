package maths

import (
	"math"
	"strconv"
	"unsafe"

	"fuseline/engine/coerce"
	"fuseline/engine/decimal"
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/function/cast"
	"fuseline/engine/kernel"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var roundings = []function.Function{
	{
		Name:    "round",
		Doc:     "A number rounded to some places (0 if left out, and maybe negative). Halves go away from zero.",
		Example: function.Example{SQL: "round(2.345, 2)", Result: "2.35"},
		Resolve: resolveRound, Bind: bindRounding(decimal.HalfUp), Fails: roundingFails,
	},
	{
		Name:    "bround",
		Doc:     "`round`, with halves going to the even neighbour.",
		Example: function.Example{SQL: "bround(2.345, 2)", Result: "2.34"},
		Resolve: resolveRound, Bind: bindRounding(decimal.HalfEven), Fails: roundingFails,
	},
	{
		Name: "ceil", Aliases: []string{"ceiling"},
		Doc:     "A number rounded up, to a whole one or to some places.",
		Example: function.Example{SQL: "ceil(-1.25, 1)", Result: "-1.2"},
		Resolve: resolveDirected, Bind: bindRounding(decimal.Ceiling), Fails: roundingFails,
	},
	{
		Name:    "floor",
		Doc:     "A number rounded down, to a whole one or to some places.",
		Example: function.Example{SQL: "floor(-1.25)", Result: "-2"},
		Resolve: resolveDirected, Bind: bindRounding(decimal.Floor), Fails: roundingFails,
	},
	ofDouble("rint", "The nearest whole double. Halves go to the even one.", "rint(2.5)", "2.0", math.RoundToEven),
}

func resolveRound(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 1, 2); err != nil {
		return nil, err
	}
	if err := expectNumber(r, call, types.Double); err != nil {
		return nil, err
	}

	if len(call.Args) == 2 {
		if err := r.Expect(call, 1, types.Int); err != nil {
			return nil, err
		}
		if _, err := r.Constant(call, 1); err != nil {
			return nil, err
		}
	}
	call.T = roundedType(call)
	return call, nil
}

// resolveDirected resolves ceil or floor, which work on decimals if they are given places.
func resolveDirected(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 1, 2); err != nil {
		return nil, err
	}
	if len(call.Args) == 2 {
		return resolveDirectedToPlaces(r, call)
	}
	if err := expectNumber(r, call, types.Double); err != nil {
		return nil, err
	}

	switch x := call.Args[0]; {
	case x.Type().IsInteger():
		return r.Cast(x, types.BigInt), nil
	case x.Type().IsFloating():
		call.Args[0], call.T = r.Cast(x, types.Double), types.BigInt
	case x.Type().Scale == 0:
		return x, nil
	default:
		call.T = roundedType(call)
	}
	return call, nil
}

func resolveDirectedToPlaces(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	places, err := r.Evaluate(call.Args[1])
	if err != nil {
		return nil, err
	}
	if places == nil || places.Value == nil || places.T.ID != types.IntID {
		return nil, errs.NonFoldableArgument.New("The places of `%s` must be a constant INT, not NULL.", call.Name)
	}
	if err := expectNumber(r, call, types.Decimal(types.MaxPrecision, decimal.MaxDigits64)); err != nil {
		return nil, err
	}

	call.Args[0], call.Args[1] = r.Cast(call.Args[0], coerce.AsDecimal(call.Args[0].Type())), places
	call.T = roundedType(call)
	return call, nil
}

// expectNumber leaves the first argument as it is if it is a number, and otherwise casts it to a given type.
func expectNumber(r *function.Resolver, call *plan.Call, otherwise *types.Type) error {
	if call.Args[0].Type().IsNumeric() {
		return nil
	}
	return r.Expect(call, 0, otherwise)
}

// placesOf returns the places that a resolved call rounds to.
func placesOf(call *plan.Call) int {
	if literal, ok := call.Args[len(call.Args)-1].(*plan.Literal); ok && len(call.Args) == 2 && literal.Value != nil {
		return int(literal.Value.(int32))
	}
	return 0
}

// roundedType gives a decimal one more digit before the point, for a carry.
func roundedType(call *plan.Call) *types.Type {
	t, places := call.Args[0].Type(), placesOf(call)
	if t.ID != types.DecimalID {
		return t
	}

	whole, scale := max(t.Precision-t.Scale, -places)+1, max(min(t.Scale, places), 0)
	return types.Decimal(min(whole+scale, types.MaxPrecision), scale)
}

func roundingFails(call *plan.Call) bool {
	canOverflow := call.T.Precision == types.MaxPrecision || call.T.IsInteger() && call.Mode == plan.ANSI
	return canOverflow && placesOf(call) < 0
}

func bindRounding(rounding decimal.Rounding) function.Binder {
	return func(s function.Signature) function.Kernel {
		switch t := s.Args[0]; {
		case t.ID == types.DecimalID:
			return roundDecimals(rounding)
		case t.ID == types.DoubleID && rounding == decimal.Floor:
			return function.Pure1(func(x float64) int64 { return cast.Saturate(math.Floor(x)) })
		case t.ID == types.DoubleID && rounding == decimal.Ceiling:
			return function.Pure1(func(x float64) int64 { return cast.Saturate(math.Ceil(x)) })
		case t.ID == types.DoubleID:
			return roundDoubles(rounding)
		case t.ID == types.FloatID:
			return toPlaces(rounding, roundFloat[float32])
		case t.ID == types.BigIntID:
			return toPlaces(rounding, roundInteger[int64])
		case t.ID == types.IntID:
			return toPlaces(rounding, roundInteger[int32])
		case t.ID == types.SmallIntID:
			return toPlaces(rounding, roundInteger[int16])
		default:
			return toPlaces(rounding, roundInteger[int8])
		}
	}
}

func placesIn(b *function.Batch) int {
	if len(b.Args) == 1 {
		return 0
	}
	return int(vector.At[int32](b.Args[1], 0))
}

func toPlaces[T kernel.Number](
	rounding decimal.Rounding, op func(b *function.Batch, x T, places int, rounding decimal.Rounding) T,
) function.Kernel {
	return func(b *function.Batch) {
		xs, places := function.Arg[T](b, 0), placesIn(b)
		function.Fill(b, func(row int) T { return op(b, xs.At(row), places, rounding) })
	}
}

// roundTo rounds a decimal to some places, which are fewer than its scale, and gives it the scale to.
func roundTo(x decimal.Int128, scale, places, to int, rounding decimal.Rounding) (decimal.Int128, bool) {
	x, ok := decimal.Rescale(x, scale, places, rounding)
	if places == to {
		return x, ok
	}
	return decimal.Rescale(x, places, to, rounding)
}

func roundDecimals(rounding decimal.Rounding) function.Kernel {
	return func(b *function.Batch) {
		xs, scale, t := function.DecimalArg(b, 0), b.Args[0].Type.Scale, b.Out.Type
		places := min(placesIn(b), scale)

		function.FillDecimals(b, func(row int) decimal.Int128 {
			rounded, ok := roundTo(xs.At(row), scale, places, t.Scale, rounding)
			if !ok {
				b.Fail(errs.RoundedOutOfRange.New("%s has too many digits for %s once it is rounded.",
					decimal.Format(xs.At(row), scale), t.SQL()))
			}
			return rounded
		})
	}
}

func roundInteger[T kernel.Integer](b *function.Batch, x T, places int, rounding decimal.Rounding) T {
	if places >= 0 {
		return x
	}

	exact, _ := roundTo(decimal.From64(int64(x)), 0, places, 0, rounding)
	rounded := T(exact.Lo)
	if decimal.From64(int64(rounded)) != exact && b.Mode == plan.ANSI {
		b.Fail(errs.ArithmeticOverflow.New("%d overflows %s once it is rounded.", x, b.Out.Type.SQL()))
	}
	return rounded
}

// roundDoubles is the kernel of roundFloat, with the usual case in its loop.
func roundDoubles(rounding decimal.Rounding) function.Kernel {
	general := toPlaces(rounding, roundFloat[float64])
	return func(b *function.Batch) {
		places := placesIn(b)
		if places < 0 || places > decimal.MaxDigits64 {
			general(b)
			return
		}

		xs, out, unit := function.Arg[float64](b, 0), function.Results[float64](b), math.Pow10(places)
		for row := range b.Live.Rows() {
			if nearest, sure := nearestWhole(xs.At(row), unit); sure {
				out[row] = nearest / unit
			} else {
				out[row] = roundFloat(b, xs.At(row), places, rounding)
			}
		}
	}
}

// nearestWhole rounds x times a power of ten, never to -0.0. It is sure unless the product is so large, or so near a
// half, that the error of multiplying may have decided.
func nearestWhole(x, unit float64) (nearest float64, sure bool) {
	const limit, margin = 1 << 40, 0x1p-10
	scaled := float64(x * unit)
	nearest = math.RoundToEven(scaled) + 0
	return nearest, math.Abs(scaled) < limit && math.Abs(scaled-nearest) < 0.5-margin
}

// roundFloat rounds the shortest decimal that reads back as the double x, so that 1.005 is a half although it is less.
func roundFloat[T kernel.Float](_ *function.Batch, x T, places int, rounding decimal.Rounding) T {
	if 0 <= places && places <= decimal.MaxDigits64 {
		if nearest, sure := nearestWhole(float64(x), math.Pow10(places)); sure {
			return nearestFloat[T](decimal.From64(int64(nearest)), places)
		}
	}
	if math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) {
		return x
	}

	digits, scale := decimal.Shortest(float64(x))
	places = min(places, scale)
	rounded, _ := decimal.Rescale(decimal.From64(digits), scale, places, rounding)
	return nearestFloat[T](rounded, places)
}

func nearestFloat[T kernel.Float](x decimal.Int128, scale int) T {
	switch size := int(8 * unsafe.Sizeof(T(0))); {
	case scale < 0 || scale > decimal.MaxDigits:
		// What is out of range comes back as an infinity.
		nearest, _ := strconv.ParseFloat(decimal.Format(x, 0)+"e"+strconv.Itoa(-scale), size)
		return T(nearest)
	case size == 32:
		return T(decimal.ToFloat32(x, scale))
	default:
		return T(decimal.ToFloat64(x, scale))
	}
}
