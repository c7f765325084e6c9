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

	// One partition after another is merged in scratch, which stays in the cache, and is then copied to results.
	scratch table
	results memory.Slabs
}

// newMerger returns a merger whose tables are in the given account.
func (s *Set) newMerger(account *memory.Account) *merger {
	return &merger{
		set: s, buffers: arena.Writer{Arena: s.arena}, scratch: s.newTable(account), results: memory.Slabs{Account: account},
	}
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

// finishPartition returns all the groups of a partition, given those that were merged earlier.
func (m *merger) finishPartition(earlier *table, p int, backlogs []*backlog) (Records, error) {
	if earlier.count > 0 {
		err := m.mergePartition(earlier, p, backlogs...)
		earlier.freeSlots()
		return earlier.contents(), err
	}

	if err := m.mergePartition(&m.scratch, p, backlogs...); err != nil {
		return Records{}, err
	}
	merged := m.scratch.contents()
	result, err := makeLike(&m.results, &merged)
	copy(result.words, merged.words)
	copy(result.spans, merged.spans)
	copy(result.tails, merged.tails)

	m.scratch.clearRecords()
	clear(m.scratch.slots)
	return result, err
}
