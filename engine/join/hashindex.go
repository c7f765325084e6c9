package join

import (
	"math/bits"
	"slices"
	"sync/atomic"

	"fuseline/engine/kernel"
	"fuseline/engine/memory"
	"fuseline/engine/vector"
)

// cachedSlots is the most slots that are thought to stay in cache.
const cachedSlots = 1 << 15

// hashIndex is the index of any words: a hash table with linear probing, at most half full. A word's number is the
// first build row that has it.
type hashIndex struct {
	slots []slot
}

type slot struct {
	word  int64
	taken int32 // the number plus one
}

func (x *hashIndex) home(word int64) uint32 {
	place, _ := bits.Mul64(kernel.Mix(uint64(word)), uint64(len(x.slots)))
	return uint32(place)
}

func (x *hashIndex) after(place uint32) uint32 {
	if place++; int(place) == len(x.slots) {
		return 0
	}
	return place
}

// lookups is the rows that are still looking for their slot, and where each will look next.
type lookups struct {
	rows   []int32
	places []uint32
	unread []int32
}

// find moves all the rows on by one slot at a time. Nothing in a round branches on what it loads, so the loads overlap.
func (x *hashIndex) find(words []int64, live vector.Bits, numbers []int32, s *lookups) {
	if numbers == nil {
		s.unread = sized(s.unread, len(words))
		numbers = s.unread
	}

	s.rows = live.Select(s.rows)
	s.places = sized(s.places, len(s.rows))
	rows, places, slots := s.rows, s.places, x.slots
	for i, row := range rows {
		places[i] = x.home(words[row])
	}
	if len(slots) > cachedSlots {
		kernel.Prefetch(slots, places)
	}

	for len(rows) > 0 {
		n := 0
		for i, row := range rows {
			place := places[i]
			found := &slots[place]
			numbers[row] = found.taken - 1
			rows[n], places[n] = row, x.after(place)
			n += oneIf(found.taken != 0) & oneIf(found.word != words[row])
		}
		rows = rows[:n]
	}

	for w, word := range live {
		var absent uint64
		for ; word != 0; word &= word - 1 {
			lane := bits.TrailingZeros64(word)
			number := &numbers[w<<6+lane]
			absent |= uint64(uint32(*number)>>31) << (lane & 63)
			*number = max(*number, 0)
		}
		live[w] &^= absent
	}
}

// hashBuild is the making of a hashIndex.
type hashBuild struct {
	*hashIndex
	table *Table

	words      []int64 // for each build row
	indexed    vector.Bits
	numbers    []int32
	duplicates atomic.Bool
}

func (t *Table) buildHashIndex() (err error) {
	b := &hashBuild{hashIndex: &hashIndex{}, table: t}
	t.index = b.hashIndex

	// A small table can afford more empty slots, which end a search sooner.
	if b.slots, err = memory.Make[slot](t.account, max(2*t.Rows(), min(8*t.Rows(), cachedSlots/4), 1)); err != nil {
		return err
	}
	if b.words, err = memory.Make[int64](t.account, t.Rows()); err != nil {
		return err
	}
	if b.indexed, err = memory.Make[uint64](t.account, vector.Words(t.Rows())); err != nil {
		return err
	}
	if b.numbers, err = memory.Make[int32](t.account, t.Rows()); err != nil {
		return err
	}
	defer memory.Free(t.account, b.numbers)

	for _, step := range []func() error{b.makeWords, b.insertAll, b.separateCollisions} {
		if err := step(); err != nil {
			return err
		}
	}
	memory.Free(t.account, b.words)
	memory.Free(t.account, b.indexed)

	if b.duplicates.Load() && t.spec.needsBuildRows() {
		return t.groupRows(b.numbers, t.Rows())
	}
	return nil
}

// makeWords also gives each row its own number, which it keeps unless an earlier row has its word.
func (b *hashBuild) makeWords() error {
	t, tasks := b.table, b.table.tasks()

	return t.parallel(tasks, func(task int) error {
		f := finder{table: t}
		for first, tile := range t.keyTiles(task, tasks) {
			copy(b.words[first:], f.wordsOf(tile.Columns, tile.Len, tile.Live))
			copy(b.indexed[first>>6:], tile.Live)

			numbers := b.numbers[first:][:tile.Len]
			for row := range numbers {
				numbers[row] = int32(first+row) | noNumber*int32(oneIf(!tile.Live.Has(row)))
			}
		}
		return t.rt.Err()
	})
}

// insertAll gives each task a range of slots to fill without locks. The few rows that run off the end of one come last.
func (b *hashBuild) insertAll() error {
	tasks := b.table.tasks()
	leftOver := make([][]int32, tasks)

	err := b.table.parallel(tasks, func(task int) error {
		start, end := len(b.slots)*task/tasks, len(b.slots)*(task+1)/tasks
		if err := memory.Touch(b.slots[start:end], b.table.rt.Err); err != nil {
			return err
		}

		leftOver[task] = b.insertRange(uint32(start), uint32(end))
		return b.table.rt.Err()
	})

	for _, row := range slices.Concat(leftOver...) {
		b.insert(row)
	}
	return err
}

func (b *hashBuild) insertRange(start, end uint32) (leftOver []int32) {
	const batchRows = 256
	var rows [batchRows]int32
	var places [batchRows]uint32
	slots := b.slots[:end]

	for first := 0; first < len(b.words) && b.table.rt.Err() == nil; first += batchRows {
		n := 0
		for i, word := range b.words[first:min(first+batchRows, len(b.words))] {
			place := b.home(word)
			rows[n], places[n] = int32(first+i), place
			n += oneIf(place-start < end-start) & oneIf(b.indexed.Has(first+i))
		}
		if len(b.slots) > cachedSlots {
			kernel.Prefetch(slots, places[:n])
		}

		for i, row := range rows[:n] {
			place, word := int(places[i]), b.words[row]
			for place < len(slots) && slots[place].taken != 0 && slots[place].word != word {
				place++
			}

			switch {
			case place == len(slots):
				leftOver = append(leftOver, row)
			case slots[place].taken == 0:
				slots[place] = slot{word, row + 1}
			default:
				b.repeat(row, slots[place])
			}
		}
	}
	return leftOver
}

func (b *hashBuild) insert(row int32) {
	word := b.words[row]
	place := b.home(word)
	for b.slots[place].taken != 0 && b.slots[place].word != word {
		place = b.after(place)
	}

	if b.slots[place].taken == 0 {
		b.slots[place], b.numbers[row] = slot{word, row + 1}, row
	} else {
		b.repeat(row, b.slots[place])
	}
}

// repeat records that a row has the word of a slot that is taken.
func (b *hashBuild) repeat(row int32, taken slot) {
	b.numbers[row] = taken.taken - 1
	if !b.duplicates.Load() {
		b.duplicates.Store(true)
	}
}

// separateCollisions finds the rows whose hash is that of another key, and moves them on to the next word until each
// is new or meets its own key. A probe that finds the wrong key does the same.
func (b *hashBuild) separateCollisions() error {
	t, tasks := b.table, b.table.tasks()
	if t.packing != nil || !b.duplicates.Load() {
		return nil
	}

	collided := make([][]int32, tasks)
	err := t.parallel(tasks, func(task int) error {
		f := finder{table: t}
		for first, tile := range t.keyTiles(task, tasks) {
			for row := range f.strangers(tile.Columns, tile.Live, b.numbers[first:][:tile.Len]).Rows() {
				collided[task] = append(collided[task], int32(first+row))
			}
		}
		return t.rt.Err()
	})

	f, own, one := finder{table: t}, t.newKeyVectors(), vector.Bits{1}
	for _, row := range slices.Concat(collided...) {
		for key, column := range own {
			t.rows.Read(column, key, int(row), 1)
		}
		for err == nil && f.strangers(own, one, b.numbers[row:][:1]).Any() {
			b.words[row]++
			b.insert(row)
			err = t.rt.Err()
		}
	}
	return err
}
