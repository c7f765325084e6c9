package json

import (
	"bytes"
	"fmt"
	"sort"
	"strings"
	"unicode/utf8"
	"unsafe"

	"fuseline/engine/checked"
	"fuseline/engine/errs"
	"fuseline/engine/files/text"
)

// record is the text of a row. In Spark's reader the rows of an array share theirs.
type record struct {
	start, end int
	fault      error // nil if it could be parsed
	faultAt    int
}

// syntaxError is text that is not JSON.
type syntaxError string

func (e syntaxError) Error() string { return "is not valid JSON " + string(e) }

// Start implements text.Decoder.
func (p *parser) Start(b *text.Block) error {
	layout := p.layouts[b.File]
	p.block, p.text, p.at, p.broken = b, b.Text[:len(b.Text)+text.Padding], 0, nil
	p.start.Start = unsafe.Pointer(unsafe.SliceData(p.text))
	if checked.On {
		checked.Limit(&p.start, p.text)
	}
	p.isLineBound, p.isInArray = layout == lines, layout == elements && !b.IsFirst
	return nil
}

// parse replaces the batch with the next rows, about limit of them. It finds none only at the end of the block.
func (p *parser) parse(limit int) error {
	for _, s := range p.slots {
		s.values = s.values[:0]
	}
	p.records, p.strangers = p.records[:0], p.strangers[:0]
	p.memory.Reset(0)

	b := p.block
	isSparks := !p.Detects && (p.isLineBound || b.IsFirst && b.IsLast)
	for len(p.records) < limit && p.broken == nil && p.err == nil && p.skipGap(isSparks) {
		if isSparks {
			p.sparkRecord()
		} else {
			p.item()
		}
	}

	if len(p.records) > 0 || p.err != nil {
		return p.err
	}
	if p.broken == nil && p.isInArray && b.IsLast {
		return errs.UnreadableFile.New(
			"%s is the last, but the array of the file has not been closed. It may have been cut short.",
			b.Place(max(len(b.Text)-1, 0)))
	}
	return p.broken
}

// skipGap moves to the next record, and reports whether there is one. Unless the reader is Spark's, it passes over the
// brackets and commas of an array, and the fence around what was copied from Markdown.
func (p *parser) skipGap(isSparks bool) bool {
	for ; ; p.at++ {
		if p.at = p.space(p.at); p.at >= len(p.block.Text) {
			p.at = len(p.block.Text)
			return false
		}

		switch c := p.text[p.at]; {
		case text.IsLineEnd(c):
		case isSparks:
			return true
		case c == ',' || c == '\x1e':
		case c == '[' && !p.isInArray && !p.isLineBound, c == ']' && p.isInArray:
			p.isInArray = c == '['
		case bytes.HasPrefix(p.text[p.at:], []byte("```")):
			p.at = p.endOfLine(p.at)
		default:
			return true
		}
	}
}

// item reads one value as a row.
func (p *parser) item() {
	start := p.at
	if p.at = p.value(p.root, start, 0, 0); p.at != failed {
		p.records = append(p.records, record{start: start, end: p.at})
		return
	}

	if p.isLineBound {
		p.addBroken(start, p.endOfLine(start), len(p.records))
	} else {
		p.forget(start)
		p.at, p.broken = start, errs.UnreadableFile.New("%s %v.", p.block.Place(p.failure()), p.syntaxError())
	}
}

// sparkRecord reads a line, or a file, as Spark does: an object is a row, an array of objects is rows, and what follows
// either is ignored.
func (p *parser) sparkRecord() {
	start, first := p.at, len(p.records)
	row := func(at int) int {
		if p.text[at] != '{' {
			return p.fail(at)
		}
		p.records = append(p.records, record{})
		return p.value(p.root, at, 0, 0)
	}

	at := start + 1
	if p.text[start] != '[' {
		at = row(start)
	} else {
		for isFirst := true; at != failed; isFirst = false {
			var isEnd bool
			if at, isEnd = p.next(at, ']', isFirst); at == failed || isEnd {
				break
			}
			at = row(at)
		}
	}

	end := len(p.block.Text)
	if p.isLineBound {
		end = p.endOfLine(max(at, start))
	}
	for start > 0 && !text.IsLineEnd(p.text[start-1]) {
		start--
	}
	if at == failed {
		p.addBroken(start, end, first)
		return
	}

	for i := first; i < len(p.records); i++ {
		p.records[i] = record{start: start, end: end}
	}
	p.at = end
}

// addBroken replaces the rows from one on with a single one of NULLs.
func (p *parser) addBroken(start, end, first int) {
	p.forget(start)
	p.records = append(p.records[:first], record{start, end, p.syntaxError(), p.failure()})

	if p.at = end; len(p.root.values) < cap(p.root.values) || p.grow(p.root) {
		p.root.values = append(p.root.values, value{int32(start), int32(start), 0, nullKind})
	}
}

func (p *parser) failure() int { return min(p.failedAt, len(p.block.Text)-1) }

func (p *parser) syntaxError() error {
	const shown = 30

	at := p.failure()
	rest := string(p.text[at:min(p.endOfLine(at), at+shown)])
	switch {
	case rest != "" && p.failedAt < len(p.block.Text):
		lineStart := bytes.LastIndexAny(p.text[:at], "\r\n") + 1
		column := utf8.RuneCount(p.text[lineStart:at]) + 1
		return syntaxError(fmt.Sprintf("for a row at column %d, which starts %q", column, strings.ToValidUTF8(rest, "")))
	case p.isLineBound:
		return syntaxError("by itself: it ends within a value, which takes the option multiLine")
	default:
		return syntaxError("at its end, where a value has been cut short")
	}
}

// rowAt returns the row that has a place.
func (p *parser) rowAt(at int) int {
	rows := p.root.values
	return sort.Search(len(rows), func(row int) bool { return int(rows[row].start) > at }) - 1
}

func (p *parser) fault(row, at int, why error) text.Fault {
	return text.Fault{Row: row, Start: p.records[row].start, End: p.records[row].end, At: at, Why: why}
}
