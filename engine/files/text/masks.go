package text

import (
	"unsafe"

	"fuseline/engine/kernel"
)

// StripSize is the length of a strip: a part of a text that stays in the first cache while it is looked at many times.
const StripSize = 8 << 10

// Mask has a bit for each byte of a strip.
type Mask [StripSize / 64]uint64

// Match sets the bits where the strip at the start of a text has a byte, and returns the number of words in use.
func (m *Mask) Match(text []byte, c byte) (words int) {
	strip := unsafe.Slice((*int8)(unsafe.Pointer(unsafe.SliceData(text))), min(len(text), StripSize))
	words = (len(strip) + 63) / 64
	kernel.CompareTo(kernel.Equal, m[:words], strip, int8(c))
	return words
}

// RunningParity sets each bit to the parity of those up to it. Of quotes, that makes what is between them.
func RunningParity(x uint64) uint64 {
	x ^= x << 1
	x ^= x << 2
	x ^= x << 4
	x ^= x << 8
	x ^= x << 16
	return x ^ x<<32
}
