package aggregate

import (
	"fuseline/engine/function"
	"fuseline/engine/kernel"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var logicFunctions = []Function{
	{
		Name: "bool_and", Aliases: []string{"every"}, Doc: "Whether every value is true.",
		Example: function.Example{SQL: "bool_and(x) FROM VALUES (true), (NULL), (false) t(x)", Result: "false"},
		resolve: takes(types.Boolean, types.Boolean), bind: least.bind,
	},
	{
		Name: "bool_or", Aliases: []string{"any", "some"}, Doc: "Whether any value is true.",
		Example: function.Example{SQL: "bool_or(x) FROM VALUES (true), (NULL), (false) t(x)", Result: "true"},
		resolve: takes(types.Boolean, types.Boolean), bind: greatest.bind,
	},
	{
		Name: "bit_and", Doc: "The bits that every integer has.",
		Example: function.Example{SQL: "bit_and(x) FROM VALUES (3), (6) t(x)", Result: "2"},
		resolve: resolveBits, bind: bitAnd.bind, buffer: resultBuffer,
	},
	{
		Name: "bit_or", Doc: "The bits that any integer has.",
		Example: function.Example{SQL: "bit_or(x) FROM VALUES (3), (6) t(x)", Result: "7"},
		resolve: resolveBits, bind: bitOr.bind, buffer: resultBuffer,
	},
	{
		Name: "bit_xor", Doc: "The bits that an odd number of the integers have.",
		Example: function.Example{SQL: "bit_xor(x) FROM VALUES (3), (6) t(x)", Result: "5"},
		resolve: resolveBits, bind: bitXor.bind, buffer: resultBuffer,
	},
}

func resolveBits(r *function.Resolver, m *plan.Measure) error {
	call := &m.Call
	if err := function.Count(call, 1, 1); err != nil {
		return err
	}
	if err := expectInteger(r, call, 0); err != nil {
		return err
	}
	call.T = call.Args[0].Type()
	return nil
}

type bitOperation uint8

const (
	bitAnd bitOperation = iota
	bitOr
	bitXor
)

func (op bitOperation) bind(m *plan.Measure) recipe {
	switch m.Call.T.ID {
	case types.TinyIntID:
		return bitFolder[int8]{op}.recipe()
	case types.SmallIntID:
		return bitFolder[int16]{op}.recipe()
	case types.IntID:
		return bitFolder[int32]{op}.recipe()
	default:
		return bitFolder[int64]{op}.recipe()
	}
}

type bitFolder[T kernel.Integer] struct{ op bitOperation }

func (b bitFolder[T]) recipe() recipe {
	return recipe{accumulator: b, inputs: firstArg, finish: finishHeld[T]}
}

func (bitFolder[T]) words() int { return wordsOf[held[T]]() }

func (b bitFolder[T]) add(state *held[T], x T) {
	switch {
	case !state.found:
		*state = held[T]{x, true}
	case b.op == bitAnd:
		state.value &= x
	case b.op == bitOr:
		state.value |= x
	default:
		state.value ^= x
	}
}

func (b bitFolder[T]) update(s states, in *rows) error {
	values := vector.Values[T](in.args[0])
	for row := range in.live.Rows() {
		b.add(at[held[T]](s, in.groups[row]), values[row])
	}
	return nil
}

func (b bitFolder[T]) merge(dst states, to []int32, src states, from []int32, _ *workspace) error {
	for i, group := range to {
		if other := at[held[T]](src, from[i]); other.found {
			b.add(at[held[T]](dst, group), other.value)
		}
	}
	return nil
}
