package csv

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"fuseline/engine/files/cell"
	"fuseline/engine/files/text"
)

const sampleRecords = 200

// separators are those that are tried. Of two that fit alike, the earlier is less likely to be a part of some text.
var separators = []string{"\t", "\x01", "\x1f", ";", "|", ","}

// line is a record with all that detection looks at.
type line struct {
	record

	text    string
	fields  []string
	cells   []string // trimmed
	isValue []bool

	filled, reach int // how many cells are not empty, and the position after the last of those
	values        int
	isAfterBlank  bool
}

// sample is the first records of a file, under a dialect that may be its own. Its texts are those of the head.
type sample struct {
	dialect

	lines  []line
	titles int // how many of them precede the table

	isAllEmpty bool // the head has only blank records, and the one line is the first that is bare separators
}

var separatorLine = regexp.MustCompile(`^"?[sS][eE][pP]=([^\r\n])"?[,;\t]*[\r\n]+`)

// chooseSample returns the sample of the dialect that fits a head best. skipped is the length of the text before it.
func (f *rowFinder) chooseSample(head []byte, isWhole bool) (best *sample, skipped int, err error) {
	base := f.given
	if f.skipRows != unset {
		skipped = afterLines(head, f.skipRows)
	}
	if match := separatorLine.FindSubmatch(head[skipped:]); match != nil && match[1][0] != base.quote {
		base.separator, skipped = cmp.Or(base.separator, string(match[1])), skipped+len(match[0])
	}
	if head = head[skipped:]; !isWhole {
		head = head[:text.CutAtLine(head, true)]
	}

	choices := []string{base.separator}
	if base.separator == "" {
		isAbsent := func(s string) bool { return !bytes.Contains(head, []byte(s)) || s[0] == base.quote }
		choices = append(slices.DeleteFunc(slices.Clone(separators), isAbsent), "")
	}

	for i, separator := range choices {
		// A table of one column is the last resort, since every text is one.
		isLast := i == len(choices)-1
		if base.separator = separator; isLast && best != nil {
			break
		}

		s, err := f.chooseQuoting(base, head, isWhole)
		if err != nil {
			return nil, 0, err
		}
		if isLast || len(s.lines) > 0 && s.lines[s.titles].count > 1 && (best == nil || s.isBetter(best)) {
			best = s
		}
	}
	return best, skipped, nil
}

func afterLines(head []byte, count int) (at int) {
	for ; count > 0 && at < len(head); at++ {
		if head[at] == '\n' || head[at] == '\r' && !bytes.HasPrefix(head[at:], []byte("\r\n")) {
			count--
		}
	}
	return at
}

// chooseQuoting tries other quotes and escapes than the usual, if the head gives a reason to.
func (f *rowFinder) chooseQuoting(d dialect, head []byte, isWhole bool) (*sample, error) {
	best, err := f.takeSample(d, head, isWhole)
	if err != nil {
		return nil, err
	}

	var others []dialect
	add := func(quote, escape byte) {
		other := d
		other.quote, other.escape = quote, escape
		others = append(others, other)
	}
	if !f.Options.Has("escape") && d.quote != 0 && bytes.Contains(head, []byte{'\\', d.quote}) {
		add(d.quote, '\\')
	}
	if !f.Options.Has("quote") && best.countQuoted() == 0 {
		if d.separator == "\t" && bytes.IndexByte(head, d.quote) >= 0 {
			add(0, 0)
		}
		if d.separator != "'" && bytes.IndexByte(head, '\'') >= 0 {
			add('\'', '\'')
		}
	}

	for _, other := range others {
		s, err := f.takeSample(other, head, isWhole)
		if err != nil {
			return nil, err
		}
		if s.isBetter(best) && (other.quote != '\'' || s.quotesByRule()) {
			best = s
		}
	}
	return best, nil
}

func (f *rowFinder) takeSample(d dialect, head []byte, isWhole bool) (*sample, error) {
	s := &sample{dialect: d}
	if err := f.build(&s.dialect, head); err != nil {
		return nil, err
	}

	end := 0
	for _, r := range f.records {
		// The head may end within a quoted field.
		if len(s.lines) == sampleRecords || !isWhole && len(s.lines) > 0 && f.end(r) == len(head) {
			break
		}
		if !f.isBlank(r) {
			s.lines, end = append(s.lines, f.describe(r, end)), f.end(r)
		}
	}

	if len(s.lines) == 0 {
		if i := slices.IndexFunc(f.records, f.isBare); i >= 0 {
			s.lines, s.isAllEmpty = []line{f.describe(f.records[i], 0)}, true
		}
	}
	if f.skipRows == unset {
		s.titles = s.countTitles()
	}
	return s, nil
}

// describe returns the line of a record, given where the last one before it that is not blank has ended.
func (f *rowFinder) describe(r record, previousEnd int) line {
	l := line{record: r, text: f.line(r), cells: f.cells(r)}
	l.isAfterBlank = text.CountLines([]byte(f.text[previousEnd:r.start])) > 1
	l.fields, l.isValue = make([]string, r.count), make([]bool, r.count)

	for position, s := range l.cells {
		s = cell.Trim(f.Repaired(s))
		l.cells[position], l.fields[position] = s, f.fieldAt(r, position)
		if s != "" {
			l.filled, l.reach = l.filled+1, position+1
		}
		if l.isValue[position] = f.parser.IsValue(s); l.isValue[position] {
			l.values++
		}
	}
	return l
}

// isBetter prefers the dialect under which more records have the same number of fields, then the one under which more
// quotes make sense, and then the one that finds more values.
func (s *sample) isBetter(other *sample) bool {
	return cmp.Or(
		cmp.Compare(s.fit(), other.fit()),
		cmp.Compare(s.countQuoted(), other.countQuoted()),
		cmp.Compare(s.valueShare(), other.valueShare()),
	) > 0
}

func (s *sample) fit() float64 {
	if len(s.lines) == 0 {
		return 0
	}

	fitting, first := 0, s.lines[s.titles]
	for _, l := range s.lines[s.titles:] {
		if !l.isFaulty && int(l.count) >= first.reach && l.reach <= int(first.count) {
			fitting++
		}
	}
	return float64(fitting) / float64(len(s.lines))
}

func (s *sample) isQuoted(field string) bool {
	_, how := s.field(field, 0)
	return how == closed
}

func (s *sample) countQuoted() (count int) {
	for _, l := range s.lines {
		for _, field := range l.fields {
			if s.isQuoted(field) {
				count++
			}
		}
	}
	return count
}

// quotesByRule reports whether quotes are the writer's, and not a part of some text: either a column has them in every
// row, or they hold a separator.
func (s *sample) quotesByRule() bool {
	rows := s.lines[min(s.titles+1, len(s.lines)-1):]
	for position := range rows[0].fields {
		all := true
		for _, l := range rows {
			isQuoted := position < len(l.fields) && s.isQuoted(l.fields[position])
			if all = all && isQuoted; isQuoted && s.separator != "" && strings.Contains(l.fields[position], s.separator) {
				return true
			}
		}
		if all {
			return true
		}
	}
	return false
}

func (s *sample) valueShare() float64 {
	values, cells := 0, 1
	for _, l := range s.lines {
		values, cells = values+l.values, cells+l.filled
	}
	return float64(values) / float64(cells)
}

// isPadded reports whether the writer has put spaces around the cells, after each separator or to align the columns.
// Otherwise the spaces of a string are its own.
func isPadded(lines []line) bool {
	spaced, bare := 0, 0
	for _, l := range lines {
		for _, field := range l.fields[1:] {
			if strings.HasPrefix(field, " ") {
				spaced++
			} else if field != "" && field[0] != '"' {
				bare++
			}
		}
	}

	first := lines[0]
	isAsLong := func(a, b string) bool { return len([]rune(a)) == len([]rune(b)) }
	isOutOfLine := func(l line) bool {
		return !slices.EqualFunc(l.fields[:l.count-1], first.fields[:first.count-1], isAsLong)
	}
	isAligned := first.count > 1 && len(lines) > 1 && !slices.ContainsFunc(lines, isOutOfLine) &&
		slices.ContainsFunc(first.fields, func(field string) bool { return field != cell.Trim(field) })
	return spaced > 0 && bare == 0 || isAligned
}
