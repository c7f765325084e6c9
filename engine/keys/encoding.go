package keys

import (
	"encoding/binary"
	"math"
	"slices"

	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// An encoded value is a byte that says whether it is NULL and, if it is not:
//
//	fixed width  the bytes of the Kind that holds all of its type
//	string       its length as a varint, and its bytes
//	array, map   its length as a varint, and its elements, or its keys and values in turn
//	struct       its fields
//
// So no encoding is the start of another, and those of several columns can be strung together.
const (
	nullMark    = 0
	presentMark = 1
)

// Encode appends a row's value to buf. Two values of a type have the same bytes exactly if they are the same key.
func Encode(buf []byte, v *vector.Vector, row int) []byte { return encode(buf, v, row, true) }

// EncodeExact is Encode for a value that must come back as it is: it keeps -0.0, and the order of a map's entries.
// All NaNs are still one, since nothing in SQL tells them apart.
func EncodeExact(buf []byte, v *vector.Vector, row int) []byte { return encode(buf, v, row, false) }

func encode(buf []byte, v *vector.Vector, row int, canonical bool) []byte {
	if v.IsNull(row) {
		return append(buf, nullMark)
	}
	buf = append(buf, presentMark)

	v, row = v.Locate(row)
	switch kind := vector.KindOf(v.Type); {
	case kind == vector.Struct:
		return encodeChildren(buf, v, row, canonical)
	case kind == vector.List:
		return encodeList(buf, v, vector.Values[vector.Span](v)[row], canonical)
	case kind == vector.String:
		s := vector.Values[string](v)[row]
		return append(binary.AppendUvarint(buf, uint64(len(s))), s...)
	case v.Type.ID == types.DecimalID:
		x := v.Decimal(row)
		if buf = binary.LittleEndian.AppendUint64(buf, x.Lo); kind == vector.Int64 {
			return buf
		}
		return binary.LittleEndian.AppendUint64(buf, uint64(x.Hi))
	case kind == vector.Float64:
		return binary.LittleEndian.AppendUint64(buf, encodeFloat(vector.Values[float64](v)[row], canonical))
	case kind == vector.Float32:
		x := math.Float64frombits(encodeFloat(float64(vector.Values[float32](v)[row]), canonical))
		return binary.LittleEndian.AppendUint32(buf, math.Float32bits(float32(x)))
	default:
		return append(buf, v.Bytes()[row*kind.Width():][:kind.Width()]...)
	}
}

func encodeFloat(x float64, canonical bool) uint64 {
	if x == 0 && !canonical {
		return math.Float64bits(x)
	}
	return FloatBits(x)
}

func encodeList(buf []byte, v *vector.Vector, span vector.Span, canonical bool) []byte {
	buf = binary.AppendUvarint(buf, uint64(span.Len))
	if !canonical || v.Type.ID != types.MapID {
		for row := span.Start; row < span.End(); row++ {
			buf = encodeChildren(buf, v, int(row), canonical)
		}
		return buf
	}

	entries, keys := make([]int, span.Len), v.Children[0]
	for i := range entries {
		entries[i] = int(span.Start) + i
	}
	slices.SortFunc(entries, func(i, j int) int { return vector.Compare(keys, i, keys, j) })
	for _, row := range entries {
		buf = encodeChildren(buf, v, row, canonical)
	}
	return buf
}

func encodeChildren(buf []byte, v *vector.Vector, row int, canonical bool) []byte {
	for _, child := range v.Children {
		buf = encode(buf, child, row, canonical)
	}
	return buf
}

// IsNull reports whether the value that encoded starts with is NULL.
func IsNull(encoded []byte) bool { return encoded[0] == nullMark }

// Decode stores the value that encoded starts with in a row of v, which was Reset, and returns the bytes after it. Its
// strings share memory with encoded.
func Decode(v *vector.Vector, row int, encoded []byte) []byte {
	mark, encoded := encoded[0], encoded[1:]
	if mark == nullMark {
		v.SetNull(row)
		return encoded
	}
	if v.Nulls != nil {
		v.OwnNulls().Clear(row)
	}

	switch v.Kind {
	case vector.Struct:
		for _, child := range v.Children {
			encoded = Decode(child, row, encoded)
		}
		return encoded
	case vector.List:
		n, size := binary.Uvarint(encoded)
		encoded = encoded[size:]
		vector.Values[vector.Span](v)[row] = vector.Span{Start: int32(v.Children[0].Len), Len: int32(n)}
		for range n {
			for _, child := range v.Children {
				encoded = Decode(child, child.Grow(1), encoded)
			}
		}
		return encoded
	case vector.String:
		n, size := binary.Uvarint(encoded)
		vector.Values[string](v)[row] = vector.AsString(encoded[size:][:n])
		return encoded[size:][n:]
	default:
		width := v.Kind.Width()
		copy(v.Bytes()[row*width:], encoded[:width])
		return encoded[width:]
	}
}

// Equal reports whether a row of a and a row of b, of the same type and in any form, are the same key.
func Equal(a *vector.Vector, i int, b *vector.Vector, j int) bool {
	if a.Type.IsNested() && a.Type.Find(types.MapID) != nil {
		return slices.Equal(Encode(nil, a, i), Encode(nil, b, j))
	}
	return vector.Compare(a, i, b, j) == 0
}
