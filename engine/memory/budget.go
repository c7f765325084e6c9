// Package memory counts and provides the large buffers of a query.
//
// They are mapped outside the Go heap: the collector never scans them, they can have huge pages, and freeing one does
// not wait for a collection. So they must hold no Go pointers.
//
// Budgets form a tree: a connection's has a part for each run, and a run's a part for each stage. An operator draws on
// one through an Account. It keeps to the limit by asking, between tiles, whether it is crowded, and spilling if so.
// An allocation fails only once the limit is passed by the Overdraft, which happens only to what cannot spill.
package memory

import (
	"sync/atomic"

	"fuseline/engine/errs"
)

// Overdraft is how far a limit may be passed. It is the working memory that spilling needs, however low the limit is.
const Overdraft = 32 << 20

// Budget is the memory that some queries, or some operators of one, may hold at once. It is safe for concurrent use.
type Budget struct {
	whole      *Budget // what this is a part of, or nil
	limit      int64   // the lowest from here to the root, or 0
	loan       *loan   // of this budget or one above it, or nil
	limited    *Budget // the budget that the limit is set on
	used, peak atomic.Int64
}

// NewBudget returns a budget of limit bytes. Zero means no limit.
func NewBudget(limit int64) *Budget {
	b := &Budget{limit: limit}
	b.limited = b
	return b
}

// Part returns a budget that draws on b, and counts what goes through it.
func (b *Budget) Part() *Budget {
	return &Budget{whole: b, limit: b.limit, limited: b.limited, loan: b.loan}
}

// Whole returns the budget that b is a part of.
func (b *Budget) Whole() *Budget { return b.whole }

// Limit returns the limit in bytes, or zero if there is none.
func (b *Budget) Limit() int64 { return b.limit }

// Used returns the bytes held now.
func (b *Budget) Used() int64 { return b.used.Load() }

// Peak returns the most bytes ever held.
func (b *Budget) Peak() int64 { return b.peak.Load() }

// Portion returns one part in so many of the limit, but no less than least and no more than most. It sizes the buffers
// of which there is one for each worker.
func (b *Budget) Portion(parts, least, most int64) int64 {
	if b.limit == 0 {
		return most
	}
	return min(max(b.limit/parts, least), most)
}

// IsTight reports whether what is held leaves too little for another operator to start.
func (b *Budget) IsTight() bool { return !b.allows(0, b.limited.Used()/2, b.loan.used()/2) }

// allows reports whether there would be room once some bytes are freed and others taken: under the limit, and then in
// what the host lends.
func (b *Budget) allows(freed, taken, borrowed int64) bool {
	if b.limit > 0 && b.limited.Used()-freed+taken > b.limit {
		return false
	}
	return b.loan == nil || b.loan.cover(b.loan.used()-freed+borrowed)
}

func (b *Budget) reserve(size int64, owner string) error {
	for part := b; part != nil; part = part.whole {
		part.used.Add(size)
	}
	if err := b.check(size, owner); err != nil {
		b.release(size)
		return err
	}

	for part := b; part != nil; part = part.whole {
		used := part.Used()
		for peak := part.Peak(); used > peak && !part.peak.CompareAndSwap(peak, used); {
			peak = part.Peak()
		}
	}
	return nil
}

// Refuses is asked about every reservation, so that a test can put another in its place to make any of them fail.
var Refuses = func(*Budget) bool { return false }

// check returns an error if the last size bytes are more than can be had.
func (b *Budget) check(size int64, owner string) error {
	if used := b.limited.Used(); b.limit > 0 && used-Overdraft > b.limit || Refuses(b) {
		return errs.OutOfMemory.New(
			"The %s needs %d more bytes for what it cannot spill, but %d are in use and memory_limit is %d.",
			owner, size, used-size, b.limit)
	}
	if used := b.loan.used(); b.loan != nil && !b.loan.cover(used) && b.loan.isOverdrawn(used) {
		return errs.OutOfMemory.New(
			"The %s needs %d more bytes for what it cannot spill, but %d are in use and the host's memory manager grants %d.",
			owner, size, used-size, b.loan.granted.Load())
	}
	return nil
}

func (b *Budget) release(size int64) {
	for part := b; part != nil; part = part.whole {
		part.used.Add(-size)
	}
}

// room returns how much may wait for reuse on this budget's behalf: little, so that a limit still means what it says.
func (b *Budget) room() int64 {
	if b.loan != nil {
		return b.Portion(16, 0, maxSpareOnLoan)
	}
	return b.Portion(16, 0, maxSpare)
}
