package nested

import (
	"math"
	"slices"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/vector"
)

const (
	// maxLength is the length of Spark's longest array.
	maxLength = math.MaxInt32 - 15

	// maxWeight is the most that one call makes for one tile. It keeps spans within an int32, and a length that comes
	// from the data from taking the host's memory.
	maxWeight = 1 << 27

	// bytesPerWeight is how much of a string weighs as much as a value.
	bytesPerWeight = 8
)

// spanAt returns the list in a row of a flat or constant vector.
func spanAt(list *vector.Vector, row int) vector.Span {
	return vector.Values[vector.Span](list)[row&list.Stride()]
}

// only returns the span of one row.
func only(row int) vector.Span { return vector.Span{Start: int32(row), Len: 1} }

// weight returns the number of values in some rows of v, at every depth, and a share for the bytes of strings.
func weight(v *vector.Vector, rows vector.Span) int64 {
	if v.Kind.IsFixed() {
		return int64(rows.Len)
	}
	return deepWeight(v, rows)
}

func deepWeight(v *vector.Vector, rows vector.Span) int64 {
	total := int64(rows.Len)
	for row := int(rows.Start); row < int(rows.End()); row++ {
		switch {
		case v.IsNull(row):
		case v.Kind == vector.String:
			total += int64(len(vector.At[string](v, row)) / bytesPerWeight)
		default:
			holder, i := v.Locate(row)
			inner := only(i)
			if v.Kind == vector.List {
				inner = spanAt(holder, i)
			}
			for _, child := range holder.Children {
				total += weight(child, inner)
			}
		}
	}
	return total
}

// quota is the weight of what a kernel has made for a tile so far.
type quota int64

// quotaFor returns the quota of a kernel that can tell each row's weight beforehand. If they are too much together it
// is used up already, so that nothing is made in vain.
func quotaFor(b *function.Batch, weight func(row int) int) quota {
	if b.Total(weight) > maxWeight {
		return maxWeight
	}
	return 0
}

// take adds to the weight, and fails the current row if that is too much.
func (q *quota) take(b *function.Batch, weight int64) bool {
	if *q += quota(weight); *q > maxWeight {
		b.Err = errOverQuota
		return false
	}
	return true
}

var errOverQuota error = errs.LimitExceeded.New(
	"The arrays and maps that one call makes for a tile of rows may hold %d values together, and these hold more.",
	maxWeight)

// tooLong returns the error for an array that Spark could not hold either.
func tooLong(cause, name string) error {
	return errs.CollectionTooLarge.Sub(cause).New("`%s` cannot make an array of more than %d elements.", name, maxLength)
}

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
	var made quota
	p.clear()

	function.Fill(b, func(row int) vector.Span {
		start := len(p.rows)
		pick(row)
		made.take(b, int64(len(p.rows)-start))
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
type assembly struct {
	*function.Batch
	made quota
}

// assemble makes a list for each live row, out of what fill copies.
func assemble(b *function.Batch, fill func(out *assembly, row int)) { assembleWithin(b, 0, fill) }

func assembleWithin(b *function.Batch, made quota, fill func(out *assembly, row int)) {
	out := assembly{b, made}
	function.Fill(b, func(row int) vector.Span {
		start := b.Out.Children[0].Len
		fill(&out, row)
		return out.since(start)
	})
}

// since returns the span of what has been copied from the given row on.
func (a *assembly) since(start int) vector.Span {
	return vector.Span{Start: int32(start), Len: int32(a.Out.Children[0].Len - start)}
}

// copy adds some rows of src to one child.
func (a *assembly) copy(child int, src *vector.Vector, rows vector.Span) {
	if !a.made.take(a.Batch, weight(src, rows)) {
		return
	}

	out := a.Out.Children[child]
	if src.Form != vector.Flat || src.Nulls != nil || src.Kind != out.Kind || !src.Kind.IsFixed() {
		out.AppendSpan(src, rows)
		return
	}

	first, width := out.Grow(int(rows.Len)), src.Kind.Width()
	copy(out.Bytes()[first*width:], src.Bytes()[int(rows.Start)*width:int(rows.End())*width])
}

// copyAll adds some rows of each of sources to the child in its place.
func (a *assembly) copyAll(sources []*vector.Vector, rows vector.Span) {
	for i, src := range sources {
		a.copy(i, src, rows)
	}
}

// pad adds NULLs to an array.
func (a *assembly) pad(count int64) {
	if a.made.take(a.Batch, count) {
		for range count {
			a.Out.Children[0].AppendNull()
		}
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
