package arrowio

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/bitutil"

	"fuseline/engine/errs"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// Reader shows runs of arrays of one Arrow type as vectors of the type that TypeOf gives for it.
type Reader struct {
	out    *vector.Vector
	layout layout
	rows   []int32
}

// layout fills out with the rows in a window, their NULLs included.
type layout func(out *vector.Vector, w window) error

// NewReader returns a reader for arrays of the given type.
func NewReader(dataType arrow.DataType) *Reader {
	return &Reader{out: vector.New(TypeOf(dataType)), layout: layoutOf(dataType)}
}

// Read returns n rows of an array. They are good until the next call, and for as long as the array is not released.
func (r *Reader) Read(array arrow.Array, offset, n int) (*vector.Vector, error) {
	return r.read(array.Data(), offset, n)
}

// readLive is Read for a caller that needs only some of the rows to be right.
func (r *Reader) readLive(array arrow.Array, offset, n int, live vector.Bits) (*vector.Vector, error) {
	data := array.Data()
	if array.DataType().ID() == arrow.DECIMAL128 && r.out.Type.ID == types.DecimalID && live.Count()*sparseShare < n {
		if r.rows = live.Select(r.rows); narrowLive(r.out, window{data, data.Offset() + offset, n}, r.rows) {
			return r.out, nil
		}
	}
	return r.read(data, offset, n)
}

func (r *Reader) read(data arrow.ArrayData, offset, n int) (*vector.Vector, error) {
	if offset < 0 || n < 0 || offset > data.Len()-n {
		return nil, errs.InvalidArrow.New("An Arrow array of %s has %d rows, but %d from row %d on are needed of it.",
			data.DataType(), data.Len(), n, offset)
	}
	if n == 0 {
		r.out.Reset(0)
		return r.out, nil
	}
	if err := r.layout(r.out, window{data, data.Offset() + offset, n}); err != nil {
		return nil, err
	}
	return r.out, nil
}

// readFlat is read for the children of a vector, which may not be coded.
func (r *Reader) readFlat(data arrow.ArrayData, offset, n int) (*vector.Vector, error) {
	v, err := r.read(data, offset, n)
	if err != nil {
		return nil, err
	}
	return v.Decoded(), nil
}

func layoutOf(dataType arrow.DataType) layout {
	if plain, ok := plainLayouts[dataType.ID()]; ok {
		return plain
	}

	switch t := dataType.(type) {
	case arrow.ExtensionType:
		return layoutOf(t.StorageType())
	case *arrow.TimestampType:
		return timeLayouts[t.Unit]
	case *arrow.DurationType:
		return timeLayouts[t.Unit]
	case *arrow.StringType, *arrow.BinaryType:
		return offsetStrings[int32](new(flags))
	case *arrow.LargeStringType, *arrow.LargeBinaryType:
		return offsetStrings[int64](new(flags))
	case *arrow.StringViewType, *arrow.BinaryViewType:
		return viewStrings(new(flags))
	case *arrow.FixedSizeBinaryType:
		return fixedStrings(t.ByteWidth)
	case *arrow.DictionaryType:
		return newDictionary(t).read
	case *arrow.RunEndEncodedType:
		return newRuns(t).read
	case arrow.ListLikeType:
		return lists(t)
	case *arrow.StructType:
		return structs(t)
	default:
		return readNothing
	}
}

// window is a run of one or more rows in an array's buffers. The array's own offset is part of start.
type window struct {
	data     arrow.ArrayData
	start, n int
}

// buffer returns one of the array's buffers, or nothing if it has none there.
func (w window) buffer(i int) []byte {
	if all := w.data.Buffers(); i < len(all) && all[i] != nil {
		return all[i].Bytes()
	}
	return nil
}

// valuesIn returns n values of buffer i, from the window's start.
func valuesIn[T any](w window, i, n int) ([]T, error) {
	all := recast[T](w.buffer(i))
	if w.start+n > len(all) {
		return nil, w.invalid("a buffer that is too short")
	}
	return all[w.start:][:n], nil
}

// bitsIn copies the window's bits in buffer i to out.
func (w window) bitsIn(i int, out vector.Bits) error {
	bitmap := w.buffer(i)
	if w.start+w.n > 8*len(bitmap) {
		return w.invalid("a bitmap that is too short")
	}

	bitutil.CopyBitmap(bitmap, w.start, w.n, recast[byte](out), 0)
	return nil
}

// hasNulls reports whether any row of the array may be NULL.
func (w window) hasNulls() bool { return w.data.NullN() != 0 && len(w.buffer(0)) > 0 }

// markNulls gives the window's NULLs to out, which has none yet.
func (w window) markNulls(out *vector.Vector) error {
	if !w.hasNulls() {
		return nil
	}

	nulls := out.OwnNulls()
	if err := w.bitsIn(0, nulls); err != nil {
		return err
	}
	for i := range nulls {
		nulls[i] = ^nulls[i]
	}
	if nulls.ClearFrom(w.n); !nulls.Any() {
		out.Nulls = nil
	}
	return nil
}

// reset makes out a flat vector in its own memory with the window's NULLs, and returns its values to be filled.
func reset[T vector.Value](out *vector.Vector, kind vector.Kind, w window) ([]T, error) {
	out.ResetAs(kind, w.n)
	return vector.Values[T](out), w.markNulls(out)
}

func (w window) invalid(fault string) error {
	return errs.InvalidArrow.New("An Arrow array of %s has %s.", w.data.DataType(), fault)
}

// readNothing serves void, and the unsupported types, which no query looks into.
func readNothing(out *vector.Vector, w window) error {
	out.Reset(w.n)
	out.OwnNulls().All(w.n)
	return nil
}
