package writing

import (
	"bytes"
	"strings"

	"fuseline/engine/datetime"
	"fuseline/engine/errs"
	"fuseline/engine/function/cast"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// csv is a dialect of CSV.
type csv struct {
	separator, end string
	null, empty    string // as they are written, quotes and all
	quote, escape  byte   // 0 for none
	quotesAll      bool
	trimsLeft      bool
	trimsRight     bool

	special [256]bool // the bytes that put a value in quotes
	cells   []cell
}

// cell appends a value that is not NULL, before any quoting.
type cell func(out []byte, v *vector.Vector, row int) ([]byte, error)

func newCSV(fields []types.Field, compression string, o *options, env plan.Env) (format, error) {
	c := newDialect(o)

	for _, field := range fields {
		if field.Type.IsNested() || field.Type.ID == types.BinaryID {
			return nil, errs.UnwritableType.New("CSV cannot hold the column %s of type %s. Make it text first, with "+
				"to_json or base64.", types.QuoteName(field.Name), field.Type.SQL())
		}
		write, err := newCell(field.Type, o, env)
		if err != nil {
			return nil, err
		}
		c.cells = append(c.cells, write)
	}

	var header []byte
	if o.flag("header", false) {
		for _, field := range fields {
			header = append(c.appendText(header, []byte(field.Name)), c.separator...)
		}
		header = append(header[:len(header)-len(c.separator)], c.end...)
	}

	f, err := newText("csv", compression, header, c.newLines)
	if err == nil && len(fields) > 1 {
		// Without a blank line after them, detection would take these for the unused rows of a spreadsheet.
		empty := strings.Repeat(c.separator, len(fields)-1) + c.end
		f.doubtfulEnd, f.lineEnd = c.end+empty+empty, c.end
	}
	return f, err
}

func newDialect(o *options) *csv {
	o.only("escapeQuotes", "true")
	o.only("charToEscapeQuoteEscaping", o.text(`\`, "escape"))

	c := &csv{
		separator: strings.ReplaceAll(o.text(",", "sep", "delimiter"), `\t`, "\t"), end: o.lineEnd(),
		null: o.text("", "nullValue"), quote: o.character("quote", '"'), escape: o.character("escape", '\\'),
		quotesAll: o.flag("quoteAll", false),
		trimsLeft: o.flag("ignoreLeadingWhiteSpace", false), trimsRight: o.flag("ignoreTrailingWhiteSpace", false),
	}
	if c.separator == "" || strings.ContainsAny(c.separator, "\r\n") || c.quote != 0 && c.separator[0] == c.quote {
		o.refuse("sep", "some text without a line break or the quote")
		c.separator = ","
	}
	if c.escape == 0 {
		c.escape = c.quote
	}

	if c.quote != 0 {
		c.empty = string([]byte{c.quote, c.quote})
		for _, b := range []byte("\r\n" + c.separator + c.end + c.empty) {
			c.special[b] = true
		}
	}
	c.empty = o.text(c.empty, "emptyValue")
	return c
}

func newCell(t *types.Type, o *options, env plan.Env) (cell, error) {
	pattern := map[types.ID]string{
		types.DateID:         o.text("", "dateFormat"),
		types.TimestampID:    o.text(instantPattern, "timestampFormat"),
		types.TimestampNTZID: o.text(wallPattern, "timestampNTZFormat"),
	}[t.ID]
	if pattern == "" {
		asString := cast.NewFormatter(t, plan.Env{Mode: plan.ANSI, Zone: env.Zone})
		return func(out []byte, v *vector.Vector, row int) ([]byte, error) { return asString(out, v, row), nil }, nil
	}

	layout, err := datetime.NewFormat(pattern)
	zone := datetime.UTC
	if err == nil && t.ID == types.TimestampID {
		zone, err = datetime.LoadZone(o.text(env.Zone, "timeZone"))
	}

	return func(out []byte, v *vector.Vector, row int) ([]byte, error) {
		if t.ID != types.DateID {
			return layout.Append(out, vector.At[int64](v, row), zone)
		}
		midnight, fits := zone.Midnight(int64(vector.At[int32](v, row)))
		if !fits {
			return nil, errs.DatetimeOverflow.New("A date is too far off to be written with a dateFormat.")
		}
		return layout.Append(out, midnight, zone)
	}, err
}

func (c *csv) newLines() lineWriter {
	var text []byte

	return func(out []byte, tile *vector.Tile, rows []int32) (_ []byte, err error) {
		for _, row := range rows {
			start := len(out)
			for i, column := range tile.Columns {
				if i > 0 {
					out = append(out, c.separator...)
				}
				if column.IsNull(int(row)) {
					out = append(out, c.null...)
					continue
				}

				if text, err = c.cells[i](text[:0], column, int(row)); err != nil {
					return nil, err
				}
				out = c.appendText(out, text)
			}

			// Readers pass over a blank line, which would lose the row.
			if len(out) == start && c.quote != 0 {
				out = append(out, c.quote, c.quote)
			}
			out = append(out, c.end...)
		}
		return out, nil
	}
}

func (c *csv) appendText(out, text []byte) []byte {
	isSpace := func(r rune) bool { return r <= ' ' }
	if c.trimsLeft {
		text = bytes.TrimLeftFunc(text, isSpace)
	}
	if c.trimsRight {
		text = bytes.TrimRightFunc(text, isSpace)
	}

	switch {
	case len(text) == 0:
		return append(out, c.empty...)
	case c.quote == 0 || !c.needsQuotes(text):
		return append(out, text...)
	}

	out = append(out, c.quote)
	for _, b := range text {
		if b == c.quote || b == c.escape {
			out = append(out, c.escape)
		}
		out = append(out, b)
	}
	return append(out, c.quote)
}

// needsQuotes also holds for what a reader could take for NULL, a comment, padding or a byte-order mark.
func (c *csv) needsQuotes(text []byte) bool {
	if c.quotesAll || text[0] == '#' || text[0] <= ' ' || text[len(text)-1] <= ' ' || string(text) == c.null ||
		bytes.HasPrefix(text, []byte("\ufeff")) {
		return true
	}

	for _, b := range text {
		if c.special[b] {
			return true
		}
	}
	return false
}
