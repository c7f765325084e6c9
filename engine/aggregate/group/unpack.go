package group

import (
	"encoding/binary"
	"math"
	"unsafe"

	"fuseline/engine/decimal"
	"fuseline/engine/kernel"
	"fuseline/engine/keys"
	"fuseline/engine/vector"
)

// Unpacker turns packed keys back into columns. A worker has its own.
type Unpacker struct {
	*layout
	columns []*vector.Vector
	read    []int // by record: where the unread part of its tail starts
}

// NewUnpacker returns an unpacker for the records of s.
func (s *Set) NewUnpacker() *Unpacker {
	u := &Unpacker{layout: &s.layout, columns: make([]*vector.Vector, len(s.fields))}
	for c, f := range s.fields {
		u.columns[c] = vector.New(f.t)
	}
	return u
}

// Unpack returns the keys of some records, good until the next call. Their strings share memory with the records.
func (u *Unpacker) Unpack(r *Records) []*vector.Vector {
	u.read = sized(u.read, len(r.spans))
	for i, s := range r.spans {
		u.read[i] = s.start
	}

	for c, out := range u.columns {
		u.unpackColumn(out, &u.fields[c], r)
	}

	for i, s := range r.spans {
		for at := u.read[i]; at < s.end; at += columnNumberSize {
			setLeast(u.columns[binary.LittleEndian.Uint32(r.tails[at:])], i)
		}
	}
	return u.columns
}

func (u *Unpacker) unpackColumn(out *vector.Vector, f *field, r *Records) {
	out.Reset(r.count)

	switch words := r.words[f.word:]; f.kind {
	case vector.Bool, vector.Int8:
		unpackNullable[int8](out, words, r.stride, f.shift)
	case vector.Int16:
		unpackNullable[int16](out, words, r.stride, f.shift)
	case vector.Int32, vector.Float32:
		unpackNullable[int32](out, words, r.stride, f.shift)
	case vector.Int64, vector.Float64:
		unpackNullable[int64](out, words, r.stride, f.shift)
	case vector.Int128:
		unpackDecimals(out, words, r.stride)
	case vector.String:
		values := vector.Values[string](out)
		for i := range values {
			if values[i] = ""; words[i*r.stride] == longString {
				out.SetNull(i)
			} else {
				values[i] = vector.AsString(u.bytes(r, i, f.word))
			}
		}
	default:
		for i := range r.count {
			if words[i*r.stride] == longString {
				out.SetNull(i)
			} else {
				keys.Decode(out, i, u.bytes(r, i, f.word))
			}
		}
	}
}

// unpackNullable takes every least integer for a NULL, until the tails say otherwise.
func unpackNullable[T kernel.Integer](out *vector.Vector, words []uint64, stride int, shift uint) {
	values := vector.Values[T](out)
	if unpackIntegers(values, words, stride, shift); hasLeast(values) {
		var zero [1]T
		kernel.CompareTo(kernel.Equal, out.OwnNulls(), values, leastOf[T]())
		kernel.Blend(values, zero[:], out.Nulls)
	}
}

// setLeast puts the least integer in a row that was taken for a NULL.
func setLeast(v *vector.Vector, row int) {
	v.Nulls.Clear(row)
	v.Bytes()[(row+1)*v.Kind.Width()-1] = 0x80
}

func unpackIntegers[T kernel.Integer](out []T, words []uint64, stride int, shift uint) {
	for i := range out {
		out[i] = T(words[i*stride] >> (shift & 63))
	}
}

func unpackDecimals(out *vector.Vector, words []uint64, stride int) {
	values, fits, hasNulls := vector.Values[decimal.Int128](out), true, false
	for i := range values {
		values[i] = decimal.Int128{Lo: words[i*stride], Hi: int64(words[i*stride+1])}
		if values[i].Hi == math.MinInt64 {
			values[i].Hi, hasNulls = 0, true
		}
		_, narrow := values[i].Int64()
		fits = fits && narrow
	}

	if fits {
		out.ResetAs(vector.Int64, out.Len)
		unpackIntegers(vector.Values[int64](out), words, stride, 0)
	}
	for i := 0; hasNulls && i < out.Len; i++ {
		if int64(words[i*stride+1]) == math.MinInt64 {
			out.SetNull(i)
		}
	}
}

// bytes returns the string that a word of a record stands for. A record's strings must be asked for in order.
func (u *Unpacker) bytes(r *Records, i, word int) []byte {
	packed := &r.words[i*r.stride+word]
	if *packed&longString == 0 {
		return (*[8]byte)(unsafe.Pointer(packed))[:*packed>>lengthShift]
	}

	start := u.read[i]
	u.read[i] += int(*packed &^ longString)
	return r.tails[start:u.read[i]]
}
