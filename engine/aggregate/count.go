package aggregate

import (
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var countFunctions = []Function{
	{
		Name: "count", Doc: "The number of rows in which no argument is NULL.",
		Example: function.Example{SQL: "count(x) FROM VALUES (5), (NULL), (7) t(x)", Result: "2"},
		resolve: resolveCount, bind: bindCount, buffer: countBuffer,
	},
	{
		Name: "count_if", Doc: "The number of rows in which a condition is true.",
		Example: function.Example{SQL: "count_if(x > 5) FROM VALUES (5), (NULL), (7) t(x)", Result: "1"},
		resolve: takes(types.BigInt, types.Boolean), bind: bindCountIf,
	},
}

func resolveCount(_ *function.Resolver, m *plan.Measure) error {
	m.Call.T = types.BigInt
	return nil
}

func bindCount(m *plan.Measure) recipe {
	var inputs []int
	for i, arg := range m.Call.Args {
		if literal, ok := arg.(*plan.Literal); !ok || literal.Value == nil {
			inputs = append(inputs, i)
		}
	}
	return recipe{accumulator: counter{}, inputs: inputs, finish: finishCount}
}

// bindCountIf adds the conditions up, as ones and zeros.
func bindCountIf(*plan.Measure) recipe {
	finish := finishEach(func(t *exactTotal) (int64, bool) { return int64(t.sum.Lo), true })
	return recipe{accumulator: exactAdder{}, inputs: firstArg, finish: finish}
}

// counter counts rows. It never looks at their values.
type counter struct{}

func (counter) words() int { return 1 }

func (counter) update(s states, in *rows) error {
	switch {
	case in.oneGroup:
		*at[int64](s, 0) += int64(in.count)
	case in.dense:
		for _, group := range in.groups {
			*at[int64](s, group)++
		}
	default:
		for row := range in.live.Rows() {
			*at[int64](s, in.groups[row])++
		}
	}
	return nil
}

func (counter) merge(dst states, to []int32, src states, from []int32, _ *workspace) error {
	for i, group := range to {
		*at[int64](dst, group) += *at[int64](src, from[i])
	}
	return nil
}

func finishCount(out *vector.Vector, s states, n int, _ vector.Bits, _ *workspace) error {
	out.Reset(n)
	counts := vector.Values[int64](out)
	for row := range counts {
		counts[row] = *at[int64](s, row)
	}
	return nil
}
