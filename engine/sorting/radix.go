package sorting

import (
	"cmp"
	"math/bits"
	"slices"

	"fuseline/engine/memory"
)

const (
	// maxDigitBits keeps the counts of one pass, and the cache lines that it writes to, in cache.
	maxDigitBits = 11

	// insertionRows is the most entries that are sorted by insertion.
	insertionRows = 32

	// unwatchedRows is the most entries that are sorted, or passed over, without a look at whether the run is canceled.
	unwatchedRows = 1 << 20
)

// digit is the bits of an entry that one pass sorts by.
type digit struct {
	shift uint
	mask  uint64
}

// leadingDigit returns the highest of the bits that differ, at most width of them, and none of the low ones.
func leadingDigit(differing uint64, low, width int) digit {
	high := max(bits.Len64(differing), low)
	shift := max(high-width, low)
	return digit{uint(shift), 1<<(high-shift) - 1}
}

func (d digit) of(entry uint64) uint64 { return entry >> (d.shift & 63) & d.mask }

func differingBits(entries []uint64, from uint64) (differing uint64) {
	for _, entry := range entries {
		differing |= entry ^ from
	}
	return differing
}

func (d digit) count(counts []int32, entries []uint64) {
	for _, entry := range entries {
		counts[d.of(entry)]++
	}
}

// scatter moves each entry to the next place for its digit.
func (d digit) scatter(out, entries []uint64, next []int32) {
	for _, entry := range entries {
		place := &next[d.of(entry)]
		out[*place] = entry
		*place++
	}
}

// radixSort sorts entries, highest digit first. Those that differ only in their low bits are in order already.
func radixSort(entries, spare []uint64, low int) {
	switch {
	case len(entries) <= insertionRows:
		insertionSort(entries)
	case slices.IsSorted(entries):
	case len(entries) <= 1<<8:
		var counts [1 << 8]int32
		radixPass(entries, spare, low, counts[:])
	default:
		var counts [1 << maxDigitBits]int32
		radixPass(entries, spare, low, counts[:])
	}
}

func radixPass(entries, spare []uint64, low int, counts []int32) {
	width := bits.Len(uint(min(len(entries), len(counts)) - 1))
	d := leadingDigit(differingBits(entries, entries[0]), low, width)

	next := counts[:d.mask+1]
	d.count(next, entries)
	var sum, largest int32
	for value, count := range next {
		next[value], sum, largest = sum, sum+count, max(largest, count)
	}

	d.scatter(spare, entries, next)
	copy(entries, spare)
	if int(d.shift) == low {
		return
	}

	// Small buckets are left for one pass of insertion, which moves no entry out of its own.
	var start, unsorted int32
	if largest > insertionRows {
		for _, end := range next {
			if end-start > insertionRows {
				insertionSort(entries[unsorted:start])
				radixSort(entries[start:end], spare[start:end], low)
				unsorted = end
			}
			start = end
		}
	}
	insertionSort(entries[unsorted:])
}

func insertionSort(entries []uint64) {
	for i := 1; i < len(entries); i++ {
		entry, at := entries[i], i
		for ; at > 0 && entries[at-1] > entry; at-- {
			entries[at] = entries[at-1]
		}
		entries[at] = entry
	}
}

// partition is the first pass of radixSort, shared among the tasks. It returns the edges of the buckets in out.
func (p *problem) partition(out, entries []uint64) ([]int, error) {
	pass := func(visit func(task int, some []uint64)) error {
		return p.parallel(p.tasks, func(task int) error {
			for some := range slices.Chunk(entries[len(entries)*task/p.tasks:len(entries)*(task+1)/p.tasks], unwatchedRows) {
				if err := p.rt.Err(); err != nil {
					return err
				}
				visit(task, some)
			}
			return nil
		})
	}

	differing := make([]uint64, p.tasks)
	if err := pass(func(task int, some []uint64) { differing[task] |= differingBits(some, entries[0]) }); err != nil {
		return nil, err
	}
	d := leadingDigit(slices.Max(differing), p.indexBits, maxDigitBits)

	next := make([][1 << maxDigitBits]int32, p.tasks)
	if err := pass(func(task int, some []uint64) { d.count(next[task][:], some) }); err != nil {
		return nil, err
	}

	err := p.parallel(p.tasks, func(task int) error {
		return memory.Touch(out[len(out)*task/p.tasks:len(out)*(task+1)/p.tasks], p.rt.Err)
	})
	if err != nil {
		return nil, err
	}

	edges, sum := []int{0}, int32(0)
	for value := range d.mask + 1 {
		for task := range next {
			next[task][value], sum = sum, sum+next[task][value]
		}
		edges = append(edges, int(sum))
	}

	return slices.Compact(edges), pass(func(task int, some []uint64) { d.scatter(out, some, next[task][:]) })
}

// sortAlone is radixSort for a task, whose bucket may hold nearly all the rows if their keys are skewed.
func (p *problem) sortAlone(entries, spare []uint64) error {
	if len(entries) <= unwatchedRows || slices.IsSorted(entries) {
		radixSort(entries, spare, p.indexBits)
		return nil
	}

	alone := &problem{rt: p.rt, tasks: 1, indexBits: p.indexBits}
	edges, err := alone.partition(spare, entries)
	for i := 1; i < len(edges) && err == nil; i++ {
		bucket, room := entries[edges[i-1]:edges[i]], spare[edges[i-1]:edges[i]]
		copy(bucket, room)
		err = cmp.Or(p.sortAlone(bucket, room), p.rt.Err())
	}
	return err
}
