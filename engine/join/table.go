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

// taskRows is the fewest build rows that are worth a task of their own.
const taskRows = 2 * store.MorselRows

// Table is the operator.Sink of the build side. Once it has finished, probes change nothing in it but its marks.
type Table struct {
	rt      operator.Runtime
	spec    Spec
	account *memory.Account
	buffer  *store.Buffer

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

// marks is what probes tell the remainder.
type marks struct {
	matched          []atomic.Uint32 // a bit for each build row
	anyRow, anyNulls atomic.Bool     // whether there was a probe row, and one whose key was NULL
}

func (m *marks) has(row int32) bool { return m.matched[row>>5].Load()>>(row&31)&1 != 0 }

// set marks a build row as matched, and reports whether it is the first to do so.
func (m *marks) set(row int32) bool {
	return !m.has(row) && m.matched[row>>5].Or(1<<(row&31))>>(row&31)&1 == 0
}

// NewTable returns an empty table.
func NewTable(rt operator.Runtime, spec Spec) *Table {
	account := rt.Budget().Open("hash join")
	return &Table{
		rt: rt, spec: spec, account: account, buffer: store.NewBufferIn(account, slices.Concat(spec.Keys, spec.Build)),
		hashMask: ^uint64(0), tileRows: vector.TileRows, taskRows: taskRows,
	}
}

// NewWriter implements operator.Sink.
func (t *Table) NewWriter() operator.Writer { return t.buffer.NewWriter() }

// Close implements operator.Sink.
func (t *Table) Close() { t.account.Close() }

// Rows returns the number of build rows, after Finish.
func (t *Table) Rows() int { return t.rows.Len() }

// Finish implements operator.Sink.
func (t *Table) Finish() (err error) {
	if err := t.buffer.Finish(); err != nil {
		return err
	}
	t.rows = t.buffer.Table()

	if t.spec.HasRemainder() {
		if t.marks.matched, err = memory.Make[atomic.Uint32](t.account, (t.Rows()+31)/32); err != nil {
			return err
		}
	}
	if err := t.measureKeys(); err != nil {
		return err
	}

	if t.packing = newPacking(t.ranges); t.packing != nil && suitsBitmap(t.packing.words, t.Rows()) {
		err = t.buildRankIndex()
	} else {
		err = t.buildHashIndex()
	}
	t.filters = t.newKeyFilters()
	return err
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
func (t *Table) matchesNull(key int) bool { return t.spec.isNullSafe(key) && t.rows.HasNulls(key) }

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
