package comparison

import (
	"slices"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/kernel"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

func resolveExtreme(r *function.Resolver, call *plan.Call) (_ plan.Expr, err error) {
	if err := function.Count(call, 2, function.Many); err != nil {
		return nil, err
	}

	given := plan.Types(call.Args)
	if call.T, err = r.Unify(call, call.Args); err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(given, func(t *types.Type) bool { return changesString(t, call.T) }); i >= 0 {
		return nil, errs.TypeMismatch.Sub("DATA_DIFF_TYPES").New(
			"`%s` does not compare strings with other types, as it would have to for argument %d.", call.Name, i+1)
	}
	return call, function.NeedOrder(call, call.T)
}

// changesString reports whether a widening makes a string of something else, or the reverse, at any depth.
func changesString(from, to *types.Type) bool {
	if from.IsNested() {
		keeps := func(from, to *types.Type) bool { return !changesString(from, to) }
		return !slices.EqualFunc(from.Children(), to.Children(), keeps)
	}
	return from.ID != types.VoidID && (from.ID == types.StringID) != (to.ID == types.StringID)
}

// bindExtreme binds the function that gives the first argument which no other beats.
func bindExtreme(beats kernel.Relation) function.Binder {
	return func(s function.Signature) function.Kernel {
		switch vector.KindOf(s.Result) {
		case vector.Int32:
			return extremeNumbers[int32](beats)
		case vector.Int64:
			return extremeNumbers[int64](beats)
		case vector.Float64:
			return extremeNumbers[float64](beats)
		default:
			return extremeValues(beats)
		}
	}
}

func extremeNumbers[T kernel.Number](beats kernel.Relation) function.Kernel {
	var empty, present, wins vector.Bits
	return func(b *function.Batch) {
		out := function.Results[T](b)
		empty, present, wins = append(empty[:0], b.Live...), present.Sized(b.Len), wins.Sized(b.Len)

		for _, arg := range b.Args {
			xs := vector.Values[T](arg)
			arg.Present(present, b.Live)
			kernel.Compare(beats, wins, xs, out)

			wins.Or(wins, empty)
			wins.And(wins, present)
			kernel.Blend(out, xs, wins)
			empty.AndNot(empty, present)
		}
		if empty.Any() {
			b.Out.AddNulls(empty)
		}
	}
}

func extremeValues(beats kernel.Relation) function.Kernel {
	return func(b *function.Batch) {
		b.Out.Reset(b.Len)
		function.Each(b, func(row int) {
			best := b.Args[0]
			for _, arg := range b.Args[1:] {
				if best.IsNull(row) || !arg.IsNull(row) && beats.Holds(vector.Compare(arg, row, best, row)) {
					best = arg
				}
			}
			b.Out.Set(row, best, row)
		})
	}
}
