package inline

import (
	"fmt"
	"math"
	"math/bits"
	"sync"

	"fuseline/engine/plan"
	"fuseline/engine/source"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// Range is the table of a plan.Range.
type Range struct {
	start, step int64
	rows        uint64
	slices      int
}

// NewRange returns the table of a range, whose step is not zero.
func NewRange(node *plan.Range) *Range {
	r := &Range{start: node.Start, step: node.Step, slices: max(node.Slices, 1)}
	switch {
	case node.Step > 0 && node.End > node.Start:
		r.rows = (uint64(node.End-node.Start)-1)/uint64(node.Step) + 1
	case node.Step < 0 && node.End < node.Start:
		r.rows = (uint64(node.Start-node.End)-1)/uint64(-node.Step) + 1
	}
	return r
}

func (r *Range) String() string {
	return fmt.Sprintf("range of %d from %d by %d", r.rows, r.start, r.step)
}

func (r *Range) Schema() []types.Field { return []types.Field{{Name: "id", Type: types.BigInt}} }
func (r *Range) Partitions() int       { return r.slices }
func (r *Range) OneShot() bool         { return false }

func (r *Range) Stats() source.Stats {
	rows := int64(min(r.rows, math.MaxInt64))
	first, last := r.start, r.at(max(r.rows, 1)-1)
	bounds := source.Bounds{Min: min(first, last), Max: max(first, last), NoNulls: true}
	return source.Stats{Rows: rows, Columns: []source.ColumnStats{{Bounds: bounds, Distinct: rows}}}
}

func (r *Range) Scan(source.Request) (source.Scan, error) {
	return &scan{
		partitions: r.slices,
		rowsOf:     func(slice int) run { return run{r.startOf(slice), r.startOf(slice + 1)} },
		open: func(rows run) source.Reader {
			return &rangeReader{cursor{rest: rows}, r, idVectors.Get().(*vector.Vector)}
		},
	}, nil
}

// startOf returns the first row of a slice, as Spark cuts them: slice × rows / slices, without overflow.
func (r *Range) startOf(slice int) uint64 {
	hi, lo := bits.Mul64(uint64(slice), r.rows)
	row, _ := bits.Div64(hi, lo, uint64(r.slices))
	return row
}

func (r *Range) at(row uint64) int64 { return r.start + int64(row)*r.step }

var idVectors = sync.Pool{New: func() any { return vector.New(types.BigInt) }}

type rangeReader struct {
	cursor
	table *Range
	ids   *vector.Vector
}

func (r *rangeReader) Column(int, vector.Bits) (*vector.Vector, error) {
	r.ids.Reset(r.tile.len())
	ids := vector.Values[int64](r.ids)

	id, step := r.table.at(r.tile.first), r.table.step
	for row := range ids {
		ids[row] = id
		id += step
	}
	return r.ids, nil
}

func (r *rangeReader) Close() { idVectors.Put(r.ids) }
