package join

import (
	"slices"

	"fuseline/engine/operator"
	"fuseline/engine/types"
)

// BuildsAlike reports whether a table that was built for one spec serves another, given the same rows.
func (s Spec) BuildsAlike(other Spec) bool {
	return s.Kind == other.Kind && s.BuildLeft == other.BuildLeft && s.NullAware == other.NullAware &&
		s.needsBuildRows() == other.needsBuildRows() && slices.Equal(s.NullSafe, other.NullSafe) &&
		slices.EqualFunc(slices.Concat(s.Keys, s.Build), slices.Concat(other.Keys, other.Build), (*types.Type).Equal)
}

// Reside keeps a table that has no rows yet from ever spilling, so that it can be lent.
func (t *Table) Reside() { t.isResident = true }

// Detach lets a finished table outlast the run that built it. It has no remainder, so probes change nothing in it.
func (t *Table) Detach() { t.rt = operator.Serial(t.rt.Budget()) }

// Lend returns a detached table as another run, and another join that builds alike, would have built it. Closing what
// it returns frees nothing.
func (t *Table) Lend(rt operator.Runtime, spec Spec) *Table {
	lent := &Table{
		rt: rt, spec: spec, account: rt.Budget().Open(owner), right: t.right, isResident: true,
		rows: t.rows, ranges: t.ranges, packing: t.packing, index: t.index, groups: t.groups, filters: t.filters,
		hashMask: t.hashMask, tileRows: t.tileRows, taskRows: t.taskRows,
	}
	lent.count.Store(t.count.Load())
	return lent
}
