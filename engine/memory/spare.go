package memory

import (
	"math/bits"
	"sync"

	"fuseline/engine/checked"
)

const (
	hugePage = 2 << 20

	// hugeFrom is the size from which a buffer is made of whole huge pages. Their first touch costs a tenth as much
	// for each byte, and a table in them is quicker to search.
	hugeFrom = hugePage / 2

	// maxSpare is the most bytes that wait for reuse.
	maxSpare = 128 << 20
)

// mappedSize rounds a size up to one of few, so that a freed buffer is likely to fit the next request.
func mappedSize(size int) int {
	step := 1 << (bits.Len(uint(size)) - 3)
	if size >= hugeFrom {
		step = max(step/2, hugePage)
	}
	return (size + step - 1) &^ (step - 1)
}

// spare keeps some freed mappings, since clearing pages costs less than having the system fault them in again.
var spare struct {
	sync.Mutex
	bySize map[int][][]byte
	bytes  int
}

// obtain returns a zeroed mapping of a size that mappedSize gave.
func obtain(size int) ([]byte, error) {
	if block := takeSpare(size); block != nil {
		clear(block)
		return block, nil
	}
	return mapPages(size)
}

func takeSpare(size int) []byte {
	spare.Lock()
	defer spare.Unlock()

	blocks := spare.bySize[size]
	if len(blocks) == 0 {
		return nil
	}
	spare.bySize[size], spare.bytes = blocks[:len(blocks)-1], spare.bytes-size
	return blocks[len(blocks)-1]
}

// relinquish takes a mapping back. It is kept only while the bytes in waiting stay within room.
func relinquish(block []byte, room int64) {
	spare.Lock()
	defer spare.Unlock()

	if int64(spare.bytes+len(block)) > min(room, maxSpare) {
		unmapPages(block)
		return
	}

	if checked.On {
		checked.Scribble(block)
	}
	if spare.bySize == nil {
		spare.bySize = map[int][][]byte{}
	}
	spare.bySize[len(block)], spare.bytes = append(spare.bySize[len(block)], block), spare.bytes+len(block)
}

// Trim gives the mappings that wait for reuse back to the system.
func Trim() {
	spare.Lock()
	defer spare.Unlock()

	for _, blocks := range spare.bySize {
		for _, block := range blocks {
			unmapPages(block)
		}
	}
	spare.bySize, spare.bytes = nil, 0
}
