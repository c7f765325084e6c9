package checked

import (
	"math/bits"
	"runtime"
	"runtime/debug"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	// fenceBytes is how far from a buffer an access still faults. It is a whole number of pages on every system.
	fenceBytes = 1 << 20
	// leastPen is the smallest room between two fences, and a whole number of pages too.
	leastPen = 64 << 10
)

// Buffers are the arguments of a routine. Those that it does not have are nil.
type Buffers [3][]byte

// Rehearse runs a routine twice on copies of its buffers, and panics if it touches a byte outside them. The first time
// each copy ends at a fence, and the second time it starts at one. The buffers themselves are left as they are.
func Rehearse(buffers Buffers, routine func(Buffers)) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))

	var ending, starting Buffers
	var pens [len(buffers)]*pen
	for i, buffer := range buffers {
		ending[i], starting[i] = forbidden()[:0], forbidden()[:0]
		if size := len(buffer); size > 0 {
			pens[i] = takePen(size)
			ending[i], starting[i] = pens[i].room[len(pens[i].room)-size:], pens[i].room[:size:size]
		}
	}

	for _, copies := range [...]Buffers{ending, starting} {
		for i := range buffers {
			copyUnwatched(copies[i], buffers[i])
		}
		routine(copies)
	}

	for _, p := range pens {
		if p != nil {
			idlePens[penClass(len(p.room))].Put(p)
		}
	}
}

// copyUnwatched is hidden from the race detector, since a routine may use less of a buffer than it is given.
//
//go:norace
//go:noinline
func copyUnwatched(to, from []byte) { copy(to, from) }

// pen is a mapping with a fence on each side.
type pen struct{ room []byte }

// idlePens has pens by the logarithm of their size. A list under a lock would put the goroutines that rehearse in an
// order, and so hide their races from the detector.
var idlePens [bits.UintSize]sync.Pool

func penClass(size int) int { return bits.Len(uint(max(size, leastPen) - 1)) }

func takePen(size int) *pen {
	if p, ok := idlePens[penClass(size)].Get().(*pen); ok {
		return p
	}

	size = 1 << penClass(size)
	pages := mapForbidden(size + 2*fenceBytes)
	p := &pen{pages[fenceBytes:][:size:size]}
	if err := unix.Mprotect(p.room, unix.PROT_READ|unix.PROT_WRITE); err != nil {
		panic(err)
	}
	runtime.AddCleanup(p, func(pages []byte) { _ = unix.Munmap(pages) }, pages)
	return p
}

func mapForbidden(size int) []byte {
	pages, err := unix.Mmap(-1, 0, size, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		panic(err)
	}
	return pages
}

// forbidden returns memory that faults when it is touched, as does all that is near it.
var forbidden = sync.OnceValue(func() []byte { return mapForbidden(2 * fenceBytes)[fenceBytes:] })

func forbiddenString() string { return unsafe.String(&forbidden()[0], 21) }
