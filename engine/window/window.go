// Package window adds to each row the functions of the rows around it.
//
// The rows are stored, and sorted by the partition keys and then the order keys. A row's position is its place in that
// order, and its peers are the rows of its partition that have the same order keys. A section is a run of whole
// partitions that is worth a task. A job computes one measure for one section, a tile at a time, into a table.
//
// Neither end of a frame ever moves back as the position moves on. So frames are found in one pass, and an aggregate
// over them takes a constant number of merges for each row, without ever taking a row out of a state.
package window

import (
	"fuseline/engine/errs"
	"fuseline/engine/memory"
	"fuseline/engine/operator"
	"fuseline/engine/plan"
	"fuseline/engine/sorting"
	"fuseline/engine/store"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// sectionsPerThread is about how many sections of a large input there are for each thread, so that all stay busy.
const sectionsPerThread = 8

// window is the operator.Breaker of a plan.Window.
type window struct {
	rt      operator.Runtime
	node    *plan.Window
	account *memory.Account
	buffer  *store.Buffer

	kept          []int // the columns of the input tiles that are stored
	passed        int   // how many of them are the node's input
	partitionKeys []sorting.Key
	orderKeys     []sorting.Key
	measures      []measure

	// What Finish makes.
	rows                        *store.Table
	order                       []int32     // the row at each position
	partitionStarts, peerStarts vector.Bits // positions, and the one after the last
	sections                    []run
	results                     []*store.Table // for each section, those of all the measures

	sectionRows int32 // the fewest rows in a section but the last
}

// measure is a plan.WindowMeasure, and where its operands are.
type measure struct {
	*plan.WindowMeasure
	args       []operand
	start, end operand // the order key at the ends of a RANGE frame
	orderKey   operand
}

// operand is a stored column, or a constant.
type operand struct {
	column   int
	constant *plan.Literal
}

func (o operand) isNull() bool { return o.constant != nil && o.constant.Value == nil }

// New returns the operator of a resolved node. Its tiles hold the node's input and then a column for each of its
// expressions. Its result is the node's output, in the order of the partition keys and then the order keys.
func New(rt operator.Runtime, node *plan.Window) operator.Breaker {
	w := &window{rt: rt, node: node, account: rt.Budget().Open("window"), sectionRows: 2 * store.MorselRows}
	operands, stored := w.placeOperands()
	w.buffer = store.NewBufferIn(w.account, stored)

	for i := range node.PartitionBy {
		w.partitionKeys = appendKey(w.partitionKeys, operands[&node.PartitionBy[i]], plan.SortKey{NullsFirst: true})
	}
	for i, key := range node.OrderBy {
		w.orderKeys = appendKey(w.orderKeys, operands[&node.OrderBy[i].Expr], key)
	}

	for i := range node.Measures {
		planned := &node.Measures[i]
		m := measure{WindowMeasure: planned}
		m.start, m.end = operands[&planned.Frame.Start.At], operands[&planned.Frame.End.At]
		for arg := range planned.Call.Args {
			m.args = append(m.args, operands[&planned.Call.Args[arg]])
		}
		if len(node.OrderBy) > 0 {
			m.orderKey = operands[&node.OrderBy[0].Expr]
		}
		w.measures = append(w.measures, m)
	}
	return w
}

// placeOperands decides which columns to store: no constant, and no column of the input twice.
func (w *window) placeOperands() (operands map[*plan.Expr]operand, stored []*types.Type) {
	input := w.node.Input.Output()
	w.passed, w.kept, stored = len(input), store.FirstColumns(len(input)), plan.Types(input)

	columns := make(map[plan.ColumnID]operand, len(input))
	for i, column := range input {
		columns[column.ID] = operand{column: i}
	}

	operands = map[*plan.Expr]operand{}
	for i, slot := range w.node.Exprs() {
		var placed bool
		switch e := (*slot).(type) {
		case *plan.Literal:
			operands[slot], placed = operand{constant: e}, true
		case *plan.Column:
			operands[slot], placed = columns[e.ID]
		}

		if !placed {
			operands[slot] = operand{column: len(stored)}
			w.kept, stored = append(w.kept, len(input)+i), append(stored, (*slot).Type())
		}
	}
	return operands, stored
}

func appendKey(keys []sorting.Key, key operand, order plan.SortKey) []sorting.Key {
	if key.constant != nil {
		return keys
	}
	return append(keys, sorting.Key{Column: key.column, Descending: order.Descending, NullsFirst: order.NullsFirst})
}

func (w *window) NewWriter() operator.Writer { return &writer{kept: w.kept, rows: w.buffer.NewShare()} }

type writer struct {
	kept []int
	rows *store.Table
	tile vector.Tile
}

func (w *writer) Write(in *vector.Tile) error {
	w.tile = vector.Tile{Len: in.Len, Live: in.Live, Columns: w.tile.Columns[:0]}
	for _, column := range w.kept {
		w.tile.Columns = append(w.tile.Columns, in.Columns[column])
	}
	return w.rows.Append(&w.tile)
}

func (w *window) Finish() (err error) {
	for _, m := range w.measures {
		if m.Distinct || m.Filter != nil {
			return errs.UnsupportedFeature.New("`%s` cannot have DISTINCT or FILTER in a window.", m.Call.Name)
		}
	}

	if err := w.buffer.Finish(); err != nil {
		return err
	}
	w.rows = w.buffer.Table()

	if err := w.sort(); err != nil {
		return err
	}
	w.cutSections(max(w.sectionRows, int32(len(w.order)/(sectionsPerThread*w.rt.Threads()))))

	w.results = make([]*store.Table, len(w.sections)*len(w.measures))
	return w.parallel(len(w.results), func(i int) (err error) {
		w.results[i], err = w.compute(&w.measures[i%len(w.measures)], w.sections[i/len(w.measures)])
		return err
	})
}

// parallel runs tasks, on this thread alone if there are few rows.
func (w *window) parallel(n int, task func(i int) error) error {
	if len(w.order) > vector.TileRows {
		return w.rt.Parallel(n, task)
	}
	return operator.Serial(w.rt.Budget()).Parallel(n, task)
}

func (w *window) Close() { w.account.Close() }
