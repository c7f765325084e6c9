package sorting

import (
	"cmp"

	"fuseline/engine/cancel"
	"fuseline/engine/store"
	"fuseline/engine/vector"
)

// Compare orders a row of a against a row of b as the key does.
func (k Key) Compare(a *vector.Vector, i int, b *vector.Vector, j int) int {
	order := vector.Compare(a, i, b, j)

	reversed := k.Descending
	if a.IsNull(i) || b.IsNull(j) {
		reversed = !k.NullsFirst
	}
	if reversed {
		return -order
	}
	return order
}

// comparer sorts rows by comparing their values. It keeps its buffers from one short list to the next.
type comparer struct {
	columns map[int]*vector.Vector
	values  []*vector.Vector
	pairs   []indexedRow
}

type indexedRow struct {
	index, row int32
}

func (c *comparer) sort(p *problem) error {
	if len(p.rows) < 2 {
		return nil
	}
	c.gather(p.table, p.keys, p.rows)

	err := cancel.Sort(p.rt.Err, c.pairs, func(a, b indexedRow) int {
		order, _ := c.compare(p.keys, a, b)
		return cmp.Or(order, cmp.Compare(a.index, b.index))
	})
	if err != nil {
		return err
	}

	for i, pair := range c.pairs {
		p.rows[i] = pair.row
	}
	if p.steps != nil {
		c.findSteps(p)
	}
	return p.rt.Err()
}

// compare returns the order of two rows, and the first key in which they differ.
func (c *comparer) compare(keys []Key, a, b indexedRow) (order, differing int) {
	for i, key := range keys {
		if order := key.Compare(c.values[i], int(a.index), c.values[i], int(b.index)); order != 0 {
			return order, i
		}
	}
	return 0, len(keys)
}

func (c *comparer) findSteps(p *problem) {
	for i := 1; i < len(c.pairs) && p.rt.Err() == nil; i++ {
		if order, differing := c.compare(p.keys, c.pairs[i-1], c.pairs[i]); differing < p.groupKeys {
			p.steps[i] = NewGroup
		} else if order != 0 {
			p.steps[i] = NewKey
		}
	}
}

func (c *comparer) gather(table *store.Table, keys []Key, rows []int32) {
	if c.columns == nil {
		c.columns = map[int]*vector.Vector{}
	}

	c.values = c.values[:0]
	for _, key := range keys {
		column := c.columns[key.Column]
		if column == nil {
			column = vector.New(table.Type(key.Column))
			c.columns[key.Column] = column
		}
		table.Gather(column, key.Column, rows)
		c.values = append(c.values, column)
	}

	c.pairs = c.pairs[:0]
	for index, row := range rows {
		c.pairs = append(c.pairs, indexedRow{int32(index), row})
	}
}
