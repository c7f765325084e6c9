package kernel

import "unsafe"

//go:noescape
func prefetchIndexes(table unsafe.Pointer, width uintptr, indexes unsafe.Pointer, count int)

//go:noescape
func prefetchSlots(table unsafe.Pointer, width uintptr, hashes []uint64, shift uint, mask uint64)
