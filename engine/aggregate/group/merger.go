package group

import (
	"fuseline/engine/aggregate/arena"
	"fuseline/engine/memory"
)

// merger merges records into tables, on one goroutine at a time.
type merger struct {
	set     *Set
	states  Merge
	buffers arena.Writer // what the states that it merges into hold
	hashes  []uint64
	found   []int32

	scratch table // takes one partition after another, and so stays in the cache
}

// newMerger returns a merger whose tables are in the given account.
func (s *Set) newMerger(account *memory.Account) *merger {
	return &merger{set: s, buffers: arena.Writer{Arena: s.arena}, scratch: s.newTable(account)}
}

// empty drops what is in scratch, but keeps its memory.
func (m *merger) empty() {
	m.buffers.Free()
	m.scratch.clearRecords()
	clear(m.scratch.slots)
}

// free drops what is in scratch.
func (m *merger) free() {
	m.scratch.free()
	m.buffers.Free()
}

func (m *merger) merge(into *table, records Records) error {
	if m.states == nil && into.stride > into.keyWords {
		m.states = m.set.newMerge(&m.buffers)
	}

	for from := 0; from < records.count; from += mergeBatch {
		if err := m.set.rt.Err(); err != nil {
			return err
		}

		batch := records.Slice(from, min(from+mergeBatch, records.count))
		m.found, m.hashes = sized(m.found, batch.count), sized(m.hashes, batch.count)
		if err := into.find(&batch, m.hashes, m.found); err != nil {
			return err
		}
		if m.states == nil {
			continue
		}
		if err := m.states(&into.Records, m.found, &batch); err != nil {
			return err
		}
	}
	return nil
}

// mergePartition merges one partition of some backlogs, oldest run first.
func (m *merger) mergePartition(into *table, p int, backlogs ...*backlog) error {
	for _, b := range backlogs {
		for _, r := range b.runs {
			if err := m.merge(into, r.partition(p)); err != nil {
				return err
			}
		}
	}
	return nil
}
