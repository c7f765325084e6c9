// Package memory counts and provides the large buffers of a query.
//
// They are mapped outside the Go heap: the collector never scans them, they can have huge pages, and freeing one does
// not wait for a collection. So they must hold no Go pointers.
package memory

import (
	"sync/atomic"

	"fuseline/engine/errs"
)

// Budget is the memory that all the queries of a connection may hold at once. It is safe for concurrent use.
type Budget struct {
	limit      int64
	used, peak atomic.Int64
}

// NewBudget returns a budget of limit bytes. Zero means no limit.
func NewBudget(limit int64) *Budget { return &Budget{limit: limit} }

// Limit returns the most bytes that may be held, or 0 for any number.
func (b *Budget) Limit() int64 { return b.limit }

// Used returns the bytes held now.
func (b *Budget) Used() int64 { return b.used.Load() }

// Peak returns the most bytes ever held.
func (b *Budget) Peak() int64 { return b.peak.Load() }

func (b *Budget) reserve(size int64, owner string) error {
	used := b.used.Add(size)
	if b.limit > 0 && used > b.limit {
		b.used.Add(-size)
		return errs.OutOfMemory.New("The %s needs %d more bytes, but %d of the %d that memory_limit allows are in use.",
			owner, size, used-size, b.limit)
	}

	for peak := b.peak.Load(); used > peak && !b.peak.CompareAndSwap(peak, used); {
		peak = b.peak.Load()
	}
	return nil
}

// room returns how much may wait for reuse on this budget's behalf: a small share, so that a limit still means what it says.
func (b *Budget) room() int64 {
	if b.limit == 0 {
		return maxSpare
	}
	return b.limit / 8
}

func (b *Budget) release(size int64) { b.used.Add(-size) }
