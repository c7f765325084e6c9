package files

import (
	"maps"
	"os"
	"slices"
	"sync"

	"fuseline/engine/source"
)

// memoSize is how many tables a Memo keeps.
const memoSize = 8

// Memo keeps the tables that were opened last, so that a query which names the same files as an earlier one need not
// survey them again. It is safe for concurrent use.
type Memo struct {
	mu      sync.Mutex
	entries []memoEntry // the latest first
}

type memoEntry struct {
	format  string
	listing *Listing
	table   source.Table
}

// Open returns the table of a listing in a format. It calls open unless it has the table of the very same files.
func (m *Memo) Open(format string, l *Listing, open func(*Listing) (source.Table, error)) (source.Table, error) {
	// Of a host's file only the size is known, which a change may keep.
	if l.System != nil {
		return open(l)
	}

	m.mu.Lock()
	entries := m.entries
	m.mu.Unlock()
	for _, e := range entries {
		if e.format == format && e.listing.isSame(l) {
			return e.table, nil
		}
	}

	table, err := open(l)
	if err != nil {
		return nil, err
	}

	m.mu.Lock()
	defer m.mu.Unlock()
	m.entries = append([]memoEntry{{format, l, table}}, m.entries[:min(len(m.entries), memoSize-1)]...)
	return table, nil
}

func (l *Listing) isSame(other *Listing) bool {
	sameOption := func(a, b option) bool { return a.text == b.text }
	sameFile := func(a, b File) bool {
		return a.Path == b.Path && a.Root == b.Root && a.Size == b.Size &&
			os.SameFile(a.local, b.local) && a.local.ModTime().Equal(b.local.ModTime())
	}

	return l.Name == other.Name && l.Zone == other.Zone && l.Detects == other.Detects &&
		maps.EqualFunc(l.Options.given, other.Options.given, sameOption) &&
		slices.EqualFunc(l.Files, other.Files, sameFile)
}
