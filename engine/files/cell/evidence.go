package cell

// Evidence is what the cells of a column have shown, read leniently. The zero Evidence has seen none. It does not
// depend on the order of the cells.
type Evidence struct {
	isSeen bool

	// What some cell is not.
	notBoolean bool
	notMarks   Mark
	notOrders  Order

	digits                     [EitherMark]digits // under each mark
	hasComma                   bool
	hasTime, hasZone, isDotted bool
}

// Add takes in what other cells have shown.
func (e *Evidence) Add(other *Evidence) {
	e.isSeen, e.notBoolean = e.isSeen || other.isSeen, e.notBoolean || other.notBoolean
	e.notMarks, e.notOrders = e.notMarks|other.notMarks, e.notOrders|other.notOrders
	e.hasComma, e.isDotted = e.hasComma || other.hasComma, e.isDotted || other.isDotted
	e.hasTime, e.hasZone = e.hasTime || other.hasTime, e.hasZone || other.hasZone
	for mark := range e.digits {
		e.digits[mark].add(other.digits[mark])
	}
}

// IsText reports whether the column is one of strings, whatever else it holds.
func (e *Evidence) IsText() bool {
	return e.notBoolean && e.notMarks == EitherMark && e.notOrders == EitherOrder
}

// OnlyDates rules out all other types than those of dates, as a format does that has its own way to write numbers.
func (e *Evidence) OnlyDates() { e.notBoolean, e.notMarks = true, EitherMark }

// OnlyPoints rules out all but numbers with a decimal point.
func (e *Evidence) OnlyPoints() {
	e.notBoolean, e.notOrders, e.notMarks = true, EitherOrder, e.notMarks|Comma
}

// IsValue reports whether a cell is written as a number, a date or a boolean, which the name of a column seldom is.
func (p *Parser) IsValue(s string) bool {
	if s = Trim(s); s == "" {
		return false
	}

	_, isBoolean := parseBool(s)
	_, _, hasPoint := p.number(s, Point)
	_, _, hasComma := p.number(s, Comma)
	return isBoolean || hasPoint || hasComma || p.moment(s).orders != 0
}

// Observe adds cells to the evidence.
func (p *Parser) Observe(e *Evidence, cells []string) {
	for len(cells) > 0 && !e.IsText() {
		p.observe(e, cells[0])

		switch cells = cells[1:]; {
		case !e.isSeen || !e.notBoolean:
		case e.notOrders == EitherOrder:
			cells = e.observePlain(cells)
		case e.notMarks == EitherMark:
			cells = skipDates(cells)
		}
	}
}

// observePlain takes in plain numbers, and returns the cells from the first other one on. Until the mark is known it
// takes only whole ones.
func (e *Evidence) observePlain(cells []string) []string {
	mark := (EitherMark &^ e.notMarks).character()
	var most digits

	done := 0
	for ; done < len(cells); done++ {
		s := cells[done]
		if s == "" {
			continue
		}

		_, whole, scale, ok := plain(s, mark)
		if !ok || whole > 1 && s[0] <= '0' && (s[0] == '0' || s[1] == '0') {
			break
		}
		most.whole, most.scale = max(most.whole, whole), max(most.scale, scale)
	}

	most.isConvinced = most.whole > 0
	e.digits[Point].add(most)
	e.digits[Comma].add(most)
	return cells[done:]
}

func skipDates(cells []string) []string {
	for i, s := range cells {
		if _, _, _, ok := isoDate(s); !ok && s != "" {
			return cells[i:]
		}
	}
	return nil
}

func (p *Parser) observe(e *Evidence, s string) {
	if s = Trim(s); s == "" {
		return
	}
	e.isSeen = true

	if !e.notBoolean {
		_, ok := parseBool(s)
		e.notBoolean = !ok
	}

	for mark := Point; mark <= Comma; mark++ {
		if e.notMarks&mark != 0 {
			continue
		}
		_, d, ok := p.number(s, mark)
		if e.digits[mark].add(d); !ok || d.isCode {
			e.notMarks |= mark
		}
		e.hasComma = e.hasComma || mark == Comma && d.scale > 0
	}

	if e.notOrders != EitherOrder {
		m := p.moment(s)
		e.notOrders |= EitherOrder &^ m.orders
		e.hasTime, e.hasZone, e.isDotted = e.hasTime || m.hasTime, e.hasZone || m.hasZone, e.isDotted || m.isDotted
	}
}

func (e *Evidence) marks() (marks Mark) {
	for mark := Point; mark <= Comma; mark++ {
		if e.notMarks&mark == 0 && e.digits[mark].isConvinced {
			marks |= mark
		}
	}
	return marks
}
