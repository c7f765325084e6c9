package random

import (
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/sparkhash"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

func resolveShuffle(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 1, 2); err != nil {
		return nil, err
	}
	if err := needLiteralSeed(call, 1); err != nil {
		return nil, err
	}
	if call.Args[0].Type().ID == types.VoidID {
		call.Args[0] = r.Cast(call.Args[0], types.Array(types.Void))
	}
	if call.T = call.Args[0].Type(); call.T.ID != types.ArrayID {
		return nil, function.WrongType(call, 0, "an ARRAY")
	}
	return call, fixSeed(r, call, 1)
}

func bindShuffle(s function.Signature) function.Kernel {
	var generator *sparkhash.Twister
	var picked []int32

	return func(b *function.Batch) {
		if generator == nil {
			generator = sparkhash.NewTwister(seedOf(b, s))
		}

		arrays := function.Arg[vector.Span](b, 0)
		picked = picked[:0]
		function.Fill(b, func(row int) vector.Span {
			span, start := arrays.At(row), int32(len(picked))
			b.Spend(int(span.Len) * vector.BytesPerWeight)
			for i := range span.Len {
				picked = append(picked, span.Start+i)
				j := generator.Below(i + 1)
				picked[start+i], picked[start+j] = picked[start+j], picked[start+i]
			}
			return vector.Span{Start: start, Len: span.Len}
		})
		b.Out.Children[0].Gather(b.Args[0].Children[0], picked)
	}
}
