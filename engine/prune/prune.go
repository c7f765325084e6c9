// Package prune tells a source which rows a condition is sure to drop, from the little that the source knows of them.
//
// A run of rows is known by the bounds of its columns, or by the list of values that one column takes. Every answer
// errs on the side of "may match": what the package cannot reason about is taken to be true for some row.
package prune

import (
	"fmt"
	"maps"
	"slices"

	"fuseline/engine/cancel"
	"fuseline/engine/plan"
	"fuseline/engine/source"
	"fuseline/engine/vector"
)

type filter struct {
	columns []int
	bounds  test // nil if bounds tell nothing
	values  map[int]*valueTest
}

// New returns the filter for a resolved condition over the columns of a request, or nil if it could rule nothing out.
// Once the flag is raised, it stops testing values.
func New(condition plan.Expr, columns []*plan.Column, flag *cancel.Flag) source.Filter {
	if condition == nil {
		return nil
	}

	c := compiler{positions: make(map[plan.ColumnID]int, len(columns)), used: map[int]bool{}}
	for i, column := range columns {
		c.positions[column.ID] = i
	}

	f := &filter{bounds: c.canBe(true, condition), values: map[int]*valueTest{}}
	for id, implied := range impliedByColumn(condition) {
		if i, ok := c.positions[id]; ok && !isRange(implied) {
			f.values[i], c.used[i] = newValueTest(implied, columns[i], flag), true
		}
	}

	if f.bounds == nil && len(f.values) == 0 {
		return nil
	}
	f.columns = slices.Sorted(maps.Keys(c.used))
	return f
}

func (f *filter) Columns() []int { return f.columns }

func (f *filter) MayMatch(bounds func(column int) source.Bounds) bool {
	return f.bounds == nil || f.bounds(bounds)
}

func (f *filter) MayMatchValues(column int, values *vector.Vector) bool {
	test := f.values[column]
	return test == nil || test.mayMatch(values)
}

// Footprint is what the readers of a table must have in common to read it together.
//
// One scan for several readers skips only the row groups that each of them rules out, and tests every reader's
// condition on all the others. Readers that prune on the same fields read no more of them together than apart. Those
// that prune on different ones might.
type Footprint struct {
	table  source.Table
	fields string
}

// FootprintOf returns the footprint of a scan under a condition, which may be nil.
func FootprintOf(scan *plan.Scan, condition plan.Expr) Footprint {
	if scan.Table.OneShot() {
		return Footprint{table: scan.Table}
	}
	filter := New(condition, scan.Columns, nil)
	if filter == nil {
		return Footprint{table: scan.Table}
	}

	var fields []int
	for _, column := range filter.Columns() {
		fields = append(fields, scan.Fields[column])
	}
	slices.Sort(fields)
	return Footprint{scan.Table, fmt.Sprint(fields)}
}
