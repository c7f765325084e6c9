package group

import (
	"math/bits"

	"fuseline/engine/kernel"
	"fuseline/engine/memory"
	"fuseline/engine/vector"
)

const (
	// mostNumbers is the most keys that the digits of a sparse map may stand for.
	mostNumbers = 1 << 62

	// A sparse map is given up if, after trialRows, fewer than one row in leastKnownShare has had a key that it knew.
	trialRows, leastKnownShare = 32 << 10, 8
)

// sparsity is what a direct map needs when its digits make too many numbers for each to have an entry. The entries are
// then the slots of a hash table of the numbers. That pays only for coded strings, whose bytes it leaves untouched.
type sparsity struct {
	keys  []int64 // for each entry, its number plus one, or zero; nil unless the map is sparse
	taken int     // how many are not zero

	rows, misses int
	numbers      []int64
}

func (m *directMap) maySpread() bool {
	if m.rows >= trialRows && (m.rows-m.misses)*leastKnownShare < m.rows {
		return false
	}
	for _, v := range m.columns {
		if v.Form == vector.Coded && v.Kind == vector.String {
			return true
		}
	}
	return false
}

// spread makes the map sparse, or keeps it so, with room for n new keys. It reports whether it could.
func (m *directMap) spread(n int, isAnew bool) (_ bool, err error) {
	if isAnew {
		m.free()
	}
	size := 1 << bits.Len(uint(2*(m.taken+n)))
	switch {
	case !m.maySpread() || size > maxDirectEntries:
		return false, nil
	case size <= len(m.keys):
		return true, nil
	case !m.account.Fits(12 * int64(size)):
		return false, nil
	}

	keys, entries := m.keys, m.entries
	defer memory.Free(m.account, keys)
	defer memory.Free(m.account, entries)

	m.entries, m.taken = nil, 0
	if m.keys, err = memory.Make[int64](m.account, size); err != nil {
		return false, err
	}
	if err := m.layOut(size); err != nil {
		return false, err
	}
	for at, key := range keys {
		if key != 0 {
			m.entries[m.claim(key)] = entries[at]
		}
	}
	return true, nil
}

func (m *directMap) dropKeys() {
	memory.Free(m.account, m.keys)
	m.keys, m.taken = nil, 0
}

// claim returns the entry of a key, which it takes if the key is new.
func (s *sparsity) claim(key int64) int32 {
	keys := s.keys
	for at := kernel.Mix(uint64(key)); ; at++ {
		switch at &= uint64(len(keys) - 1); keys[at] {
		case key:
			return int32(at)
		case 0:
			keys[at] = key
			s.taken++
			return int32(at)
		}
	}
}

// makeSparseIndex is makeIndex for a sparse map.
func (m *directMap) makeSparseIndex(n int, live vector.Bits) []int32 {
	m.numbers = sized(m.numbers, n)
	clear(m.numbers)
	for c, v := range m.columns {
		if numbers, size := m.numbers, int64(m.axes[c].size()); v.Form != vector.Const {
			for row, digit := range digitsOf(m.digits, v, m.axes[c]) {
				numbers[row] = numbers[row]*size + int64(digit)
			}
		}
	}

	clear(m.index)
	before := m.taken
	for row := range live.Rows() {
		m.index[row] = m.claim(m.numbers[row] + 1)
	}
	m.rows, m.misses = m.rows+live.Count(), m.misses+m.taken-before
	return m.index
}
