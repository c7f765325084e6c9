package group

import (
	"fuseline/engine/kernel"
	"fuseline/engine/memory"
)

// partitions is how many ways the groups are cut, by the lowest bits of their hashes.
const (
	partitionBits = 7
	partitions    = 1 << partitionBits
)

// run is the records of one flush, sorted by partition.
type run struct {
	Records
	starts [partitions + 1]int32
}

func (r *run) partition(p int) Records { return r.Slice(int(r.starts[p]), int(r.starts[p+1])) }

// backlog is the records that a worker has flushed, and that are not yet merged. A key may be in it many times.
type backlog struct {
	slab    memory.Slabs
	runs    []*run
	records int
	order   []int32
	depth   int // how many times the records have been cut before, by lower bits
}

// add copies records into a new run. hashes is room for their hashes.
func (b *backlog) add(records *Records, hashes []uint64) (err error) {
	r := &run{}
	if r.Records, err = makeLike(&b.slab, records); err != nil {
		return err
	}
	b.runs = append(b.runs, r)
	b.records += records.count

	records.hash(hashes)
	var next [partitions]int32
	shift := partitionBits * b.depth & 63
	for _, hash := range hashes {
		next[hash>>shift%partitions]++
	}
	for p, count := range next {
		next[p], r.starts[p+1] = r.starts[p], r.starts[p]+count
	}

	// The records are picked from the cache, so that the run is written from end to end.
	b.order = sized(b.order, len(hashes))
	for i, hash := range hashes {
		b.order[next[hash>>shift%partitions]] = int32(i)
		next[hash>>shift%partitions]++
	}
	gatherRecords(r.words, records.words, records.stride, b.order)

	used := 0
	for i := range r.spans {
		r.spans[i] = span{used, used + copy(r.tails[used:], records.tail(int(b.order[i])))}
		used = r.spans[i].end
	}
	return nil
}

// gatherRecords has a loop for each of the usual sizes of record, in which a copy is a few moves.
func gatherRecords(out, words []uint64, stride int, order []int32) {
	switch stride {
	case 1:
		gatherAs[uint64](out, words, order)
	case 2:
		gatherAs[[2]uint64](out, words, order)
	case 3:
		gatherAs[[3]uint64](out, words, order)
	case 4:
		gatherAs[[4]uint64](out, words, order)
	case 5:
		gatherAs[[5]uint64](out, words, order)
	default:
		for i, from := range order {
			copy(out[i*stride:], words[int(from)*stride:][:stride])
		}
	}
}

func gatherAs[R any](out, words []uint64, order []int32) {
	kernel.Gather(view[R](out), view[R](words), order)
}

func (b *backlog) free() {
	b.slab.Free()
	b.runs, b.records = nil, 0
}
