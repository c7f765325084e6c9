// Package group gathers rows with equal keys, on many workers at once.
//
// A key is packed into a few words and a tail of bytes, which is nearly always empty unless it has a long string. A
// record is a key's words and then the states of its group, which mean nothing here. No record holds a Go pointer.
//
// Each worker has a Finder, with a hash table of its own. Keys that can be counted off (dictionary codes, integers in a
// small range, one-byte flags) reach their records through a direct map, without being packed or hashed, and of a run
// of equal keys only the first is sought. With few groups that is all, and at the end the tables are merged into one.
//
// A table in which searches keep failing is flushed: its records are sorted by partition into a run, and wait in the
// worker's backlog. Each partition is merged on its own, in a table that fits the cache, by the worker that reads it.
// A backlog that has outgrown the groups that are known is merged earlier, so memory follows groups and not rows.
//
// A worker that is crowded spills: it writes each partition of its backlog to disk, as a block on that partition's
// pile. A pile is merged only when it is read, and is cut again by further bits of the hash if its groups do not fit.
package group

import (
	"slices"
	"sync"
	"sync/atomic"

	"fuseline/engine/aggregate/arena"
	"fuseline/engine/memory"
	"fuseline/engine/operator"
	"fuseline/engine/spill"
	"fuseline/engine/types"
)

// Limits are the sizes, in records, at which a set changes its ways. They never change its result.
type Limits struct {
	CachedTable  int // what fits the cache
	LargestTable int // the most that a worker's table grows to, however well it pays
	SerialMerge  int // the most that is merged on one thread
	Backlog      int // what the workers may always hold between them
}

// DefaultLimits suit a processor with about a megabyte of cache for each core.
var DefaultLimits = Limits{CachedTable: 15 << 10, LargestTable: 2 << 20, SerialMerge: 256 << 10, Backlog: 8 << 20}

// tailBytesPerRecord is the mean length of tail above which a table is full before it has its number of records.
const tailBytesPerRecord = 256

// A backlog that merging would not shrink may wait, while there is room for the set so many times more.
const roomToWait = 4

// mergeBatch is how many records are merged at a time.
const mergeBatch = 1024

// Merge adds the states of each record of src to those of record to[i] of dst, which came earlier.
type Merge func(dst *Records, to []int32, src *Records) error

// Config describes a set.
type Config struct {
	Owner      string // what errors call it
	Keys       []*types.Type
	StateWords int
	Limits     Limits

	// NewMerge returns a Merge for one goroutine at a time, which writes to the arena through buffers. It is not
	// called if there are no states.
	NewMerge func(buffers *arena.Writer) Merge
}

// Set is the groups of one aggregate.
type Set struct {
	layout
	stride   int
	limits   Limits
	newMerge func(*arena.Writer) Merge

	rt      operator.Runtime
	owner   string
	account *memory.Account
	arena   *arena.Arena
	file    *spill.File

	mu      sync.Mutex
	finders []*Finder
	idle    []*merger
	parts   []partition // nil until something is merged by partition

	merged atomic.Int64 // the records in parts

	draining  sync.RWMutex // shared by those who merge into parts, and held by the first to spill
	isSpilled atomic.Bool
	piles     []pile // by partition; nil until then
}

// partition is the merged groups whose hashes end alike.
type partition struct {
	sync.Mutex
	table
}

// NewSet returns an empty set.
func NewSet(rt operator.Runtime, config Config) *Set {
	s := &Set{layout: newLayout(config.Keys), limits: config.Limits, newMerge: config.NewMerge}
	s.rt, s.owner, s.account, s.file = rt, config.Owner, rt.Budget().Open(config.Owner), rt.Folder().NewFile(config.Owner)
	s.stride, s.arena = s.keyWords+config.StateWords, arena.New(s.account, rt.Err)
	return s
}

// Account returns where the set's memory comes from.
func (s *Set) Account() *memory.Account { return s.account }

// Arena returns where the states keep what has no fixed size.
func (s *Set) Arena() *arena.Arena { return s.arena }

// Close frees the set.
func (s *Set) Close() {
	s.account.Close()
	s.file.Close()
}

// NewFinder returns a finder for one worker. It is safe for concurrent use.
func (s *Set) NewFinder() *Finder {
	f := &Finder{
		set: s, table: s.newTable(s.account),
		packer:  packer{layout: &s.layout},
		direct:  directMap{account: s.account},
		backlog: backlog{slab: memory.Slabs{Account: s.account}},
		merger:  s.newMerger(s.account),
		buffers: arena.Writer{Arena: s.arena},
	}
	f.restart()

	s.mu.Lock()
	defer s.mu.Unlock()
	s.finders = append(s.finders, f)
	return f
}

func (s *Set) newTable(account *memory.Account) table {
	return table{Records: Records{keyWords: s.keyWords, stride: s.stride}, account: account}
}

func (s *Set) backlogLimit() int {
	return max(s.limits.Backlog, 2*int(s.merged.Load())) / s.rt.Threads()
}

func (s *Set) partitions() []partition {
	s.mu.Lock()
	defer s.mu.Unlock()

	if s.parts == nil {
		s.parts = make([]partition, partitions)
		for p := range s.parts {
			s.parts[p].table = s.newTable(s.account)
		}
	}
	return s.parts
}

// repeatsKeys reports whether merging would at least halve a worker's backlog, going by one partition of it.
func (s *Set) repeatsKeys(b *backlog) (bool, error) {
	m := s.takeMerger()
	defer s.returnMerger(m)
	defer m.empty()

	err := m.mergePartition(&m.scratch, 0, b)
	return 2*m.scratch.count*partitions <= b.records, err
}

// drain merges a worker's backlog into the partitions, while other workers may be doing the same. Without room for
// their tables to grow, it leaves the backlog to be spilled.
func (s *Set) drain(f *Finder) error {
	if s.merged.Load() == 0 && s.account.Fits(roomToWait*s.account.Used()) {
		if repeats, err := s.repeatsKeys(&f.backlog); !repeats || err != nil {
			f.patience = 2 * f.backlog.records
			return err
		}
	}

	s.draining.RLock()
	defer s.draining.RUnlock()
	if s.isSpilled.Load() || !s.account.Fits(s.account.Used()+2*int64(f.backlog.slab.Bytes())) {
		return nil
	}

	parts := s.partitions()
	for p := range parts {
		if err := s.rt.Err(); err != nil {
			return err
		}
		if err := s.drainInto(&parts[p], p, f); err != nil {
			return err
		}
	}
	f.backlog.free()
	f.buffers.Free()
	return nil
}

func (s *Set) drainInto(part *partition, p int, f *Finder) error {
	part.Lock()
	defer part.Unlock()

	before := part.count
	err := f.merger.mergePartition(&part.table, p, &f.backlog)
	s.merged.Add(int64(part.count - before))
	return err
}

// Finish merges what the finders hold, and returns every group once. The finders are of no use afterwards.
func (s *Set) Finish() ([]Morsel, error) {
	s.finders = slices.DeleteFunc(s.finders, (*Finder).isEmpty)

	flushed, later := false, 0
	for i, f := range s.finders {
		flushed, later = flushed || f.flushes > 0, later+min(i, 1)*f.table.count
		f.direct.free()
	}

	// One group must be in memory in the end, so there is no use in spilling it.
	isLone := len(s.fields) == 0 || len(s.finders) == 1 && !flushed && s.account.Fits(0)
	switch {
	case s.isSpilled.Load() || !isLone && !s.account.Fits(s.account.Used()):
		return s.finishOnDisk()
	case len(s.finders) == 0:
		return nil, nil
	case flushed || later > s.limits.SerialMerge:
		return s.finishByPartition()
	}

	first := s.finders[0]
	for _, f := range s.finders[1:] {
		if err := first.merger.merge(&first.table, f.table.contents()); err != nil {
			return nil, err
		}
		f.table.free()
		f.buffers.Free()
	}
	first.table.freeSlots()
	return s.cutIntoMorsels(first.table.contents()), nil
}

func (s *Set) finishOnDisk() (morsels []Morsel, _ error) {
	if err := s.rt.Parallel(len(s.finders), func(i int) error { return s.finders[i].Spill() }); err != nil {
		return nil, err
	}

	for p := range s.piles {
		if len(s.piles[p].blocks) > 0 {
			morsels = append(morsels, Morsel{set: s, pile: &s.piles[p]})
		}
	}
	return morsels, nil
}

func (s *Set) finishByPartition() (morsels []Morsel, _ error) {
	err := s.rt.Parallel(len(s.finders), func(i int) error {
		defer s.finders[i].table.free()
		return s.finders[i].flush()
	})
	if err != nil {
		return nil, err
	}

	var backlogs []*backlog
	for _, f := range s.finders {
		backlogs = append(backlogs, &f.backlog)
	}

	if s.merged.Load() == 0 {
		for p := range partitions {
			morsels = append(morsels, Morsel{set: s, backlogs: backlogs, partition: p})
		}
		return morsels, nil
	}

	parts, result := s.partitions(), make([]Records, partitions)
	err = s.rt.Parallel(partitions, func(p int) error {
		m := s.takeMerger()
		defer s.returnMerger(m)
		defer parts[p].freeSlots()

		err := m.mergePartition(&parts[p].table, p, backlogs...)
		result[p] = parts[p].contents()
		return err
	})

	for _, f := range s.finders {
		f.backlog.free()
		f.buffers.Free()
	}
	return s.cutIntoMorsels(result...), err
}

func (s *Set) takeMerger() *merger {
	s.mu.Lock()
	defer s.mu.Unlock()

	if len(s.idle) == 0 {
		return s.newMerger(s.account)
	}
	m := s.idle[len(s.idle)-1]
	s.idle = s.idle[:len(s.idle)-1]
	return m
}

func (s *Set) returnMerger(m *merger) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.idle = append(s.idle, m)
}
