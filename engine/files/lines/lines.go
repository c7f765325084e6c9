// Package lines reads the format that Spark calls text: a row for each line, blank ones too, in one column of strings.
package lines

import (
	"bytes"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/files"
	"fuseline/engine/files/text"
	"fuseline/engine/memory"
	"fuseline/engine/source"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// Open returns the table in the files of a listing.
func Open(l *files.Listing) (source.Table, error) {
	s := text.ReadSettings(l)
	l.Options.Refuse([]string{"wholetext"}, "false")
	if err := l.Options.Finish("text"); err != nil {
		return nil, err
	}

	fields := l.Declared
	if fields == nil {
		fields = []types.Field{{Name: "value", Type: types.String}}
	}
	if len(fields) != 1 || fields[0].Type.ID != types.StringID {
		return nil, errs.UnwritableType.New("A text file holds one column of strings, and not %s.", types.Struct(fields...).SQL())
	}

	return s.Table(text.Format{
		Name: "text", Fields: fields, Rows: s.GuessRows(),
		Framing: func(int) text.Framing { return text.Framing{Cut: cut} },
		NewDecoder: func([]int, *memory.Account) text.Decoder {
			return &decoder{columns: []*vector.Vector{vector.New(types.String)}}
		},
	}), nil
}

// cut never ends a block within CRLF, whose second half would then be a blank line.
func cut(block []byte, isFirst bool) int {
	return text.CutAtLine(bytes.TrimSuffix(block, []byte("\r")), isFirst)
}

// decoder is a text.Decoder.
type decoder struct {
	rest    string // whole lines
	columns []*vector.Vector
}

func (d *decoder) Start(b *text.Block) error {
	d.rest = vector.AsString(b.Text)
	return nil
}

func (d *decoder) Decode(batch *text.Batch, limit int) error {
	column := d.columns[0]
	column.Reset(limit)
	lines := vector.Values[string](column)

	count := 0
	for ; count < limit && d.rest != ""; count++ {
		end := strings.IndexAny(d.rest, "\r\n")
		if lines[count] = d.rest[:end]; strings.HasPrefix(d.rest[end:], "\r\n") {
			end++
		}
		d.rest = d.rest[end+1:]
	}

	column.Len, batch.Rows, batch.Columns = count, count, d.columns
	return nil
}
