package function

import (
	"fuseline/engine/decimal"
	"fuseline/engine/errs"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// FillDecimals is Fill for a decimal result, which it keeps in 64 bits if every live row fits there. op may be asked
// for a row twice.
func FillDecimals(b *Batch, op func(row int) decimal.Int128) {
	b.Out.ResetAs(vector.Int64, b.Len)
	out := vector.Values[int64](b.Out)

	for row := range b.Live.Rows() {
		b.Row = row
		small, fits := op(row).Int64()
		switch {
		case b.Err != nil:
			return
		case !fits:
			Fill(b, op)
			return
		}
		out[row] = small
	}
}

// Bounded returns what an operation of package decimal returned if it is a value of type t, and otherwise rejects the
// current row.
func (b *Batch) Bounded(t *types.Type, x decimal.Int128, ok bool) decimal.Int128 {
	if ok && x.Fits(t.Precision) {
		return x
	}

	b.Reject(func() error {
		if !ok {
			return errs.DecimalOutOfRange.New("A result has too many digits for %s.", t.SQL())
		}
		return errs.DecimalOutOfRange.New("%s has too many digits for %s.", decimal.Format(x, t.Scale), t.SQL())
	})
	return decimal.Int128{}
}
