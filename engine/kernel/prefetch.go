package kernel

import (
	"unsafe"

	"fuseline/engine/checked"
)

// Prefetch starts loading table[index] into the cache for each index. One that is out of range does no harm.
func Prefetch[T any, I int32 | uint32](table []T, indexes []I) {
	if checked.On {
		checked.Rehearse(checked.Buffers{checked.Bytes(indexes)}, func(b checked.Buffers) {
			prefetchIndexes(nil, unsafe.Sizeof(table[0]), address(b[0]), len(indexes))
		})
	}
	prefetchIndexes(unsafe.Pointer(unsafe.SliceData(table)), unsafe.Sizeof(table[0]),
		unsafe.Pointer(unsafe.SliceData(indexes)), len(indexes))
}
