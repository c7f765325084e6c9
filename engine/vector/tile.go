package vector

import "slices"

// TileRows is the usual number of rows in a tile, few enough to stay in cache from source to sink. Nothing may rely on
// it: a stage with a detour uses wider tiles, and tests use tiny ones.
const TileRows = 2048

// TileBytes is about the most that is made of one column at a time. Large values come in tiles of fewer live rows.
const TileBytes = 8 << 20

// Tile is a run of rows on its way through a stage. Whoever receives one only reads it.
type Tile struct {
	Len     int
	Live    Bits // the rows that have passed every filter so far; never nil
	Columns []*Vector
}

// Column returns one column. With it a tile can be a program's input, as a source's reader can.
func (t *Tile) Column(i int, _ Bits) (*Vector, error) { return t.Columns[i], nil }

// Fill makes t a tile of n rows, all live. t must own its mask.
func (t *Tile) Fill(n int) { t.Len, t.Live = n, t.Live.All(n) }

// Compactor moves the live rows of tiles together.
type Compactor struct {
	tile Tile
	rows []int32
}

// Suits reports whether a tile has the types of those that were compacted before it, as each must.
func (c *Compactor) Suits(in *Tile) bool {
	return slices.EqualFunc(c.tile.Columns, in.Columns, func(own, other *Vector) bool { return own.Type == other.Type })
}

// Compact returns a tile of just the live rows of in. It is good for as long as in is, or until the next call.
func (c *Compactor) Compact(in *Tile) *Tile {
	if in.Live.Count() == in.Len {
		return in
	}

	c.rows = in.Live.Select(c.rows)
	c.tile.Fill(len(c.rows))
	for i, column := range in.Columns {
		if i == len(c.tile.Columns) {
			c.tile.Columns = append(c.tile.Columns, New(column.Type))
		}
		c.tile.Columns[i].Gather(column, c.rows)
	}
	return &c.tile
}
