//go:build !checked

package kernel

import "unsafe"

// area is the memory of a routine's argument. The routine is told only where it starts.
type area = unsafe.Pointer

func start[T any](xs []T) area { return unsafe.Pointer(unsafe.SliceData(xs)) }

func invoke(routine int, out, xs, ys area, xStride, yStride, lanes int, further uint64) uint64 {
	return call(routine, out, xs, ys, xStride, yStride, lanes, further)
}
