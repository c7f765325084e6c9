// Package window adds to each row the functions of the rows around it.
//
// The rows are stored, and sorted by the partition keys and then the order keys. A row's position is its place in that
// order, and its peers are the rows of its partition that have the same order keys. A section is a run of whole
// partitions that is worth a task. A job computes one measure for one section, a tile at a time, into a table.
//
// Neither end of a frame ever moves back as the position moves on. So frames are found in one pass, and an aggregate
// over them takes a constant number of merges for each row, without ever taking a row out of a state.
//
// Rows that do not fit in memory are sorted on disk. The jobs of a section then run as it is read, and see its rows
// through a pager. Since they only ever move on, a few blocks serve a partition of any size.
package window

import (
	"slices"

	"fuseline/engine/errs"
	"fuseline/engine/memory"
	"fuseline/engine/operator"
	"fuseline/engine/plan"
	"fuseline/engine/sorting"
	"fuseline/engine/spill"
	"fuseline/engine/store"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// sectionsPerThread is about how many sections of a large input there are for each thread, so that all stay busy.
const sectionsPerThread = 8

// spansPerLimit keeps the states of a span, for every measure on every thread, to a small part of the memory limit.
const spansPerLimit = 1 << 14

// window is the operator.Breaker of a plan.Window.
type window struct {
	rt      operator.Runtime
	node    *plan.Window
	account *memory.Account
	shares  *store.Shares
	runs    *sorting.Runs
	file    *spill.File // of the shelf

	kept          []int // the columns of the input tiles that are stored
	passed        int   // how many of them are the node's input
	partitionKeys []sorting.Key
	orderKeys     []sorting.Key
	measures      []measure

	// What Finish makes.
	rows                        *store.Table
	order                       []int32     // the row at each position
	shelf                       store.Shelf // in place of those two, the rows by position
	partitionStarts, peerStarts vector.Bits // positions, and the one after the last
	sections                    []run
	results                     []*store.Table // for each section, those of all the measures; nil if they are not kept

	sectionRows int32 // the fewest rows in a section but the last
	spanRows    int32 // the most in a span of a slider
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
	w.spanRows = int32(rt.Budget().Portion(spansPerLimit, vector.TileRows, 1<<20))
	operands, stored := w.placeOperands()
	w.shares, w.file = &store.Shares{Account: w.account, Types: stored}, rt.Folder().NewFile("window")

	for i := range node.PartitionBy {
		w.partitionKeys = appendKey(w.partitionKeys, operands[&node.PartitionBy[i]], plan.SortKey{NullsFirst: true})
	}
	for i, key := range node.OrderBy {
		w.orderKeys = appendKey(w.orderKeys, operands[&node.OrderBy[i].Expr], key)
	}
	w.runs = sorting.NewRuns(rt, "window", stored, slices.Concat(w.partitionKeys, w.orderKeys))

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

func (w *window) NewWriter() operator.Writer { return &writer{window: w, rows: w.shares.New()} }

type writer struct {
	window *window
	rows   *store.Table
	tile   vector.Tile
}

func (w *writer) Write(in *vector.Tile) error {
	w.tile = vector.Tile{Len: in.Len, Live: in.Live, Columns: w.tile.Columns[:0]}
	for _, column := range w.window.kept {
		w.tile.Columns = append(w.tile.Columns, in.Columns[column])
	}
	if err := w.rows.Append(&w.tile); err != nil || !w.window.runs.Crowds(w.rows) {
		return err
	}
	return w.Spill()
}

// Spill implements operator.Spiller.
func (w *writer) Spill() error { return w.window.runs.Add(w.rows, store.MaxRows) }

func (w *window) Finish() (err error) {
	for _, m := range w.measures {
		if m.Distinct || m.Filter != nil {
			return errs.UnsupportedFeature.New("`%s` cannot have DISTINCT or FILTER in a window.", m.Call.Name)
		}
	}

	if err := w.runs.AddAll(w.shares, store.MaxRows); err != nil {
		return err
	}
	if w.runs.Len() > 0 {
		return w.sortOnDisk()
	}

	if w.rows, err = w.shares.Merge(); err != nil {
		return err
	}
	if err := w.sort(); err != nil {
		return err
	}
	if !w.account.Fits(w.resultBytes()) {
		w.cutSections(len(w.order), w.sectionRows)
		return nil
	}
	w.cutSections(len(w.order), max(w.sectionRows, int32(len(w.order)/(sectionsPerThread*w.rt.Threads()))))

	w.results = make([]*store.Table, len(w.sections)*len(w.measures))
	return w.parallel(len(w.results), func(i int) (err error) {
		w.results[i], err = w.compute(&w.measures[i%len(w.measures)], w.sections[i/len(w.measures)])
		return err
	})
}

// resultBytes returns about what the results of all the rows would take. That of arrays and maps cannot be told, and
// may be the square of the input's, so they count as long ones.
func (w *window) resultBytes() (bytes int64) {
	const longValue = 1 << 10

	for _, m := range w.measures {
		switch kind := vector.KindOf(m.Call.T); {
		case kind.IsFixed():
			bytes += int64(kind.Width() * len(w.order))
		case kind == vector.String:
			bytes += int64(w.rows.Bytes())
		default:
			bytes += int64(w.rows.Bytes() + longValue*len(w.order))
		}
	}
	return bytes
}

// parallel runs tasks, on this thread alone if there are few rows.
func (w *window) parallel(n int, task func(i int) error) error {
	if len(w.order) > vector.TileRows {
		return w.rt.Parallel(n, task)
	}
	return operator.OneThread(w.rt).Parallel(n, task)
}

func (w *window) Close() {
	w.account.Close()
	w.runs.Close()
	w.file.Close()
}
