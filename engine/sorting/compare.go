package sorting

import (
	"cmp"
	"slices"

	"fuseline/engine/cancel"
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
	values  []*vector.Vector // for each piece of the rows, one for each key
	pairs   []indexedRow
}

// pieceRows is how many rows have their values gathered at once, between two looks at whether the run is canceled.
const pieceRows = 1 << 16

type indexedRow struct {
	index, row int32
}

func (c *comparer) sort(p *problem) error {
	if len(p.rows) < 2 {
		return nil
	}
	if err := c.gather(p); err != nil {
		return err
	}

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
	ofA, ofB := c.values[int(a.index/pieceRows)*len(keys):], c.values[int(b.index/pieceRows)*len(keys):]
	for i, key := range keys {
		if order := key.Compare(ofA[i], int(a.index%pieceRows), ofB[i], int(b.index%pieceRows)); order != 0 {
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

func (c *comparer) gather(p *problem) error {
	if c.columns == nil {
		c.columns = map[int]*vector.Vector{}
	}

	c.values, c.pairs = c.values[:0], slices.Grow(c.pairs[:0], len(p.rows))
	for piece := range slices.Chunk(p.rows, pieceRows) {
		if err := p.rt.Err(); err != nil {
			return err
		}

		for _, key := range p.keys {
			if c.columns[key.Column] == nil || len(c.pairs) > 0 {
				c.columns[key.Column] = vector.New(p.table.Type(key.Column))
			}
			p.table.Gather(c.columns[key.Column], key.Column, piece)
			c.values = append(c.values, c.columns[key.Column])
		}
		for _, row := range piece {
			c.pairs = append(c.pairs, indexedRow{int32(len(c.pairs)), row})
		}
	}
	return nil
}
