package store

import (
	"unsafe"

	"fuseline/engine/memory"
)

// The sizes of slabs, in words. They grow with the table: a small one wastes little, and a large one gets huge pages.
const (
	firstSlab   = 64
	hugePage    = 2 << 20 / 8
	largestSlab = 8 * hugePage
)

// arena hands out zeroed memory from a few large buffers, its slabs, and frees it all at once.
//
// The account keeps the slabs alive and in place, so the memory of one may point into another, as strings do.
type arena struct {
	account *memory.Account
	slabs   [][]uint64
	words   int      // in all the slabs
	spare   []uint64 // the part of the newest slab that has not been handed out
}

// carve returns n zeroed values, n > 0.
func carve[T any](a *arena, n int) ([]T, error) {
	words := (n*int(unsafe.Sizeof(*new(T))) + 7) / 8
	if words > len(a.spare) {
		if err := a.addSlab(words); err != nil {
			return nil, err
		}
	}

	start := unsafe.Pointer(&a.spare[0])
	a.spare = a.spare[words:]
	return unsafe.Slice((*T)(start), n), nil
}

func (a *arena) addSlab(words int) error {
	words = max(words, min(max(a.words, firstSlab), largestSlab))

	// Faulting in an eighth of a huge page as small ones takes as long as clearing the whole of it.
	if words >= hugePage/8 {
		words = (words + hugePage - 1) / hugePage * hugePage
	}

	slab, err := memory.Make[uint64](a.account, words)
	if err != nil {
		return err
	}
	a.slabs, a.words, a.spare = append(a.slabs, slab), a.words+words, slab
	return nil
}

func (a *arena) adopt(other *arena) {
	a.slabs, a.words = append(a.slabs, other.slabs...), a.words+other.words
	*other = arena{}
}

func (a *arena) free() {
	for _, slab := range a.slabs {
		memory.Free(a.account, slab)
	}
	*a = arena{}
}
