package json

import (
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"fuseline/engine/datetime"
	"fuseline/engine/files/cell"
	"fuseline/engine/files/text"
	"fuseline/engine/memory"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// decoder is a text.Decoder.
type decoder struct {
	*parser

	wanted  []*slot
	columns []*vector.Vector
	cells   *cell.Parser
	scratch []string
	batch   *text.Batch
}

func (t *table) newDecoder(fields []int, account *memory.Account) *decoder {
	d := &decoder{parser: t.newParser(account), cells: t.Cells.NewParser()}
	d.wantsAll = len(fields) == len(t.row.children)
	for _, field := range fields {
		d.columns = append(d.columns, vector.New(t.row.children[field].typ))
	}

	if t.isBare && len(fields) > 0 {
		d.root = d.bind(nil, t.row.children[0], d.columns[0])
		return d
	}

	d.root = d.newSlot(nil)
	d.root.column, d.root.members = t.row, map[string]*slot{}
	for _, c := range t.row.children {
		d.root.members[c.key] = &slot{}
	}
	for i, field := range fields {
		c := t.row.children[field]
		d.wanted = append(d.wanted, d.bind(d.root, c, d.columns[i]))
		d.root.members[c.key] = d.wanted[i]
	}
	return d
}

// bind returns the slots that fill a vector.
func (d *decoder) bind(parent *slot, c *column, out *vector.Vector) *slot {
	s := d.newSlot(parent)
	s.column, s.out = c, out

	switch c.typ.ID {
	case types.ArrayID:
		s.elements = d.bind(s, c.children[0], out.Children[0])
	case types.MapID:
		s.keys, s.others = d.bind(s, c.children[0], out.Children[0]), d.bind(s, c.children[1], out.Children[1])
	case types.StructID:
		s.members = map[string]*slot{}
		for i, child := range c.children {
			s.fields = append(s.fields, d.bind(s, child, out.Children[i]))
			s.members[child.key] = s.fields[i]
		}
	}
	return s
}

var errNoObject = errors.New("has a value that is not an object, as a row has to be")

// Decode implements text.Decoder.
func (d *decoder) Decode(batch *text.Batch, limit int) error {
	if err := d.parse(limit); err != nil {
		return err
	}

	n := len(d.records)
	d.batch, batch.Rows, batch.Columns = batch, n, d.columns
	for row, v := range d.root.values {
		if r := &d.records[row]; r.fault != nil {
			batch.Faults = append(batch.Faults, d.fault(row, r.faultAt, r.fault))
		} else if v.kind&(objectKind|nullKind) == 0 && !d.isBare {
			batch.Faults = append(batch.Faults, d.fault(row, int(v.start), errNoObject))
		}
	}
	for _, s := range d.strangers {
		why := fmt.Errorf("has the key %.100q, which the start of the file has not. "+
			"Set the option samplingRatio to 1 to find the columns from all of it", s.key)
		batch.Faults = append(batch.Faults, d.fault(d.rowAt(s.at), s.at, why))
	}

	if d.root.numberInOrder(); d.root.out != nil {
		d.fill(d.root, n)
	}
	d.fillFields(d.root, d.wanted, n)
	d.shareFaults()
	return nil
}

// shareFaults gives a fault to all the rows that have one record, which in Spark's reader those of an array do.
func (d *decoder) shareFaults() {
	if d.Detects || len(d.batch.Faults) == 0 {
		return
	}

	byRecord := map[int]text.Fault{}
	for _, fault := range slices.Backward(d.batch.Faults) {
		byRecord[fault.Start] = fault
	}
	for row, r := range d.records {
		if fault, ok := byRecord[r.start]; ok && fault.Row != row {
			fault.Row = row
			d.batch.Faults = append(d.batch.Faults, fault)
		}
	}
}

// numberInOrder gives each value a row of its own.
func (s *slot) numberInOrder() {
	s.isDense = true
	for len(s.rows) < len(s.values) {
		s.rows = append(s.rows, int32(len(s.rows)))
	}
}

// fillFields fills the vectors of the members of some objects. Of two values with one key, the later counts.
func (d *decoder) fillFields(objects *slot, fields []*slot, n int) {
	for _, s := range fields {
		s.rows = slices.Grow(s.rows[:0], len(s.values))[:len(s.values)]
		rows, owners, moved := s.rows, objects.rows, int32(0)
		for i := range s.values {
			rows[i] = owners[s.values[i].owner]
			moved |= rows[i] ^ int32(i)
		}
		s.isDense = moved == 0 && len(rows) == n
		d.fill(s, n)
	}
}

// fill makes a slot's vector n rows long, and puts its values in their rows. The others are NULL.
func (d *decoder) fill(s *slot, n int) {
	switch s.out.Type.ID {
	case types.StringID, types.BinaryID:
		d.fillStrings(s, n)
	case types.StructID:
		d.reset(s, n, objectKind)
		d.fillFields(s, s.fields, n)
	case types.ArrayID:
		d.reset(s, n, arrayKind)
		d.fillList(s, s.elements)
	case types.MapID:
		d.reset(s, n, objectKind)
		d.fillList(s, s.keys, s.others)
	default:
		d.fillScalars(s, n)
	}
}

// reset makes a slot's vector NULL except where it has a value of some kinds.
func (d *decoder) reset(s *slot, n int, kinds kind) {
	s.out.Reset(n)
	nulls := s.out.OwnNulls().All(n)

	for i := range s.values {
		if k := s.values[i].kind; k&kinds != 0 {
			nulls.Clear(int(s.rows[i]))
		} else if nulls.Set(int(s.rows[i])); k != nullKind {
			d.misfit(s, i, cell.ErrMisfit)
		}
	}
	if !nulls.Any() {
		s.out.Nulls = nil
	}
}

func (d *decoder) fillList(s *slot, children ...*slot) {
	spans, items := vector.Values[vector.Span](s.out), children[0].values
	clear(spans)

	next := 0
	for i := range s.values {
		first := next
		for next < len(items) && int(items[next].owner) == i {
			next++
		}
		spans[s.rows[i]] = vector.Span{Start: int32(first), Len: int32(next - first)}
	}

	for _, child := range children {
		child.numberInOrder()
		d.fill(child, len(items))
	}
}

// fillStrings takes any value for a string, as it is written.
func (d *decoder) fillStrings(s *slot, n int) {
	isBinary, kinds := s.out.Type.ID == types.BinaryID, ^nullKind
	if isBinary {
		kinds = stringKinds
	}
	if s.out.Reset(n); s.isDense && !isBinary && d.cellsOf(s, vector.Values[string](s.out))&nullKind == 0 {
		return
	}
	d.reset(s, n, kinds)

	out := vector.Values[string](s.out)
	for i, v := range s.values {
		out[s.rows[i]] = d.cell(v)
	}

	for i := 0; isBinary && i < len(s.values); i++ {
		if v := s.values[i]; v.kind&kinds != 0 {
			data, err := base64.StdEncoding.AppendDecode(s.out.Scratch(0), vector.AsBytes(d.cell(v)))
			if out[s.rows[i]] = s.out.Keep(data); err != nil {
				d.misfit(s, i, cell.ErrMisfit)
			}
		}
	}
}

// kindsFor returns the values that Spark reads as a type. Detection leaves it to the text to fit or not.
func (d *decoder) kindsFor(t *types.Type) kind {
	switch {
	case t.ID == types.VoidID:
		return 0
	case d.Detects:
		return booleanKind | numberKinds | stringKinds
	case t.ID == types.BooleanID:
		return booleanKind
	case t.IsInteger():
		return integerKind
	case t.IsFloating():
		return numberKinds
	case t.ID == types.DecimalID:
		return numberKinds | stringKinds
	default:
		return stringKinds
	}
}

func (d *decoder) fillScalars(s *slot, n int) {
	kinds := d.kindsFor(s.out.Type)
	d.scratch = slices.Grow(d.scratch[:0], n)[:n]
	cells := d.scratch

	var unusual []int
	if !s.isDense || d.cellsOf(s, cells)&^(kinds|nullKind) != 0 || !d.Detects && kinds&stringKinds != 0 {
		clear(cells)
		for i, v := range s.values {
			if cells[s.rows[i]] = d.cell(v); v.kind&kinds == 0 || cells[s.rows[i]] == "" {
				if cells[s.rows[i]] = ""; v.kind != nullKind {
					unusual = append(unusual, i)
				}
			}
		}
	}

	d.cells.Convert(s.out, cells, s.column.style, func(row int, why error) {
		after, _ := slices.BinarySearch(s.rows[:len(s.values)], int32(row+1))
		d.misfit(s, after-1, why)
	})

	d.fillUnusual(s, unusual)
}

// fillUnusual has Spark's other ways to write a value: a timestamp as seconds, and NaN and the infinities as strings.
func (d *decoder) fillUnusual(s *slot, unusual []int) {
	t := s.out.Type
	for _, i := range unusual {
		v, row := s.values[i], int(s.rows[i])
		seconds, err := strconv.ParseInt(d.cell(v), 10, 64)
		x, isFloat := d.cells.Float(d.cell(v), 64)

		switch isFloat = isFloat && v.kind == stringKind && d.nonNumbers && isNonNumber(d.cell(v)); {
		case t.ID == types.TimestampID && v.kind == integerKind && err == nil:
			s.out.Put(row, seconds*datetime.Second)
		case t.ID == types.DoubleID && isFloat:
			s.out.Put(row, x)
		case t.ID == types.FloatID && isFloat:
			s.out.Put(row, float32(x))
		case !d.Detects || d.cell(v) != "":
			d.misfit(s, i, cell.ErrMisfit)
		}
	}
}

// misfit reports a value that does not fit its type. As in Spark, that makes NULL of the nearest field around it.
func (d *decoder) misfit(s *slot, i int, why error) {
	v := s.values[i]
	fault := d.fault(d.rowAt(int(v.start)), int(v.start), why)
	fault.Cell, fault.Type, fault.Column = d.cell(v), s.out.Type, s.path()
	d.batch.Faults = append(d.batch.Faults, fault)

	for s.out.SetNull(int(s.rows[i])); s.parent != nil && s.parent.members == nil; {
		s, i = s.parent, int(s.values[i].owner)
		s.out.SetNull(int(s.rows[i]))
	}
}

func (s *slot) path() string {
	switch {
	case s.parent == nil || s.parent.out == nil:
		return s.column.key
	case s.parent.members == nil:
		return s.parent.path() + "[]"
	default:
		return s.parent.path() + "." + s.column.key
	}
}
