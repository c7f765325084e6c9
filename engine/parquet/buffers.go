package parquet

import (
	"math/bits"
	"sync"
	"unsafe"

	"fuseline/engine/checked"
)

// The pools serve every reader in the process, so a scan allocates only while it warms up.
var (
	bytePool   pool[byte]
	stringPool pool[string]
)

// slack is the capacity that every buffer has past its length, for decoders that move whole words.
const slack = 64

// pool recycles slices whose capacities are powers of two. It keeps them by their first element, since putting a
// slice itself in a sync.Pool would allocate.
type pool[T any] struct {
	classes [bits.UintSize]sync.Pool
}

// get returns n undefined values.
func (p *pool[T]) get(n int) []T {
	class := bits.Len(uint(n + slack - 1))
	if first, ok := p.classes[class].Get().(*T); ok {
		return unsafe.Slice(first, 1<<class)[:n]
	}
	return make([]T, n, 1<<class)
}

// put takes back what get returned, or nil.
func (p *pool[T]) put(s []T) {
	if checked.On {
		checked.Scribble(s)
	}
	if s != nil {
		p.classes[bits.Len(uint(cap(s)-1))].Put(unsafe.SliceData(s))
	}
}

// lease is a set of buffers that go back to the pools together.
type lease struct {
	heldBytes   [][]byte
	heldStrings [][]string

	meter *meter // for a decoder whose values can be far larger than its page
}

func (l *lease) bytes(n int) []byte { return l.adopt(bytePool.get(n)) }

func (l *lease) adopt(buffer []byte) []byte {
	if buffer != nil {
		l.heldBytes = append(l.heldBytes, buffer)
	}
	return buffer
}

func (l *lease) strings(n int) []string {
	buffer := stringPool.get(n)
	l.heldStrings = append(l.heldStrings, buffer)
	return buffer
}

// size returns the memory of the buffers.
func (l *lease) size() (bytes int) {
	for _, buffer := range l.heldBytes {
		bytes += cap(buffer)
	}
	for _, buffer := range l.heldStrings {
		bytes += cap(buffer) * int(unsafe.Sizeof(""))
	}
	return bytes
}

func (l *lease) release() {
	for _, buffer := range l.heldBytes {
		bytePool.put(buffer)
	}
	for _, buffer := range l.heldStrings {
		stringPool.put(buffer)
	}
	l.heldBytes, l.heldStrings = l.heldBytes[:0], l.heldStrings[:0]
}

// leased returns n undefined values that hold no pointers.
func leased[T any](l *lease, n int) []T { return viewAs[T](l.bytes(n * int(unsafe.Sizeof(*new(T))))) }

// viewAs views little-endian bytes as values. They need not be aligned: no processor that the engine runs on minds.
func viewAs[T any](b []byte) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/int(unsafe.Sizeof(*new(T))))
}
