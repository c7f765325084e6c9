package csv

import (
	"regexp"
	"slices"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/files/text"
)

// emptyRows is what a file means by a record of bare separators. A program writes a row of NULLs so, and a spreadsheet
// the space between its rows and below them.
type emptyRows uint8

const (
	areRows emptyRows = iota
	areSpace
	areInDoubt
)

var blankLine = regexp.MustCompile(`\n *\r?\n|\r *\r`)

// judgeEmptyRows goes by whether the head of a file is laid out for people. Spreadsheets end their lines with CRLF, but
// so do many programs, which seldom choose semicolons.
func (t *table) judgeEmptyRows(s *sample, head string) emptyRows {
	if t.Options.Has("skipEmptyRows") {
		if t.skipsEmptyRows {
			return areSpace
		}
		return areRows
	}

	isSpaced, end := false, int(s.lines[0].start)
	for _, l := range s.lines {
		isSpaced = isSpaced || blankLine.MatchString(head[end:l.start])
		end = int(l.start) + len(l.text)
	}

	switch hasCRLF := strings.HasPrefix(head[end:], "\r\n"); {
	case s.titles > 0 || isSpaced || hasCRLF && s.separator == ";":
		return areSpace
	case hasCRLF:
		return areInDoubt
	default:
		return areRows
	}
}

// mayBeNulls reports whether a record is a separator between each two columns and nothing else, in a file where that is
// not known to be space.
func (f *rowFinder) mayBeNulls(r record) bool {
	return f.layout.emptyRows != areSpace && r.count > 1 && int(r.count) >= f.layout.width &&
		len(f.line(r)) == int(r.count-1)*len(f.separator)
}

// trimEnd takes the footer from the rows of a file's last block, and with it the empty rows that set it apart.
func (f *rowFinder) trimEnd(b *text.Block) error {
	filled := slices.DeleteFunc(slices.Clone(f.rows), f.mayBeNulls)
	kept, err := f.withoutFooter(b, filled)
	if err != nil || len(kept) == len(filled) {
		return err
	}

	f.rows = slices.DeleteFunc(f.rows, func(r record) bool { return len(kept) == 0 || r.start > kept[len(kept)-1].start })
	return nil
}

func (f *rowFinder) checkEmptyRows(b *text.Block) error {
	if f.layout.emptyRows != areInDoubt {
		return nil
	}

	if i := slices.IndexFunc(f.rows, f.mayBeNulls); i >= 0 {
		return errs.AmbiguousText.New("%s has only separators, and may be a blank row of a spreadsheet or a row of "+
			"NULLs. Set the option skipEmptyRows to true to leave such rows out, or to false to keep them.",
			b.Place(int(f.rows[i].start)))
	}
	return nil
}
