// Package checked makes the mistakes that Go cannot see into panics, in a build with the tag "checked".
//
// Go checks the bounds of slices, but not what assembly and unsafe pointers reach, nor who still looks at a buffer that
// has been reused. In the checked build:
//
//   - each call of assembly is first rehearsed on copies of its buffers, which lie against pages that fault;
//   - each access through an unsafe pointer is held to the extent of the slice that the pointer came from;
//   - memory that is freed, pooled or said to be undefined is scribbled over, and an undefined string faults.
//
// Every check is inside `if checked.On`, so the normal build has none of it.
package checked

import (
	"fmt"
	"unsafe"
)

// Pointer is the start of a slice. Only in the checked build does it know where the slice ends.
type Pointer struct {
	extent extent // first, since a last field of no size is padded
	Start  unsafe.Pointer
}

// Limit tells p the slice that it points to.
func Limit[T any](p *Pointer, values []T) { p.extent.set(len(Bytes(values))) }

// Reach panics unless size bytes from an offset on are within the slice.
func (p Pointer) Reach(offset, size int) { reach(offset, size, p.extent.get()) }

// Reach panics unless values has size bytes from the value at an index on.
func Reach[T any](values []T, index, size int) {
	reach(index*int(unsafe.Sizeof(values[0])), size, len(Bytes(values)))
}

func reach(offset, size, extent int) {
	if offset < 0 || size < 0 || size > extent-offset {
		panic(fmt.Sprintf("checked: %d bytes at offset %d are outside a buffer of %d", size, offset, extent))
	}
}

// Bytes returns the memory of values.
func Bytes[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(values[0])))
}

// As is the inverse of Bytes.
func As[T any](memory []byte) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(memory))), len(memory)/int(unsafe.Sizeof(*new(T))))
}

// scribble is out of range as an index, negative as a length, and neither UTF-8 nor a boolean.
const scribble = 0xa5

// Scribble overwrites values that nobody may rely on. They are strings, or hold no pointers.
func Scribble[T any](values []T) {
	if strings, ok := any(&values).(*[]string); ok {
		fill(*strings, forbiddenString())
	} else {
		fill(Bytes(values), scribble)
	}
}

func fill[T any](values []T, value T) {
	if len(values) > 0 {
		values[0] = value
	}
	for done := 1; done < len(values); done *= 2 {
		copy(values[done:], values[:done])
	}
}
