package aggregate

import (
	"math"

	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var momentFunctions = []Function{
	{
		Name: "var_samp", Aliases: []string{"variance"}, Doc: "The variance of a sample.",
		Example: function.Example{SQL: "var_samp(x) FROM VALUES (1), (3), (5) t(x)", Result: "4.0"},
		resolve: ofDoubles, buffer: momentBuffer(2),
		bind: fromMoments(2, func(m *moments) (float64, bool) { return m.m2 / (m.n - 1), m.n > 1 }),
	},
	{
		Name: "var_pop", Doc: "The variance of a population.",
		Example: function.Example{SQL: "var_pop(x) FROM VALUES (1), (5) t(x)", Result: "4.0"},
		resolve: ofDoubles, buffer: momentBuffer(2),
		bind: fromMoments(2, func(m *moments) (float64, bool) { return m.m2 / m.n, m.n > 0 }),
	},
	{
		Name: "stddev_samp", Aliases: []string{"stddev", "std"}, Doc: "The standard deviation of a sample.",
		Example: function.Example{SQL: "stddev_samp(x) FROM VALUES (1), (3), (5) t(x)", Result: "2.0"},
		resolve: ofDoubles, buffer: momentBuffer(2),
		bind: fromMoments(2, func(m *moments) (float64, bool) { return math.Sqrt(m.m2 / (m.n - 1)), m.n > 1 }),
	},
	{
		Name: "stddev_pop", Doc: "The standard deviation of a population.",
		Example: function.Example{SQL: "stddev_pop(x) FROM VALUES (1), (5) t(x)", Result: "2.0"},
		resolve: ofDoubles, buffer: momentBuffer(2),
		bind: fromMoments(2, func(m *moments) (float64, bool) { return math.Sqrt(m.m2 / m.n), m.n > 0 }),
	},
	{
		Name: "skewness", Doc: "How lopsided the values are about their mean.",
		Example: function.Example{SQL: "skewness(x) FROM VALUES (1), (3), (5) t(x)", Result: "0.0"},
		resolve: ofDoubles, buffer: momentBuffer(3),
		bind: fromMoments(4, func(m *moments) (float64, bool) {
			return math.Sqrt(m.n) * m.m3 / math.Sqrt(m.m2*m.m2*m.m2), m.m2 != 0
		}),
	},
	{
		Name: "kurtosis", Doc: "How much heavier the tails are than those of a normal distribution.",
		Example: function.Example{SQL: "kurtosis(x) FROM VALUES (1), (3), (5) t(x)", Result: "-1.5"},
		resolve: ofDoubles, buffer: momentBuffer(4),
		bind: fromMoments(4, func(m *moments) (float64, bool) { return m.n*m.m4/(m.m2*m.m2) - 3, m.m2 != 0 }),
	},
}

var ofDoubles = takes(types.Double, types.Double)

// moments is a count, a mean, and the sums of the powers of the distances from that mean. They are updated as Welford
// and Terriberry do, which is stable, and in the steps that Spark takes, so that the last digits are mostly its own.
// Each product is converted, which keeps a processor that can fuse it with a sum from leaving out its rounding.
type moments struct {
	n, mean, m2, m3, m4 float64
}

func (m *moments) add(x float64, order int) {
	m.n++
	delta := x - m.mean
	step := delta / m.n
	m.mean += step
	m.m2 += float64(delta * (delta - step))

	if order > 2 {
		delta2, step2 := float64(delta*delta), float64(step*step)
		m.m3 = m.m3 - float64(3*step*m.m2) + float64(delta*(delta2-step2))
		m.m4 = m.m4 - float64(4*step*m.m3) - float64(6*step2*m.m2) +
			float64(delta*(float64(delta*delta2)-float64(step*step2)))
	}
}

func (m *moments) handedOn() *moments {
	if m.n == 0 {
		return m
	}

	spoiled, step := *m, m.mean/m.n
	spoiled.m2 += float64(m.mean * step * 0)
	spoiled.m3 += float64(step*step*m.mean*0) + float64(m.m2*0)
	spoiled.m4 += float64(step*step*step*m.mean*0) + float64(step*step*(m.m2*0)) + float64(m.m3*0)
	return &spoiled
}

func (m *moments) merge(other *moments) {
	if other.n == 0 {
		return
	}
	if m.n == 0 {
		*m = *other
		return
	}

	a, b := m.n, other.n
	delta := other.mean - m.mean
	step := delta / (a + b)
	*m = moments{
		n:    a + b,
		mean: m.mean + float64(step*b),
		m2:   m.m2 + other.m2 + float64(delta*step*a*b),
		m3:   m.m3 + other.m3 + float64(step*step*delta*a*b*(a-b)) + float64(3*step*(float64(a*other.m2)-float64(b*m.m2))),
		m4: m.m4 + other.m4 + float64(step*step*step*delta*a*b*(float64(a*a)-float64(a*b)+float64(b*b))) +
			float64(6*step*step*(float64(a*a*other.m2)+float64(b*b*m.m2))) +
			float64(4*step*(float64(a*other.m3)-float64(b*m.m3))),
	}
}

// momentFolder keeps the moments of its first input, up to the second order or the fourth.
type momentFolder struct{ order int }

func fromMoments(order int, result func(*moments) (float64, bool)) binder {
	return func(*plan.Measure) recipe {
		return recipe{accumulator: momentFolder{order}, inputs: firstArg, finish: finishStatistic(result, (*moments).handedOn)}
	}
}

// finishStatistic finishes a group's state as Spark's last phase has it. That merges it into an empty one, which
// multiplies powers of its means by zero, so that one which overflows makes NaN. A window has no phases.
func finishStatistic[S any](result func(*S) (float64, bool), handedOn func(*S) *S) finisher {
	framed, grouped := finishEach(result), finishEach(func(state *S) (float64, bool) { return result(handedOn(state)) })

	return func(out *vector.Vector, s states, n int, live vector.Bits, w *workspace) error {
		if w.ofWindow {
			return framed(out, s, n, live, w)
		}
		return grouped(out, s, n, live, w)
	}
}

func (momentFolder) words() int { return wordsOf[moments]() }

func (f momentFolder) update(s states, in *rows) error {
	values := vector.Values[float64](in.args[0])
	for row := range in.live.Rows() {
		at[moments](s, in.groups[row]).add(values[row], f.order)
	}
	return nil
}

func (momentFolder) merge(dst states, to []int32, src states, from []int32, _ *workspace) error {
	for i, group := range to {
		at[moments](dst, group).merge(at[moments](src, from[i]))
	}
	return nil
}
