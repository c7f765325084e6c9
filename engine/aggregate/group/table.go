package group

import (
	"bytes"
	"math/bits"

	"fuseline/engine/errs"
	"fuseline/engine/memory"
)

const (
	// A slot is zero if it is empty. If not, its low half is the number of a record plus one, and its high half is a tag:
	// the highest bits of the key's hash, and whether the key has a tail, so that most comparisons need not look for one.
	recordMask = 1<<32 - 1
	hasTail    = 1 << 32
	hashMask   = ^uint64(recordMask | hasTail)

	// maxRecords keeps the number of a slot within the bits of a tag.
	maxRecords = 1 << 30

	// cachedWords is how many words stay in the nearest caches, where warming them only costs.
	cachedWords = 96 << 10

	// warmKeys is how many keys have their memory fetched together.
	warmKeys = 256
)

// table is a hash table of records, which are numbered in the order of their arrival. It probes linearly from the slot
// that the highest bits of a hash name, and is at most half full.
type table struct {
	Records

	account *memory.Account
	slots   []uint64
	shift   uint

	seen uint64 // of no use but to keep the compiler from dropping the loads that warm the cache
}

// reserve makes room for the keys of a batch, were they all new.
func (t *table) reserve(batch *Records) (err error) {
	n := t.count + batch.count
	if n > maxRecords {
		return errs.LimitExceeded.New("An aggregate has more than %d groups in one partition.", maxRecords)
	}

	if t.words, err = grow(t.account, t.words, max(n*t.stride, len(t.words))); err != nil || len(batch.spans) == 0 {
		return err
	}
	if t.spans, err = grow(t.account, t.spans, max(n, len(t.spans))); err != nil {
		return err
	}

	used := len(t.tails)
	t.tails, err = grow(t.account, t.tails, used+batch.tailBytes())
	t.tails = t.tails[:used]
	return err
}

// reserveSlots makes sure that there are slots for n records.
func (t *table) reserveSlots(n int) error {
	if 2*n <= len(t.slots) {
		return nil
	}

	size := 1 << bits.Len(uint(2*n-1))
	slots, err := grow[uint64](t.account, nil, size)
	if err != nil {
		return err
	}

	t.shift = uint(bits.LeadingZeros64(uint64(size - 1)))
	for _, slot := range t.slots {
		if slot != 0 {
			s := int(slot >> t.shift)
			for slots[s] != 0 {
				s = (s + 1) & (size - 1)
			}
			slots[s] = slot
		}
	}

	memory.Free(t.account, t.slots)
	t.slots = slots
	return nil
}

// find sets found to the record of each key of a batch, adding those that are new. hashes is room for their hashes.
func (t *table) find(batch *Records, hashes []uint64, found []int32) error {
	if err := t.reserve(batch); err != nil {
		return err
	}
	if err := t.reserveSlots(t.count + batch.count); err != nil {
		return err
	}

	batch.hash(hashes)
	for from := 0; from < len(hashes); from += warmKeys {
		to := min(from+warmKeys, len(hashes))
		if len(t.slots)+t.count*t.stride > cachedWords {
			t.warmMatches(hashes[from:to], found[from:to])
		}

		if t.keyWords == 1 && len(batch.spans) == 0 {
			t.findWords(batch.words[from*batch.stride:], batch.stride, hashes[from:to], found[from:to])
		} else {
			t.findKeys(batch, from, hashes[from:to], found[from:to])
		}
	}
	return nil
}

// warmMatches brings into the cache the slots, the records and the tails that a probe for some hashes will most likely
// read. records is room for their numbers.
//
// Each step is a short loop of loads that do not depend on each other, so the processor overlaps their misses. A burst
// of prefetch instructions did less well.
func (t *table) warmMatches(hashes []uint64, records []int32) {
	slots, shift, seen := t.slots, t.shift&63, uint64(0)
	for _, hash := range hashes {
		seen |= slots[hash>>shift]
	}
	t.seen = seen

	n := 0
	for _, hash := range hashes {
		s := int(hash >> shift)
		slot, next := slots[s], slots[(s+1)&(len(slots)-1)]
		if (next^hash)&hashMask == 0 {
			slot = next
		}

		matches := 0
		if (slot^hash)&hashMask == 0 {
			matches = 1
		}
		records[n] = max(int32(slot)-1, 0)
		n += matches
	}

	t.warm(records[:n])
	if len(t.tails) > 0 {
		t.warmTails(records[:n])
	}
}

// warm loads both ends of some records.
func (t *table) warm(records []int32) {
	words, stride, seen := t.words, t.stride, uint64(0)
	for _, record := range records {
		start := int(max(record, 0)) * stride
		seen |= words[start] | words[start+stride-1]
	}
	t.seen = seen
}

func (t *table) warmTails(records []int32) {
	var seen byte
	for _, record := range records {
		seen |= byte(t.span(int(record)).start)
	}
	for _, record := range records {
		if tail := t.tail(int(record)); len(tail) > 0 {
			seen |= tail[0] | tail[len(tail)-1]
		}
	}
	t.seen = uint64(seen)
}

// findWords is findKeys for keys of one word and no tail.
func (t *table) findWords(keys []uint64, keyStride int, hashes []uint64, found []int32) {
	slots, words, stride, count := t.slots, t.words, t.stride, t.count
	for i, hash := range hashes {
		key, tag := keys[i*keyStride], hash&hashMask
		for s := int(hash >> (t.shift & 63)); ; s = (s + 1) & (len(slots) - 1) {
			slot := slots[s]
			if slot == 0 {
				words[count*stride], found[i] = key, int32(count)
				count++
				slots[s] = tag | uint64(count)
				break
			}
			if record := int(slot&recordMask) - 1; slot^tag <= recordMask && words[record*stride] == key {
				found[i] = int32(record)
				break
			}
		}
	}
	t.count = count
}

func (t *table) findKeys(batch *Records, from int, hashes []uint64, found []int32) {
	slots := t.slots
	for i, hash := range hashes {
		key, tail, tag := batch.key(from+i), batch.tail(from+i), hash&hashMask
		if len(tail) > 0 {
			tag |= hasTail
		}

		for s := int(hash >> (t.shift & 63)); ; s = (s + 1) & (len(slots) - 1) {
			slot := slots[s]
			if slot == 0 {
				found[i] = t.add(key, tail)
				slots[s] = tag | uint64(t.count)
				break
			}

			record := int(slot&recordMask) - 1
			if slot^tag <= recordMask && sameWords(t.key(record), key) && (len(tail) == 0 || bytes.Equal(t.tail(record), tail)) {
				found[i] = int32(record)
				break
			}
		}
	}
}

func sameWords(a, b []uint64) bool {
	var difference uint64
	for w, word := range a {
		difference |= word ^ b[w]
	}
	return difference == 0
}

// addAll is find without the search: every key gets a new record, which no slot knows of.
func (t *table) addAll(batch *Records, found []int32) error {
	if err := t.reserve(batch); err != nil {
		return err
	}

	first := t.count
	for w := range t.keyWords {
		words, keys := t.words[first*t.stride+w:], batch.words[w:]
		for i := range found {
			words[i*t.stride], found[i] = keys[i*batch.stride], int32(first+i)
		}
	}
	for i := range batch.spans {
		t.addTail(first+i, batch.tail(i))
	}
	t.count += batch.count
	return nil
}

func (t *table) add(key []uint64, tail []byte) int32 {
	copyWords(t.words[t.count*t.stride:], key)
	if len(tail) > 0 {
		t.addTail(t.count, tail)
	}
	t.count++
	return int32(t.count - 1)
}

func (t *table) addTail(record int, tail []byte) {
	t.spans[record] = span{len(t.tails), len(t.tails) + len(tail)}
	t.tails = append(t.tails, tail...)
}

// contents returns the records that are in use.
func (t *table) contents() Records { return t.Slice(0, t.count) }

// clearRecords drops the records but keeps their memory, all zeros again. The slots are the caller's to clear.
func (t *table) clearRecords() {
	used := t.contents()
	clear(used.words)
	clear(used.spans)
	t.count, t.spans, t.tails = 0, t.spans[:0], t.tails[:0]
}

func (t *table) freeSlots() {
	memory.Free(t.account, t.slots)
	t.slots = nil
}

func (t *table) free() {
	t.freeSlots()
	memory.Free(t.account, t.words)
	memory.Free(t.account, t.spans)
	memory.Free(t.account, t.tails)
	t.Records = Records{keyWords: t.keyWords, stride: t.stride}
}
