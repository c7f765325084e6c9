package group

const (
	// cachedWords is how many words stay in the nearest caches, where warming them only costs.
	cachedWords = 96 << 10

	// warmKeys is how many keys have their memory fetched together.
	warmKeys = 256
)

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
