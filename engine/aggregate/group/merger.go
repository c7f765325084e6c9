package group

import "fuseline/engine/memory"

// merger merges records into tables, on one goroutine at a time.
type merger struct {
	set    *Set
	states Merge
	hashes []uint64
	found  []int32

	// One partition after another is merged in scratch, which stays in the cache, and is then copied to results.
	scratch table
	results memory.Slabs
}

func (m *merger) merge(into *table, records Records) error {
	if m.states == nil && into.stride > into.keyWords {
		m.states = m.set.newMerge()
	}

	for from := 0; from < records.count; from += mergeBatch {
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

// mergePartition merges one partition of some finders' backlogs, oldest run first.
func (m *merger) mergePartition(into *table, p int, finders ...*Finder) error {
	for _, f := range finders {
		for _, r := range f.backlog.runs {
			if err := m.merge(into, r.partition(p)); err != nil {
				return err
			}
		}
	}
	return nil
}

// finishPartition returns all the groups of a partition, given those that were merged earlier.
func (m *merger) finishPartition(earlier *table, p int) (Records, error) {
	if earlier.count > 0 {
		err := m.mergePartition(earlier, p, m.set.finders...)
		earlier.freeSlots()
		return earlier.contents(), err
	}

	if err := m.mergePartition(&m.scratch, p, m.set.finders...); err != nil {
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
