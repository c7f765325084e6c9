package aggregate

import (
	"math"

	"fuseline/engine/decimal"
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/kernel"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var sumFunctions = []Function{
	{
		Name: "sum", Doc: "The sum of numbers or intervals.",
		Example: function.Example{SQL: "sum(x) FROM VALUES (5), (NULL), (7) t(x)", Result: "12"},
		resolve: resolveSum, bind: bindSum, buffer: sumBuffer,
	},
	{
		Name: "try_sum", Doc: "The sum, or NULL if it overflows.",
		Example: function.Example{SQL: "try_sum(x) FROM VALUES (9223372036854775807), (1) t(x)", Result: "NULL"},
		resolve: trying(resolveSum), bind: bindSum, buffer: sumBuffer,
	},
	{
		Name: "avg", Aliases: []string{"mean"}, Doc: "The mean of numbers or intervals.",
		Example: function.Example{SQL: "avg(x) FROM VALUES (5), (NULL), (8) t(x)", Result: "6.5"},
		resolve: resolveAverage, bind: bindAverage, buffer: averageBuffer,
	},
	{
		Name: "try_avg", Doc: "The mean, or NULL if it or the sum overflows.",
		Example: function.Example{SQL: "try_avg(x) FROM VALUES (1.5), (2.0) t(x)", Result: "1.75000"},
		resolve: trying(resolveAverage), bind: bindAverage, buffer: averageBuffer,
	},
}

// The digits that a decimal gains in a sum, and after the point in an average.
const (
	sumDigits     = 10
	averageDigits = 4
)

func trying(resolve resolver) resolver {
	return func(r *function.Resolver, m *plan.Measure) error {
		m.Call.Mode = plan.Try
		return resolve(r, m)
	}
}

// resolveAddend checks the one argument of a sum or an average, and returns its type.
func resolveAddend(r *function.Resolver, call *plan.Call) (*types.Type, error) {
	if err := function.Count(call, 1, 1); err != nil {
		return nil, err
	}

	switch t := call.Args[0].Type(); {
	case t.IsInteger() || t.IsInterval() || t.ID == types.DecimalID:
		return t, nil
	case t.IsFloating() || t.ID == types.StringID || t.ID == types.VoidID || t.ID == types.TimestampID:
		call.Args[0] = r.Cast(call.Args[0], types.Double)
		return types.Double, nil
	default:
		return nil, function.WrongType(call, 0, "a number or an interval")
	}
}

func resolveSum(r *function.Resolver, m *plan.Measure) error {
	t, err := resolveAddend(r, &m.Call)
	if err == nil {
		m.Call.T = sumType(t)
	}
	return err
}

func sumType(addend *types.Type) *types.Type {
	switch {
	case addend.IsInteger():
		return types.BigInt
	case addend.ID == types.DecimalID:
		return boundedDecimal(addend.Precision+sumDigits, addend.Scale)
	default:
		return addend
	}
}

func resolveAverage(r *function.Resolver, m *plan.Measure) error {
	t, err := resolveAddend(r, &m.Call)
	if err == nil {
		m.Call.T = averageType(t)
	}
	return err
}

func averageType(addend *types.Type) *types.Type {
	switch addend.ID {
	case types.DecimalID:
		return boundedDecimal(addend.Precision+averageDigits, addend.Scale+averageDigits)
	case types.YearMonthID:
		return types.YearMonth
	case types.DayTimeID:
		return types.DayTime
	default:
		return types.Double
	}
}

func boundedDecimal(precision, scale int) *types.Type {
	return types.Decimal(min(precision, types.MaxPrecision), min(scale, types.MaxPrecision))
}

func bindSum(m *plan.Measure) recipe {
	addend := m.Call.Args[0].Type()
	if addend.ID == types.DoubleID {
		finish := finishEach(func(t *floatTotal) (float64, bool) { return t.sum, t.count > 0 })
		return recipe{accumulator: floatAdder{}, inputs: firstArg, finish: finish}
	}

	exact := newExactResult(addend, m.Call.T, &m.Call)
	return recipe{accumulator: exact.adder, inputs: firstArg, finish: exact.finish}
}

func bindAverage(m *plan.Measure) recipe {
	addend := m.Call.Args[0].Type()
	switch {
	case addend.ID == types.DoubleID:
		finish := finishEach(func(t *floatTotal) (float64, bool) { return t.sum / float64(t.count), t.count > 0 })
		return recipe{accumulator: floatAdder{}, inputs: firstArg, finish: finish}
	case addend.IsInteger():
		finish := finishEach(func(t *exactTotal) (float64, bool) {
			return decimal.ToFloat64(t.sum, 0) / float64(t.count), t.count > 0
		})
		return recipe{accumulator: exactAdder{}, inputs: firstArg, finish: finish}
	}

	exact := newExactResult(addend, sumType(addend), &m.Call)
	if exact.divide = divideExactly; addend.ID == types.DecimalID && m.Call.T.Precision <= doubleDigits {
		exact.divide = divideAsDoubles
	}
	return recipe{accumulator: exact.adder, inputs: firstArg, finish: exact.finish}
}

// exactResult finishes a sum or an average from an exact total.
type exactResult struct {
	adder   exactAdder
	sumType *types.Type // what the total must fit in
	call    *plan.Call

	startsAtZero bool // the sum of no rows is not NULL

	// divide, for an average, returns sum / count at another scale, and whether that has at most 38 digits.
	divide func(sum decimal.Int128, count int64, from, to int) (decimal.Int128, bool)
}

func newExactResult(addend, sumType *types.Type, call *plan.Call) *exactResult {
	adder := exactAdder{wide: addend.Precision > vector.NarrowPrecision}
	return &exactResult{adder: adder, sumType: sumType, call: call}
}

func (e *exactResult) finish(out *vector.Vector, s states, n int, live vector.Bits, w *workspace) error {
	if e.divide == nil && vector.KindOf(out.Type) != vector.Int32 && e.copySums(out, s, n) {
		return nil
	}

	// A wide decimal is first tried in 64 bits, which is what the kernels that read it are quickest on.
	kind := min(vector.KindOf(out.Type), vector.Int64)
	fits, err := e.fill(out, kind, s, n, live)
	if err == nil && !fits {
		_, err = e.fill(out, vector.Int128, s, n, live)
	}

	// Spark's windows let a decimal total grow, and fail only when they store the result.
	if w.ofWindow && e.sumType.ID == types.DecimalID && errs.ArithmeticOverflow.Matches(err) {
		return errs.DecimalOutOfRange.New("%s", errs.From(err).Message).At(e.call.Pos)
	}
	return err
}

// copySums is the quick way for the usual sums, which are small and not NULL. It reports whether these all were.
func (e *exactResult) copySums(out *vector.Vector, s states, n int) bool {
	limit := int64(math.MaxInt64)
	if t := out.Type; t.ID == types.DecimalID && t.Precision <= vector.NarrowPrecision {
		limit = decimal.Pow10Int64(t.Precision) - 1
	}

	out.ResetAs(vector.Int64, n)
	values := vector.Values[int64](out)
	for row := range values {
		sum, count, whole := e.adder.total(s, row)
		low, narrow := sum.Int64()
		if !whole || !narrow || count == 0 {
			return false
		}
		values[row] = low
	}
	return kernel.Within(values, -limit, limit)
}

// fill computes the results as the given kind, and reports whether they all fit in it.
func (e *exactResult) fill(out *vector.Vector, kind vector.Kind, s states, n int, live vector.Bits) (bool, error) {
	out.ResetAs(kind, n)
	for row := range live.Rows() {
		x, present, err := e.value(s, row)
		switch low, narrow := x.Int64(); {
		case err != nil:
			return false, err
		case !present:
			out.SetNull(row)
		case kind == vector.Int128:
			vector.Values[decimal.Int128](out)[row] = x
		case !narrow:
			return false, nil
		case kind == vector.Int64:
			vector.Values[int64](out)[row] = low
		default:
			vector.Values[int32](out)[row] = int32(low)
		}
	}
	return true, nil
}

func (e *exactResult) value(s states, group int) (x decimal.Int128, present bool, err error) {
	sum, count, fits := e.adder.total(s, group)
	switch {
	case count == 0:
		return x, e.startsAtZero, nil
	case !fits || !fitsType(sum, e.sumType):
		return e.overflowed(sum)
	case e.divide == nil:
		return sum, true, nil
	}

	result := e.call.T
	if x, fits = e.divide(sum, count, e.sumType.Scale, result.Scale); fits && fitsType(x, result) {
		return x, true, nil
	}
	if e.call.Mode == plan.ANSI {
		err = errs.DecimalOutOfRange.New("The average of %d values whose sum is %s does not fit in %s.",
			count, decimal.Format(sum, e.sumType.Scale), result.SQL()).At(e.call.Pos)
	}
	return x, false, err
}

func fitsType(x decimal.Int128, t *types.Type) bool {
	low, narrow := x.Int64()
	switch t.ID {
	case types.DecimalID:
		return narrow && t.Precision > vector.NarrowPrecision || x.Fits(t.Precision)
	case types.YearMonthID:
		return narrow && math.MinInt32 <= low && low <= math.MaxInt32
	default:
		return narrow
	}
}

// overflowed returns what becomes of a sum that does not fit its type.
func (e *exactResult) overflowed(sum decimal.Int128) (x decimal.Int128, present bool, err error) {
	const message = "The sum in `%s` does not fit in %s. Use try_sum or try_avg to get NULL instead."

	switch mode := e.call.Mode; {
	case mode == plan.Try:
	case e.sumType.IsInterval():
		err = errs.IntervalOverflow.Sub("WITH_SUGGESTION").New(message, e.call.Name, e.sumType.SQL()).At(e.call.Pos)
	case mode == plan.ANSI:
		err = errs.ArithmeticOverflow.New(message, e.call.Name, e.sumType.SQL()).At(e.call.Pos)
	case e.sumType.IsInteger():
		return decimal.From64(int64(sum.Lo)), true, nil
	}
	return x, false, err
}

func divideExactly(sum decimal.Int128, count int64, from, to int) (decimal.Int128, bool) {
	return decimal.Divide(sum, from, decimal.From64(count), 0, to)
}

// doubleDigits is the most digits of a decimal average that Spark's optimizer has computed in doubles.
const doubleDigits = 15

// divideAsDoubles takes the steps that Spark does, which round some exact halves down.
func divideAsDoubles(sum decimal.Int128, count int64, from, to int) (decimal.Int128, bool) {
	mean := decimal.ToFloat64(sum, 0) / float64(count) / math.Pow10(from)

	// Only a value that is very near a half needs its shortest digits to say which way it rounds.
	scaled := float64(mean * math.Pow10(to))
	if nearest := math.Round(scaled); math.Abs(scaled-nearest) < 0.5-float64(math.Abs(scaled)*1e-15) {
		return decimal.From64(int64(nearest)), true
	}
	return decimal.FromFloat64(mean, to)
}
