package sorting

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strings"

	"fuseline/engine/decimal"
	"fuseline/engine/kernel"
	"fuseline/engine/vector"
)

// maxTextBytes is the most bytes of a string that a field holds.
const maxTextBytes = 32

// field is the part of a normalised key that stands for one key. Its parts take no bits where all rows agree:
//
//	a bit that sets the NULLs apart
//	of a string, the bytes after those that all start with, padded with zeros
//	an ordinal, as its distance from the least: a number's own, a coded string's rank, another string's length
//	of a wide decimal, whose ordinal is its high word, the low word
//
// For a descending key all but the first are inverted.
type field struct {
	Key
	isText, isWide bool
	ranks          []int64 // by code

	hasNulls, hasValues bool
	least, most         int64  // ordinals
	shared              string // the start of every string
}

// fieldScratch is one task's buffers.
type fieldScratch struct {
	ordinals []int64
	parts    []uint64
	present  vector.Bits
}

// newField returns a field that has seen no value yet. sample is some of the rows, and shows how all are stored.
func newField(key Key, sample *vector.Vector, rows int) field {
	f := field{Key: key, isWide: sample.Kind == vector.Int128}
	if sample.Form == vector.Coded && sample.Dict.Len <= 2*rows {
		f.ranks = rank(vector.Values[string](sample.Dict))
	} else {
		f.isText = sample.Kind == vector.String
	}
	return f
}

// rank returns the place of each of some different strings in their order.
func rank(values []string) []int64 {
	codes := make([]int32, len(values))
	for code := range codes {
		codes[code] = int32(code)
	}
	slices.SortFunc(codes, func(a, b int32) int { return strings.Compare(values[a], values[b]) })

	ranks := make([]int64, len(values))
	for place, code := range codes {
		ranks[code] = int64(place)
	}
	return ranks
}

// measure widens the field to fit a tile's values.
func (f *field) measure(v *vector.Vector, s *fieldScratch) {
	s.present = s.present.All(v.Len)
	v.Present(s.present, s.present)

	seen := field{hasNulls: v.Nulls != nil}
	seen.least, seen.most, seen.hasValues = kernel.MinMax(f.ordinals(v, s), s.present)

	if f.isText && seen.hasValues && (f.shared != "" || !f.hasValues) {
		values := vector.Values[string](v.Decoded())
		seen.shared = values[s.present.First()]
		for row := range s.present.Rows() {
			seen.shared = sharedStart(seen.shared, values[row])
		}
	}
	f.include(seen)
}

func (f *field) include(other field) {
	f.hasNulls = f.hasNulls || other.hasNulls

	switch {
	case !other.hasValues:
	case !f.hasValues:
		f.hasValues, f.least, f.most, f.shared = true, other.least, other.most, other.shared
	default:
		f.least, f.most = min(f.least, other.least), max(f.most, other.most)
		f.shared = sharedStart(f.shared, other.shared)
	}
}

func sharedStart(a, b string) string {
	if strings.HasPrefix(b, a) {
		return a
	}

	n := 0
	for n < len(b) && a[n] == b[n] {
		n++
	}
	return a[:n]
}

// isExact reports whether values with the same bits are equal.
func (f *field) isExact() bool { return !f.isText || int(f.most)-len(f.shared) <= maxTextBytes }

func (f *field) textBytes() int {
	if !f.isText {
		return 0
	}
	return min(int(f.most)-len(f.shared), maxTextBytes)
}

// ceiling returns the greatest ordinal that the field tells from greater ones. Strings that go on beyond their bytes
// here must tie, whatever their lengths.
func (f *field) ceiling() int64 {
	if f.isExact() {
		return f.most
	}
	return max(f.least, int64(len(f.shared)+maxTextBytes+1))
}

func (f *field) ordinalBits() int { return bits.Len64(uint64(f.ceiling() - f.least)) }

func (f *field) bits() int {
	n := 8*f.textBytes() + f.ordinalBits()
	if f.hasNulls {
		n++
	}
	if f.isWide {
		n += 64
	}
	return n
}

// write adds the field of each row of a tile.
func (f *field) write(w *bitWriter, v *vector.Vector, s *fieldScratch) {
	s.parts = slices.Grow(s.parts[:0], v.Len)[:v.Len]
	parts := s.parts

	if f.hasNulls {
		for row := range parts {
			if parts[row] = 0; v.IsNull(row) != f.NullsFirst {
				parts[row] = 1
			}
		}
		w.write(parts, 1)
	}

	for done := 0; done < f.textBytes(); done += 8 {
		size := min(f.textBytes()-done, 8)
		for row, value := range vector.Values[string](v.Decoded()) {
			parts[row] = bytesAt(value, len(f.shared)+done) >> (64 - 8*size)
		}
		f.writePart(w, v, parts, 8*size)
	}

	least, ceiling := f.least, f.ceiling()
	for row, ordinal := range f.ordinals(v, s) {
		parts[row] = uint64(min(ordinal, ceiling) - least)
	}
	f.writePart(w, v, parts, f.ordinalBits())

	if f.isWide {
		for row, value := range vector.Values[decimal.Int128](v) {
			parts[row] = value.Lo
		}
		f.writePart(w, v, parts, 64)
	}
}

func (f *field) writePart(w *bitWriter, v *vector.Vector, parts []uint64, width int) {
	if f.Descending {
		ones := uint64(1)<<width - 1
		for row := range parts {
			parts[row] ^= ones
		}
	}
	for row := range v.Nulls.Rows() {
		parts[row] = 0
	}
	w.write(parts, width)
}

// bytesAt returns eight bytes of a string as a number, with zeros for those past its end. A stored NULL is empty.
func bytesAt(s string, at int) uint64 {
	b := vector.AsBytes(s)
	switch missing := at + 8 - len(b); {
	case missing <= 0:
		return binary.BigEndian.Uint64(b[at:])
	case missing >= 8:
		return 0
	case len(b) >= 8:
		return binary.BigEndian.Uint64(b[len(b)-8:]) << (8 * missing)
	}

	var padded [8]byte
	copy(padded[:], b[at:])
	return binary.BigEndian.Uint64(padded[:])
}

// ordinals returns the ordinal of each row.
func (f *field) ordinals(v *vector.Vector, s *fieldScratch) []int64 {
	if v.Kind == vector.Int64 {
		return vector.Values[int64](v)
	}

	s.ordinals = slices.Grow(s.ordinals[:0], v.Len)[:v.Len]
	out := s.ordinals

	switch {
	case f.ranks != nil:
		kernel.Gather(out, f.ranks, v.Codes)
	case f.isText:
		for row, value := range vector.Values[string](v.Decoded()) {
			out[row] = int64(len(value))
		}
	case f.isWide:
		for row, value := range vector.Values[decimal.Int128](v) {
			out[row] = value.Hi
		}
	case v.Kind == vector.Float64:
		floatOrdinals(out, vector.Values[float64](v), 0)
	case v.Kind == vector.Float32:
		floatOrdinals(out, vector.Values[float32](v), 52-23)
	case v.Kind == vector.Int32:
		kernel.Convert(out, vector.Values[int32](v))
	case v.Kind == vector.Int16:
		kernel.Convert(out, vector.Values[int16](v))
	default:
		kernel.Convert(out, vector.Values[int8](v))
	}
	return out
}

// floatOrdinals gives both zeros one ordinal, and every NaN the greatest. Of a double's bits it drops the unused ones.
func floatOrdinals[F float32 | float64](out []int64, values []F, unused int) {
	for row, value := range values {
		x := int64(math.Float64bits(float64(value)))
		sign := x >> 63
		out[row] = (x&math.MaxInt64>>unused ^ sign) - sign

		if math.IsNaN(float64(value)) {
			out[row] = math.MaxInt64 >> unused
		}
	}
}
