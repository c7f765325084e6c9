package memory

import (
	"math/bits"
	"slices"
	"sync"
	"unsafe"

	"fuseline/engine/checked"
)

const (
	hugePage = 2 << 20

	// hugeFrom is the size from which a buffer is made of whole huge pages. Their first touch costs a tenth as much
	// for each byte, and a table in them is quicker to search.
	hugeFrom = hugePage / 2

	// maxSpare is the most bytes that wait for reuse, and maxSpareOnLoan the most beside a host that does not count them.
	maxSpare, maxSpareOnLoan = 512 << 20, 256 << 20

	// slack is how far those bytes may raise the peak of all that is mapped.
	slack = 32 << 20
)

// mappedSize rounds a size up to one of few, so that a freed buffer is likely to fit the next request.
func mappedSize(size int) int {
	step := 1 << (bits.Len(uint(size)) - 3)
	if size >= hugeFrom {
		step = max(step/2, hugePage)
	}
	return (size + step - 1) &^ (step - 1)
}

// spare keeps some freed mappings, since clearing pages costs less than having the system fault them in again. Those of
// huge pages are cut to size, and joined again. The others serve only their own size.
var spare mappings

type mappings struct {
	sync.Mutex
	blocks     [][]byte // the longest unused first
	bytes      int      // in them
	used, peak int      // what is mapped and not here, and the most of that since the last Trim
}

// obtain returns a zeroed mapping of a size that mappedSize gave.
func obtain(size int) ([]byte, error) {
	if block := spare.take(size); block != nil {
		clear(block)
		return block, nil
	}

	block, err := mapPages(size)
	if err != nil {
		spare.Lock()
		defer spare.Unlock()
		spare.used -= size
	}
	return block, err
}

// take returns nil if no block fits, after making way for a new one.
func (m *mappings) take(size int) []byte {
	m.Lock()
	defer m.Unlock()

	m.used += size
	m.peak = max(m.peak, m.used)

	best := -1
	for i, block := range m.blocks {
		fits := len(block) == size || len(block) > size && size >= hugePage
		if fits && (best < 0 || len(block) <= len(m.blocks[best])) {
			best = i
		}
	}
	if best < 0 {
		m.shrinkTo(m.peak + slack - m.used)
		return nil
	}
	return m.cut(best, size)
}

// cut takes the first bytes of a block out.
func (m *mappings) cut(i, size int) []byte {
	block := m.blocks[i]
	if m.blocks[i], m.bytes = block[size:], m.bytes-size; size == len(block) {
		m.blocks = slices.Delete(m.blocks, i, i+1)
	}
	return block[:size:size]
}

func (m *mappings) shrinkTo(bytes int) {
	for m.bytes > bytes {
		excess := (m.bytes - bytes + hugePage - 1) &^ (hugePage - 1)
		unmapPages(m.cut(0, min(excess, len(m.blocks[0]))))
	}
}

// relinquish takes a mapping back, and keeps the bytes that wait within room.
func relinquish(block []byte, room int64) {
	if checked.On {
		checked.Scribble(block[max(len(block)-int(room), 0):]) // what can stay
	}

	m := &spare
	m.Lock()
	defer m.Unlock()

	m.used, m.bytes = m.used-len(block), m.bytes+len(block)
	m.blocks = slices.DeleteFunc(m.blocks, func(other []byte) bool {
		both := joined(block, other)
		if both != nil {
			block = both
		}
		return both != nil
	})
	m.blocks = append(m.blocks, block)
	m.shrinkTo(int(room))
}

// joined returns two blocks of huge pages as one, or nil unless they are such and touch.
func joined(a, b []byte) []byte {
	if addressOf(b) < addressOf(a) {
		a, b = b, a
	}
	if min(len(a), len(b)) < hugePage || addressOf(a)+uintptr(len(a)) != addressOf(b) {
		return nil
	}
	return unsafe.Slice(&a[0], len(a)+len(b))
}

func addressOf(block []byte) uintptr { return uintptr(unsafe.Pointer(&block[0])) }

// Trim gives the mappings that wait for reuse back to the system.
func Trim() {
	spare.Lock()
	defer spare.Unlock()

	spare.shrinkTo(0)
	spare.peak = spare.used
}
