package arrowio

import (
	"math"

	"github.com/apache/arrow-go/v18/arrow"

	"fuseline/engine/errs"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

func structs(t *arrow.StructType) layout {
	readers := make([]*Reader, t.NumFields())
	for i := range readers {
		readers[i] = NewReader(t.Field(i).Type)
	}
	fields := make([]*vector.Vector, len(readers))

	return func(out *vector.Vector, w window) (err error) {
		for i, reader := range readers {
			if fields[i], err = reader.readFlat(w.data.Children()[i], w.start, w.n); err != nil {
				return err
			}
		}

		out.Reset(0)
		out.Len, out.Children = w.n, fields
		return w.markNulls(out)
	}
}

// spanner fills in the spans of a window of lists. It returns the run of elements that they cover, from whose first
// they count.
type spanner func(out *vector.Vector, spans []vector.Span, w window) (first, end int, err error)

// lists returns the layout of a map or of any kind of list.
func lists(t arrow.ListLikeType) layout {
	var findSpans spanner
	switch t := t.(type) {
	case *arrow.LargeListType:
		findSpans = offsetSpans[int64]
	case *arrow.ListViewType:
		findSpans = viewSpans[int32]
	case *arrow.LargeListViewType:
		findSpans = viewSpans[int64]
	case *arrow.FixedSizeListType:
		findSpans = fixedSpans(int(t.Len()))
	default:
		findSpans = offsetSpans[int32]
	}
	reader, only := NewReader(t.Elem()), make([]*vector.Vector, 1)

	return func(out *vector.Vector, w window) error {
		spans, err := reset[vector.Span](out, vector.List, w)
		if err != nil {
			return err
		}
		first, end, err := findSpans(out, spans, w)
		if err != nil {
			return err
		}
		if end-first > math.MaxInt32 {
			return errs.LimitExceeded.New("%d rows of an Arrow array of %s hold %d elements; the limit is %d.",
				w.n, t, end-first, math.MaxInt32)
		}

		if only[0], err = reader.readFlat(w.data.Children()[0], first, end-first); err != nil {
			return err
		}
		out.Children = only

		if out.Type.ID == types.MapID {
			if out.Children = only[0].Children; out.Children[0].Nulls.Any() {
				return w.invalid("a NULL key")
			}
		}
		return nil
	}
}

func offsetSpans[Offset int32 | int64](_ *vector.Vector, spans []vector.Span, w window) (first, end int, err error) {
	offsets, err := valuesIn[Offset](w, 1, w.n+1)
	if err != nil {
		return 0, 0, err
	}

	for i := range spans {
		if offsets[i] < 0 || offsets[i+1] < offsets[i] {
			return 0, 0, w.invalid(badOffsets)
		}
		spans[i] = vector.Span{Start: int32(offsets[i] - offsets[0]), Len: int32(offsets[i+1] - offsets[i])}
	}
	return int(offsets[0]), int(offsets[w.n]), nil
}

func viewSpans[Offset int32 | int64](out *vector.Vector, spans []vector.Span, w window) (first, end int, err error) {
	offsets, err := valuesIn[Offset](w, 1, w.n)
	if err != nil {
		return 0, 0, err
	}
	sizes, err := valuesIn[Offset](w, 2, w.n)
	if err != nil {
		return 0, 0, err
	}

	elements := w.data.Children()[0].Len()
	first = elements
	for i, size := range sizes {
		if size == 0 || out.IsNull(i) {
			continue
		}
		offset := int(offsets[i])
		if offset < 0 || size < 0 || int(size) > elements-offset {
			return 0, 0, w.invalid("a view that lies outside its values")
		}
		first, end = min(first, offset), max(end, offset+int(size))
	}

	clear(spans)
	for i, size := range sizes {
		if size != 0 && !out.IsNull(i) {
			spans[i] = vector.Span{Start: int32(int(offsets[i]) - first), Len: int32(size)}
		}
	}
	return first, max(first, end), nil
}

func fixedSpans(size int) spanner {
	return func(_ *vector.Vector, spans []vector.Span, w window) (first, end int, err error) {
		for i := range spans {
			spans[i] = vector.Span{Start: int32(i * size), Len: int32(size)}
		}
		return w.start * size, (w.start + w.n) * size, nil
	}
}
