package parquet

import (
	"slices"

	"fuseline/engine/kernel"
	"fuseline/engine/vector"
)

// flatColumn reads a column that is not nested, so that each entry is a row and its level is one bit at most.
type flatColumn struct {
	*chunkReader

	nulls    vector.Bits
	narrowed *vector.Vector
}

func newFlatColumn(chunk *chunkReader) *flatColumn {
	c := &flatColumn{chunkReader: chunk}
	if chunk.out.Kind == vector.Int128 {
		c.narrowed = vector.New(chunk.out.Type)
	}
	return c
}

func (c *flatColumn) skip(rows int64) error {
	left, err := c.skipPages(rows)
	for left > 0 && err == nil {
		n := min(left, vector.TileRows)
		left -= n

		c.startTile()
		c.nulls = c.nulls.None(n)

		var values int
		if values, err = c.readLevels(0, n); err == nil {
			err = c.drop(values)
		}
	}
	return err
}

// readLevels reads the levels of n rows of the page, from a row of the tile on, and returns how many have values.
func (c *flatColumn) readLevels(row, n int) (int, error) {
	c.left -= n
	if c.leaf.maxDefinition == 0 {
		return n, nil
	}
	nulls, err := c.definitions.readZeros(c.nulls, row, n)
	return n - nulls, err
}

func (c *flatColumn) read(rows int, _ vector.Bits) (*vector.Vector, error) {
	c.startTile()
	c.nulls = c.nulls.None(rows)

	total := 0
	for row := 0; row < rows; {
		n, err := c.available(rows - row)
		if err != nil {
			return nil, err
		}
		values, err := c.readLevels(row, n)
		if err != nil {
			return nil, err
		}

		if values == rows && c.values != nil {
			return c.readWhole(rows)
		}
		if err := c.take(values); err != nil {
			return nil, err
		}
		row, total = row+n, total+values
	}
	return c.finish(rows, total), nil
}

// readWhole reads a tile that lies in one page and has no NULLs, and so may be a view of the page.
func (c *flatColumn) readWhole(rows int) (*vector.Vector, error) {
	values, err := c.values.next(rows, &c.tile)
	if err == nil {
		err = c.conversion.set(c.out, values)
	}
	if err != nil {
		return nil, err
	}
	return narrow(c.out, c.narrowed), nil
}

// finish puts the values that were taken in their rows.
func (c *flatColumn) finish(rows, values int) *vector.Vector {
	v := c.out
	switch {
	case values == 0:
		v.ResetNull()
		return v
	case len(c.pending) == values:
		c.pending = slices.Grow(c.pending, rows-values)[:rows]
		kernel.Spread(c.pending, values, c.nulls)
		v.ResetCoded(c.narrowDict, 0)
		v.Codes, v.Len = c.pending, rows
	default:
		c.lookUpPending()
		v = narrow(v, c.narrowed)
		v.Grow(rows - values)
		layouts[v.Kind].spread(v, values, c.nulls)
	}

	if values < rows {
		v.Nulls = c.nulls
	}
	return v
}
