package aggregate

import (
	"math"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

const exampleSample = " FROM VALUES (0), (10), (20), (40) t(x)"

// Each of these takes a fraction from 0 to 1, or an array of fractions for an array of results.
var percentileFunctions = []Function{
	{
		Name: "median", Doc: "The middle value, or the mean of the two in the middle.",
		Example: function.Example{SQL: "median(x)" + exampleSample, Result: "15.0"},
		resolve: resolveMedian, bind: bindMedian,
	},
	{
		Name:    "percentile",
		Doc:     "The exact percentile, interpolated. A third argument says how many times each value counts.",
		Example: function.Example{SQL: "percentile(x, array(0.25, 1))" + exampleSample, Result: "[7.5, 40.0]"},
		resolve: resolvePercentile, bind: bindPercentile,
	},
	{
		Name: "percentile_cont", Doc: "The percentile in the order of WITHIN GROUP, interpolated.",
		Example: function.Example{
			SQL: "percentile_cont(0.25) WITHIN GROUP (ORDER BY x)" + exampleSample, Result: "7.5",
		},
		resolve: needsOrder, within: percentileWithin,
	},
	{
		Name: "percentile_disc",
		Doc:  "The first value in the order of WITHIN GROUP that reaches a fraction of the rows.",
		Example: function.Example{
			SQL: "percentile_disc(0.5) WITHIN GROUP (ORDER BY x)" + exampleSample, Result: "10.0",
		},
		resolve: needsOrder, within: percentileWithin,
	},
	{
		Name: "approx_percentile", Aliases: []string{"percentile_approx"},
		Doc:     "A value whose rank is near the percentile's: within one part in the third argument, or in 10,000.",
		Example: function.Example{SQL: "approx_percentile(x, 0.5)" + exampleSample, Result: "10"},
		resolve: resolveApproximate, bind: bindApproximate,
	},

	// These take the value, the fractions, and whether the order descends.
	{Name: "percentile_cont_sorted", Internal: true, resolve: resolveSorted, bind: bindSorted(interpolated)},
	{Name: "percentile_disc_sorted", Internal: true, resolve: resolveSorted, bind: bindSorted(discrete)},
}

func needsOrder(_ *function.Resolver, m *plan.Measure) error {
	if err := function.Count(&m.Call, 1, 1); err != nil {
		return err
	}
	return missingOrder(&m.Call)
}

func percentileWithin(m *plan.Measure, order []plan.SortKey) error {
	if err := function.Count(&m.Call, 1, 1); err != nil {
		return err
	}
	key, err := soleOrder(m, order)
	if err == nil {
		m.Call.Name += "_sorted"
		m.Call.Args = []plan.Expr{key.Expr, m.Call.Args[0], plan.Bool(key.Descending)}
	}
	return err
}

// resolveSample checks the count of the arguments and the first one, and gives the call the type of one percentile.
func resolveSample(r *function.Resolver, call *plan.Call, least, most int) error {
	if err := function.Count(call, least, most); err != nil {
		return err
	}

	if t := call.Args[0].Type(); t.IsInterval() {
		call.T = averageType(t)
		return nil
	}
	call.T = types.Double
	return expectNumber(r, call, 0, "a number or an interval")
}

// resolveFractions checks the second argument, and makes the call's type an array if that is one.
func resolveFractions(r *function.Resolver, call *plan.Call) error {
	want := types.Double
	if call.Args[1].Type().ID == types.ArrayID {
		want, call.T = types.Array(want), types.Array(call.T)
	}

	// Spark widens only an array that can hold no NULL, and one that has been cast can.
	t, wasCast := call.Args[1].Type(), plan.AsCall(call.Args[1], plan.Cast) != nil
	if t.ID == types.ArrayID && (t.Elem.ID == types.StringID || wasCast && !t.Equal(want)) {
		return function.WrongType(call, 1, want.SQL())
	}
	if err := r.Expect(call, 1, want); err != nil {
		return err
	}
	value, err := expectConstant(r, call, 1)
	if err != nil {
		return err
	}

	for _, fraction := range asList(value) {
		switch fraction, ok := fraction.(float64); {
		case !ok:
			return function.WrongType(call, 1, "an array without NULLs")
		case fraction < 0 || fraction > 1 || math.IsNaN(fraction):
			return errs.TypeMismatch.Sub("VALUE_OUT_OF_RANGE").New("A percentile is from 0 to 1, not %v.", fraction)
		}
	}
	return nil
}

func asList(value any) []any {
	if list, ok := value.([]any); ok {
		return list
	}
	return []any{value}
}

func fractionsOf(m *plan.Measure) (fractions []float64) {
	for _, value := range asList(constant[any](m, 1)) {
		fraction, _ := value.(float64)
		fractions = append(fractions, fraction)
	}
	return fractions
}

func resolveMedian(r *function.Resolver, m *plan.Measure) error {
	return resolveSample(r, &m.Call, 1, 1)
}

func resolvePercentile(r *function.Resolver, m *plan.Measure) error {
	call := &m.Call
	if err := resolveSample(r, call, 2, 3); err != nil {
		return err
	}

	if len(call.Args) == 3 {
		if err := expectInteger(r, call, 2); err != nil {
			return err
		}
		call.Args[2] = r.Cast(call.Args[2], types.BigInt)
	}
	return resolveFractions(r, call)
}

func resolveSorted(r *function.Resolver, m *plan.Measure) error {
	if err := resolveSample(r, &m.Call, 3, 3); err != nil {
		return err
	}
	return resolveFractions(r, &m.Call)
}

const defaultAccuracy int64 = 10_000

func resolveApproximate(r *function.Resolver, m *plan.Measure) error {
	call := &m.Call
	if err := function.Count(call, 2, 3); err != nil {
		return err
	}
	if t := call.Args[0].Type(); !t.IsInterval() && !t.IsDatetime() {
		if err := expectNumber(r, call, 0, "a number, a date, a timestamp or an interval"); err != nil {
			return err
		}
	}
	call.T = call.Args[0].Type()

	if len(call.Args) == 2 {
		call.Args = append(call.Args, plan.NewLiteral(defaultAccuracy, types.BigInt))
	}
	if err := expectInteger(r, call, 2); err != nil {
		return err
	}
	call.Args[2] = r.Cast(call.Args[2], types.BigInt)
	if _, err := expectConstant(r, call, 2); err != nil {
		return err
	}
	if accuracy := constant[int64](m, 2); accuracy < 1 || accuracy > math.MaxInt32 {
		return errs.TypeMismatch.Sub("VALUE_OUT_OF_RANGE").New("The accuracy of `%s` is from 1 to %d, not %d.",
			call.Name, math.MaxInt32, accuracy)
	}
	return resolveFractions(r, call)
}

// method finds a percentile of count values, given a way to get the one of each rank from zero.
type method func(fraction float64, count int64, ofRank func(int64) float64) float64

func interpolated(fraction float64, count int64, ofRank func(int64) float64) float64 {
	position := float64(float64(count-1) * fraction)
	lower, higher := math.Floor(position), math.Ceil(position)

	low := ofRank(int64(lower))
	if lower == higher {
		return low
	}
	high := ofRank(int64(higher))
	if low == high {
		return low
	}
	return float64((higher-position)*low) + float64((position-lower)*high)
}

func discrete(fraction float64, count int64, ofRank func(int64) float64) float64 {
	return ofRank(max(int64(math.Ceil(fraction*float64(count)))-1, 0))
}

func bindMedian(*plan.Measure) recipe { return exactRecipe(interpolated, []float64{0.5}, false) }

func bindSorted(find method) binder {
	return func(m *plan.Measure) recipe { return exactRecipe(find, fractionsOf(m), constant[bool](m, 2)) }
}

func bindPercentile(m *plan.Measure) recipe {
	fractions := fractionsOf(m)
	if len(m.Call.Args) == 2 {
		return exactRecipe(interpolated, fractions, false)
	}

	finish := finishSamples(func(w *workspace, results []float64, sample []weighted) []float64 {
		count, ofRank := rankWeighted(sample, w.stopped)
		for _, fraction := range fractions {
			results = append(results, interpolated(fraction, count, ofRank))
		}
		return results
	})
	return recipe{accumulator: weightedSampler{}, inputs: []int{0, 2}, finish: finish}
}

func exactRecipe(find method, fractions []float64, descending bool) recipe {
	finish := finishSamples(func(w *workspace, results []float64, sample []ordinal) []float64 {
		// Selecting takes a few passes for each rank, so for many it is quicker to sort.
		const fewRanks = 4
		sorted := len(fractions) > fewRanks
		if sorted {
			sortSample(sample, w.stopped)
		}

		ofRank := func(rank int64) float64 {
			if descending {
				rank = int64(len(sample)) - 1 - rank
			}
			if !sorted {
				selectRank(sample, int(rank), w.stopped)
			}
			return sample[rank].float()
		}
		for _, fraction := range fractions {
			results = append(results, find(fraction, int64(len(sample)), ofRank))
		}
		return results
	})
	return recipe{accumulator: sampler{}, inputs: firstArg, finish: finish}
}

func bindApproximate(m *plan.Measure) recipe {
	fractions, tolerance := fractionsOf(m), 1/float64(constant[int64](m, 2))

	finish := finishSamples(func(w *workspace, results []float64, sample []ordinal) []float64 {
		s := summarize(sample, tolerance, w.stopped)
		for _, fraction := range fractions {
			results = append(results, s.percentile(fraction).float())
		}
		return results
	})
	return recipe{accumulator: sampler{}, inputs: firstArg, finish: finish}
}
