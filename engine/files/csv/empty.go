package csv

import (
	"path"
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
	areRows       emptyRows = iota
	areRowsWithin           // the table, but several that end the file are a sheet's unused rows
	areSpace
	areInDoubt
)

var (
	blankLine = regexp.MustCompile(`\n *\r?\n|\r *\r`)

	// partName is how Spark and package writing name the files of a folder, and no spreadsheet does.
	partName = regexp.MustCompile(`^part-\d{5,}-`)
)

// judgeEmptyRows goes by a file's name, or else by whether its head is laid out for people. Only a spreadsheet pads a
// title with separators. Its lines end with CRLF, but so do those of many programs, which seldom choose semicolons.
func (t *table) judgeEmptyRows(file int, s *sample, head string) emptyRows {
	switch {
	case t.skipsEmptyRows:
		return areSpace
	case t.Options.Has("skipEmptyRows"), partName.MatchString(path.Base(t.Files[file].Path)):
		return areRows
	}

	isSpaced, end := false, int(s.lines[0].start)
	for _, l := range s.lines {
		isSpaced = isSpaced || blankLine.MatchString(head[end:l.start])
		end = int(l.start) + len(l.text)
	}

	hasPaddedTitle := s.titles > 0 && s.lines[0].reach < int(s.lines[0].count)

	switch hasCRLF := strings.HasPrefix(head[end:], "\r\n"); {
	case hasPaddedTitle || isSpaced || hasCRLF && s.separator == ";":
		return areSpace
	case hasCRLF:
		return areInDoubt
	default:
		return areRowsWithin
	}
}

// isBare reports whether a record is separators and nothing else.
func (x *index) isBare(r record) bool {
	return r.count > 1 && len(x.line(r)) == int(r.count-1)*len(x.separator)
}

// mayBeNulls reports whether a record is a separator between each two columns and nothing else, in a file where that is
// not known to be space.
func (f *rowFinder) mayBeNulls(r record) bool {
	return f.layout.emptyRows != areSpace && int(r.count) >= f.layout.width && f.isBare(r)
}

// trimEnd takes the footer from the rows of a file's last block, and the empty rows that are not a part of the table.
func (f *rowFinder) trimEnd(b *text.Block) error {
	filled := slices.DeleteFunc(slices.Clone(f.rows), f.mayBeNulls)
	kept, err := f.withoutFooter(b, filled)
	if err != nil {
		return err
	}

	end := 0
	if len(kept) > 0 {
		end = slices.Index(f.rows, kept[len(kept)-1]) + 1
	}
	if len(kept) == len(filled) && !f.areUnusedRows(f.rows[end:]) {
		return nil
	}

	// Those of the blocks before this one have been taken for rows.
	if len(filled) == 0 && !b.IsFirst {
		return doubt(b, f.rows[0])
	}
	f.rows = f.rows[:end]
	return nil
}

// areUnusedRows reports whether the empty rows that end a file are those of a sheet below its table. A spreadsheet
// writes no blank line after them, so package writing does where they are rows.
func (f *rowFinder) areUnusedRows(last []record) bool {
	return len(last) > 1 && f.layout.emptyRows != areRows &&
		text.CountLines([]byte(f.text[f.end(last[len(last)-1]):])) <= 1
}

func (f *rowFinder) checkEmptyRows(b *text.Block) error {
	if f.layout.emptyRows == areInDoubt {
		if i := slices.IndexFunc(f.rows, f.mayBeNulls); i >= 0 {
			return doubt(b, f.rows[i])
		}
	}
	return nil
}

func doubt(b *text.Block, r record) error {
	return errs.AmbiguousText.New("%s has only separators, and may be a blank row of a spreadsheet or a row of NULLs. "+
		"Set the option skipEmptyRows to true to leave such rows out, or to false to keep them.", b.Place(int(r.start)))
}
