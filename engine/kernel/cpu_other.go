//go:build !amd64

package kernel

import "unsafe"

const hasAVX2 = false

func call(int, unsafe.Pointer, unsafe.Pointer, unsafe.Pointer, int, int, int, uint64) uint64 {
	panic("kernel: this processor has no routines")
}

// Go has no portable prefetch, and leaving it out changes no result.

func prefetchIndexes(unsafe.Pointer, uintptr, unsafe.Pointer, int) {}
