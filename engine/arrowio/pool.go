package arrowio

import (
	"math/bits"
	"sync"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow/memory"

	"fuseline/engine/checked"
)

const (
	minPooled = 32 << 10 // any heap serves less than this from pages that it has touched before
	maxIdle   = 64 << 20 // the most bytes that wait for reuse
)

// pool provides the buffers of finished batches. A fresh page costs more to fault in than to fill, so it keeps some of
// those that consumers have released.
type pool struct {
	mu    sync.Mutex
	heap  memory.Allocator
	idle  map[int][][]byte // by size class
	bytes int
}

var buffers = &pool{heap: memory.NewGoAllocator(), idle: map[int][][]byte{}}

// UseHeap says where the buffers of batches come from, in place of Go's heap, which C code may not hold on to. It must
// be called before any batch is made. The memory need not be zeroed. A heap that has none left panics with an
// errs.Error.
func UseHeap(heap memory.Allocator) { buffers.heap = heap }

// Trim gives back the buffers that are waiting for reuse.
func Trim() {
	buffers.mu.Lock()
	defer buffers.mu.Unlock()

	for _, blocks := range buffers.idle {
		for _, block := range blocks {
			buffers.heap.Free(block)
		}
	}
	clear(buffers.idle)
	buffers.bytes = 0
}

// sizeClass rounds a size up by at most an eighth, to whole cache lines.
func sizeClass(size int) int {
	step := 1 << max(bits.Len(uint(size))-4, 6)
	return (max(size, 1) + step - 1) &^ (step - 1)
}

// Allocate returns size undefined bytes.
func (p *pool) Allocate(size int) []byte {
	class := sizeClass(size)
	block := p.take(class)
	if block == nil {
		block = p.heap.Allocate(class)
	}

	// Arrow's writers copy a buffer's padding, which should not carry what was there before.
	clear(block[size:min(class, size+64)])
	return block[:size:class]
}

func (p *pool) take(class int) []byte {
	if class < minPooled {
		return nil
	}

	p.mu.Lock()
	defer p.mu.Unlock()

	blocks := p.idle[class]
	if len(blocks) == 0 {
		return nil
	}
	p.idle[class], p.bytes = blocks[:len(blocks)-1], p.bytes-class
	return blocks[len(blocks)-1]
}

// Reallocate implements memory.Allocator.
func (p *pool) Reallocate(size int, old []byte) []byte {
	block := p.Allocate(size)
	copy(block, old)
	p.Free(old)
	return block
}

// Free implements memory.Allocator.
func (p *pool) Free(block []byte) {
	if checked.On {
		checked.Scribble(block)
	}
	if block = block[:cap(block)]; !p.keep(block) {
		p.heap.Free(block)
	}
}

func (p *pool) keep(block []byte) bool {
	if len(block) < minPooled {
		return false
	}

	p.mu.Lock()
	defer p.mu.Unlock()

	if p.bytes+len(block) > maxIdle {
		return false
	}
	p.idle[len(block)], p.bytes = append(p.idle[len(block)], block), p.bytes+len(block)
	return true
}

// bufferOf returns a pooled copy of values.
func bufferOf[T any](values []T) *memory.Buffer {
	source := recast[byte](values)
	block := buffers.Allocate(len(source))
	copy(block, source)
	return memory.NewBufferWithAllocator(block, buffers)
}

// recast views the memory of values as values of another type. Neither may hold pointers.
func recast[To, From any](values []From) []To {
	n := uintptr(len(values)) * unsafe.Sizeof(*new(From)) / unsafe.Sizeof(*new(To))
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(values))), n)
}
