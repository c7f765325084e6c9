package csv

import (
	"slices"
	"strings"

	"fuseline/engine/files/cell"
	"fuseline/engine/files/text"
	"fuseline/engine/memory"
	"fuseline/engine/types"
)

// layout is how one file is written.
type layout struct {
	dialect

	start int64    // of the first row, in the text
	names []string // by position
	width int      // how many fields a record has

	positions []int        // by field of the table: its position in a record, or -1
	styles    []cell.Style // by position; nil if all have Spark's

	// These are found by detection.
	header    string // as it is written, if a record that repeats it cannot be a row
	isTyped   []bool // by position: its first cells are mostly values
	quotesAll bool   // so quotes do not tell an empty string from NULL
	emptyRows emptyRows
}

func (l *layout) style(position int) cell.Style {
	if l.styles == nil {
		return cell.Style{Mark: cell.Point}
	}
	return l.styles[position]
}

// positional lays the fields of a schema out in order. The one for corrupt records is not in the file.
func (t *table) positional(fields []types.Field) (positions []int, width int) {
	for _, field := range fields {
		if field.Name == t.CorruptName {
			positions = append(positions, -1)
		} else {
			positions, width = append(positions, width), width+1
		}
	}
	return positions, width
}

// rowFinder finds the records of a block that are rows, and their cells.
type rowFinder struct {
	*table
	*index

	layout *layout
	parser *cell.Parser
	rows   []record // those that are still to come
}

func (t *table) newRowFinder(account *memory.Account) rowFinder {
	return rowFinder{table: t, index: newIndex(account), parser: t.Cells.NewParser()}
}

// Start implements text.Decoder.
func (f *rowFinder) Start(b *text.Block) error {
	f.layout = f.layouts[b.File]
	if err := f.build(&f.layout.dialect, b.Text); err != nil {
		return err
	}

	// Only a record that starts with one of these bytes needs a closer look.
	separator, header := f.firstByte(), f.layout.header
	f.rows = slices.DeleteFunc(f.records, func(r record) bool {
		c := f.text[r.start]
		return (c <= ' ' || c == separator) && f.isBlank(r) && (!f.Detects || !f.mayBeNulls(r)) ||
			header != "" && c == header[0] && f.line(r) == header
	})

	if b.IsLast && f.Detects && f.layout.width > 0 {
		if err := f.trimEnd(b); err != nil {
			return err
		}
	}
	return f.checkEmptyRows(b)
}

// isBlank reports whether a record has nothing in it. To Spark's readers, separators are something.
func (f *rowFinder) isBlank(r record) bool {
	if !f.Detects {
		return !f.isMultiLine && !strings.ContainsFunc(f.line(r), func(c rune) bool { return c > ' ' })
	}

	for position := range int(r.count) {
		if cell.Trim(f.fieldAt(r, position)) != "" {
			return false
		}
	}
	return true
}

// next returns at most limit of the rows.
func (f *rowFinder) next(limit int) []record {
	rows := f.rows[:min(limit, len(f.rows))]
	f.rows = f.rows[len(rows):]
	f.memory.Reset(0)
	return rows
}

// values is index.column for a column that is not of strings: what stands for NULL is empty.
func (f *rowFinder) values(out []string, rows []record, position int) []string {
	out = slices.Grow(out[:0], len(rows))[:len(rows)]
	f.column(out, rows, position)

	if f.nullValue != "" {
		for row, s := range out {
			if s == f.nullValue || f.Detects && cell.Trim(s) == f.nullValue {
				out[row] = ""
			}
		}
	}
	return out
}

// hasWidth reports whether a record has as many fields as the file's others. Detection lets separators trail.
func (f *rowFinder) hasWidth(r record) bool {
	width := f.layout.width
	for position := width; position < int(r.count); position++ {
		if field := f.fieldAt(r, position); !f.Detects || field != "" && cell.Trim(f.cell(field, f.memory)) != "" {
			return false
		}
	}
	return int(r.count) >= width
}
