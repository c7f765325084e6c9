package group

import (
	"unsafe"

	"fuseline/engine/memory"
)

// partitions is how many ways the groups are cut, by the lowest bits of their hashes.
const partitions = 128

// run is the records of one flush, sorted by partition. It is three blocks without pointers, in each of which a
// partition is one stretch, so it can be written to a file as it is and read back a partition at a time.
type run struct {
	Records
	starts [partitions + 1]int32
}

func (r *run) partition(p int) Records { return r.Slice(int(r.starts[p]), int(r.starts[p+1])) }

// backlog is the records that a worker has flushed, and that are not yet merged. A key may be in it many times.
type backlog struct {
	slab    slab
	runs    []*run
	records int
}

// add copies records into a new run. hashes is room for their hashes.
func (b *backlog) add(records *Records, hashes []uint64) (err error) {
	r := &run{}
	if r.Records, err = b.slab.makeLike(records); err != nil {
		return err
	}
	b.runs = append(b.runs, r)
	b.records += records.count

	records.hash(hashes)
	var next [partitions]int32
	for _, hash := range hashes {
		next[hash%partitions]++
	}
	for p, count := range next {
		next[p], r.starts[p+1] = r.starts[p], r.starts[p]+count
	}

	stride := records.stride
	for i, hash := range hashes {
		to := int(next[hash%partitions])
		next[hash%partitions]++
		copyWords(r.words[to*stride:], records.words[i*stride:][:stride])
		if len(r.spans) > 0 {
			r.spans[to] = records.span(i)
		}
	}

	used := 0
	for i, s := range r.spans {
		r.spans[i] = span{used, used + copy(r.tails[used:], records.tails[s.start:s.end])}
		used = r.spans[i].end
	}
	return nil
}

func (b *backlog) free() {
	b.slab.free()
	b.runs, b.records = nil, 0
}

// largestSlabBlock is in words. Blocks of this size get huge pages, which cost a fraction of what small ones do.
const largestSlabBlock = 1 << 20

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
		block, err := memory.Make[uint64](s.account, max(words, min(2*s.total, largestSlabBlock)))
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
