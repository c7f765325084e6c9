package group

import (
	"unsafe"

	"fuseline/engine/kernel"
	"fuseline/engine/keys"
	"fuseline/engine/vector"
)

// Records is a run of packed keys, each followed by the states of its group if it has any.
type Records struct {
	count    int
	keyWords int
	stride   int // the words in a record
	words    []uint64

	// spans says where in tails each record's tail is. It may stop short: the records after its end have none.
	spans []span
	tails []byte
}

type span struct{ start, end int }

// Len returns the number of records.
func (r *Records) Len() int { return r.count }

// States returns the words from the first record's states on, and how far it is from one record to the next.
func (r *Records) States() (words []uint64, stride int) { return r.words[r.keyWords:], r.stride }

// Slice returns the records from one index up to another, in the same memory.
func (r *Records) Slice(from, to int) Records {
	part := *r
	part.count, part.words = to-from, r.words[from*r.stride:to*r.stride]
	part.spans = r.spans[min(from, len(r.spans)):min(to, len(r.spans))]
	return part
}

func (r *Records) key(i int) []uint64 { return r.words[i*r.stride:][:r.keyWords] }

func (r *Records) span(i int) span {
	if i >= len(r.spans) {
		return span{}
	}
	return r.spans[i]
}

func (r *Records) tail(i int) []byte {
	s := r.span(i)
	return r.tails[s.start:s.end]
}

func (r *Records) tailBytes() int {
	size := 0
	for _, s := range r.spans {
		size += s.end - s.start
	}
	return size
}

// hash fills hashes, which has an entry for each record.
func (r *Records) hash(hashes []uint64) {
	if r.stride == 1 {
		kernel.Hash(hashes, view[int64](r.words[:len(hashes)]))
	} else {
		r.hashWords(hashes)
	}

	for i, s := range r.spans {
		if s.end > s.start {
			hashes[i] ^= keys.HashString(vector.AsString(r.tails[s.start:s.end]))
		}
	}
}

func (r *Records) hashWords(hashes []uint64) {
	clear(hashes)
	for w := range r.keyWords {
		words, stride := r.words, r.stride
		for i, at := 0, w; i < len(hashes); i, at = i+1, at+stride {
			hashes[i] ^= words[at]
		}
		kernel.Hash(hashes, view[int64](hashes))
	}
}

// view reads words as values of another type, which holds no Go pointers and is a whole number of words.
func view[T any](words []uint64) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(words))), 8*len(words)/int(unsafe.Sizeof(*new(T))))
}
