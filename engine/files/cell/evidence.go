package cell

import (
	"fuseline/engine/types"
)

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

// Habit is the styles that some columns are sure to have. It settles those of their neighbors that could have either.
type Habit Style

// Add takes in a column.
func (h *Habit) Add(e *Evidence) {
	if marks := e.marks(); marks != EitherMark {
		h.Mark |= marks
	}
	if orders := EitherOrder &^ e.notOrders; orders != EitherOrder {
		h.Order |= orders
	}
}

// Context is what lies around a column.
type Context struct {
	File, Table Habit
	Separator   string // of the file's fields
}

// Conclude returns the type of a column, which is void if it had no cell, and its style.
func (s *Settings) Conclude(e *Evidence, c Context) (*types.Type, Style) {
	marks, orders := e.marks()&s.Allowed.Mark, s.Allowed.Order&^e.notOrders
	if marks == Comma && s.Allowed.Mark != Comma && c.Separator == "," && c.File.Mark&Point != 0 {
		marks = 0 // lists, such as "1,2"
	}

	style := Style{
		Mark:  settle(marks, s.Allowed.Mark, c.File.Mark, e.usualMark(c.Separator), c.Table.Mark),
		Order: settle(orders, s.Allowed.Order, c.File.Order, c.Table.Order, e.usualOrder()),
	}
	switch {
	case !e.isSeen:
		return types.Void, style
	case !e.notBoolean:
		return types.Boolean, style
	case orders != 0 && s.hasFormatFor(e):
		return e.dateType(), style
	case marks != 0 && style.Mark == EitherMark:
		d := e.digits[Point]
		d.add(e.digits[Comma])
		return d.numberType(), style
	case marks != 0:
		return e.digits[style.Mark].numberType(), style
	case e.notOrders != EitherOrder:
		return e.dateType(), style
	default:
		return types.String, style
	}
}

// hasFormatFor reports whether dates are meant by cells that are numbers as well, as those of yyyyMMdd are.
func (s *Settings) hasFormatFor(e *Evidence) bool {
	return len(s.formats) > 0 && e.notOrders != EitherOrder
}

// settle returns the first set that has just one member, or else the set of both.
func settle[T Mark | Order](sets ...T) T {
	for _, set := range sets {
		if set == 1 || set == 2 {
			return set
		}
	}
	return 3
}

// usualMark says what 1.234 and 1,234 mean if nothing else does. Files are separated by semicolons where the comma is
// taken, but elsewhere too.
func (e *Evidence) usualMark(separator string) Mark {
	if separator == "," || separator != ";" && !e.hasComma {
		return Point
	}
	return EitherMark
}

func (e *Evidence) usualOrder() Order {
	if e.isDotted {
		return DayFirst
	}
	return EitherOrder
}

func (e *Evidence) dateType() *types.Type {
	switch {
	case e.hasZone:
		return types.Timestamp
	case e.hasTime:
		return types.TimestampNTZ
	default:
		return types.Date
	}
}

// numberType prefers bigint and double, but not at the price of digits.
func (d digits) numberType() *types.Type {
	const roundTripDigits = 17

	switch {
	case d.isFloating:
		return types.Double
	case d.scale == 0 && !d.overflows:
		return types.BigInt
	case d.whole <= maxPlainDigits && d.significant <= roundTripDigits:
		return types.Double
	case d.whole+d.scale <= types.MaxPrecision:
		return types.Decimal(d.whole+d.scale, d.scale)
	case d.whole <= maxPlainDigits:
		return types.Double
	default:
		return types.String
	}
}

// Wider returns the type for a column that has two types in different files.
func Wider(a, b *types.Type) *types.Type {
	if a.ID > b.ID {
		a, b = b, a
	}

	switch {
	case a.ID == types.VoidID, a.Equal(b), a.ID == types.DateID, a.ID == types.BigIntID && b.ID == types.DoubleID:
		return b
	case a.ID == types.TimestampID:
		return a
	case a.IsNumeric() && b.ID == types.DecimalID:
		const bigIntDigits = 19
		whole, scale := max(a.Precision-a.Scale, b.Precision-b.Scale, bigIntDigits), max(a.Scale, b.Scale)
		if whole+scale <= types.MaxPrecision {
			return types.Decimal(whole+scale, scale)
		}
	}
	return types.String
}
