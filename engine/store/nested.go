package store

import (
	"fuseline/engine/memory"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

func newChildren(t *types.Type) []*column {
	var children []*column
	for _, child := range t.Children() {
		children = append(children, newColumn(child, false))
	}
	return children
}

// structs is the layout of structs: a column for each field.
type structs []*column

func (s structs) append(a *memory.Slabs, src *vector.Vector, n int) error {
	src = src.Flat(n)
	for i, field := range s {
		// The fields of a NULL are garbage. Making them NULL too keeps them from being followed.
		field.staging().Alias(src.Children[i])
		if src.Nulls != nil {
			field.staged.AddNulls(src.Nulls)
		}
		if err := field.appendStaged(a, n); err != nil {
			return err
		}
	}
	return nil
}

func (s structs) adopt(a *memory.Slabs, other layout, n int) error {
	for i, field := range s {
		if err := field.adopt(a, other.(structs)[i], n); err != nil {
			return err
		}
	}
	return nil
}

func (s structs) read(out *vector.Vector, start, n int) {
	out.Reset(n)
	for i, field := range s {
		field.read(out.Children[i], start, n)
	}
}

func (s structs) gather(out *vector.Vector, rows []int32) bool {
	out.Reset(len(rows))
	for i, field := range s {
		field.gather(out.Children[i], rows)
	}
	return true // looking for a -1 costs as much as acting on one
}

// lists is the layout of arrays and maps: spans of the columns that hold their elements. A NULL has an empty span.
type lists struct {
	spans    chunks[vector.Span]
	children []*column
	elements []int32 // those of the tile that is being appended
}

func (l *lists) append(a *memory.Slabs, src *vector.Vector, n int) error {
	src = src.Flat(n)
	spans := vector.Values[vector.Span](src)

	l.elements = l.elements[:0]
	err := l.spans.fill(a, n, func(out []vector.Span, first int) {
		for i := range out {
			out[i] = vector.Span{Start: int32(l.children[0].len + len(l.elements))}
			if !src.IsNull(first + i) {
				out[i].Len = spans[first+i].Len
				l.elements = appendElements(l.elements, spans[first+i])
			}
		}
	})
	if err != nil || len(l.elements) == 0 {
		return err
	}
	if err := checkRows(l.children[0].len + len(l.elements)); err != nil {
		return err
	}

	for i, child := range l.children {
		child.staging().Gather(src.Children[i], l.elements)
		if err := child.appendStaged(a, len(l.elements)); err != nil {
			return err
		}
	}
	return nil
}

func appendElements(elements []int32, span vector.Span) []int32 {
	for element := span.Start; element < span.End(); element++ {
		elements = append(elements, element)
	}
	return elements
}

func (l *lists) adopt(a *memory.Slabs, other layout, n int) error {
	o := other.(*lists)
	padding := -l.children[0].len & chunkMask
	offset := l.children[0].len + padding
	if err := checkRows(offset + o.children[0].len); err != nil {
		return err
	}

	for i, child := range l.children {
		// NULLs that no span refers to fill up the last chunk.
		if padding > 0 {
			child.staging().ResetNull()
			if err := child.appendStaged(a, padding); err != nil {
				return err
			}
		}
		if err := child.adopt(a, o.children[i], o.children[i].len); err != nil {
			return err
		}
	}

	for _, piece := range o.spans.pieces {
		for i := range piece {
			piece[i].Start += int32(offset)
		}
	}
	l.spans.take(&o.spans, n)
	return nil
}

func (l *lists) read(out *vector.Vector, start, n int) {
	out.Reset(n)
	l.spans.copyTo(vector.Values[vector.Span](out), start)
	l.gatherElements(out)
}

func (l *lists) gather(out *vector.Vector, rows []int32) (missing bool) {
	out.Reset(len(rows))
	spans := vector.Values[vector.Span](out)

	if missing = l.spans.gatherTo(spans, rows); missing {
		for i, row := range rows {
			if row < 0 {
				spans[i] = vector.Span{}
			}
		}
	}
	l.gatherElements(out)
	return missing
}

// gatherElements turns the spans of out, which are ours, into spans of children of its own.
func (l *lists) gatherElements(out *vector.Vector) {
	var elements []int32
	var stored, placed vector.Span

	spans := vector.Values[vector.Span](out)
	for i, span := range spans {
		// A join may repeat one long array for a whole tile; those rows share their elements.
		if span != stored {
			stored, placed = span, vector.Span{Start: int32(len(elements)), Len: span.Len}
			elements = appendElements(elements, span)
		}
		spans[i] = placed
	}

	for i, child := range l.children {
		child.gather(out.Children[i], elements)
	}
}
