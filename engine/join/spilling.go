package join

import (
	"sync"

	"fuseline/engine/operator"
	"fuseline/engine/store"
	"fuseline/engine/vector"
)

// spilled is the state of a table that did not fit in memory.
type spilled struct {
	build *partitions

	mu       sync.Mutex
	probes   *partitions // of the pass that is under way, or nil
	replayed *partitions // of the one before
}

// builder is a worker's way into a table.
type builder struct {
	table  *Table
	rows   *store.Table
	dealer *dealer // nil until the table spills
}

func (b *builder) Write(in *vector.Tile) error {
	t := b.table
	t.count.Add(int64(in.Live.Count()))
	if b.dealer != nil {
		return b.dealer.add(in)
	}

	if err := b.rows.Append(in); err != nil || t.isResident {
		return err
	}
	if t.IsSpilled() || b.rows.Crowds(0, t.rt.Threads()) {
		return b.Spill()
	}
	return nil
}

// Spill implements operator.Spiller.
func (b *builder) Spill() error {
	if b.table.isResident {
		return nil
	}
	if b.dealer == nil {
		b.dealer = b.table.startSpilling().newDealer(b.rows)
	}
	return b.dealer.deal()
}

// startSpilling returns the partitions of the build side.
func (t *Table) startSpilling() *partitions {
	t.spilled.CompareAndSwap(nil, &spilled{build: t.newPartitions(BuildSide, 0)})
	return t.spilled.Load().build
}

// Spill implements operator.Spiller, for a table that has finished and that no probe has marked.
func (t *Table) Spill() error {
	if t.isResident || t.IsSpilled() {
		return nil
	}
	return t.finishOnDisk()
}

// finishOnDisk deals out all the rows that are still in memory, and frees that.
func (t *Table) finishOnDisk() error {
	build := t.startSpilling()
	for _, rows := range t.shares.All() {
		build.newDealer(rows)
	}
	if err := build.seal(); err != nil {
		return err
	}

	t.account.Close()
	t.rows, t.index, t.groups, t.marks = nil, nil, groups{}, nil
	t.filters = t.newKeyFilters()
	return nil
}

// IsSpilled reports whether the table is on disk. Its probes are then Deferrers, and its remainder is empty.
func (t *Table) IsSpilled() bool { return t.spilled.Load() != nil }

// Deferrer is the step of a table that has spilled. It gives nothing for the tiles that are pushed, and puts their rows
// in partitions like the table's. They are joined afterwards, as Parts.
type Deferrer struct {
	table     *Table
	condition operator.Predicate

	dealer *dealer
	part   *Part // the one whose tiles it is giving
	err    error
}

// Push implements operator.Step.
func (d *Deferrer) Push(in *vector.Tile) {
	if t := d.table; d.dealer == nil {
		s := t.spilled.Load()
		s.mu.Lock()
		if s.probes == nil {
			s.probes = t.newPartitions(ProbeSide, 0)
		}
		s.mu.Unlock()
		d.dealer = s.probes.newDealer(store.NewTable(t.account, t.spec.typesOf(ProbeSide)))
	}
	d.part, d.err = nil, d.dealer.add(in)
}

// Resume is Push for a part: Next gives all its rows, those of the remainder too. The caller then closes it.
func (d *Deferrer) Resume(part *Part) { d.part, d.dealer, part.condition = part, nil, d.condition }

// Next implements operator.Step.
func (d *Deferrer) Next() (*vector.Tile, error) {
	if d.part == nil {
		return nil, d.err
	}
	return d.part.next()
}

// Parts returns what a table that has spilled still owes, once all the probes have ended. The parts may be joined at
// the same time. When they have been, the table may be probed again, by new steps.
func (t *Table) Parts() ([]*Part, error) {
	s := t.spilled.Load()
	s.replayed.close()
	if s.replayed, s.probes = s.probes, nil; s.replayed == nil {
		s.replayed = t.newPartitions(ProbeSide, 0)
	}
	if err := s.replayed.seal(); err != nil {
		return nil, err
	}

	var parts []*Part
	for _, p := range t.pairUp(s.build, s.replayed) {
		parts = append(parts, &Part{table: t, pending: []partitionPair{p}})
	}
	return parts, nil
}

// partitionPair is the same partition of both sides.
type partitionPair struct {
	build, probe *partitions
	index        int
}

func (p partitionPair) buildRows() *store.Shelf { return &p.build.shelves[p.index] }
func (p partitionPair) probeRows() *store.Shelf { return &p.probe.shelves[p.index] }

// pairUp returns the partitions that can give a row.
func (t *Table) pairUp(build, probe *partitions) (pairs []partitionPair) {
	for i := range fanOut {
		p := partitionPair{build, probe, i}
		hasBuild, hasProbe := p.buildRows().Len() > 0, p.probeRows().Len() > 0
		if hasBuild && (hasProbe || t.spec.keepsUnmatched(BuildSide)) || hasProbe && t.spec.keepsUnmatched(ProbeSide) {
			pairs = append(pairs, p)
		}
	}
	return pairs
}
