package csv

import "strings"

// split appends the cells of a record. An empty one that has no quotes becomes the dialect's NULL.
func (d *dialect) split(cells []string, text string) []string {
	for more := text != ""; more; text, more = strings.CutPrefix(text, d.separator) {
		if d.trimsLeft {
			text = d.afterSpaces(text)
		}

		var cell string
		if d.quote != 0 && text != "" && text[0] == d.quote {
			cell, text = d.quoted(text[1:])
		} else if cell, text = d.bare(text); cell == "" {
			cell = d.null
		}
		cells = append(cells, cell)
	}
	return cells
}

func (d *dialect) afterSpaces(text string) string {
	for text != "" && text[0] <= ' ' && !strings.HasPrefix(text, d.separator) {
		text = text[1:]
	}
	return text
}

// bare cuts text before its first separator.
func (d *dialect) bare(text string) (cell, rest string) {
	cell, _, _ = strings.Cut(text, d.separator)
	if rest = text[len(cell):]; d.trimsRight {
		cell = strings.TrimRightFunc(cell, isSpace)
	}
	return cell, rest
}

// quoted reads the cell that follows an opening quote. If more than spaces follows the closing one, the quotes are taken
// for part of the cell, which then ends at the next separator.
func (d *dialect) quoted(text string) (cell, rest string) {
	if text == "" {
		return string(d.quote), ""
	}

	var out []byte
	for rest = text; rest != ""; {
		c, next := rest[0], (rest[1:min(2, len(rest))] + "\x00")[0]
		switch rest = rest[1:]; {
		case c == d.escape && next != 0 && (next == d.quote || next == d.escape):
			out, rest = append(out, next), rest[1:]
		case c == d.escape && rest == "":
		case c != d.quote || next == d.quote:
			out = append(out, c)
		default:
			if after := d.afterSpaces(rest); after == "" || strings.HasPrefix(after, d.separator) {
				return d.orEmpty(out), after
			}
			cell, rest = d.bare(rest)
			return string(d.quote) + string(out) + string(d.quote) + cell, rest
		}
	}
	return d.orEmpty(out), ""
}

func (d *dialect) orEmpty(cell []byte) string {
	if len(cell) == 0 {
		return d.empty
	}
	return string(cell)
}
