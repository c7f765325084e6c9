package group

import (
	"fuseline/engine/aggregate/arena"
	"fuseline/engine/kernel"
	"fuseline/engine/vector"
)

const (
	// A table is worth keeping if one row in hitShare finds its group there.
	hitShare = 16

	// retryEvery is how often a worker that has given up searching tries again, in flushes.
	retryEvery = 16
)

var firstRow = []int32{0}

// Finder is one worker's way to the groups of a set.
type Finder struct {
	set       *Set
	table     table
	packer    packer
	direct    directMap
	repeats   repeats
	constants constantMap
	backlog   backlog
	merger    *merger
	buffers   arena.Writer

	limit    int  // the number of records at which the table must prove its worth
	searches int  // how many keys have been sought since the table was last empty
	flushes  int  // how many times it has been emptied
	patience int  // the least backlog that is worth another look, after one that was not worth merging
	blind    bool // keys are added without a search, since so few were found

	groups, rows, found []int32
	hashes              []uint64
}

// Buffers returns what the states of the finder's groups must use for their part of the arena. It spills with them.
func (f *Finder) Buffers() *arena.Writer { return &f.buffers }

func (f *Finder) isEmpty() bool { return f.table.count == 0 && f.flushes == 0 }

// restart has the finder learn anew how its keys come.
func (f *Finder) restart() {
	f.limit, f.searches, f.flushes, f.blind = 4*f.set.limits.CachedTable, 0, 0, false
}

// Len returns how many groups the worker has at the moment. They are numbered from zero.
func (f *Finder) Len() int { return f.table.count }

// States returns the states of those groups, as Records.States does, good until the next search.
func (f *Finder) States() (words []uint64, stride int) { return f.table.States() }

// FindConstant returns the group of a tile whose key columns are all constant.
func (f *Finder) FindConstant(columns []*vector.Vector) (int, error) {
	if len(columns) == 0 && f.table.count == 1 {
		return 0, nil
	}
	if err := f.makeRoom(); err != nil {
		return 0, err
	}

	known := f.constants.entry(columns)
	if known != nil && known.group != unknown {
		f.searches++
		return int(known.group), nil
	}

	found, err := f.search(f.packer.pack(columns, firstRow))
	if err != nil {
		return 0, err
	}
	if known != nil {
		known.group = found[0]
	}
	return int(found[0]), nil
}

// Find returns the group of each live row of a tile of n, in which some key column is not constant. A new group's
// states are zeros. The result is the caller's to change, and it and the numbers in it are good until the next search.
func (f *Finder) Find(columns []*vector.Vector, n int, live vector.Bits) ([]int32, error) {
	if err := f.makeRoom(); err != nil {
		return nil, err
	}
	f.groups = sized(f.groups, n)

	if f.flushes == 0 {
		switch fits, err := f.direct.fit(columns, n, live); {
		case err != nil:
			return nil, err
		case fits:
			return f.groups, f.findDirectly(columns, live)
		}
	}

	sought := f.repeats.without(columns, n, live)
	f.rows = sized(f.rows, len(live)<<6)
	f.rows = f.rows[:kernel.Select(f.rows, sought)]
	found, err := f.search(f.packer.pack(columns, f.rows))
	if err != nil || len(found) == n {
		return found, err
	}

	spread(f.groups, found, sought)
	return f.groups, nil
}

func (f *Finder) findDirectly(columns []*vector.Vector, live vector.Bits) error {
	f.rows = f.direct.lookUp(f.groups, live, f.rows)
	f.searches += live.Count() - f.direct.mask.Count()
	if t := &f.table; t.stride > t.keyWords && t.count*t.stride > cachedWords {
		t.warm(f.groups)
	}
	if len(f.rows) == 0 {
		return nil
	}

	found, err := f.search(f.packer.pack(columns, f.rows))
	if err == nil {
		f.direct.learn(f.groups, f.rows, found)
	}
	return err
}

func (f *Finder) search(batch *Records) ([]int32, error) {
	f.found, f.hashes = sized(f.found, batch.count), sized(f.hashes, batch.count)
	if f.blind {
		return f.found, f.table.addAll(batch, f.found)
	}

	f.searches += batch.count
	return f.found, f.table.find(batch, f.hashes, f.found)
}

// makeRoom lets a full table grow if it pays, and otherwise flushes it. After that it stays small enough for the cache:
// there are too many groups to hold, and those that come close together are caught by a small table as well.
func (f *Finder) makeRoom() error {
	if f.isCrowded() {
		return f.Spill()
	}
	if f.table.count < f.limit && len(f.table.tails) < f.limit*tailBytesPerRecord {
		return nil
	}

	limits := &f.set.limits
	pays := !f.blind && (f.searches-f.table.count)*hitShare >= f.searches
	if pays && f.flushes == 0 && f.limit < limits.LargestTable {
		f.limit *= 2
		return nil
	}

	if err := f.flush(); err != nil {
		return err
	}
	switch {
	case f.flushes == 1:
		f.table.free()
		f.direct.free()
	case !f.blind:
		clear(f.table.slots)
	}
	f.limit, f.searches, f.blind = limits.CachedTable, 0, !pays && f.flushes%retryEvery != 0

	if f.backlog.records < max(f.set.backlogLimit(), f.patience) {
		return nil
	}
	return f.set.drain(f)
}

// flush moves the table's records to the backlog. The slots still speak of them.
func (f *Finder) flush() error {
	records := f.table.contents()
	f.hashes = sized(f.hashes, records.count)
	if err := f.backlog.add(&records, f.hashes); err != nil {
		return err
	}

	f.table.clearRecords()
	f.constants.forget()
	f.flushes++
	return nil
}
