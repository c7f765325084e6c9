package memory

import "unsafe"

// The sizes of slabs, in words. They grow with the total: a small user wastes little, and a large one gets huge pages.
const (
	firstSlab   = 64
	largestSlab = 2 << 20
)

// slabsPerLimit is how many of the largest slabs fit in a limit, at least. A new one must be a small step towards it.
const slabsPerLimit = 128

// Slabs hands out zeroed memory from a few large buffers, and frees it all at once. It serves one goroutine at a time.
//
// The account keeps the slabs alive and in place, so the memory of one may point into another, as strings do.
type Slabs struct {
	Account *Account

	slabs  [][]uint64
	words  int      // in all the slabs
	unused []uint64 // the part of the newest that has not been handed out

	expected int // words
}

// Carve returns n zeroed values.
func Carve[T any](s *Slabs, n int) ([]T, error) {
	words := (n*int(unsafe.Sizeof(*new(T))) + 7) / 8
	if words > len(s.unused) {
		largest := int(s.Account.budget.Portion(slabsPerLimit, mapThreshold, 8*largestSlab) / 8)
		slab, err := Make[uint64](s.Account, max(words, min(max(s.words, firstSlab, s.expected), largest)))
		if err != nil {
			return nil, err
		}
		s.slabs, s.words, s.unused = append(s.slabs, slab), s.words+cap(slab), slab[:cap(slab)]
	}

	values := unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(s.unused))), n)
	s.unused = s.unused[words:]
	return values, nil
}

// Bytes returns the size of all the slabs.
func (s *Slabs) Bytes() int { return 8 * s.words }

// Adopt takes over the slabs of another, of the same account.
func (s *Slabs) Adopt(other *Slabs) {
	s.slabs, s.words = append(s.slabs, other.slabs...), s.words+other.words
	*other = Slabs{Account: other.Account}
}

// Free gives back all that was carved.
func (s *Slabs) Free() {
	for _, slab := range s.slabs {
		Free(s.Account, slab)
	}
	*s = Slabs{Account: s.Account}
}

// Recycle is Free for one who will carve about as much again, which then takes few slabs and no small ones.
func (s *Slabs) Recycle() {
	carved := s.words - len(s.unused)
	s.Free()
	s.expected = carved
}
