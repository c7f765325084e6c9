package function

import (
	"fuseline/engine/decimal"
	"fuseline/engine/vector"
)

// Decimals reads a decimal argument by row. Unlike Arg, it does not widen the rows that nobody asks for.
type Decimals struct {
	narrow []int64
	wide   []decimal.Int128
	stride int
}

// DecimalArg returns an argument of a batch.
func DecimalArg(b *Batch, i int) Decimals {
	v := b.Args[i]
	if v.Kind == vector.Int64 {
		return Decimals{narrow: vector.Values[int64](v), stride: v.Stride()}
	}
	return Decimals{wide: vector.Values[decimal.Int128](v), stride: v.Stride()}
}

// At returns the unscaled value in a row.
func (d *Decimals) At(row int) decimal.Int128 {
	if d.wide != nil {
		return d.wide[row&d.stride]
	}
	return decimal.From64(d.narrow[row&d.stride])
}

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
