package vector

import (
	"fuseline/engine/decimal"
	"fuseline/engine/kernel"
)

// Set copies one row of src, in any form, into a row of v, which was Reset. The copy shares nothing with src.
func (v *Vector) Set(row int, src *Vector, from int) {
	if src.IsNull(from) {
		v.SetNull(row)
		return
	}
	if v.Nulls != nil {
		v.OwnNulls().Clear(row)
	}

	src, from = src.Locate(from)
	switch v.Kind {
	case Bool, Int8:
		Values[int8](v)[row] = Values[int8](src)[from]
	case Int16:
		Values[int16](v)[row] = Values[int16](src)[from]
	case Int32, Float32:
		Values[int32](v)[row] = Values[int32](src)[from]
	case Int64, Float64:
		Values[int64](v)[row] = Values[int64](src)[from]
	case Int128:
		Values[decimal.Int128](v)[row] = src.Decimal(from)
	case String:
		Values[string](v)[row] = v.Clone(Values[string](src)[from])
	case List:
		span := Values[Span](src)[from]
		Values[Span](v)[row] = Span{int32(v.Children[0].Len), span.Len}
		for i, child := range v.Children {
			child.AppendSpan(src.Children[i], span)
		}
	case Struct:
		for i, child := range v.Children {
			child.Set(row, src.Children[i], from)
		}
	}
}

// Append copies one row of src to the end of v, as Set does.
func (v *Vector) Append(src *Vector, from int) { v.Set(v.Grow(1), src, from) }

// AppendNull adds a NULL to the end of v.
func (v *Vector) AppendNull() { v.SetNull(v.Grow(1)) }

// AppendSpan copies a run of src's rows to the end of v, as Set does.
func (v *Vector) AppendSpan(src *Vector, span Span) {
	if span.Len == 0 {
		return
	}

	first := v.Grow(int(span.Len))
	if v.takesBytesOf(src) && src.Nulls == nil {
		width := v.Kind.Width()
		copy(v.Bytes()[first*width:], src.Bytes()[int(span.Start)*width:int(span.End())*width])
		return
	}
	if v.Kind == List && src.Form == Flat && src.Nulls == nil {
		v.setLists(first, src, Values[Span](src)[span.Start:span.End()])
		return
	}

	for i := range int(span.Len) {
		v.Set(first+i, src, int(span.Start)+i)
	}
}

// setLists copies some of src's lists to v's rows from first on. The members of neighbours are copied together.
func (v *Vector) setLists(first int, src *Vector, lists []Span) {
	var run Span
	copyRun := func() {
		for i, child := range v.Children {
			child.AppendSpan(src.Children[i], run)
		}
	}

	out, start := Values[Span](v)[first:], int32(v.Children[0].Len)
	for i, list := range lists {
		if list.Start != run.End() {
			copyRun()
			run = Span{Start: list.Start}
		}
		out[i], start, run.Len = Span{start, list.Len}, start+list.Len, run.Len+list.Len
	}
	copyRun()
}

func (v *Vector) takesBytesOf(src *Vector) bool {
	return src.Form == Flat && src.Kind == v.Kind && v.Kind.IsFixed()
}

// AppendRows copies the given rows of src to the end of v, as Set does.
func (v *Vector) AppendRows(src *Vector, rows []int32) {
	first := v.Grow(len(rows))
	if !v.takesBytesOf(src) {
		for i, row := range rows {
			v.Set(first+i, src, int(row))
		}
		return
	}

	v.gatherFixed(first, src, rows)
	if src.Nulls != nil {
		for i, row := range rows {
			if src.Nulls.Has(int(row)) {
				v.SetNull(first + i)
			}
		}
	}
}

// Decimal returns the unscaled value in a row of a decimal vector, whatever its form and kind.
func (v *Vector) Decimal(row int) decimal.Int128 {
	v, row = v.Locate(row)
	if v.Kind == Int64 {
		return decimal.From64(Values[int64](v)[row])
	}
	return Values[decimal.Int128](v)[row]
}

// At returns the value in a row of a vector of any form. It suits rare reads; loops use Values.
func At[T Value](v *Vector, row int) T {
	v, row = v.Locate(row)
	return Values[T](v)[row]
}

// Narrow turns Int128 values in v's own memory, which are known to fit, into Int64 ones.
func (v *Vector) Narrow() {
	wide := Values[decimal.Int128](v)
	v.Kind = Int64
	kernel.Narrow(Values[int64](v), wide)
}

// CopyOf makes v a flat copy of all the rows of src, which is flat or coded. The copy shares nothing with src.
func (v *Vector) CopyOf(src *Vector) {
	if src = src.Decoded(); !src.Kind.IsFixed() {
		v.Reset(0)
		v.AppendSpan(src, Span{0, int32(src.Len)})
		return
	}

	v.ResetAs(src.Kind, src.Len)
	copy(v.Bytes(), src.Bytes())
	if src.Nulls != nil {
		v.AddNulls(src.Nulls)
	}
}
