package csv

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"fuseline/engine/files/cell"
)

const (
	maxTitleRows = 100
	fence        = "```" // around a table that was copied from Markdown
)

// countTitles returns how many lines stand above the table: a title, notes on the export, names of groups of columns.
// Such lines are thin, and count only if a header follows them, so that thin rows of data are never lost.
func (s *sample) countTitles() int {
	count, reach := s.usualShape()
	isThin := func(l, next line) bool {
		if int(l.count) != count && int(l.count) != reach {
			return int(l.count) < count-1 || l.count == 1 || next.isAfterBlank || l.isComment() || l.isSetting()
		}
		hasEmptyCorner := l.cells[0] == "" && l.filled == reach-1 // as pandas and R leave it
		return !hasEmptyCorner && 2*l.filled <= reach || l.isSetting()
	}

	titles := 0
	for titles < min(len(s.lines)-1, maxTitleRows) && isThin(s.lines[titles], s.lines[titles+1]) {
		titles++
	}

	switch {
	case titles > 0 && s.startsTable(titles):
		return titles
	case len(s.lines) > 1 && strings.HasPrefix(s.lines[0].text, fence):
		return 1
	default:
		return 0
	}
}

func (l line) isComment() bool { return strings.HasPrefix(l.text, "#") }

// isSetting reports whether a line is like "Exported:,2024-01-31".
func (l line) isSetting() bool { return l.reach <= 2 && strings.HasSuffix(l.cells[0], ":") }

// usualShape returns the number of fields that most of the text has, and how far the cells of such lines reach.
func (s *sample) usualShape() (count, reach int) {
	weights := map[int]int{}
	for _, l := range s.lines {
		if weights[int(l.count)] += l.filled; weights[int(l.count)] >= weights[count] {
			count = int(l.count)
		}
	}

	for _, l := range s.lines {
		if int(l.count) == count {
			reach = max(reach, l.reach)
		}
	}
	return count, reach
}

// startsTable reports whether a line is more surely the start of the table than those before it.
func (s *sample) startsTable(at int) bool {
	first, above := s.lines[at], s.lines[at-1]
	if !slices.ContainsFunc(s.lines[:at], func(l line) bool { return !l.isComment() || l.count == first.count }) {
		return true
	}
	if isTyped := typedColumns(s.lines[at+1:], int(first.count)); slices.Contains(isTyped, true) {
		return isHeader(first, isTyped)
	}

	// Among strings, only the look of the lines tells: a list of names, some with a comma, has no title.
	isApart := first.isAfterBlank || above.reach == 1 && first.filled > 2 || above.isSetting()
	return first.values == 0 && isApart && first.filled >= first.reach-1 && first.filled >= above.filled
}

// typedColumns reports, for each position, whether most of the cells there are values.
func typedColumns(rows []line, width int) []bool {
	isTyped := make([]bool, width)
	for position := range isTyped {
		values, others := countValues(rows, position)
		isTyped[position] = values > 0 && values >= others
	}
	return isTyped
}

func countValues(rows []line, position int) (values, others int) {
	for _, l := range rows {
		switch {
		case position >= l.reach || l.cells[position] == "":
		case l.isValue[position]:
			values++
		default:
			others++
		}
	}
	return values, others
}

// missing matches what people write for a value that is not there.
var missing = regexp.MustCompile(`^((?i:n/a|n\.a\.|null)|NA|None|nil|unknown|TBD|\\N|[-–—?.*]+|#N/A|#[A-Z/0]+[!?])$`)

// isHeader reports whether a line names the columns: it has words above their values. Above strings it is taken to,
// unless it has values itself.
func isHeader(l line, isTyped []bool) bool {
	var words, gaps int
	var values []string
	for position, s := range l.cells {
		switch {
		case s == "" || !isTyped[position]:
		case l.isValue[position]:
			values = append(values, s)
		case missing.MatchString(s):
			gaps++
		default:
			words++
		}
	}

	if words+len(values) == 0 {
		return l.values+gaps == 0
	}
	return words > 0 && len(values) < 2 && words >= len(values) || words > len(values) || areLabels(values, l, words)
}

// areLabels reports whether the values of a line are the names of a table in wide form: years in order, or other numbers
// in order that follow a word above values, or an empty corner.
func areLabels(values []string, l line, words int) bool {
	const firstYear, lastYear = 1800, 2200
	if len(values) < 2 || l.isValue[0] {
		return false
	}
	if !slices.ContainsFunc(values, func(s string) bool { return !cell.IsISODate(s) }) {
		return len(values) > 2 && slices.IsSorted(values)
	}

	numbers := make([]int, len(values))
	for i, s := range values {
		var err error
		if numbers[i], err = strconv.Atoi(s); err != nil || i > 1 && numbers[i]-numbers[i-1] != numbers[1]-numbers[0] {
			return false
		}
	}

	first, last := numbers[0], numbers[len(numbers)-1]
	areYears := firstYear <= min(first, last) && max(first, last) <= lastYear && (len(numbers) > 2 || last-first == 1)
	return first != last && (areYears || words > 0 || l.cells[0] == "" && first == 0 && last == len(numbers)-1)
}

// isSecondHeader reports whether the line below the header has units, or more of the names. It has a word above a column
// that has only values, and no value of its own, and is unlike the rows in more than that one cell.
func isSecondHeader(l line, rows []line) bool {
	if l.values > 0 || len(rows) == 0 {
		return false
	}

	for position, s := range l.cells {
		values, others := countValues(rows, position)
		if s != "" && values > 1 && others == 0 && !missing.MatchString(s) {
			return l.filled < rows[0].filled || rows[0].values > 1
		}
	}
	return false
}
