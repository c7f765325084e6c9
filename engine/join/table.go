package join

import (
	"iter"
	"slices"
	"sync/atomic"

	"fuseline/engine/memory"
	"fuseline/engine/operator"
	"fuseline/engine/store"
	"fuseline/engine/vector"
)

// owner is what errors call a join.
const owner = "hash join"

// mostIndexBytes is the most that an index and its groups take for each build row while they are made.
const mostIndexBytes = 60

// taskRows is the fewest build rows that are worth a task of their own.
const taskRows = 2 * store.MorselRows

// Table is the operator.Sink of the build side. Once it has finished, probes change nothing in it but its marks.
type Table struct {
	rt      operator.Runtime
	spec    Spec
	account *memory.Account
	shares  *store.Shares
	count   atomic.Int64 // of the build rows
	right   *rightSide

	isResident bool // it never spills
	spilled    atomic.Pointer[spilled]

	// What Finish makes.
	rows    *store.Table // the keys, then the payload
	ranges  []keyRange   // for each key
	packing *packing     // nil if the keys are hashed
	index   index
	groups  groups
	filters []*KeyFilter
	marks   marks

	// Tests lower these, to make hashes collide and to cut small inputs into many tiles and tasks.
	hashMask           uint64
	tileRows, taskRows int
}

// index numbers the distinct words of the build side.
type index interface {
	// find clears the rows of live whose word is unknown, and sets the numbers of the others. numbers may be nil.
	find(words []int64, live vector.Bits, numbers []int32, scratch *lookups)
}

// rightSide is what a NULL-aware join must know of the whole of its right side.
type rightSide struct {
	anyRow, anyNulls atomic.Bool // whether it has a row, and one whose key is NULL
}

// note is told of some rows of the right side.
func (r *rightSide) note(hasNulls bool) {
	r.anyRow.Store(true)
	if hasNulls {
		r.anyNulls.Store(true)
	}
}

// marks is what probes tell the remainder: a bit for each build row that has had a match.
type marks []atomic.Uint32

func (m marks) has(row int32) bool { return m[row>>5].Load()>>(row&31)&1 != 0 }

// set marks a build row as matched, and reports whether it is the first to do so.
func (m marks) set(row int32) bool {
	return !m.has(row) && m[row>>5].Or(1<<(row&31))>>(row&31)&1 == 0
}

// NewTable returns an empty table.
func NewTable(rt operator.Runtime, spec Spec) *Table {
	account := rt.Budget().Open(owner)
	return &Table{
		rt: rt, spec: spec, account: account, shares: &store.Shares{Account: account, Types: spec.typesOf(BuildSide)},
		right: &rightSide{}, hashMask: ^uint64(0), tileRows: vector.TileRows, taskRows: taskRows,
	}
}

// NewWriter implements operator.Sink.
func (t *Table) NewWriter() operator.Writer { return &builder{table: t, rows: t.shares.New()} }

// Close implements operator.Sink.
func (t *Table) Close() {
	t.account.Close()
	if s := t.spilled.Load(); s != nil {
		s.build.close()
		s.probes.close()
		s.replayed.close()
	}
}

// Rows returns the number of build rows, after Finish.
func (t *Table) Rows() int { return int(t.count.Load()) }

// Finish implements operator.Sink.
func (t *Table) Finish() (err error) {
	if t.IsSpilled() {
		return t.finishOnDisk()
	}
	if t.rows, err = t.shares.Merge(); err != nil {
		return err
	}
	if t.spec.NullAware && !t.spec.BuildLeft && t.Rows() > 0 {
		t.right.note(t.rows.HasNulls(0))
	}
	if err := t.measureKeys(); err != nil {
		return err
	}

	t.packing = newPacking(t.ranges)
	isDense := t.packing != nil && suitsBitmap(t.packing.words, t.Rows())
	if !t.isResident && t.Rows() > 0 && !t.account.Fits(t.indexBytes(isDense)) {
		return t.finishOnDisk()
	}

	if t.spec.HasRemainder() {
		if t.marks, err = memory.Make[atomic.Uint32](t.account, (t.Rows()+31)/32); err != nil {
			return err
		}
	}
	if isDense {
		err = t.buildRankIndex()
	} else {
		err = t.buildHashIndex()
	}
	t.filters = t.newKeyFilters()
	return err
}

// indexBytes returns about what the index and the groups will take. The share that an account may have leaves room for
// what is needed only while they are made.
func (t *Table) indexBytes(isDense bool) int64 {
	const groupBytes, slotBytes = 8, 2 * 16

	rows := int64(t.Rows())
	switch {
	case !isDense:
		return (slotBytes + groupBytes) * rows
	case t.spec.needsBuildRows():
		return int64(t.packing.words.span()/8*3/2) + groupBytes*rows
	default:
		return int64(t.packing.words.span() / 8)
	}
}

// tasks returns how many tasks should share a pass over the build rows.
func (t *Table) tasks() int { return max(1, min(t.rt.Threads(), t.Rows()/t.taskRows)) }

func (t *Table) parallel(tasks int, run func(task int) error) error {
	if tasks == 1 {
		return run(0)
	}
	return t.rt.Parallel(tasks, run)
}

// keyTiles yields one task's share of the build side's keys, each tile with the number of its first row. The live rows
// are those that can match. It ends early if the run is canceled.
func (t *Table) keyTiles(task, tasks int) iter.Seq2[int, *vector.Tile] {
	return func(yield func(int, *vector.Tile) bool) {
		tile := &vector.Tile{Columns: t.newKeyVectors()}
		tiles := (t.Rows() + vector.TileRows - 1) / vector.TileRows

		for i := tiles * task / tasks; i < tiles*(task+1)/tasks && t.rt.Err() == nil; i++ {
			first := i * vector.TileRows
			tile.Fill(min(vector.TileRows, t.Rows()-first))
			for key, column := range tile.Columns {
				t.rows.Read(column, key, first, tile.Len)
			}

			t.dropNullKeys(tile.Live, tile.Columns)
			if !yield(first, tile) {
				return
			}
		}
	}
}

func (t *Table) newKeyVectors() []*vector.Vector {
	columns := make([]*vector.Vector, len(t.spec.Keys))
	for key, keyType := range t.spec.Keys {
		columns[key] = vector.New(keyType)
	}
	return columns
}

// matchesNull reports whether a NULL in a key can find a build row.
func (t *Table) matchesNull(key int) bool {
	return t.spec.isNullSafe(key) && (t.IsSpilled() || t.rows.HasNulls(key))
}

func (t *Table) dropNullKeys(live vector.Bits, keys []*vector.Vector) {
	for key, column := range keys {
		if column.Nulls != nil && !t.matchesNull(key) {
			column.Present(live, live)
		}
	}
}

func sized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
