package block

import (
	"encoding/binary"
	"math"

	"fuseline/engine/checked"
	"fuseline/engine/decimal"
	"fuseline/engine/kernel"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// Decoder reads blocks of the same types, one after another, and each a tile and a column at a time as a
// source.Reader does. It trusts nothing in them: a damaged one is an error, or wrong values, but is never read past.
type Decoder struct {
	types   []*types.Type
	columns []decodedColumn

	block      []byte
	rows       int
	start, len int // the current tile
	places     []int32

	lengths []int32
	numbers []int64
}

type decodedColumn struct {
	whole, dictionary, part *vector.Vector
	isFresh                 bool // whole is the current block's
}

// NewDecoder returns a decoder that has no block yet.
func NewDecoder(columns []*types.Type) *Decoder {
	return &Decoder{types: columns, columns: make([]decodedColumn, len(columns))}
}

// Open starts on a block. Strings point into it, so it must stay as it is for as long as they are in use.
func (d *Decoder) Open(block []byte) error {
	d.rows, d.start, d.len = 0, 0, 0
	if len(block) < countBytes*(1+len(d.types))+wordBytes || binary.LittleEndian.Uint32(block) > MaxRows {
		return errDamaged
	}

	d.block, d.rows = block, int(binary.LittleEndian.Uint32(block))
	for i := range d.columns {
		d.columns[i].isFresh = false
	}
	return nil
}

// Next moves to the block's next tile and returns its number of rows, at most limit. It returns 0 at the end.
func (d *Decoder) Next(limit int) int {
	d.start += d.len
	d.len = min(limit, d.rows-d.start)

	d.places = d.places[:0]
	for row := d.start; d.len < d.rows && row < d.start+d.len; row++ {
		d.places = append(d.places, int32(row))
	}
	return d.len
}

// Column returns a column of the current tile, good until the next call of Next.
func (d *Decoder) Column(i int) (*vector.Vector, error) {
	c := &d.columns[i]
	if c.whole == nil {
		c.whole, c.dictionary, c.part = vector.New(d.types[i]), vector.New(d.types[i]), vector.New(d.types[i])
	}

	if !c.isFresh {
		start, end := countBytes*(1+len(d.types)), d.end(i)
		if i > 0 {
			start = d.end(i - 1)
		}
		if start > end || end > len(d.block)-wordBytes {
			return nil, errDamaged
		}
		if rest, err := d.column(c.whole, c.dictionary, d.rows, d.block[start:end]); err != nil || len(rest) > 0 {
			return nil, errDamaged
		}
		c.isFresh = true
	}

	if d.len == d.rows {
		return c.whole, nil
	}
	c.part.Gather(c.whole, d.places)
	return c.part, nil
}

func (d *Decoder) end(column int) int {
	return int(binary.LittleEndian.Uint32(d.block[countBytes*(1+column):]))
}

// column reads n rows into v, and returns the rest of in. Only an outermost column has a dictionary to fill.
func (d *Decoder) column(v, dictionary *vector.Vector, n int, in []byte) (rest []byte, err error) {
	if len(in) == 0 || n*leastBytes(v.Type) > len(in) {
		return nil, errDamaged
	}
	flags, in := in[0], in[1:]

	var nulls []byte
	if flags&hasNulls != 0 {
		if nulls, in, err = cut(in, (n+7)/8); err != nil {
			return nil, err
		}
	}

	if flags&isCoded != 0 {
		rest, err = d.codes(v, dictionary, n, in)
	} else {
		rest, err = d.values(v, n, in, flags&isNarrow != 0, dictionary != nil)
	}
	if err == nil && len(nulls) > 0 {
		bits := v.OwnNulls()
		copy(checked.Bytes(bits), nulls)
		bits.ClearFrom(n)
	}
	return rest, err
}

// leastBytes returns the least that a row of a type takes, so that a count can be held to the bytes there are.
func leastBytes(t *types.Type) (bytes int) {
	if t.ID != types.StructID {
		return 1
	}
	for _, field := range t.Fields {
		bytes += leastBytes(field.Type)
	}
	return bytes
}

func (d *Decoder) values(v *vector.Vector, n int, in []byte, narrow, outermost bool) (rest []byte, err error) {
	kind := vector.KindOf(v.Type)
	if kind == vector.Int128 && narrow && outermost {
		kind = vector.Int64
	}
	v.ResetAs(kind, n)

	switch {
	case kind == vector.Int16:
		return readIntegers(vector.Values[int16](v), in)
	case kind == vector.Int32:
		return readIntegers(vector.Values[int32](v), in)
	case kind == vector.Int64:
		return readIntegers(vector.Values[int64](v), in)
	case kind == vector.Int128 && narrow:
		d.numbers = sized(d.numbers, n)
		rest, err = readIntegers(d.numbers, in)
		kernel.Widen(vector.Values[decimal.Int128](v), d.numbers)
		return rest, err
	case kind == vector.String:
		return d.strings(vector.Values[string](v), in)
	case kind == vector.List:
		return d.lists(v, in)
	case kind == vector.Struct:
		return d.children(v, n, in)
	}

	raw, rest, err := cut(in, n*kind.Width())
	values := v.Bytes()
	copy(values, raw)
	for i := 0; kind == vector.Bool && i < n; i++ {
		values[i] &= 1
	}
	return rest, err
}

func (d *Decoder) strings(values []string, in []byte) (rest []byte, err error) {
	d.lengths = sized(d.lengths, len(values))
	if in, err = readIntegers(d.lengths, in); err != nil {
		return nil, err
	}

	text := vector.AsString(in)
	for row, length := range d.lengths {
		if uint(length) > uint(len(text)) {
			return nil, errDamaged
		}
		values[row], text = text[:length], text[length:]
	}
	return in[len(in)-len(text):], nil
}

func (d *Decoder) codes(v, dictionary *vector.Vector, n int, in []byte) (rest []byte, err error) {
	if dictionary == nil || vector.KindOf(v.Type) != vector.String || len(in) < countBytes {
		return nil, errDamaged
	}
	count := int(binary.LittleEndian.Uint32(in))
	if count == 0 || count > n {
		return nil, errDamaged
	}

	dictionary.Reset(count)
	dictionary.Stamp = vector.NewStamp()
	if in, err = d.strings(vector.Values[string](dictionary), in[countBytes:]); err != nil {
		return nil, err
	}

	codes := v.ResetCoded(dictionary, n)
	if rest, err = readIntegers(codes, in); err == nil && !kernel.Within(codes, 0, int32(count-1)) {
		err = errDamaged
	}
	return rest, err
}

func (d *Decoder) lists(v *vector.Vector, in []byte) (rest []byte, err error) {
	d.lengths = sized(d.lengths, v.Len)
	if in, err = readIntegers(d.lengths, in); err != nil {
		return nil, err
	}

	spans, total := vector.Values[vector.Span](v), 0
	for row, length := range d.lengths {
		spans[row] = vector.Span{Start: int32(total), Len: length}
		if total += int(length); length < 0 || total > math.MaxInt32 {
			return nil, errDamaged
		}
	}
	return d.children(v, total, in)
}

func (d *Decoder) children(v *vector.Vector, n int, in []byte) (rest []byte, err error) {
	for _, child := range v.Children {
		if in, err = d.column(child, nil, n, in); err != nil {
			return nil, err
		}
	}
	return in, nil
}

func cut(in []byte, size int) (head, rest []byte, err error) {
	if size > len(in) {
		return nil, nil, errDamaged
	}
	return in[:size], in[size:], nil
}
