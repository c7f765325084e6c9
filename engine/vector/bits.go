package vector

import (
	"iter"
	"math/bits"
	"slices"

	"fuseline/engine/kernel"
)

// Bits is a set of rows, a bit for each, lowest bit first as in Arrow. Bits past the last row are always clear.
//
// The methods that compute a set write it into the receiver, which may be one of the operands.
type Bits []uint64

// Words returns the length of the Bits for n rows.
func Words(n int) int { return (n + 63) >> 6 }

// Sized returns b with the length for n rows, reusing its memory where it can. The contents are undefined.
func (b Bits) Sized(n int) Bits { return slices.Grow(b[:0], Words(n))[:Words(n)] }

// None returns the empty set over n rows, in b's memory where it fits.
func (b Bits) None(n int) Bits {
	b = b.Sized(n)
	clear(b)
	return b
}

// All returns the set of all n rows, in b's memory where it fits.
func (b Bits) All(n int) Bits {
	b = b.Sized(n)
	for w := range b {
		b[w] = ^uint64(0)
	}
	b.ClearFrom(n)
	return b
}

// Has reports whether a row is in the set.
func (b Bits) Has(row int) bool { return b[row>>6]>>(row&63)&1 != 0 }

// Set adds a row.
func (b Bits) Set(row int) { b[row>>6] |= 1 << (row & 63) }

// Clear removes a row.
func (b Bits) Clear(row int) { b[row>>6] &^= 1 << (row & 63) }

// ClearFrom removes a row and all those after it.
func (b Bits) ClearFrom(row int) {
	if w := row >> 6; w < len(b) {
		b[w] &= 1<<(row&63) - 1
		clear(b[w+1:])
	}
}

// ClearBefore removes all the rows before one.
func (b Bits) ClearBefore(row int) {
	w := row >> 6
	if clear(b[:w]); w < len(b) {
		b[w] &^= 1<<(row&63) - 1
	}
}

// And sets b to the rows in both x and y.
func (b Bits) And(x, y Bits) {
	x, y = x[:len(b)], y[:len(b)]
	for w := range b {
		b[w] = x[w] & y[w]
	}
}

// AndNot sets b to the rows of x that are not in y.
func (b Bits) AndNot(x, y Bits) {
	x, y = x[:len(b)], y[:len(b)]
	for w := range b {
		b[w] = x[w] &^ y[w]
	}
}

// Or sets b to the rows in x or y.
func (b Bits) Or(x, y Bits) {
	x, y = x[:len(b)], y[:len(b)]
	for w := range b {
		b[w] = x[w] | y[w]
	}
}

// Count returns the number of rows in the set.
func (b Bits) Count() int { return kernel.Count(b) }

// First returns the lowest row in the set, or -1.
func (b Bits) First() int {
	for w, word := range b {
		if word != 0 {
			return w<<6 + bits.TrailingZeros64(word)
		}
	}
	return -1
}

// After returns the lowest row in the set that is higher than the given one, or 0.
func (b Bits) After(row int) int {
	row++
	for w, from := row>>6, row&63; w < len(b); w, from = w+1, 0 {
		if word := b[w] >> from; word != 0 {
			return w<<6 + from + bits.TrailingZeros64(word)
		}
	}
	return 0
}

// Any reports whether the set holds a row.
func (b Bits) Any() bool { return b.First() >= 0 }

// Rows yields the rows in order. The compiler inlines it, so it costs what the loop written out would.
func (b Bits) Rows() iter.Seq[int] {
	return func(yield func(int) bool) {
		for w, word := range b {
			for ; word != 0; word &= word - 1 {
				if !yield(w<<6 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// Select returns the rows as a selection vector, in the memory of rows where they fit.
func (b Bits) Select(rows []int32) []int32 {
	rows = grown(rows[:0], len(b)<<6)
	return rows[:kernel.Select(rows, b)]
}
