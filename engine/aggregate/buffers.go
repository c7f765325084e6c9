package aggregate

import (
	"unsafe"

	"fuseline/engine/aggregate/arena"
	"fuseline/engine/decimal"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// resultBuffer is the buffer of a function whose results can be fed to it again.
func resultBuffer(m *plan.Measure) buffer {
	return buffer{parts: []part{newPart(m.Call.Name, m.Call.T, Lookup(m.Call.Name).bind(m).finish)}}
}

func countBuffer(*plan.Measure) buffer {
	read := func(s states, in *rows, row int) error {
		*at[int64](s, in.groups[row]) += vector.At[int64](in.args[0], row)
		return nil
	}
	return buffer{[]part{newPart("count", types.BigInt, finishCount)}, read}
}

func sumBuffer(m *plan.Measure) buffer {
	if t := m.Call.T; t.ID == types.DoubleID || t.ID != types.DecimalID && m.Call.Mode != plan.Try {
		return resultBuffer(m)
	}

	isEmpty := finishEach(func(count *int64) (bool, bool) { return *count == 0, true })
	return totalBuffer(m, newPart("isEmpty", types.Boolean, isEmpty), func(v *vector.Vector, row int) int64 {
		if vector.At[bool](v, row) {
			return 0
		}
		return 1
	})
}

func averageBuffer(m *plan.Measure) buffer {
	finish := finishEach(func(count *int64) (int64, bool) { return *count &^ lostTotal, true })
	count := newPart("count", types.BigInt, finish)
	if m.Call.T.ID != types.DoubleID {
		return totalBuffer(m, count, vector.At[int64])
	}

	sum := newPart("sum", types.Double, finishEach(func(t *floatTotal) (float64, bool) { return t.sum, true }))
	return buffer{[]part{sum, count}, func(s states, in *rows, row int) error {
		at[floatTotal](s, in.groups[row]).add(vector.At[float64](in.args[0], row), vector.At[int64](in.args[1], row))
		return nil
	}}
}

// totalBuffer is an exact sum, which is zero if there are no rows and NULL if it has overflowed, and then a part that
// tells of the number of rows.
func totalBuffer(m *plan.Measure, second part, countOf func(v *vector.Vector, row int) int64) buffer {
	addend, call := m.Call.Args[0].Type(), m.Call
	if call.T = sumType(addend); addend.ID == types.DecimalID {
		call.Mode = plan.Try // the last phase raises the error
	} else if addend.IsInterval() {
		call.T = m.Call.T
	}
	sum := newExactResult(addend, call.T, &call)
	sum.startsAtZero = true

	return buffer{[]part{newPart("sum", call.T, sum.finish), second}, func(s states, in *rows, row int) error {
		other := wideTotal{exactTotal: exactTotal{count: countOf(in.args[1], row)}}
		switch v := in.args[0]; {
		case v.IsNull(row):
			other.count |= lostTotal
		case v.Kind == vector.Int32:
			other.sum = decimal.From64(int64(vector.At[int32](v, row)))
		default:
			other.sum = v.Decimal(row)
		}
		return sum.adder.merge(s, in.groups[row:][:1], statesAt(&other), firstState, in.workspace)
	}}
}

var firstState = []int32{0}

// statesAt returns one state as a row of them.
func statesAt[S any](state *S) states {
	return states{words: unsafe.Slice((*uint64)(unsafe.Pointer(state)), wordsOf[S]())}
}

func pickBuffer(m *plan.Measure) buffer {
	isSet := finishEach(func(state *arena.Buffer) (bool, bool) { return !state.IsEmpty(), true })
	parts := []part{newPart(m.Call.Name, m.Call.T, finishEncoded), newPart("valueSet", types.Boolean, isSet)}

	p := picker{last: m.Call.Name == "last"}
	return buffer{parts, func(s states, in *rows, row int) error {
		if !vector.At[bool](in.args[1], row) {
			return nil
		}
		return p.add(s, in, row)
	}}
}

func rankedBuffer(m *plan.Measure) buffer {
	return buffer{parts: []part{
		newPart("valueWithExtremumOrdering", m.Call.T, finishEncoded),
		newPart("extremumOrdering", m.Call.Args[1].Type(), finishRank),
	}}
}

func momentBuffer(order int) func(*plan.Measure) buffer {
	return doublesBuffer((*moments).merge, []string{"n", "avg", "m2", "m3", "m4"}[:order+1]...)
}

var (
	covarianceBuffer  = doublesBuffer((*comoments).merge, "n", "xAvg", "yAvg", "ck")
	correlationBuffer = doublesBuffer((*comoments).merge, "n", "xAvg", "yAvg", "ck", "xMk", "yMk")
)

// doublesBuffer is the buffer whose parts are the first fields of a state that has only doubles.
func doublesBuffer[S moments | comoments](merge func(state, other *S), names ...string) func(*plan.Measure) buffer {
	field := func(state *S, i int) *float64 { return &unsafe.Slice((*float64)(unsafe.Pointer(state)), len(names))[i] }

	var b buffer
	for i, name := range names {
		finish := finishEach(func(state *S) (float64, bool) { return *field(state, i), true })
		b.parts = append(b.parts, newPart(name, types.Double, finish))
	}

	b.read = func(s states, in *rows, row int) error {
		var other S
		for i, column := range in.args {
			*field(&other, i) = vector.At[float64](column, row)
		}
		merge(at[S](s, in.groups[row]), &other)
		return nil
	}
	return func(*plan.Measure) buffer { return b }
}
