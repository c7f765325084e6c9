package nested

import (
	"slices"

	"fuseline/engine/function"
	"fuseline/engine/limit"
	"fuseline/engine/vector"
)

// spanAt returns the list in a row of a flat or constant vector.
func spanAt(list *vector.Vector, row int) vector.Span {
	return vector.Values[vector.Span](list)[row&list.Stride()]
}

// only returns the span of one row.
func only(row int) vector.Span { return vector.Span{Start: int32(row), Len: 1} }

// missing is the pick that stands for NULL.
const missing = -1

// picks is a choice of rows from a flat vector.
type picks struct {
	rows    []int32
	present []int32
}

func (p *picks) clear()        { p.rows = p.rows[:0] }
func (p *picks) add(row int32) { p.rows = append(p.rows, row) }

// addSpan picks a run of rows, and returns the picks that it added.
func (p *picks) addSpan(span vector.Span) []int32 {
	first := len(p.rows)
	p.rows = slices.Grow(p.rows, int(span.Len))[:first+int(span.Len)]

	added := p.rows[first:]
	for i := range added {
		added[i] = span.Start + int32(i)
	}
	return added
}

// gather sets out to the picked rows of src, sharing their strings and elements.
func (p *picks) gather(out, src *vector.Vector) {
	if src.Len > 0 && !slices.Contains(p.rows, missing) {
		out.Gather(src, p.rows)
		return
	}

	p.present = p.present[:0]
	for _, row := range p.rows {
		p.present = append(p.present, max(row, 0))
	}

	if src.Len == 0 {
		out.Reset(len(p.rows))
	} else {
		out.Gather(src, p.present)
	}
	for i, row := range p.rows {
		if row == missing {
			out.SetNull(i)
		}
	}
}

// within returns the row of a list's element, or missing if the list ends before it.
func within(span vector.Span, index int32) int32 {
	if index < span.Len {
		return span.Start + index
	}
	return missing
}

// extract sets the result to one row of values for each live row, which locate finds.
func (p *picks) extract(b *function.Batch, values *vector.Vector, locate func(row int) int32) {
	for p.clear(); len(p.rows) < b.Len; {
		p.add(0)
	}

	b.Out.Reset(b.Len)
	function.Each(b, func(row int) { p.rows[row] = locate(row) })
	p.gather(b.Out, values)
}

// build makes a list for each live row, out of the rows of children that pick adds to p.
func (p *picks) build(b *function.Batch, children []*vector.Vector, pick func(row int)) {
	p.clear()

	function.Fill(b, func(row int) vector.Span {
		start := len(p.rows)
		pick(row)
		b.Spend((len(p.rows) - start) * vector.BytesPerWeight)
		return vector.Span{Start: int32(start), Len: int32(len(p.rows) - start)}
	})
	for i, child := range b.Out.Children {
		p.gather(child, children[i])
	}
}

// picking is the Binder of a kernel that needs picks.
func picking(kernel func(*function.Batch, *picks)) function.Binder {
	return func(function.Signature) function.Kernel {
		var p picks
		return func(b *function.Batch) { kernel(b, &p) }
	}
}

// assembly copies values to the end of a result's children.
type assembly struct{ *function.Batch }

// assemble makes a list for each live row, out of what fill copies.
func assemble(b *function.Batch, fill func(out assembly, row int)) {
	function.Fill(b, func(row int) vector.Span {
		elements := b.Out.Children[0]
		start := elements.Len
		fill(assembly{b}, row)
		return vector.Span{Start: int32(start), Len: int32(elements.Len - start)}
	})
}

// mayJoin reports whether the current row may have a list that is put together from so much, and fails it if not.
func (a assembly) mayJoin(weight int64) bool { return allows(a.Batch, limit.JoinedValues, weight) }

// copy adds some rows of src to one child.
func (a assembly) copy(child int, src *vector.Vector, rows vector.Span) {
	a.Out.Children[child].AppendSpan(src, rows)
}

// pad adds NULLs to an array.
func (a assembly) pad(count int64) {
	for range count {
		a.Out.Children[0].AppendNull()
	}
}

// dropNegativeZeros turns -0.0 into 0.0 in v, which shares nothing, from a row on, and in all its children.
func dropNegativeZeros(v *vector.Vector, from int) {
	switch v.Kind {
	case vector.Float32:
		unsignZeros(vector.Values[float32](v)[from:])
	case vector.Float64:
		unsignZeros(vector.Values[float64](v)[from:])
	default:
		for _, child := range v.Children {
			dropNegativeZeros(child, 0)
		}
	}
}

func unsignZeros[F float32 | float64](values []F) {
	for i, x := range values {
		if x == 0 {
			values[i] = 0
		}
	}
}
