package cell

import (
	"cmp"

	"fuseline/engine/types"
)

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

// Conclude returns the type of a column in one file, and its style.
func (s *Settings) Conclude(e *Evidence, c Context) (Verdict, Style) {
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
		return Verdict{}, style
	case !e.notBoolean:
		return Verdict{plain: types.Boolean}, style
	case orders != 0 && s.hasFormatFor(e):
		return Verdict{plain: e.dateType()}, style
	case marks != 0 && style.Mark == EitherMark:
		d := e.digits[Point]
		d.add(e.digits[Comma])
		return Verdict{numbers: &d}, style
	case marks != 0:
		d := e.digits[style.Mark]
		return Verdict{numbers: &d}, style
	case e.notOrders != EitherOrder:
		return Verdict{plain: e.dateType()}, style
	default:
		return Verdict{plain: types.String}, style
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

// Verdict is the type of a column in some files. The zero Verdict is of none.
type Verdict struct {
	plain   *types.Type // nil for numbers, and if there was no cell
	numbers *digits
}

// Type returns void if there was no cell.
func (v Verdict) Type() *types.Type {
	if v.numbers != nil {
		return v.numbers.numberType()
	}
	return cmp.Or(v.plain, types.Void)
}

// With returns the verdict on the files of both. Numbers get the type that they would have in one file.
func (v Verdict) With(other Verdict) Verdict {
	a, b := v.Type(), other.Type()
	switch {
	case v.numbers != nil && other.numbers != nil:
		both := *v.numbers
		both.add(*other.numbers)
		return Verdict{numbers: &both}
	case a.ID == types.VoidID, a.ID == types.DateID && b.IsDatetime(), a.IsDatetime() && b.ID == types.TimestampID:
		return other
	case b.ID == types.VoidID, a.IsDatetime() && b.IsDatetime(), a.ID == types.BooleanID && b.ID == types.BooleanID:
		return v
	default:
		return Verdict{plain: types.String}
	}
}
