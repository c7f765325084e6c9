package csv

import (
	"errors"
	"fmt"

	"fuseline/engine/files/text"
	"fuseline/engine/memory"
	"fuseline/engine/vector"
)

// decoder is a text.Decoder.
type decoder struct {
	rowFinder

	wanted  []int // fields
	columns []*vector.Vector
	scratch []string
}

func (t *table) newDecoder(fields []int, account *memory.Account) *decoder {
	d := &decoder{rowFinder: t.newRowFinder(account), wanted: fields}
	for _, field := range fields {
		d.columns = append(d.columns, vector.New(t.fields[field].Type))
	}
	return d
}

// Decode implements text.Decoder.
func (d *decoder) Decode(batch *text.Batch, limit int) error {
	rows := d.next(limit)
	if batch.Rows, batch.Columns = len(rows), d.columns; len(rows) == 0 {
		return nil
	}

	// Spark counts the fields only of a record that it reads all of.
	if d.Detects || len(d.wanted) == d.layout.width {
		d.checkRecords(batch, rows)
	}

	for i, field := range d.wanted {
		switch out, position := d.columns[i], d.layout.positions[field]; {
		case position < 0:
			out.ResetNull()
		case out.Kind == vector.String:
			d.decodeStrings(out, rows, position)
		default:
			d.scratch = d.values(d.scratch, rows, position)
			d.parser.Convert(out, d.scratch, d.layout.style(position), func(row int, why error) {
				fault := d.fault(rows, row, why)
				fault.At, fault.Cell = d.start(rows[row], position), d.scratch[row]
				fault.Column, fault.Type = d.fields[field].Name, out.Type
				batch.Faults = append(batch.Faults, fault)
			})
		}
	}
	return nil
}

func (d *decoder) fault(rows []record, row int, why error) text.Fault {
	start := int(rows[row].start)
	return text.Fault{Row: row, Start: start, End: d.end(rows[row]), At: start, Why: why}
}

var errQuote = errors.New("has a quote that is not closed where its field ends, going by the options quote and escape")

// widthError is a record with another number of fields than the table has.
type widthError struct {
	has, wanted int
	separator   string
}

func (e widthError) Error() string {
	return fmt.Sprintf("does not have %d fields separated by %q, but %d", e.wanted, e.separator, e.has)
}

func (d *decoder) checkRecords(batch *text.Batch, rows []record) {
	width := d.layout.width
	for row, r := range rows {
		if r.isFaulty {
			batch.Faults = append(batch.Faults, d.fault(rows, row, errQuote))
		} else if int(r.count) != width && !d.hasWidth(r) {
			batch.Faults = append(batch.Faults, d.fault(rows, row, widthError{int(r.count), width, d.separator}))
		}
	}
}

func (d *decoder) decodeStrings(out *vector.Vector, rows []record, position int) {
	out.Reset(len(rows))
	cells := vector.Values[string](out)
	d.column(cells, rows, position)

	for row, s := range cells {
		if s != "" && s != d.nullValue {
			continue
		}
		if s == "" && d.keepsEmpty(d.fieldAt(rows[row], position)) {
			cells[row] = d.emptyValue
		} else {
			out.SetNull(row)
		}
	}
}

// keepsEmpty reports whether a field with an empty cell is a string, and not NULL.
func (d *decoder) keepsEmpty(field string) bool {
	if d.opening(field, 0) < 0 {
		return false
	}
	return d.emptyValue != d.nullValue || d.Detects && !d.layout.quotesAll
}
