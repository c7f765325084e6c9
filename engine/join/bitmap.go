package join

import (
	"math/bits"

	"fuseline/engine/kernel"
	"fuseline/engine/memory"
	"fuseline/engine/vector"
)

const (
	// A bitmap may have this many bits for each row, which makes it as large as a hash table.
	bitsPerRow = 256

	// One that stays in cache is so much faster to probe that it may have far more.
	cachedBits       = 1 << 23
	cachedBitsPerRow = 1 << 14
)

func suitsBitmap(words interval, rows int) bool {
	return words.span() <= uint64(max(bitsPerRow*rows, min(cachedBitsPerRow*rows, cachedBits)))
}

// bitmap is a set of the integers of an interval.
type bitmap struct {
	kernel.Set
}

func newBitmap(account *memory.Account, within interval) (bitmap, error) {
	size := within.span() + 1
	set, err := memory.Make[uint64](account, vector.Words(int(size)+1))
	return bitmap{kernel.Set{Least: within.least, Size: size, Bits: set}}, err
}

func (b *bitmap) add(values []int64, live vector.Bits) {
	// Neighbours often share a word, and in memory each would wait for the store of the one before.
	var current, added uint64
	set, least := b.Bits, b.Least
	for row := range live.Rows() {
		at := uint64(values[row] - least)
		if at>>6 != current {
			set[current] |= added
			current, added = at>>6, 0
		}
		added |= 1 << (at & 63)
	}
	set[current] |= added
}

// rankIndex is the index of words that lie close together. A word's number is how many lesser ones there are.
type rankIndex struct {
	bitmap
	before []int32 // for every 64 bits, the number of those set before them; nil if all are set
}

func (x *rankIndex) find(words []int64, live vector.Bits, numbers []int32, _ *lookups) {
	kernel.KeepMembers(live, words, &x.Set)
	if numbers != nil {
		x.number(words, live, numbers)
	}
}

func (x *rankIndex) number(words []int64, live vector.Bits, numbers []int32) {
	set, before, least := x.Bits, x.before, x.Least
	if before == nil {
		for row := range live.Rows() {
			numbers[row] = int32(words[row] - least)
		}
		return
	}

	for row := range live.Rows() {
		at := uint64(words[row] - least)
		numbers[row] = before[at>>6] + int32(bits.OnesCount64(set[at>>6]&(1<<(at&63)-1)))
	}
}

func (t *Table) buildRankIndex() (err error) {
	x := &rankIndex{}
	t.index = x

	indexed, err := t.collectWords(&x.bitmap)
	if err != nil || !t.spec.needsBuildRows() {
		return err
	}

	distinct := kernel.Count(x.Bits)
	if uint64(distinct) < x.Size {
		if x.before, err = memory.Make[int32](t.account, len(x.Bits)); err != nil {
			return err
		}
		for w := 1; w < len(x.Bits); w++ {
			x.before[w] = x.before[w-1] + int32(bits.OnesCount64(x.Bits[w-1]))
		}
	}

	numbers, err := t.numberRows(x)
	if err != nil {
		return err
	}
	defer memory.Free(t.account, numbers)

	if distinct == indexed {
		return t.groupUniqueRows(numbers, distinct)
	}
	return t.groupRows(numbers, distinct)
}

// collectWords makes the set of the build side's words, and returns how many rows have one.
func (t *Table) collectWords(out *bitmap) (int, error) {
	// Each task fills a bitmap of its own, if together they are no larger than one may be.
	tasks := max(1, min(t.tasks(), bitsPerRow*t.Rows()/int(t.packing.words.span()+1)))
	if !t.account.Fits(int64(tasks) * int64(t.packing.words.span()/8)) {
		tasks = 1
	}
	sets, counts := make([]bitmap, tasks), make([]int, tasks)

	err := t.parallel(tasks, func(task int) (err error) {
		if sets[task], err = newBitmap(t.account, t.packing.words); err != nil {
			return err
		}

		var s packer
		for _, tile := range t.keyTiles(task, tasks) {
			sets[task].add(t.packing.pack(tile.Columns, tile.Len, tile.Live, &s), tile.Live)
			counts[task] += tile.Live.Count()
		}
		return t.rt.Err()
	})
	if err != nil {
		return 0, err
	}

	*out = sets[0]
	for task := 1; task < tasks; task++ {
		vector.Bits(out.Bits).Or(out.Bits, sets[task].Bits)
		counts[0] += counts[task]
		memory.Free(t.account, sets[task].Bits)
	}
	return counts[0], nil
}

// numberRows returns the number of each build row's key, or noNumber.
func (t *Table) numberRows(x *rankIndex) ([]int32, error) {
	numbers, err := memory.Make[int32](t.account, t.Rows())
	if err != nil {
		return nil, err
	}

	tasks := t.tasks()
	return numbers, t.parallel(tasks, func(task int) error {
		var s packer
		for first, tile := range t.keyTiles(task, tasks) {
			out := numbers[first:][:tile.Len]
			if tile.Live.Count() < tile.Len {
				fill(out, noNumber)
			}
			x.number(t.packing.pack(tile.Columns, tile.Len, tile.Live, &s), tile.Live, out)
		}
		return t.rt.Err()
	})
}

func fill(values []int32, value int32) {
	for done := copy(values, []int32{value}); done < len(values); {
		done += copy(values[done:], values[:done])
	}
}
