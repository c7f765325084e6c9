package kernel

import (
	"unsafe"

	"github.com/klauspost/cpuid/v2"
)

var hasAVX2 = cpuid.CPU.Supports(cpuid.AVX2, cpuid.POPCNT)

// call jumps to a routine. With one entry for all of them, none is called through a function value, which would make
// its arguments escape to the heap.
//
//go:noescape
func call(routine int, out, xs, ys unsafe.Pointer, xStride, yStride, lanes int, further uint64) uint64

//go:noescape
func prefetchIndexes(table unsafe.Pointer, width uintptr, indexes unsafe.Pointer, count int)
