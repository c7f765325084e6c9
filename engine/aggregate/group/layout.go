package group

import (
	"encoding/binary"
	"math"
	"slices"
	"unsafe"

	"fuseline/engine/decimal"
	"fuseline/engine/kernel"
	"fuseline/engine/keys"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// A string has a word of the key. If it is short, the word holds its bytes, and its length in the highest one. If not,
// the word holds longString and its length, and its bytes are in the tail. An array, a map or a struct is packed as
// the string that encodes it.
//
// A NULL is the highest bit of its place alone. Only the least integer has those bits too: a key has no -0.0, no
// decimal is so large, and no long string is empty. The tail ends with the number of each column that has that integer.
const (
	shortString = 7
	lengthShift = 56
	longString  = 0x80 << lengthShift

	columnNumberSize = 4
)

// field is the place of one column in the words of a key. Narrow columns share a word.
type field struct {
	t     *types.Type
	kind  vector.Kind
	word  int
	shift uint
}

// nullBit returns the word and the number of the bit that stands for NULL.
func (f *field) nullBit() (word int, bit uint) {
	switch {
	case f.kind == vector.Int128:
		return f.word + 1, 63
	case f.kind.IsFixed():
		return f.word, f.shift + uint(8*f.kind.Width()) - 1
	default:
		return f.word, 63
	}
}

// looksNull reports whether the place of an integer in a key has the bits of NULL.
func (f *field) looksNull(key []uint64) bool {
	_, bit := f.nullBit()
	return key[f.word]>>f.shift<<(63-bit+f.shift) == 1<<63
}

// layout says how keys are packed.
type layout struct {
	fields   []field
	keyWords int
}

func newLayout(keyTypes []*types.Type) layout {
	l := layout{fields: make([]field, len(keyTypes))}

	shared, used := 0, uint(64) // the word that narrow columns are filling, and how many of its bits they have
	for c, t := range keyTypes {
		f := field{t: t, kind: vector.KindOf(t), word: l.keyWords}
		switch bits := uint(8 * f.kind.Width()); {
		case f.kind == vector.Int128:
			l.keyWords += 2
		case !f.kind.IsFixed() || bits == 64:
			l.keyWords++
		case used+bits <= 64:
			f.word, f.shift = shared, used
			used += bits
		default:
			shared, used = f.word, bits
			l.keyWords++
		}
		l.fields[c] = f
	}

	l.keyWords = max(l.keyWords, 1)
	return l
}

// packer packs the keys of tiles. A worker has its own.
type packer struct {
	*layout
	packed Records

	encoded []*vector.Vector // by column: the encodings of a nested one
	long    []longColumn     // the columns that have a long string in this tile
	least   []int            // the columns that may have the least integer in this tile
}

type longColumn struct {
	word    int
	strings []string
	stride  int
}

// pack returns the keys of the given rows, good until the next call.
func (p *packer) pack(columns []*vector.Vector, rows []int32) *Records {
	out := &p.packed
	*out = Records{
		count: len(rows), keyWords: p.keyWords, stride: p.keyWords,
		words: sized(out.words, len(rows)*p.keyWords), spans: out.spans[:0], tails: out.tails[:0],
	}
	clear(out.words)

	p.long, p.least = p.long[:0], p.least[:0]
	for c, column := range columns {
		column = column.Canonical()
		if p.packColumn(c, column, rows); column.Nulls.Any() {
			p.packNulls(c, column, rows)
		}
		if mayHaveLeast(column) {
			p.least = append(p.least, c)
		}
	}

	if len(p.long)+len(p.least) > 0 {
		p.packTails(columns, rows)
	}
	return out
}

func (p *packer) packColumn(c int, v *vector.Vector, rows []int32) {
	f := &p.fields[c]
	if len(rows) == 0 || v.IsConstNull() {
		return
	}

	words, stride := p.packed.words[f.word:], p.keyWords
	switch f.kind {
	case vector.Bool, vector.Int8:
		packIntegers[int8](words, stride, f.shift, v, rows)
	case vector.Int16:
		packIntegers[int16](words, stride, f.shift, v, rows)
	case vector.Int32:
		packIntegers[int32](words, stride, f.shift, v, rows)
	case vector.Int64:
		if stride == 1 && v.Form == vector.Flat && v.Nulls == nil {
			kernel.Gather(view[int64](words), vector.Values[int64](v), rows)
		} else {
			packIntegers[int64](words, stride, f.shift, v, rows)
		}
	case vector.Float32:
		packEach(words, stride, v, rows, func(x float32) uint64 {
			canonical := float32(math.Float64frombits(keys.FloatBits(float64(x))))
			return uint64(math.Float32bits(canonical)) << f.shift
		})
	case vector.Float64:
		packEach(words, stride, v, rows, keys.FloatBits)
	case vector.Int128:
		packEach(words, stride, v, rows, func(x decimal.Int128) uint64 { return x.Lo })
		packEach(words[1:], stride, v, rows, func(x decimal.Int128) uint64 { return uint64(x.Hi) })
	case vector.String:
		p.packStrings(f.word, v, rows)
	default:
		p.packStrings(f.word, p.encode(c, v, rows), rows)
	}
}

func (p *packer) packNulls(c int, v *vector.Vector, rows []int32) {
	word, bit := p.fields[c].nullBit()
	words, stride, pick := p.packed.words, p.keyWords, int32(v.Stride())
	for i, row := range rows {
		row &= pick
		words[i*stride+word] |= v.Nulls[row>>6] >> (row & 63) & 1 << (bit & 63)
	}
}

func mayHaveLeast(v *vector.Vector) bool {
	switch v.Kind {
	case vector.Int8:
		return hasLeast(vector.Values[int8](v))
	case vector.Int16:
		return hasLeast(vector.Values[int16](v))
	case vector.Int32:
		return hasLeast(vector.Values[int32](v))
	case vector.Int64:
		return hasLeast(vector.Values[int64](v))
	default:
		return false
	}
}

func hasLeast[T kernel.Integer](values []T) bool {
	switch wide := any(values).(type) {
	case []int32:
		return !kernel.Within(wide, math.MinInt32+1, math.MaxInt32)
	case []int64:
		return !kernel.Within(wide, math.MinInt64+1, math.MaxInt64)
	default:
		return slices.Contains(values, leastOf[T]())
	}
}

func leastOf[T kernel.Integer]() T { return -1 << (8*unsafe.Sizeof(T(0)) - 1) }

func packIntegers[T kernel.Integer](words []uint64, stride int, shift uint, v *vector.Vector, rows []int32) {
	const all = ^uint64(0)
	values, own := vector.Values[T](v), all>>(64-8*unsafe.Sizeof(T(0)))

	if v.Nulls == nil || v.Form == vector.Const {
		pick := int32(v.Stride())
		for i, row := range rows {
			words[i*stride] |= uint64(values[row&pick]) & own << (shift & 63)
		}
		return
	}
	for i, row := range rows {
		present := v.Nulls[row>>6]>>(row&63)&1 - 1
		words[i*stride] |= uint64(values[row]) & own & present << (shift & 63)
	}
}

func packEach[T vector.Value](words []uint64, stride int, v *vector.Vector, rows []int32, bits func(T) uint64) {
	values, pick := vector.Values[T](v), v.Stride()
	for i, row := range rows {
		if !v.IsNull(int(row)) {
			words[i*stride] |= bits(values[int(row)&pick])
		}
	}
}

func (p *packer) packStrings(word int, v *vector.Vector, rows []int32) {
	words, stride := p.packed.words[word:], p.keyWords
	values, pick := vector.Values[string](v), v.Stride()

	var seen uint64
	for i, row := range rows {
		if v.IsNull(int(row)) {
			continue
		}

		// The pieces that are read may overlap, and then agree on the bytes that they share.
		s := vector.AsBytes(values[int(row)&pick])
		n := uint64(len(s))
		packed := n << lengthShift
		switch {
		case n > shortString:
			packed = longString | n
		case n >= 4:
			packed |= uint64(binary.LittleEndian.Uint32(s)) | uint64(binary.LittleEndian.Uint32(s[n-4:]))<<(8*(n-4)&63)
		case n > 0:
			packed |= uint64(s[0]) | uint64(s[n/2])<<(8*(n/2)&63) | uint64(s[n-1])<<(8*(n-1)&63)
		}
		words[i*stride] = packed
		seen |= packed
	}

	if seen&longString != 0 {
		p.long = append(p.long, longColumn{word, values, pick})
	}
}

// encode returns the encodings of the given rows of a nested column.
func (p *packer) encode(c int, v *vector.Vector, rows []int32) *vector.Vector {
	if p.encoded == nil {
		p.encoded = make([]*vector.Vector, len(p.fields))
	}
	if p.encoded[c] == nil {
		p.encoded[c] = vector.New(types.Binary)
	}

	out := p.encoded[c]
	out.Reset(v.Len)
	out.Form, out.Nulls = v.Form, v.Nulls
	if v.Form == vector.Const {
		rows = firstRow
	}

	encodings := vector.Values[string](out)
	for _, row := range rows {
		encodings[row] = out.Keep(keys.Encode(out.Scratch(0), v, int(row)))
	}
	return out
}

func (p *packer) packTails(columns []*vector.Vector, rows []int32) {
	out := &p.packed
	spans, tails := sized(out.spans, len(rows)), out.tails

	for i, row := range rows {
		start := len(tails)
		for _, column := range p.long {
			if out.words[i*out.stride+column.word] > longString {
				tails = append(tails, column.strings[int(row)&column.stride]...)
			}
		}
		for _, c := range p.least {
			if p.fields[c].looksNull(out.key(i)) && !columns[c].IsNull(int(row)) {
				tails = binary.LittleEndian.AppendUint32(tails, uint32(c))
			}
		}
		spans[i] = span{start, len(tails)}
	}

	if out.tails = tails; len(tails) > 0 {
		out.spans = spans
	}
}
