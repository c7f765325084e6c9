package nested

import (
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var repeaters = []function.Function{{
	Name:    "array_repeat",
	Doc:     "An array that holds a value a number of times.",
	Example: function.Example{SQL: "array_repeat('a', 2)", Result: "[a, a]"},
	Resolve: resolveRepeat, Bind: function.Stateless(repeat), SeesNulls: true, Fails: function.Always,
}}

// maxRepeats is the most elements that one tile's arrays may have together. It keeps a huge count from taking the host's
// memory.
const maxRepeats = 1 << 27

func resolveRepeat(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 2, 2); err != nil {
		return nil, err
	}
	if call.Args[1].Type().ID != types.IntID && call.Args[1].Type().ID != types.VoidID {
		return nil, function.WrongType(call, 1, "INT")
	}

	call.Args[1], call.T = r.Cast(call.Args[1], types.Int), types.Array(call.Args[0].Type())
	return call, nil
}

func repeat(b *function.Batch) {
	counts := function.Arg[int32](b, 1)

	function.Fill(b, func(row int) vector.Span {
		elements := b.Out.Children[0]
		span := vector.Span{Start: int32(elements.Len)}

		switch count := max(counts.At(row), 0); {
		case b.Args[1].IsNull(row):
			b.Null()
		case elements.Len+int(count) > maxRepeats:
			b.Fail(errs.LimitExceeded.New("Repeating a value %d times takes more than %d elements at once.", count, maxRepeats))
		default:
			for span.Len = count; count > 0; count-- {
				elements.Append(b.Args[0], row)
			}
		}
		return span
	})
}
