package group

import (
	"fuseline/engine/kernel"
	"fuseline/engine/vector"
)

const (
	constantEntries = 512

	// constantsAfter is how many tiles with constant keys a worker sees before it makes a map for them.
	constantsAfter = 32
)

// constantMap remembers the groups of keys that are one constant, by its stamp. The branches of a union that share a
// scan take turns, tile by tile, and may have just a few rows each, so a search would be much of their cost.
type constantMap struct {
	tiles   int
	entries []constantEntry
}

type constantEntry struct {
	stamp uint64
	group int32
}

// entry returns the place for the group of some constant keys, or nil if they have none. A new one holds unknown.
func (m *constantMap) entry(columns []*vector.Vector) *constantEntry {
	if m.tiles++; len(columns) != 1 || columns[0].Stamp == 0 || m.tiles <= constantsAfter {
		return nil
	}
	if m.entries == nil {
		m.entries = make([]constantEntry, constantEntries)
	}

	stamp := columns[0].Stamp
	entry := &m.entries[kernel.Mix(stamp)%constantEntries]
	if entry.stamp != stamp {
		*entry = constantEntry{stamp, unknown}
	}
	return entry
}

func (m *constantMap) forget() { clear(m.entries) }
