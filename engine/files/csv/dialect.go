package csv

import (
	"strings"

	"fuseline/engine/files/cell"
	"fuseline/engine/files/text"
	"fuseline/engine/vector"
)

// dialect is the grammar of a file. This file has it a byte at a time, which is right for every text.
type dialect struct {
	separator              string // empty if a record is one field
	quote, escape, comment byte   // zero for none

	isMultiLine          bool // a quoted field may hold the end of a line
	trimsStart, trimsEnd bool
	isLenient            bool // a quote may follow spaces, and one that makes no sense is a fault
}

// ending is how a field ends.
type ending uint8

const (
	_ ending = iota // it has no quotes
	closed
	stray    // after its closing quote, it goes on; all of it is then taken as it stands
	unclosed // at the end of the text, or of the line if the dialect has no other choice
)

// firstByte returns what the separator starts with, or a line feed if there is none.
func (d *dialect) firstByte() byte {
	if d.separator == "" {
		return '\n'
	}
	return d.separator[0]
}

// isDelimiter reports whether a separator or the end of a line is at a place, or the text has ended.
func (d *dialect) isDelimiter(s string, at int) bool {
	return at == len(s) || text.IsLineEnd(s[at]) || s[at] == d.firstByte() && strings.HasPrefix(s[at:], d.separator)
}

func (d *dialect) skipSpaces(s string, at int) int {
	for at < len(s) && s[at] <= ' ' && !d.isDelimiter(s, at) {
		at++
	}
	return at
}

// opening returns the place of the quote that the field at a place starts with, or -1.
func (d *dialect) opening(s string, at int) int {
	if d.trimsStart || d.isLenient {
		at = d.skipSpaces(s, at)
	}
	if at < len(s) && s[at] == d.quote && d.quote != 0 {
		return at
	}
	return -1
}

// field returns the end of the field that starts at a place.
func (d *dialect) field(s string, at int) (end int, how ending) {
	if open := d.opening(s, at); open >= 0 {
		if at = d.closing(s, open+1); at == len(s) || s[at] != d.quote {
			return at, unclosed
		}
		if at, how = d.skipSpaces(s, at+1), stray; d.isDelimiter(s, at) {
			return at, closed
		}
	}

	for first := d.firstByte(); at < len(s); at++ {
		if c := s[at]; (c == first || c <= '\r') && d.isDelimiter(s, at) {
			break
		}
	}
	return at, how
}

// closing returns the place of the quote that closes a field, or else where the field has to end.
func (d *dialect) closing(s string, at int) int {
	for ; at < len(s); at++ {
		switch c := s[at]; {
		case c == d.escape && d.isEscape(s, at):
			at++
		case c == d.quote && (at+1 == len(s) || s[at+1] != d.quote):
			return at
		case c <= '\r' && text.IsLineEnd(c) && !d.isMultiLine:
			return at
		}
	}
	return at
}

func (d *dialect) isEscape(s string, at int) bool {
	return s[at] == d.escape && d.escape != 0 && at+1 < len(s) && (s[at+1] == d.quote || s[at+1] == d.escape)
}

// isFault reports whether a field shows that the dialect is wrong or the file is damaged. A stray quote within one line
// is only somebody's text.
func (d *dialect) isFault(field string, how ending) bool {
	if how == stray && d.isLenient {
		return strings.ContainsAny(field, "\r\n") || strings.Contains(field, `\"`)
	}
	return how == unclosed && d.isLenient
}

// skipComment returns the end of the line if a comment starts at a place, and else that place.
func (d *dialect) skipComment(s string, at int) int {
	if s[at] == d.comment && d.comment != 0 {
		for at < len(s) && !text.IsLineEnd(s[at]) {
			at++
		}
	}
	return at
}

// cell returns what a field says, in the memory of a vector if it is not a part of the field.
func (d *dialect) cell(field string, memory *vector.Vector) string {
	open := d.opening(field, 0)
	if open < 0 {
		return d.trim(field)
	}

	end := d.closing(field, open+1)
	inside := field[open+1 : end]
	if end < len(field) && d.skipSpaces(field, end+1) < len(field) {
		// Spark reads the escapes before a stray quote, and keeps the quotes.
		out := d.appendUnescaped(append(memory.Scratch(len(field)), d.quote), inside)
		return d.trim(memory.Keep(append(out, field[end:]...)))
	}

	if strings.IndexByte(inside, d.escape) < 0 && (d.isLenient || strings.IndexByte(inside, '\r') < 0) {
		return inside
	}
	return memory.Keep(d.appendUnescaped(memory.Scratch(len(inside)), inside))
}

// appendUnescaped also drops the carriage return before a line feed, where Spark does.
func (d *dialect) appendUnescaped(out []byte, s string) []byte {
	for at := 0; at < len(s); at++ {
		if d.isEscape(s, at) || s[at] == '\r' && !d.isLenient && strings.HasPrefix(s[at:], "\r\n") {
			at++
		}
		out = append(out, s[at])
	}
	return out
}

func (d *dialect) trim(s string) string {
	if d.isLenient && d.trimsStart && d.trimsEnd {
		return cell.Trim(s)
	}

	for d.trimsStart && s != "" && s[0] <= ' ' {
		s = s[1:]
	}
	for d.trimsEnd && s != "" && s[len(s)-1] <= ' ' {
		s = s[:len(s)-1]
	}
	return s
}

// cut is the Cut of a text.Framing.
func (d *dialect) cut(block []byte, isFirst bool) int {
	block = block[:text.CutAtLine(block, isFirst)]
	if !d.isMultiLine || d.quote == 0 {
		return len(block)
	}
	if end, ok := d.cutRegular(block); ok {
		return end
	}

	s, end := vector.AsString(block), 0
	for end < len(s) {
		at, _ := d.field(s, d.skipComment(s, end))
		for at < len(s) && !text.IsLineEnd(s[at]) {
			at, _ = d.field(s, at+len(d.separator))
		}
		if at == len(s) {
			break
		}
		end = at + 1
	}
	return end
}
