package kernel

import "unsafe"

// Prefetch starts loading table[index] into the cache for each index. One that is out of range does no harm.
func Prefetch[T any, I int32 | uint32](table []T, indexes []I) {
	prefetchIndexes(unsafe.Pointer(unsafe.SliceData(table)), unsafe.Sizeof(table[0]),
		unsafe.Pointer(unsafe.SliceData(indexes)), len(indexes))
}

// PrefetchSlots is Prefetch for the index hash>>shift&mask of each hash.
func PrefetchSlots[T any](table []T, hashes []uint64, shift uint, mask uint64) {
	prefetchSlots(unsafe.Pointer(unsafe.SliceData(table)), unsafe.Sizeof(table[0]), hashes, shift, mask)
}
