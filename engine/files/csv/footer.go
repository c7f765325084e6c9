package csv

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/files/cell"
	"fuseline/engine/files/text"
)

const maxNotes = 20

var totalLabel = regexp.MustCompile(
	`(?i)^((grand )?totals?|sum|summe|gesamt(summe|ergebnis)?|totale|totaal|total général|итого|合计|合計) ?:?$`)

// withoutFooter returns the rows of a file's last block without what stands below the table: notes, and a row of totals.
func (f *rowFinder) withoutFooter(b *text.Block, rows []record) ([]record, error) {
	count := len(rows)
	if f.footerRows != unset {
		if f.footerRows > len(rows) && !b.IsFirst {
			return nil, errs.LimitExceeded.New("The option skipFooter is %d, but at most %d rows of %s can be skipped.",
				f.footerRows, len(rows), f.Files[b.File].Path)
		}
		return rows[:max(len(rows)-f.footerRows, 0)], nil
	}

	if rows = rows[:f.startOfNotes(rows)]; len(rows) < 2 {
		return rows, nil
	}

	above, last := rows[:len(rows)-1], f.lineAt(rows, len(rows)-1)
	label := slices.IndexFunc(last.cells, func(s string) bool { return s != "" })
	if label < 0 || !totalLabel.MatchString(last.cells[label]) || last.values == 0 || last.values < last.filled-1 {
		return rows, nil
	}

	switch {
	case slices.ContainsFunc(f.values(nil, above, label), totalLabel.MatchString):
		return rows, nil
	case label < f.layout.width && f.layout.isTyped[label], b.IsFirst && f.hasSum(last, above):
		return above, nil
	default:
		return nil, errs.AmbiguousText.New("%s, which starts with %q, may be a row of totals. "+
			"Set the option skipFooter to %d to leave it out, or to %d to keep it.",
			b.Place(int(last.start)), last.cells[label], count-len(above), count-len(rows))
	}
}

func (f *rowFinder) lineAt(rows []record, i int) line { return f.describe(rows[i], f.end(rows[i-1])) }

// startOfNotes returns where the thin lines of words at the end start. Each must be set apart from the table by a blank
// line, or look nothing like a row, not even one that was cut short.
func (f *rowFinder) startOfNotes(rows []record) int {
	width, start := f.layout.width, len(rows)
	for i := len(rows) - 1; i > 0 && i >= len(rows)-maxNotes; i-- {
		l := f.lineAt(rows, i)
		first, isShort := l.cells[0], int(l.count) < width
		isThin := isShort && l.filled <= 2 || l.filled == 1 && width > 1 || first == fence
		if !isThin || l.isFaulty || first == "" || l.isValue[0] {
			break
		}

		signs, isOutOfPlace := 0, f.layout.isTyped[0] && !missing.MatchString(first)
		for _, sign := range []bool{isShort, isSentence(first), isOutOfPlace, l.isAfterBlank} {
			if sign {
				signs++
			}
		}
		if (signs >= 2 || first == fence) && (l.isAfterBlank || start == i+1) {
			start = i
		}
	}
	return start
}

func isSentence(s string) bool {
	return strings.Contains(s, ": ") || strings.ContainsAny(s[:1], "(#*`") || strings.Count(s, " ") > 2
}

// hasSum reports whether a line has the sum of some column of the rows above it.
func (f *rowFinder) hasSum(l line, above []record) bool {
	const rounding = 0.005

	for position, s := range l.cells {
		for mark := cell.Point; mark <= cell.Comma && s != ""; mark++ {
			sum := 0.0
			for _, term := range f.values(nil, above, position) {
				if term != "" {
					sum += f.parser.Number(term, mark)
				}
			}
			if total := f.parser.Number(s, mark); math.Abs(total-sum) <= rounding+1e-9*math.Abs(total) {
				return true
			}
		}
	}
	return false
}
