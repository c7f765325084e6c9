package join

import (
	"fuseline/engine/kernel"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// sifting is the step of a semi, anti or existence join whose left side is the probe side. It gives the probe tile
// itself, with fewer live rows or with a mark.
type sifting struct {
	probe
	matched, unknown vector.Bits
	searches         []search
	mark             *vector.Vector
}

// search is a probe row that has had no match yet, and the positions of its untested candidates.
type search struct {
	row, next, end int32
}

// Push implements operator.Step.
func (s *sifting) Push(in *vector.Tile) { s.lookUp(in, s.table.spec.needsBuildRows()) }

// Next implements operator.Step.
func (s *sifting) Next() (*vector.Tile, error) {
	if s.done {
		return nil, s.err
	}
	s.done = true

	n := s.in.Len
	decided := s.findMatches()
	s.findUnknown()

	live := append(s.pairs.live[:0], s.in.Live...)
	switch s.table.spec.Kind {
	case plan.Semi:
		copy(live, s.matched)
	case plan.Anti:
		live.AndNot(live, s.matched)
		live.AndNot(live, s.unknown)
	default:
		s.setMark()
	}
	live.ClearFrom(decided)

	s.pairs = pairs{len: n, live: live}
	if !live.Any() {
		return nil, s.err
	}
	if s.mark == nil && isSparse(live, n) {
		s.probeRows = live.Select(s.probeRows)
		s.pairs = pairs{len: len(s.probeRows), live: live.All(len(s.probeRows)), probeRows: s.probeRows}
	}
	return s.output.assemble(s.in, &s.pairs, s.mark), nil
}

// findMatches sets matched, and returns the first row for which a failure has left that open.
func (s *sifting) findMatches() int {
	if s.condition == nil {
		s.matched = append(s.matched[:0], s.found...)
		return s.in.Len
	}

	s.matched, s.searches = s.matched.None(s.in.Len), s.searches[:0]
	for row := range s.found.Rows() {
		start, end := int32(0), int32(1)
		if s.table.spec.needsBuildRows() {
			start, end = s.table.groups.positions(s.numbers[row])
		}
		s.searches = append(s.searches, search{int32(row), start, end})
	}

	// One match is enough, so each round tests only the next few candidates of a row, twice as many as the last did.
	for share := 1; len(s.searches) > 0; share = min(2*share, s.capacity/max(len(s.searches), 1)) {
		if s.err = s.searchRound(int32(share)); s.err != nil {
			return int(s.searches[0].row)
		}
	}
	return s.in.Len
}

func (s *sifting) searchRound(share int32) error {
	if err := s.table.rt.Err(); err != nil {
		return err
	}

	s.reservePairs(int(share) * len(s.searches))
	n := 0
	for _, search := range s.searches {
		for position := search.next; position < min(search.next+share, search.end); position++ {
			s.probeRows[n], s.buildRows[n] = search.row, s.table.groups.row(position)
			n++
		}
	}
	s.takePairs(n)

	err := s.test()
	for pair := range s.pairs.live.Rows() {
		s.matched.Set(int(s.probeRows[pair]))
	}

	// A failure counts only once no match comes before it: it may be in a candidate that Spark would never test.
	if err != nil {
		if !s.pairs.live.Any() {
			return err
		}
		share = 0
	}

	n = 0
	for _, search := range s.searches {
		search.next += share
		s.searches[n] = search
		n += oneIf(search.next < search.end) &^ oneIf(s.matched.Has(int(search.row)))
	}
	s.searches = s.searches[:n]
	return nil
}

// findUnknown sets unknown to the rows for which IN is NULL.
func (s *sifting) findUnknown() {
	t := s.table
	s.unknown = s.unknown.None(s.in.Len)

	switch {
	case !t.spec.NullAware || !t.right.anyRow.Load():
	case t.right.anyNulls.Load():
		s.unknown.AndNot(s.in.Live, s.matched)
	default:
		s.in.Columns[0].Present(s.unknown, s.in.Live)
		s.unknown.AndNot(s.in.Live, s.unknown)
	}
}

func (s *sifting) setMark() {
	if s.mark == nil {
		s.mark = vector.New(types.Boolean)
	}

	s.mark.Reset(s.in.Len)
	kernel.BitsToBools(vector.Values[bool](s.mark), s.matched)
	if s.unknown.Any() {
		s.mark.AddNulls(s.unknown)
	}
}
