package parquet

import (
	"encoding/binary"
	"errors"
	"fmt"
	"unsafe"

	"github.com/parquet-go/parquet-go/format"

	"fuseline/engine/checked"
)

// The encodings that are too old and too new for the library.
const (
	plainDictionary format.Encoding = 2
	alp             format.Encoding = 10
)

// batch is some values of a leaf as the PLAIN encoding has them, but with a byte for each boolean, and BYTE_ARRAYs as
// strings.
type batch struct {
	fixed   []byte
	strings []string
}

// slice returns some of the values, which are of the given width, or strings if that is 0.
func (b batch) slice(start, end, width int) batch {
	if width == 0 {
		return batch{strings: b.strings[start:end]}
	}
	return batch{fixed: b.fixed[start*width : end*width]}
}

// decoder decodes the values of one page, in any encoding but the dictionary's.
type decoder interface {
	// next returns n values, which view the page or buffers of the lease.
	next(n int, buffers *lease) (batch, error)
}

func newDecoder(l *leaf, encoding format.Encoding, data []byte) (decoder, error) {
	isInteger := l.physical == format.Int32 || l.physical == format.Int64

	switch {
	case encoding == format.Plain && l.physical == format.Boolean:
		return &booleans{packedRun(data, 1)}, nil
	case encoding == format.Plain && l.physical == format.ByteArray:
		return &plainStrings{data}, nil
	case encoding == format.Plain:
		return &plainFixed{data, l.width}, nil
	case len(data) == 0:
		// A page of NULLs may leave out even the header of its encoding.
		return &plainStrings{}, nil
	case encoding == format.RLE && l.physical == format.Boolean:
		runs, _, err := cutRuns(data, 1)
		return &booleans{runs}, err
	case encoding == format.ByteStreamSplit && l.width > 0 && l.physical != format.Boolean:
		if len(data)%l.width != 0 {
			return nil, errShortPage
		}
		return &splitStreams{data: data, width: l.width}, nil
	case encoding == format.DeltaBinaryPacked && isInteger:
		d := &deltaIntegers{width: l.width}
		return d, d.start(data)
	case encoding == format.DeltaLengthByteArray && l.physical == format.ByteArray:
		d := &deltaLengths{}
		return d, d.start(data)
	case encoding == format.DeltaByteArray && (l.physical == format.ByteArray || l.physical == format.FixedLenByteArray):
		d := &deltaStrings{width: l.width}
		return d, d.start(data)
	case encoding == alp:
		return nil, errors.New("its ALP encoding is not supported")
	default:
		return nil, fmt.Errorf("encoding %d (%v) is not supported for %v values", encoding, encoding, l.physical)
	}
}

type plainFixed struct {
	data  []byte
	width int
}

func (d *plainFixed) next(n int, _ *lease) (batch, error) {
	size := n * d.width
	if size > len(d.data) {
		return batch{}, errShortPage
	}

	values := d.data[:size]
	d.data = d.data[size:]
	return batch{fixed: values}, nil
}

type plainStrings struct {
	data []byte
}

func (d *plainStrings) next(n int, buffers *lease) (batch, error) {
	data := d.data
	if n > len(data)/4 {
		return batch{}, errShortPage
	}

	out, at := buffers.strings(n), 0
	for i := range out {
		if at+4 > len(data) {
			return batch{}, errShortPage
		}
		size := int(binary.LittleEndian.Uint32(data[at:]))
		if at += 4 + size; at > len(data) {
			return batch{}, errShortPage
		}
		out[i] = viewString(data, at-size, size)
	}
	d.data = data[at:]
	return batch{strings: out}, nil
}

// viewString views part of a buffer of the pool, whose slack keeps even an empty string at its end inside it.
func viewString(data []byte, start, size int) string {
	if checked.On {
		checked.Reach(data, start, size)
	}
	return unsafe.String((*byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(data)), start)), size)
}

type booleans struct {
	bits hybrid
}

func (d *booleans) next(n int, buffers *lease) (batch, error) {
	if len(d.bits.data) == 0 && n > d.bits.left {
		return batch{}, errShortPage
	}

	wide, out := leased[int32](buffers, n), buffers.bytes(n)
	err := d.bits.read(wide)
	for i, bit := range wide {
		out[i] = byte(bit)
	}
	return batch{fixed: out}, err
}

// splitStreams decodes BYTE_STREAM_SPLIT: the first bytes of all the values, then their second bytes, and so on.
type splitStreams struct {
	data  []byte
	width int
	at    int
}

func (d *splitStreams) next(n int, buffers *lease) (batch, error) {
	count := len(d.data) / d.width
	if n > count-d.at {
		return batch{}, errShortPage
	}

	out := buffers.bytes(n * d.width)
	stream := func(k int) []byte { return d.data[k*count+d.at:][:n] }

	k := 0
	for ; k+4 <= d.width; k += 4 {
		a, b, c, e := stream(k), stream(k+1), stream(k+2), stream(k+3)
		for i := range n {
			word := uint32(a[i]) | uint32(b[i])<<8 | uint32(c[i])<<16 | uint32(e[i])<<24
			binary.LittleEndian.PutUint32(out[i*d.width+k:], word)
		}
	}
	for ; k < d.width; k++ {
		for i, b := range stream(k) {
			out[i*d.width+k] = b
		}
	}

	d.at += n
	return batch{fixed: out}, nil
}
