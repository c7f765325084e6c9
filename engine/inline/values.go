package inline

import (
	"fmt"

	"fuseline/engine/plan"
	"fuseline/engine/source"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// Values is the table of a plan.Values whose rows are all literals.
type Values struct {
	node *plan.Values
}

// NewValues returns the table of some rows, or nil if one of them has yet to be computed.
func NewValues(node *plan.Values) *Values {
	for _, row := range node.Rows {
		for _, e := range row {
			if _, ok := e.(*plan.Literal); !ok {
				return nil
			}
		}
	}
	return &Values{node}
}

func (v *Values) String() string        { return fmt.Sprintf("%d rows of values", len(v.node.Rows)) }
func (v *Values) Schema() []types.Field { return plan.Schema(v.node.Columns) }
func (v *Values) Partitions() int       { return 1 }
func (v *Values) OneShot() bool         { return false }
func (v *Values) Stats() source.Stats   { return source.Stats{Rows: int64(len(v.node.Rows))} }

func (v *Values) Scan(request source.Request) (source.Scan, error) {
	return &scan{
		partitions: 1,
		rowsOf:     func(int) run { return run{0, uint64(len(v.node.Rows))} },
		open: func(rows run) source.Reader {
			return &valuesReader{cursor{rest: rows}, v.node, request.Fields, make([]*vector.Vector, len(request.Fields))}
		},
	}, nil
}

type valuesReader struct {
	cursor
	node    *plan.Values
	fields  []int
	columns []*vector.Vector
}

func (r *valuesReader) Column(i int, _ vector.Bits) (*vector.Vector, error) {
	field := r.fields[i]
	if r.columns[i] == nil {
		r.columns[i] = vector.New(r.node.Columns[field].T)
	}

	column := r.columns[i]
	column.Reset(r.tile.len())
	for row, values := range r.node.Rows[r.tile.first:r.tile.end] {
		column.Put(row, values[field].(*plan.Literal).Value)
	}
	return column, nil
}

func (r *valuesReader) Close() {}
