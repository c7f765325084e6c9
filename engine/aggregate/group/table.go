package group

import (
	"bytes"
	"math/bits"
	"unsafe"

	"fuseline/engine/checked"
	"fuseline/engine/errs"
	"fuseline/engine/memory"
)

const (
	// A slot is zero if it is empty. If not, its low half is the number of a record plus one, and its high half is a
	// tag: the highest bits of the key's hash, and whether the key has a tail, so that most comparisons need not look
	// for one.
	recordMask = 1<<32 - 1
	hasTail    = 1 << 32
	hashMask   = ^uint64(recordMask | hasTail)

	// maxRecords keeps the number of a slot within the bits of a tag.
	maxRecords = 1 << 30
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

	if t.words, err = memory.Grow(t.account, t.words, max(n*t.stride, len(t.words))); err != nil || len(batch.spans) == 0 {
		return err
	}
	if t.spans, err = memory.Grow(t.account, t.spans, max(n, len(t.spans))); err != nil {
		return err
	}

	used := len(t.tails)
	t.tails, err = memory.Grow(t.account, t.tails, used+batch.tailBytes())
	t.tails = t.tails[:used]
	return err
}

// reserveSlots makes sure that there are slots for n records.
func (t *table) reserveSlots(n int) error {
	if 2*n <= len(t.slots) {
		return nil
	}

	size := 1 << bits.Len(uint(2*n-1))
	slots, err := memory.Grow[uint64](t.account, nil, size)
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

		switch part := batch.Slice(from, to); {
		case len(part.spans) > 0 || t.keyWords > 3:
			t.findKeys(&part, hashes[from:to], found[from:to])
		case t.keyWords == 1:
			findWords[uint64](t, &part, hashes[from:to], found[from:to])
		case t.keyWords == 2:
			findWords[[2]uint64](t, &part, hashes[from:to], found[from:to])
		default:
			findWords[[3]uint64](t, &part, hashes[from:to], found[from:to])
		}
	}
	return nil
}

// findWords is findKeys for keys of a known size and without tails.
func findWords[K uint64 | [2]uint64 | [3]uint64](t *table, batch *Records, hashes []uint64, found []int32) {
	slots, words, stride, count := t.slots, t.words, t.stride, t.count
	for i, hash := range hashes {
		key, tag := keyAt[K](batch.words, i*batch.stride), hash&hashMask
		for s := int(hash >> (t.shift & 63)); ; s = (s + 1) & (len(slots) - 1) {
			slot := slots[s]
			if slot == 0 {
				*keyAt[K](words, count*stride), found[i] = *key, int32(count)
				count++
				slots[s] = tag | uint64(count)
				break
			}
			if record := int(slot&recordMask) - 1; slot^tag <= recordMask && *keyAt[K](words, record*stride) == *key {
				found[i] = int32(record)
				break
			}
		}
	}
	t.count = count
}

func keyAt[K any](words []uint64, start int) *K {
	if checked.On {
		checked.Reach(words, start, int(unsafe.Sizeof(*new(K))))
	}
	return (*K)(unsafe.Pointer(&words[start]))
}

func (t *table) findKeys(batch *Records, hashes []uint64, found []int32) {
	slots := t.slots
	for i, hash := range hashes {
		key, tail, tag := batch.key(i), batch.tail(i), hash&hashMask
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
			if slot^tag <= recordMask && sameWords(t.key(record), key) &&
				(len(tail) == 0 || bytes.Equal(t.tail(record), tail)) {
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
	copy(t.words[t.count*t.stride:], key)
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

// bytes returns the memory that the table holds.
func (t *table) bytes() int {
	return 8*(cap(t.words)+cap(t.slots)) + cap(t.spans)*int(unsafe.Sizeof(span{})) + cap(t.tails)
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
