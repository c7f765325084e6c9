package arrowio

import (
	"math"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"fuseline/engine/decimal"
	"fuseline/engine/errs"
	"fuseline/engine/kernel"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// Writer collects rows into batches. Rows gather in memory of its own, which stays warm from batch to batch, and are
// copied out to buffers of the right size. So a writer needs no closing, and is worth keeping.
type Writer struct {
	schema  *arrow.Schema
	columns []*column
	rows    int
	live    []int32
}

// NewWriter returns a writer of batches with the schema that Schema gives for the fields.
func NewWriter(fields []types.Field) *Writer {
	w := &Writer{schema: Schema(fields)}
	for i, field := range fields {
		w.columns = append(w.columns, newColumn(field.Name, field.Type, w.schema.Field(i).Type))
	}
	return w
}

// Append copies the live rows of a tile. If it fails, the rows since the last Finish are lost.
func (w *Writer) Append(tile *vector.Tile) error {
	n := tile.Live.Count()
	if n == 0 {
		return nil
	}

	var rows []int32
	if n < tile.Len {
		w.live = tile.Live.Select(w.live)
		rows = w.live
	}

	for i, c := range w.columns {
		if err := c.append(c.flatten(tile.Columns[i], rows, n), n, nil); err != nil {
			w.reset()
			return err
		}
	}
	w.rows += n
	return nil
}

// Rows returns the number of rows since the last Finish.
func (w *Writer) Rows() int { return w.rows }

// Bytes returns about how large those rows are.
func (w *Writer) Bytes() int { return sizeOf(w.columns) }

// Finish returns the rows as a batch, which the caller must release, and starts a new one.
func (w *Writer) Finish() arrow.RecordBatch {
	arrays := make([]arrow.Array, 0, len(w.columns))
	defer func() { releaseAll(arrays) }()
	defer w.reset()

	for _, c := range w.columns {
		data := c.finish()
		arrays = append(arrays, array.MakeFromData(data))
		data.Release()
	}
	return array.NewRecordBatch(w.schema, arrays, int64(w.rows))
}

func (w *Writer) reset() {
	w.rows = 0
	for _, c := range w.columns {
		c.reset()
	}
}

func releaseAll[T interface{ Release() }](owned []T) {
	for _, one := range owned {
		one.Release()
	}
}

// column is one array in the making.
type column struct {
	name     string // of the top-level column, for errors
	dataType arrow.DataType
	kind     vector.Kind
	children []*column

	rows    int
	nulls   vector.Bits // as far as the last tile that had one
	values  []byte      // fixed-width values, a byte for a boolean; or the bytes of strings
	offsets []int32     // of strings and lists, one more than there are rows

	view     *vector.Vector
	absent   vector.Bits
	elements []int32
}

func newColumn(name string, t *types.Type, dataType arrow.DataType) *column {
	c := &column{name: name, dataType: dataType, kind: vector.KindOf(t), offsets: []int32{0}, view: vector.New(t)}

	var fields []arrow.Field
	switch dataType := dataType.(type) {
	case *arrow.MapType:
		fields = []arrow.Field{dataType.KeyField(), dataType.ItemField()}
	case arrow.NestedType:
		fields = dataType.Fields()
	}
	for i, child := range t.Children() {
		c.children = append(c.children, newColumn(name, child, fields[i].Type))
	}
	return c
}

func (c *column) reset() {
	c.rows, c.nulls, c.values, c.offsets = 0, c.nulls[:0], c.values[:0], c.offsets[:1]
	for _, child := range c.children {
		child.reset()
	}
}

func sizeOf(columns []*column) int {
	size := 0
	for _, c := range columns {
		size += 8*len(c.nulls) + len(c.values) + 4*(len(c.offsets)-1) + sizeOf(c.children)
	}
	return size
}

// flatten returns n rows of v as a flat vector: the given ones, or the first if rows is nil.
func (c *column) flatten(v *vector.Vector, rows []int32, n int) *vector.Vector {
	if rows == nil {
		c.view.Alias(v)
	} else {
		c.view.Gather(v, rows)
	}
	return c.view.Flat(n)
}

// append copies the first n rows of a flat vector. The rows in orphans belong to a NULL struct, and hold garbage.
func (c *column) append(v *vector.Vector, n int, orphans vector.Bits) error {
	nulls := c.appendNulls(v, n, orphans)
	c.rows += n

	switch {
	case c.dataType.ID() == arrow.NULL:
	case c.kind == vector.String:
		return c.appendStrings(vector.Values[string](v)[:n], nulls)
	case c.kind == vector.List:
		return c.appendLists(v, n, nulls)
	case c.kind == vector.Struct:
		for i, child := range c.children {
			if err := child.append(child.flatten(v.Children[i], nil, n), n, nulls); err != nil {
				return err
			}
		}
	default:
		c.appendFixed(v, n, nulls)
	}
	return nil
}

// appendNulls records which of the next n rows are NULL, and returns them, or nil if none is.
func (c *column) appendNulls(v *vector.Vector, n int, orphans vector.Bits) vector.Bits {
	if v.Nulls == nil && orphans == nil {
		return nil
	}

	c.absent = c.absent.None(n)
	copy(c.absent, v.Nulls)
	if orphans != nil {
		c.absent.Or(c.absent, orphans)
	}
	if c.absent.ClearFrom(n); !c.absent.Any() {
		return nil
	}

	first, shift := c.rows>>6, c.rows&63
	c.coverNulls(first + len(c.absent) + 1)
	for w, word := range c.absent {
		c.nulls[first+w] |= word << shift
		c.nulls[first+w+1] |= word >> (64 - shift)
	}
	return c.absent
}

func (c *column) coverNulls(words int) {
	c.nulls = append(c.nulls, make(vector.Bits, max(words-len(c.nulls), 0))...)
}

// extend adds n undefined values to *s and returns them.
func extend[T any](s *[]T, n int) []T {
	had := len(*s)
	if had+n > cap(*s) {
		*s = slices.Grow(*s, max(n, had))
	}
	*s = (*s)[:had+n]
	return (*s)[had:]
}

func (c *column) appendFixed(v *vector.Vector, n int, nulls vector.Bits) {
	width := v.Kind.Width()
	if v.Kind == vector.Int64 && c.dataType.ID() == arrow.DECIMAL128 {
		width = vector.Int128.Width()
	}

	out := extend(&c.values, n*width)
	if width == v.Kind.Width() {
		copy(out, v.Bytes())
	} else {
		kernel.Widen(recast[decimal.Int128](out), vector.Values[int64](v)[:n])
	}

	for row := range nulls.Rows() {
		clear(out[row*width:][:width])
	}
}

func (c *column) appendStrings(values []string, nulls vector.Bits) error {
	start := len(c.values)
	ends, end := extend(&c.offsets, len(values))[:len(values)], start
	for row, s := range values {
		if nulls == nil || !nulls.Has(row) {
			end += len(s)
		}
		ends[row] = int32(end)
	}
	if end > math.MaxInt32 {
		return errs.LimitExceeded.New("The column %s has %d bytes of strings in one batch, and Arrow allows 2 GiB.",
			types.QuoteName(c.name), end)
	}

	extend(&c.values, end-start)
	text := c.values
	for row, s := range values {
		next := int(ends[row])
		copy(text[start:next], s)
		start = next
	}
	return nil
}

func (c *column) appendLists(v *vector.Vector, n int, nulls vector.Bits) error {
	spans := vector.Values[vector.Span](v)[:n]
	start := c.children[0].rows
	ends, end := extend(&c.offsets, n), start
	for row, span := range spans {
		if nulls == nil || !nulls.Has(row) {
			end += int(span.Len)
		}
		ends[row] = int32(end)
	}
	if end > math.MaxInt32 {
		return errs.LimitExceeded.New("The column %s has %d elements in one batch, and Arrow allows %d.",
			types.QuoteName(c.name), end, math.MaxInt32)
	}
	if end == start {
		return nil
	}

	c.elements = slices.Grow(c.elements[:0], end-start)
	for row, span := range spans {
		for i := range int(ends[row]) - start - len(c.elements) {
			c.elements = append(c.elements, span.Start+int32(i))
		}
	}
	for i, child := range c.children {
		if err := child.append(child.flatten(v.Children[i], c.elements, end-start), end-start, nil); err != nil {
			return err
		}
	}
	return nil
}

// finish leaves nothing behind if the heap panics.
func (c *column) finish() arrow.ArrayData {
	if c.dataType.ID() == arrow.NULL {
		return array.NewData(c.dataType, c.rows, []*memory.Buffer{nil}, nil, c.rows, 0)
	}

	nulls := c.nulls.Count()
	parts := []*memory.Buffer{nil}
	defer func() { memory.ReleaseBuffers(parts) }()
	if nulls > 0 {
		parts[0] = c.validity()
	}

	switch c.kind {
	case vector.Struct:
	case vector.List:
		parts = append(parts, bufferOf(c.offsets))
	case vector.String:
		parts = append(parts, bufferOf(c.offsets))
		parts = append(parts, bufferOf(c.values))
	case vector.Bool:
		c.absent = c.absent.None(c.rows)
		kernel.BoolsToBits(c.absent, recast[bool](c.values))
		parts = append(parts, bufferOf(c.absent))
	default:
		parts = append(parts, bufferOf(c.values))
	}

	var children []arrow.ArrayData
	defer func() { releaseAll(children) }()
	for _, child := range c.children {
		children = append(children, child.finish())
	}

	mapType, isMap := c.dataType.(*arrow.MapType)
	if !isMap {
		return array.NewData(c.dataType, c.rows, parts, children, nulls, 0)
	}
	entries := array.NewData(mapType.Elem(), children[0].Len(), []*memory.Buffer{nil}, children, 0, 0)
	defer entries.Release()
	return array.NewData(c.dataType, c.rows, parts, []arrow.ArrayData{entries}, nulls, 0)
}

func (c *column) validity() *memory.Buffer {
	c.coverNulls(vector.Words(c.rows))
	c.absent = c.absent.All(c.rows)
	c.absent.AndNot(c.absent, c.nulls)
	return bufferOf(c.absent)
}
