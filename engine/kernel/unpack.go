package kernel

import "encoding/binary"

// Unpack fills out with values of 0 to 32 bits each, packed lowest bit first as in Parquet. packed must hold them all,
// and nothing past its end is read.
func Unpack(out []int32, packed []byte, width int) {
	_ = packed[: (len(out)*width+7)/8 : len(packed)]

	mask := uint64(1)<<width - 1
	for lane := range out {
		first := lane * width
		out[lane] = int32(wordAt(packed, first>>3) >> (first & 7) & mask)
	}
}

// wordAt reads eight bytes, with zeros for those past the end.
func wordAt(b []byte, offset int) uint64 {
	if offset+8 <= len(b) {
		return binary.LittleEndian.Uint64(b[offset:])
	}
	var last [8]byte
	copy(last[:], b[offset:])
	return binary.LittleEndian.Uint64(last[:])
}
