package store

import (
	"fuseline/engine/kernel"
	"fuseline/engine/memory"
	"fuseline/engine/vector"
)

const (
	chunkShift = 14
	chunkRows  = 1 << chunkShift
	chunkMask  = chunkRows - 1
)

// chunks is a list of values in pieces of chunkRows. Only the last may be shorter.
type chunks[T vector.Value] struct {
	pieces [][]T
	len    int
}

func (c *chunks[T]) at(row int32) T { return c.pieces[row>>chunkShift][row&chunkMask] }

// extend adds at least one and at most n values, as many as fit in one chunk, and returns them to be filled.
func (c *chunks[T]) extend(a *memory.Slabs, n int) ([]T, error) {
	used := c.len & chunkMask
	if used == 0 {
		c.pieces = append(c.pieces, nil)
	}
	last := &c.pieces[len(c.pieces)-1]
	n = min(n, chunkRows-used)

	if used+n > cap(*last) {
		// A first chunk starts small, since most tables are.
		larger, err := memory.Carve[T](a, min(max(used+n, 4*c.len), chunkRows))
		if err != nil {
			return nil, err
		}
		*last = larger[:copy(larger, *last)]
	}

	*last = (*last)[:used+n]
	c.len += n
	return (*last)[used:], nil
}

// fill adds n values, a chunk at a time: write gets those that start at the given one of the n.
func (c *chunks[T]) fill(a *memory.Slabs, n int, write func(out []T, first int)) error {
	for first := 0; first < n; {
		out, err := c.extend(a, n-first)
		if err != nil {
			return err
		}
		write(out, first)
		first += len(out)
	}
	return nil
}

func (c *chunks[T]) append(a *memory.Slabs, values []T) error {
	return c.fill(a, len(values), func(out []T, first int) { copy(out, values[first:]) })
}

// take moves the first n values of other to the end of c, whose last chunk is full.
func (c *chunks[T]) take(other *chunks[T], n int) {
	c.len += n
	for _, piece := range other.pieces {
		if n > 0 {
			c.pieces = append(c.pieces, piece[:min(n, len(piece))])
		}
		n -= len(piece)
	}
}

// view returns n values from start on, or false if they are not in one chunk.
func (c *chunks[T]) view(start, n int) ([]T, bool) {
	offset := start & chunkMask
	if n == 0 || offset+n > chunkRows {
		return nil, false
	}
	return c.pieces[start>>chunkShift][offset : offset+n], true
}

func (c *chunks[T]) copyTo(out []T, start int) {
	for len(out) > 0 {
		n := copy(out, c.pieces[start>>chunkShift][start&chunkMask:])
		out, start = out[n:], start+n
	}
}

// readAs sets out to a flat vector of the given kind that holds n values from start on.
func (c *chunks[T]) readAs(out *vector.Vector, kind vector.Kind, start, n int) {
	if values, ok := c.view(start, n); ok {
		vector.Borrow(out, values)
		return
	}
	out.ResetAs(kind, n)
	c.copyTo(vector.Values[T](out), start)
}

// gatherTo fills out with the given rows, and reports whether one was -1, for which it gives the value of row 0.
func (c *chunks[T]) gatherTo(out []T, rows []int32) (missing bool) {
	pieces := c.pieces
	if len(pieces) == 1 && kernel.Within(rows, 0, chunkRows) {
		kernel.Gather(out, pieces[0], rows)
		return false
	}

	var signs int32
	out = out[:len(rows)]
	for i, row := range rows {
		signs |= row
		row &^= row >> 31
		out[i] = pieces[row>>chunkShift][row&chunkMask]
	}
	return signs < 0
}
