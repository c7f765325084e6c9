package store

import (
	"fuseline/engine/decimal"
	"fuseline/engine/memory"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// layout stores the values of a column, and leaves its NULLs to the column.
type layout interface {
	// append adds the n rows of src, which is in any form and is the column's own vector.
	append(a *memory.Slabs, src *vector.Vector, n int) error

	// adopt moves the first n rows of other, a layout for the same type, to the end. The last chunk is full.
	adopt(a *memory.Slabs, other layout, n int) error

	read(out *vector.Vector, start, n int)

	// gather reports whether a row was -1. The layout is not empty.
	gather(out *vector.Vector, rows []int32) (missing bool)
}

// column is a layout and the rows of it that are NULL.
type column struct {
	t      *types.Type
	values layout
	nulls  vector.Bits // nil until there is one; from then on it has room for every row
	len    int
	staged *vector.Vector
}

// newColumn returns an empty column. Only an outermost one may pick a cheaper form or kind than its type's own.
func newColumn(t *types.Type, outermost bool) *column {
	c := &column{t: t}

	switch kind := vector.KindOf(t); kind {
	case vector.Bool:
		c.values = &fixed[bool]{kind: kind}
	case vector.Int8:
		c.values = &fixed[int8]{kind: kind}
	case vector.Int16:
		c.values = &fixed[int16]{kind: kind}
	case vector.Int32:
		c.values = &fixed[int32]{kind: kind}
	case vector.Int64:
		c.values = &fixed[int64]{kind: kind}
	case vector.Float32:
		c.values = &fixed[float32]{kind: kind}
	case vector.Float64:
		c.values = &fixed[float64]{kind: kind}
	case vector.Int128:
		c.values = &decimals{
			narrow: fixed[int64]{kind: vector.Int64}, wide: fixed[decimal.Int128]{kind: kind}, isWide: !outermost,
		}
	case vector.String:
		c.values = &text{views: fixed[string]{kind: kind}, isFlat: !outermost}
	case vector.List:
		c.values = &lists{children: newChildren(t)}
	case vector.Struct:
		c.values = structs(newChildren(t))
	}
	return c
}

// staging returns the vector in which the caller puts the rows for appendStaged.
func (c *column) staging() *vector.Vector {
	if c.staged == nil {
		c.staged = vector.New(c.t)
	}
	return c.staged
}

func (c *column) appendStaged(a *memory.Slabs, n int) error {
	src := c.staged
	hasNulls := src.Nulls.Any()
	if !hasNulls {
		src.Nulls = nil
	}

	if err := c.reserveNulls(a, c.len+n, hasNulls); err != nil {
		return err
	}
	if src.IsConstNull() {
		for row := range n {
			c.nulls.Set(c.len + row)
		}
	} else if hasNulls {
		placeBits(c.nulls, c.len, src.Nulls, n)
	}

	c.len += n
	return c.values.append(a, src, n)
}

func (c *column) adopt(a *memory.Slabs, other *column, n int) error {
	if n == 0 {
		return nil
	}

	if err := c.reserveNulls(a, c.len+n, other.nulls != nil); err != nil {
		return err
	}
	if other.nulls != nil {
		placeBits(c.nulls, c.len, other.nulls, n)
	}

	c.len += n
	return c.values.adopt(a, other.values, n)
}

// reserveNulls makes room for n rows in the set of NULLs, if there is one or one is needed.
func (c *column) reserveNulls(a *memory.Slabs, n int, needed bool) error {
	// With one word to spare, moving bits by the word never has to look for the end.
	words := vector.Words(n) + 1
	if words <= len(c.nulls) || c.nulls == nil && !needed {
		return nil
	}

	larger, err := memory.Carve[uint64](a, max(words, 2*len(c.nulls)))
	if err != nil {
		return err
	}
	copy(larger, c.nulls)
	c.nulls = larger
	return nil
}

// placeBits adds the first n rows of src to out, which is clear from row at on.
func placeBits(out vector.Bits, at int, src vector.Bits, n int) {
	out = out[at>>6:][:vector.Words(n)+1]
	shift := uint(at & 63)
	for w, word := range src[:vector.Words(n)] {
		out[w] |= word << shift
		out[w+1] = word >> (64 - shift)
	}
	out.ClearFrom(int(shift) + n)
}

func (c *column) read(out *vector.Vector, start, n int) {
	c.values.read(out, start, n)
	if c.nulls == nil || n == 0 {
		return
	}

	nulls, stored, shift := out.OwnNulls(), c.nulls[start>>6:], uint(start&63)
	for w := range nulls {
		nulls[w] = stored[w]>>shift | stored[w+1]<<(64-shift)
	}
	nulls.ClearFrom(n)
	if !nulls.Any() {
		out.Nulls = nil
	}
}

func (c *column) gather(out *vector.Vector, rows []int32) {
	if c.len == 0 || len(rows) == 0 {
		out.Reset(len(rows))
		out.OwnNulls().All(len(rows))
		return
	}

	missing := c.values.gather(out, rows)
	if c.nulls == nil && !missing {
		return
	}

	nulls := out.OwnNulls()
	for w := range nulls {
		nulls[w] = c.gatherNulls(rows[w<<6 : min(w<<6+64, len(rows))])
	}
	if !nulls.Any() {
		out.Nulls = nil
	}
}

// gatherNulls returns which of at most 64 rows are NULL or -1.
func (c *column) gatherNulls(rows []int32) (word uint64) {
	if stored := c.nulls; stored != nil {
		for i, row := range rows {
			sign := row >> 31
			row &^= sign
			word |= (stored[row>>6]>>(row&63) | uint64(sign)) & 1 << (i & 63)
		}
		return word
	}

	for i, row := range rows {
		word |= uint64(uint32(row)>>31) << (i & 63)
	}
	return word
}
