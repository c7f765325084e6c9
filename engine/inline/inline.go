// Package inline holds the tables that a query spells out itself: range() and VALUES.
package inline

import (
	"sort"

	"fuseline/engine/source"
)

// morselRows keeps a morsel well above the cost of claiming one.
const morselRows = 128 << 10

// run is some consecutive rows of a table, by their numbers. A range can have up to 2^64 - 1 of them.
type run struct {
	first, end uint64
}

// take removes at most n rows from the front, and returns them.
func (r *run) take(n uint64) run {
	taken := run{r.first, r.first + min(n, r.end-r.first)}
	r.first = taken.end
	return taken
}

func (r run) len() int { return int(r.end - r.first) }

// scan cuts the partitions of a table into morsels.
type scan struct {
	partitions int
	rowsOf     func(partition int) run // each starts where the one before ends
	open       func(run) source.Reader

	next int // partition
	rest run // of the one before
}

func (s *scan) Next(source.Host) (source.Morsel, error) {
	if s.rest.first == s.rest.end {
		// A few rows may be cut into billions of partitions, so the empty ones are not visited.
		s.next += sort.Search(s.partitions-s.next, func(ahead int) bool { return s.rowsOf(s.next+ahead).end > s.rest.end })
		if s.next == s.partitions {
			return nil, nil
		}
		s.rest = s.rowsOf(s.next)
		s.next++
	}
	return &morsel{s.next - 1, s.rest.take(morselRows), s.open}, nil
}

func (s *scan) Close() {}

type morsel struct {
	partition int
	rows      run
	open      func(run) source.Reader
}

func (m *morsel) Partition() int                          { return m.partition }
func (m *morsel) Open(source.Host) (source.Reader, error) { return m.open(m.rows), nil }

// cursor walks a morsel a tile at a time.
type cursor struct {
	rest, tile run
}

func (c *cursor) Next(limit int) (int, error) {
	c.tile = c.rest.take(uint64(limit))
	return c.tile.len(), nil
}
