package block

import (
	"encoding/binary"
	"math"
	"slices"

	"fuseline/engine/checked"
	"fuseline/engine/decimal"
	"fuseline/engine/errs"
	"fuseline/engine/kernel"
	"fuseline/engine/vector"
)

// Encoder makes blocks. It holds only scratch memory, so the zero one is ready, and serves tiles of any types.
type Encoder struct {
	compactor vector.Compactor
	present   vector.Bits
	numbers   []int64 // the narrow values of a decimal
	lengths   []int32

	codes, used []int32 // a column's codes in the block, and what each stands for in its dictionary
	renumbered  []int32 // for each value of that dictionary, 1 more than its code in the block; all 0 between columns
	texts       []string
}

// Append appends the live rows of a tile, at most MaxRows, as one block.
func (e *Encoder) Append(out []byte, tile *vector.Tile) ([]byte, error) {
	if tile.Live.Count() < tile.Len {
		tile = e.compact(tile)
	}

	start := len(out)
	out = binary.LittleEndian.AppendUint32(out, uint32(tile.Len))
	out = append(out, make([]byte, countBytes*len(tile.Columns))...)
	for i, column := range tile.Columns {
		out = e.column(out, column, tile.Len, nil, true)
		binary.LittleEndian.PutUint32(out[start+countBytes*(i+1):], uint32(len(out)-start))
	}

	size := len(out) - start
	if tile.Len > MaxRows || size > math.MaxInt32-2*wordBytes {
		return out[:start], errs.LimitExceeded.New("A block holds at most %d rows and 2 GiB, not %d rows of %d bytes in all.",
			MaxRows, tile.Len, size)
	}
	return append(out, make([]byte, wordBytes+-size&(wordBytes-1))...), nil
}

// compact keeps its vectors from one tile to the next, for as long as the types stay the same.
func (e *Encoder) compact(tile *vector.Tile) *vector.Tile {
	if !e.compactor.Suits(tile) {
		e.compactor = vector.Compactor{}
	}
	return e.compactor.Compact(tile)
}

// column appends n rows. Those in hidden lie under a NULL struct: they hold garbage, and become NULL.
func (e *Encoder) column(out []byte, v *vector.Vector, n int, hidden vector.Bits, outermost bool) []byte {
	nulls := nullsOf(v, n, hidden)
	flags := len(out)
	out = append(out, 0)
	if nulls != nil {
		out[flags] |= hasNulls
		out = append(out, checked.Bytes(nulls)[:(n+7)/8]...)
	}

	if outermost && v.Form == vector.Coded && v.Kind == vector.String && e.renumber(v, nulls) {
		out[flags] |= isCoded
		out = e.strings(binary.LittleEndian.AppendUint32(out, uint32(len(e.texts))), e.texts, nil)
		return appendIntegers(out, e.codes, 0, uint64(len(e.texts)))
	}

	switch v = v.Flat(n); v.Kind {
	case vector.Int16:
		return integers(e, out, vector.Values[int16](v)[:n], nulls)
	case vector.Int32:
		return integers(e, out, vector.Values[int32](v)[:n], nulls)
	case vector.Int64:
		out[flags] |= isNarrow
		return integers(e, out, vector.Values[int64](v)[:n], nulls)
	case vector.Int128:
		if e.numbers = sized(e.numbers, n); kernel.Narrow(e.numbers, vector.Values[decimal.Int128](v)[:n]) {
			out[flags] |= isNarrow
			return integers(e, out, e.numbers, nulls)
		}
	case vector.String:
		return e.strings(out, vector.Values[string](v)[:n], nulls)
	case vector.List:
		return e.lists(out, v, n, nulls)
	case vector.Struct:
		for _, field := range v.Children {
			out = e.column(out, field, n, nulls, false)
		}
		return out
	}

	out = append(out, v.Bytes()[:n*v.Kind.Width()]...)
	clearNulls(out, n, v.Kind.Width(), nulls)
	return out
}

// nullsOf returns nil if no row is NULL or hidden.
func nullsOf(v *vector.Vector, n int, hidden vector.Bits) vector.Bits {
	switch {
	case n == 0:
		return nil
	case v.IsConstNull():
		return vector.Bits(nil).All(n)
	case v.Form == vector.Const || !v.Nulls.Any():
		return hidden
	case hidden == nil:
		return v.Nulls[:vector.Words(n)]
	}

	both := vector.Bits(nil).Sized(n)
	both.Or(v.Nulls, hidden)
	return both
}

// clearNulls zeroes the garbage among the last n values of out, so that equal rows make equal blocks.
func clearNulls(out []byte, n, width int, nulls vector.Bits) {
	values := out[len(out)-n*width:]
	for row := range nulls.Rows() {
		clear(values[row*width:][:width])
	}
}

func integers[T int16 | int32 | int64](e *Encoder, out []byte, values []T, nulls vector.Bits) []byte {
	if e.present = e.present.All(len(values)); nulls != nil {
		e.present.AndNot(e.present, nulls)
	}
	least, most, found := kernel.MinMax(values, e.present)
	if !found {
		least, most = 0, 0
	}

	start := len(out)
	out = appendIntegers(out, values, least, uint64(most)-uint64(least))
	clearNulls(out, len(values), int(out[start]), nulls)
	return out
}

func (e *Encoder) strings(out []byte, values []string, nulls vector.Bits) []byte {
	e.lengths = sized(e.lengths, len(values))
	for row, value := range values {
		e.lengths[row] = int32(len(value))
	}
	for row := range nulls.Rows() {
		e.lengths[row] = 0
	}

	out = integers(e, out, e.lengths, nil)
	for row, length := range e.lengths {
		if length > 0 {
			out = append(out, values[row]...)
		}
	}
	return out
}

// renumber gives codes to the values that a coded column uses, and reports whether they repeat enough to keep codes.
func (e *Encoder) renumber(v *vector.Vector, nulls vector.Bits) bool {
	if len(e.renumbered) < v.Dict.Len {
		e.renumbered = make([]int32, 2*v.Dict.Len)
	}

	e.codes, e.used = sized(e.codes, v.Len), e.used[:0]
	for row, code := range v.Codes[:v.Len] {
		if nulls != nil && nulls.Has(row) {
			e.codes[row] = 0
			continue
		}
		if e.renumbered[code] == 0 {
			e.used = append(e.used, code)
			e.renumbered[code] = int32(len(e.used))
		}
		e.codes[row] = e.renumbered[code] - 1
	}

	e.texts = sized(e.texts, len(e.used))
	kernel.Gather(e.texts, vector.Values[string](v.Dict), e.used)
	for _, code := range e.used {
		e.renumbered[code] = 0
	}
	return len(e.used) > 0 && 2*len(e.used) <= v.Len
}

func (e *Encoder) lists(out []byte, v *vector.Vector, n int, nulls vector.Bits) []byte {
	var elements []int32
	e.lengths = sized(e.lengths, n)
	for row, span := range vector.Values[vector.Span](v)[:n] {
		if nulls != nil && nulls.Has(row) {
			span = vector.Span{}
		}
		e.lengths[row] = span.Len
		for element := span.Start; element < span.End(); element++ {
			elements = append(elements, element)
		}
	}

	out = integers(e, out, e.lengths, nil)
	for _, child := range v.Children {
		gathered := vector.New(child.Type)
		gathered.Gather(child, elements)
		out = e.column(out, gathered, len(elements), nil, false)
	}
	return out
}

func sized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
