package sorting

import (
	"math/bits"
	"slices"

	"fuseline/engine/memory"
	"fuseline/engine/operator"
	"fuseline/engine/store"
	"fuseline/engine/vector"
)

const (
	// comparedRows is the most rows that are sorted by comparing their values, without normalising them.
	comparedRows = 24

	// maxDepth is how often ties may become a problem of their own, before they too are sorted by comparing.
	maxDepth = 8

	// cachedWords is how many words of normalised keys are thought to stay in cache.
	cachedWords = 64 << 10

	// taskRows is the fewest rows that are worth a task of their own.
	taskRows = store.MorselRows
)

// Step is how a row's keys stand to those of the row before it in the order.
type Step = int8

// The steps. The first row has NewGroup.
const (
	Tie      Step = iota
	NewKey        // only keys after those of the group differ
	NewGroup      // a key of the group differs
)

// Groups returns the numbers of a table's rows in the order of some keys that make groups and then of some more, and
// the step to each, in memory from account. It is stable. It runs tasks on the runtime, so only Finish may call it.
func Groups(
	rt operator.Runtime, account *memory.Account, table *store.Table, groupKeys, keys []Key,
) (rows []int32, steps []Step, err error) {
	p := &problem{
		rt: rt, account: account, table: table, keys: slices.Concat(groupKeys, keys), groupKeys: len(groupKeys),
		tasks: tasksFor(rt, table),
	}

	if p.steps, err = memory.Make[Step](account, table.Len()); err != nil {
		return nil, nil, err
	}
	copy(p.steps, []Step{NewGroup})

	rows, err = p.solveTable()
	return rows, p.steps, err
}

// order returns the numbers of a table's rows in the order of the keys.
func order(rt operator.Runtime, account *memory.Account, table *store.Table, keys []Key, tasks int) ([]int32, error) {
	return (&problem{rt: rt, account: account, table: table, keys: keys, tasks: tasks}).solveTable()
}

func tasksFor(rt operator.Runtime, table *store.Table) int {
	return max(1, min(rt.Threads(), table.Len()/taskRows))
}

// problem is some rows to sort. Within it a row is known by its index in rows.
type problem struct {
	rt      operator.Runtime
	account *memory.Account
	table   *store.Table
	keys    []Key
	rows    []int32 // sorted in place
	tasks   int
	depth   int // 0 for the whole table

	steps     []Step // for each row but the first, which is the caller's business; nil if they are not wanted
	groupKeys int

	format    format
	normal    []uint64 // the normalised keys, format.words for each row; nil if they fit in the entries
	indexBits int      // the low bits of an entry
}

func (p *problem) solveTable() (_ []int32, err error) {
	if p.rows, err = memory.Make[int32](p.account, p.table.Len()); err != nil {
		return nil, err
	}
	if err := memory.Touch(p.rows, p.rt.Err); err != nil {
		return nil, err
	}
	for i := range p.rows {
		p.rows[i] = int32(i)
	}
	return p.rows, p.solve(&comparer{})
}

func (p *problem) solve(c *comparer) (err error) {
	switch {
	case len(p.keys) == 0:
		return nil
	case len(p.rows) <= comparedRows || p.depth > maxDepth || p.table.Type(p.keys[0].Column).IsNested():
		return c.sort(p)
	}

	p.indexBits = bits.Len(uint(len(p.rows) - 1))
	if err := p.chooseFormat(); err != nil {
		return err
	}

	buffer, err := memory.Make[uint64](p.account, 2*len(p.rows))
	if err != nil {
		return err
	}
	defer memory.Free(p.account, buffer)
	entries, spare := buffer[:len(p.rows)], buffer[len(p.rows):]

	if p.format.bits > p.keyBits() {
		if p.normal, err = memory.Make[uint64](p.account, len(p.rows)*p.format.words()+1); err != nil {
			return err
		}
		defer memory.Free(p.account, p.normal)
	}

	if err := p.normalise(entries); err != nil {
		return err
	}
	return p.sortEntries(entries, spare)
}

// keyBits returns how many bits of the normalised keys an entry holds.
func (p *problem) keyBits() int { return 64 - p.indexBits }

func (p *problem) index(entry uint64) int { return int(entry & (1<<p.indexBits - 1)) }

// entry returns the entry that holds a row's normalised key from a bit on.
func (p *problem) entry(index, offset int) uint64 {
	words := p.normal[index*p.format.words()+offset>>6:]
	window := words[0]<<(offset&63) | words[1]>>1>>(63-offset&63)

	kept := min(p.keyBits(), p.format.bits-offset)
	return window&^(1<<(64-kept)-1) | uint64(index)
}

// step returns the step between two entries that hold the normalised keys from a bit on, and tie before it.
func (p *problem) step(a, b uint64, offset int) Step {
	switch differing := a ^ b; {
	case differing>>p.indexBits == 0:
		return Tie
	case offset+bits.LeadingZeros64(differing) < p.format.groupBits:
		return NewGroup
	default:
		return NewKey
	}
}

func (p *problem) parallel(n int, task func(i int) error) error {
	if p.tasks > 1 {
		return p.rt.Parallel(n, task)
	}

	for i := range n {
		if err := p.rt.Err(); err != nil {
			return err
		}
		if err := task(i); err != nil {
			return err
		}
	}
	return nil
}

// sortEntries cuts the entries into buckets, sorts those apart, and writes the rows back in their new order.
func (p *problem) sortEntries(entries, spare []uint64) error {
	buckets := []int{0, len(entries)}
	if len(entries) > taskRows && !slices.IsSorted(entries) {
		var err error
		if buckets, err = p.partition(spare, entries); err != nil {
			return err
		}
		entries, spare = spare, entries
	}

	for _, edge := range buckets[1 : len(buckets)-1] {
		if p.steps != nil {
			p.steps[edge] = p.step(entries[edge-1], entries[edge], 0)
		}
	}

	// An index means a place in the old order, which is about to be overwritten. In the whole table it is the row.
	var unsorted []int32
	if p.depth > 0 {
		unsorted = slices.Clone(p.rows)
	}

	batches := batchBuckets(buckets)
	return p.parallel(len(batches), func(i int) error {
		s := runSorter{problem: p, entries: entries, spare: spare, unsorted: unsorted}
		for b, start := range batches[i][:len(batches[i])-1] {
			if err := s.sort(start, batches[i][b+1], 0); err != nil {
				return err
			}
		}
		return nil
	})
}

// batchBuckets cuts the edges of buckets into lists that each enclose about a task's worth of rows.
func batchBuckets(edges []int) (batches [][]int) {
	first := 0
	for i := 1; i < len(edges); i++ {
		if edges[i]-edges[first] >= taskRows || i == len(edges)-1 {
			batches, first = append(batches, edges[first:i+1]), i
		}
	}
	return batches
}

// runSorter is one task's state for sorting runs of entries.
type runSorter struct {
	*problem
	entries, spare []uint64
	unsorted       []int32
	comparer       comparer
	seen           uint64 // keeps the compiler from dropping the loads that warm the cache
}

// sort puts a run of entries in their final order. They hold the normalised keys from a bit on, and tie before it.
func (s *runSorter) sort(start, end, offset int) error {
	entries := s.entries[:end]
	if err := s.sortAlone(entries[start:], s.spare[start:end]); err != nil {
		return err
	}

	for i := start + 1; s.steps != nil && i < end; i++ {
		s.steps[i] = s.step(entries[i-1], entries[i], offset)
	}

	offset += s.keyBits()
	if offset >= s.format.bits {
		s.writeRows(start, end)
		if len(s.format.rest) == 0 {
			return nil
		}
	}

	if offset < s.format.bits && len(s.normal) > cachedWords {
		s.warmTies(entries[start:], offset)
	}

	for start < end {
		next := start + 1
		for next < end && (entries[next]^entries[start])>>s.indexBits == 0 {
			next++
		}
		if err := s.breakTies(start, next, offset); err != nil {
			return err
		}
		start = next
	}
	return nil
}

// warmTies loads the next bits of the entries that tie with a neighbour. In a loop of their own the misses overlap.
func (s *runSorter) warmTies(entries []uint64, offset int) {
	entries = entries[:min(len(entries), cachedWords/8)]
	words, seen := s.format.words(), uint64(0)

	for i := 1; i < len(entries); i++ {
		var earlier, later int
		if (entries[i]^entries[i-1])>>s.indexBits == 0 {
			earlier, later = s.index(entries[i-1]), s.index(entries[i])
		}
		seen |= s.normal[earlier*words+offset>>6] | s.normal[later*words+offset>>6]
	}
	s.seen = seen
}

func (s *runSorter) breakTies(start, end, offset int) error {
	switch {
	case end-start == 1:
		s.writeRows(start, end)
		return nil
	case offset >= s.format.bits:
		ties := problem{
			rt: s.rt, account: s.account, table: s.table, keys: s.format.rest, rows: s.rows[start:end],
			tasks: 1, depth: s.depth + 1, groupKeys: s.groupKeys - (len(s.keys) - len(s.format.rest)),
		}
		if s.steps != nil {
			ties.steps = s.steps[start:end]
		}
		return ties.solve(&s.comparer)
	}

	for i, entry := range s.entries[start:end] {
		s.entries[start+i] = s.entry(s.index(entry), offset)
	}
	if end-start > vector.TileRows && s.rt.Err() != nil {
		return s.rt.Err()
	}
	return s.sort(start, end, offset)
}

func (s *runSorter) writeRows(start, end int) {
	rows := s.rows[start:end]
	for i, entry := range s.entries[start:end] {
		if rows[i] = int32(s.index(entry)); s.unsorted != nil {
			rows[i] = s.unsorted[rows[i]]
		}
	}
}
