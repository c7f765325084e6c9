package group

import (
	"slices"
	"unsafe"

	"fuseline/engine/memory"
)

// The first touch of a huge page costs far less than that of as many bytes in small ones, and a table in huge pages is
// quicker to search. So a buffer of hugeFrom bytes or more is made of whole huge pages.
const (
	hugePage = 2 << 20
	hugeFrom = hugePage / 2
)

// roundUp returns the number of values to allocate for n.
func roundUp[T any](n int) int {
	size := int(unsafe.Sizeof(*new(T)))
	if n*size < hugeFrom {
		return n
	}
	return (n*size + hugePage - 1) &^ (hugePage - 1) / size
}

// grow is memory.Grow in whole huge pages.
func grow[T any](a *memory.Account, s []T, n int) ([]T, error) {
	if n <= cap(s) {
		return s[:n], nil
	}

	s, err := memory.Grow(a, s, roundUp[T](max(n, 2*cap(s))))
	if err != nil {
		return s, err
	}
	return s[:n], nil
}

// sized returns s with length n and undefined contents, reusing its memory where it can.
func sized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// largestSlabBlock is in words.
const largestSlabBlock = 2 << 20

// slab hands out memory that is all freed together.
type slab struct {
	account *memory.Account
	blocks  [][]uint64
	unused  []uint64
	total   int
}

// makeLike returns room for a copy of some records.
func (s *slab) makeLike(like *Records) (r Records, err error) {
	r = Records{count: like.count, keyWords: like.keyWords, stride: like.stride}
	if r.words, err = carve[uint64](s, r.count*r.stride); err != nil || len(like.tails) == 0 {
		return r, err
	}
	if r.spans, err = carve[span](s, r.count); err != nil {
		return r, err
	}
	r.tails, err = carve[byte](s, len(like.tails))
	return r, err
}

// carve returns n zeroed values, which must hold no Go pointers.
func carve[T any](s *slab, n int) ([]T, error) {
	words := (n*int(unsafe.Sizeof(*new(T))) + 7) / 8
	if words > len(s.unused) {
		block, err := memory.Make[uint64](s.account, roundUp[uint64](max(words, min(s.total, largestSlabBlock))))
		if err != nil {
			return nil, err
		}
		s.blocks, s.unused = append(s.blocks, block), block
		s.total += len(block)
	}

	values := unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(s.unused))), n)
	s.unused = s.unused[words:]
	return values, nil
}

func (s *slab) free() {
	for _, block := range s.blocks {
		memory.Free(s.account, block)
	}
	s.blocks, s.unused = nil, nil
}
