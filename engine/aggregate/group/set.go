// Package group gathers rows with equal keys, on many workers at once.
//
// A key is packed into a few words and a tail of bytes, which is empty unless it has a long string or a NULL. A record
// is a key's words and then the states of its group, which mean nothing here. No record holds a Go pointer.
//
// Each worker has a Finder, with a hash table of its own. Keys that can be counted off (dictionary codes, integers in a
// small range, one-byte flags) reach their records through a direct map, without being packed or hashed, and of a run
// of equal keys only the first is sought. With few groups that is all, and at the end the tables are merged into one.
//
// A table in which searches keep failing is flushed: its records are sorted by partition into a run, and wait in the
// worker's backlog. Each partition is later merged on its own, in a table that fits the cache. That happens at the end,
// on all threads, and whenever a backlog outgrows the groups that are known, so memory follows groups and not rows.
package group

import (
	"slices"
	"sync"
	"sync/atomic"

	"fuseline/engine/memory"
	"fuseline/engine/operator"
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

// mergeBatch is how many records are merged at a time.
const mergeBatch = 1024

// Merge adds the states of each record of src to those of record to[i] of dst, which came earlier.
type Merge func(dst *Records, to []int32, src *Records) error

// Config describes a set.
type Config struct {
	Keys       []*types.Type
	StateWords int
	Limits     Limits

	// NewMerge returns a Merge for one goroutine at a time. It is not called if there are no states.
	NewMerge func() Merge
}

// Set is the groups of one aggregate.
type Set struct {
	layout
	stride   int
	limits   Limits
	newMerge func() Merge

	rt      operator.Runtime
	account *memory.Account

	mu      sync.Mutex
	finders []*Finder
	idle    []*merger
	parts   []partition // nil until something is merged by partition

	merged atomic.Int64 // the records in parts
}

// partition is the merged groups whose hashes end alike.
type partition struct {
	sync.Mutex
	table
}

// NewSet returns an empty set, which lasts until the account closes.
func NewSet(rt operator.Runtime, account *memory.Account, config Config) *Set {
	s := &Set{layout: newLayout(config.Keys), limits: config.Limits, newMerge: config.NewMerge}
	s.rt, s.account = rt, account
	s.stride = s.keyWords + config.StateWords
	return s
}

// NewFinder returns a finder for one worker. It is safe for concurrent use.
func (s *Set) NewFinder() *Finder {
	f := &Finder{
		set: s, table: s.newTable(), limit: 4 * s.limits.CachedTable,
		packer:  packer{layout: &s.layout},
		direct:  directMap{account: s.account},
		backlog: backlog{slab: memory.Slabs{Account: s.account}},
		merger:  merger{set: s},
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	s.finders = append(s.finders, f)
	return f
}

func (s *Set) newTable() table {
	return table{Records: Records{keyWords: s.keyWords, stride: s.stride}, account: s.account}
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
			s.parts[p].table = s.newTable()
		}
	}
	return s.parts
}

// drain merges a worker's backlog into the partitions, while other workers may be doing the same.
func (s *Set) drain(f *Finder) error {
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
	return nil
}

func (s *Set) drainInto(part *partition, p int, f *Finder) error {
	part.Lock()
	defer part.Unlock()

	before := part.count
	err := f.merger.mergePartition(&part.table, p, f)
	s.merged.Add(int64(part.count - before))
	return err
}

// Finish merges what the finders hold, and returns every group once. The finders are of no use afterwards.
func (s *Set) Finish() ([]Records, error) {
	s.finders = slices.DeleteFunc(s.finders, func(f *Finder) bool { return f.table.count == 0 && f.flushes == 0 })
	if len(s.finders) == 0 {
		return nil, nil
	}

	flushed, later := false, -s.finders[0].table.count
	for _, f := range s.finders {
		flushed, later = flushed || f.flushes > 0, later+f.table.count
		f.direct.free()
	}
	if flushed || later > s.limits.SerialMerge {
		return s.finishByPartition()
	}

	first := s.finders[0]
	for _, f := range s.finders[1:] {
		if err := first.merger.merge(&first.table, f.table.contents()); err != nil {
			return nil, err
		}
		f.table.free()
	}
	first.table.freeSlots()
	return []Records{first.table.contents()}, nil
}

func (s *Set) finishByPartition() ([]Records, error) {
	err := s.rt.Parallel(len(s.finders), func(i int) error {
		defer s.finders[i].table.free()
		return s.finders[i].flush()
	})
	if err != nil {
		return nil, err
	}

	parts, result := s.partitions(), make([]Records, partitions)
	err = s.rt.Parallel(partitions, func(p int) (err error) {
		m := s.takeMerger()
		defer s.returnMerger(m)

		result[p], err = m.finishPartition(&parts[p].table, p)
		return err
	})

	for _, f := range s.finders {
		f.backlog.free()
	}
	for _, m := range s.idle {
		m.scratch.free()
	}
	return result, err
}

func (s *Set) takeMerger() *merger {
	s.mu.Lock()
	defer s.mu.Unlock()

	if len(s.idle) == 0 {
		return &merger{set: s, scratch: s.newTable(), results: memory.Slabs{Account: s.account}}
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
