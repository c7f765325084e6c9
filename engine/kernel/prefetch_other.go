//go:build !amd64

package kernel

import "unsafe"

// Go has no portable prefetch, and leaving it out changes no result.

func prefetchIndexes(unsafe.Pointer, uintptr, unsafe.Pointer, int) {}

func prefetchSlots(unsafe.Pointer, uintptr, []uint64, uint, uint64) {}
