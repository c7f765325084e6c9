package conditional

import (
	"slices"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/vector"
)

var attempts = []function.Function{{
	Name: function.Attempt, Internal: true, SeesNulls: true,
	Resolve: func(_ *function.Resolver, call *plan.Call) (plan.Expr, error) {
		return call, function.Count(call, 1, 1)
	},
	Bind: bindAttempt,
}}

// bindAttempt applies a lambda without parameters, and again to the rows after each one that fails.
func bindAttempt(function.Signature) function.Kernel {
	var tile vector.Tile
	var themselves []int32

	return func(b *function.Batch) {
		for len(themselves) < b.Len {
			themselves = append(themselves, int32(len(themselves)))
		}
		b.Out.Reset(b.Len)

		for tile.Len, tile.Live = b.Len, append(tile.Live[:0], b.Live...); tile.Live.Any(); {
			result, failed, err := b.Lambdas[0].Apply(&tile, themselves[:b.Len])
			for row := range tile.Live.Rows() {
				if tile.Live.Clear(row); err != nil && row == failed {
					b.Row = row
					break
				}
				b.Out.Put(row, result.Get(row))
			}

			switch {
			case err == nil:
			case isOfTheValue(err):
				b.Null()
			default:
				b.Fail(err)
				return
			}
		}
	}
}

// isOfTheValue reports whether an error is a row's own, and not one of the host, a limit or something unsupported.
func isOfTheValue(err error) bool {
	ours, ok := err.(*errs.Error) //nolint:errorlint // a wrapped one belongs to whoever wrapped it
	return ok && !slices.Contains([]string{"0A", "53", "54", "57", "58", "HY", "XX"}, ours.Condition.SQLState[:2])
}
