package csv

import (
	"slices"
	"strings"
	"sync"

	"fuseline/engine/errs"
	"fuseline/engine/files/cell"
	"fuseline/engine/files/text"
	"fuseline/engine/memory"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// detect finds the layout of each file from its head, and then the types from a survey. The columns are those of all
// the files, matched by name.
func (t *table) detect() (err error) {
	if err := t.Each(len(t.layouts), t.detectLayout); err != nil {
		return err
	}

	if t.Declared != nil {
		t.fields = t.Declared
		for _, l := range t.layouts {
			l.positions, _ = t.positional(t.fields)
		}
	} else if err := t.matchNames(); err != nil {
		return err
	}

	if t.Declared == nil && t.infers || slices.ContainsFunc(slices.Concat(t.Declared, t.Overrides), hasStyle) {
		evidence, err := t.survey()
		if err != nil {
			return err
		}
		t.conclude(evidence)
	}

	if t.fields, err = t.Override(t.fields); err != nil {
		return err
	}
	for _, l := range t.layouts {
		l.positions = append(l.positions, slices.Repeat([]int{-1}, len(t.fields)-len(l.positions))...)
	}
	return nil
}

func hasStyle(field types.Field) bool { return field.Type.ID != types.StringID }

func (t *table) detectLayout(file int) error {
	head, isWhole, err := t.Head(file)
	if err != nil {
		return err
	}

	account := t.OpenAccount()
	defer account.Close()
	f := t.newRowFinder(account)
	s, skipped, err := f.chooseSample(head, isWhole)
	if err != nil {
		return err
	}

	l, lines := &layout{dialect: s.dialect, start: int64(len(head))}, s.lines[s.titles:]
	if t.layouts[file] = l; len(lines) == 0 {
		return t.checkEmpty(file, head, isWhole)
	}

	l.emptyRows = t.judgeEmptyRows(file, s, vector.AsString(head[skipped:]))
	if s.isAllEmpty && (l.emptyRows == areSpace || t.headerRows > 0) {
		return t.checkEmpty(file, head, isWhole)
	}

	place := func(at line) string { return t.Place(file, text.CountLines(head[:skipped+int(at.start)])) }
	headerRows, ok := t.countHeaderRows(s)
	switch {
	case !ok:
		return errs.AmbiguousText.New("%s, %.100q, may be a second row of the header. Set the option headerRows "+
			"to 2 to leave it out, or to 1 to read it as data.", place(lines[1]), t.Repaired(lines[1].text))
	case headerRows > 0 && lines[0].isFaulty:
		return errs.UnreadableFile.New("%s %v.", place(lines[0]), errQuote)
	case headerRows > 0:
		last := lines[headerRows-1]
		l.start = int64(skipped + int(last.start) + len(last.text))
		if err := t.CheckEncoding(file, head[:l.start], skipped+int(lines[0].start)); err != nil {
			return err
		}
	case s.titles == 0:
		l.start = int64(skipped) // the first rows may be empty
	default:
		l.start = int64(skipped + int(lines[0].start))
	}

	t.layOut(l, s, headerRows)
	return nil
}

// countHeaderRows reports false if it cannot tell.
func (t *table) countHeaderRows(s *sample) (count int, ok bool) {
	if s.isAllEmpty {
		return 0, true
	}

	lines := s.lines[s.titles:]
	if t.Options.Has("headerRows") || t.headerRows == 0 {
		return min(t.headerRows, len(lines)), true
	}

	first, rows := lines[0], lines[1:]
	if t.headerRows == unset && !isHeader(first, typedColumns(rows, int(first.count))) {
		return 0, true
	}
	return 1, len(rows) == 0 || rows[0].text == first.text || !t.infers || !isSecondHeader(rows[0], rows[1:])
}

// layOut fills in what the lines of a table's start say of its layout.
func (t *table) layOut(l *layout, s *sample, headerRows int) {
	lines := s.lines[s.titles:]
	first, rows := lines[0], lines[headerRows:]

	// A separator at the end of every line makes no column. Without a header, a second one does.
	if l.width = max(first.reach, 1); headerRows == 0 {
		l.width = max(l.width, int(first.count)-1)
	}
	for _, row := range rows {
		l.width = max(l.width, min(row.reach, int(first.count)))
	}
	if t.Declared != nil {
		_, l.width = t.positional(t.Declared)
	} else if s.isAllEmpty {
		l.width = int(first.count)
	}

	for position := range l.width {
		name := unnamed(position)
		if headerRows > 0 && position < first.reach && first.cells[position] != "" {
			name = first.cells[position]
		}
		l.names = append(l.names, name)
	}
	l.names = text.Distinct(l.names)

	// Files that were joined end to end have the header again.
	if l.isTyped = typedColumns(rows, l.width); headerRows > 0 && first.values == 0 && slices.Contains(l.isTyped, true) {
		l.header = t.Repaired(first.text)
	}
	if isPadded(lines) {
		l.trimsStart = l.trimsStart || !t.Options.Has("ignoreLeadingWhiteSpace")
		l.trimsEnd = l.trimsEnd || !t.Options.Has("ignoreTrailingWhiteSpace")
	}

	isUnquoted := func(field string) bool { return l.opening(field, 0) < 0 }
	l.quotesAll = !slices.ContainsFunc(lines, func(each line) bool { return slices.ContainsFunc(each.fields, isUnquoted) })
}

func (t *table) matchNames() error {
	places := map[string]int{}
	for _, l := range t.layouts {
		for _, name := range l.names {
			if _, ok := places[strings.ToLower(name)]; !ok {
				places[strings.ToLower(name)] = len(t.fields)
				t.fields = append(t.fields, types.Field{Name: name, Type: types.String})
			}
		}
	}
	if len(t.fields) == 0 {
		return errs.NoSchema.New("There is nothing in %s to take the columns from: it is empty.", t.Name)
	}

	for _, l := range t.layouts {
		l.positions = slices.Repeat([]int{-1}, len(t.fields))
		for position, name := range l.names {
			l.positions[places[strings.ToLower(name)]] = position
		}
	}
	return nil
}

// survey returns the evidence by file and position. It looks only at the columns that may still be other than strings.
func (t *table) survey() (all [][]cell.Evidence, err error) {
	var mu sync.Mutex
	maySpanLines := make([]bool, len(t.layouts))
	for _, l := range t.layouts {
		all = append(all, make([]cell.Evidence, l.width))
	}

	t.rowCount, err = t.Survey(t.framing, func(account *memory.Account) text.Surveyor {
		f := t.newRowFinder(account)
		var evidence []cell.Evidence

		return func(b *text.Block) (int, error) {
			if err := f.Start(b); err != nil {
				return 0, err
			}

			mu.Lock()
			evidence = append(evidence[:0], all[b.File]...)
			mu.Unlock()

			count := f.observe(evidence)

			mu.Lock()
			defer mu.Unlock()
			for position := range evidence {
				all[b.File][position].Add(&evidence[position])
			}
			maySpanLines[b.File] = maySpanLines[b.File] || f.maySpanLines
			return count, nil
		}
	})

	// Lines are cut without a look at the quotes.
	for file, l := range t.layouts {
		l.isMultiLine = l.isMultiLine && (maySpanLines[file] || t.IsSampled)
	}
	return all, err
}

// observe adds the rows of a block to the evidence, and counts them.
func (f *rowFinder) observe(evidence []cell.Evidence) (count int) {
	// A record with a fault has its cells in the wrong places, so it has no say in the types.
	width := int32(f.layout.width)
	f.rows = slices.DeleteFunc(f.rows, func(r record) bool {
		return r.isFaulty || r.count != width && f.Mode != text.Permissive && !f.hasWidth(r)
	})

	var cells []string
	for count = len(f.rows); len(f.rows) > 0; {
		rows := f.next(vector.TileRows / 4)
		for position := range evidence {
			if e := &evidence[position]; !e.IsText() {
				cells = f.values(cells, rows, position)
				f.parser.Observe(e, cells)
			}
		}
	}
	return count
}

// conclude gives each file its styles, and each column that has not been declared the type that holds it in all files.
func (t *table) conclude(evidence [][]cell.Evidence) {
	var whole cell.Habit
	habits := make([]cell.Habit, len(evidence))
	for file := range evidence {
		for position := range evidence[file] {
			habits[file].Add(&evidence[file][position])
			whole.Add(&evidence[file][position])
		}
	}

	common := make([]cell.Verdict, len(t.fields))
	for file, l := range t.layouts {
		l.styles = make([]cell.Style, l.width)
		context := cell.Context{File: habits[file], Table: whole, Separator: l.separator}
		for field, position := range l.positions {
			if position >= 0 && position < l.width {
				var found cell.Verdict
				found, l.styles[position] = t.Cells.Conclude(&evidence[file][position], context)
				common[field] = common[field].With(found)
			}
		}
	}

	for field, verdict := range common {
		if found := verdict.Type(); t.Declared == nil && t.infers && found.ID != types.VoidID {
			t.fields[field].Type = found
		}
	}
}
