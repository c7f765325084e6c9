package group

import (
	"slices"

	"fuseline/engine/memory"
)

// sized returns s with length n and undefined contents, reusing its memory where it can.
func sized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// makeLike returns room for a copy of some records.
func makeLike(s *memory.Slabs, like *Records) (r Records, err error) {
	r = Records{count: like.count, keyWords: like.keyWords, stride: like.stride}
	if r.words, err = memory.Carve[uint64](s, r.count*r.stride); err != nil || len(like.tails) == 0 {
		return r, err
	}
	if r.spans, err = memory.Carve[span](s, r.count); err != nil {
		return r, err
	}
	r.tails, err = memory.Carve[byte](s, len(like.tails))
	return r, err
}
