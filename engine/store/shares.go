package store

import (
	"slices"
	"sync"

	"fuseline/engine/memory"
	"fuseline/engine/types"
)

// Shares gives each worker a table of its own to fill, and merges them at the end.
type Shares struct {
	Account *memory.Account
	Types   []*types.Type

	mu     sync.Mutex
	tables []*Table
}

// New returns a table for one worker. It is safe for concurrent use.
func (s *Shares) New() *Table {
	table := NewTable(s.Account, s.Types)

	s.mu.Lock()
	defer s.mu.Unlock()
	s.tables = append(s.tables, table)
	return table
}

// All returns the tables that have rows, once no worker is filling one.
func (s *Shares) All() []*Table {
	s.tables = slices.DeleteFunc(s.tables, func(t *Table) bool { return t.Len() == 0 })
	return s.tables
}

// Merge returns one table of all the rows, which is the only share from then on. They are in order if one had them all.
func (s *Shares) Merge() (*Table, error) {
	if len(s.All()) == 0 {
		return s.New(), nil
	}

	for _, other := range s.tables[1:] {
		if err := s.tables[0].Merge(other); err != nil {
			return nil, err
		}
	}
	s.tables = s.tables[:1]
	return s.tables[0], nil
}
