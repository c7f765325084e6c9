package cell

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"fuseline/engine/datetime"
	"fuseline/engine/decimal"
	"fuseline/engine/function/cast"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// Why a cell has no value. The last two complete a sentence that starts with the cell.
var (
	ErrMisfit = errors.New("is not of the column's type")

	ErrWhichMark = errors.New(`could have a decimal point or a decimal comma. Set the option decimal to "." or ","`)
	ErrWhichDay  = errors.New(
		"could have the day or the month first. Set the option dayFirst to true or false, or dateFormat")
)

// Convert fills a vector, of a type that is neither string nor nested, with the values of cells. A cell that has no
// value is NULL, and is reported.
func (p *Parser) Convert(out *vector.Vector, cells []string, style Style, report func(row int, why error)) {
	out.Reset(len(cells))

	for row := p.convertPlain(out, cells, 0, style); row < len(cells); row = p.convertPlain(out, cells, row+1, style) {
		s := cells[row]
		if p.IsLenient {
			s = Trim(s)
		}

		if s == "" {
			out.SetNull(row)
		} else if err := p.store(out, row, s, style); err != nil {
			out.SetNull(row)
			report(row, err)
		}
	}
}

// IsPlain reports whether a cell that is not empty is surely of a type. It is quick, and knows only the usual spellings.
func (p *Parser) IsPlain(s string, id types.ID) bool {
	const intDigits = 9

	switch id {
	case types.IntID, types.BigIntID, types.DoubleID:
		_, whole, scale, ok := plain(s, '.')
		return ok && (id == types.DoubleID || scale == 0 && (id == types.BigIntID || whole <= intDigits))
	case types.DateID:
		return p.patterns[id] == nil && IsISODate(s)
	default:
		return false
	}
}

// convertPlain converts cells from a row on for as long as they have the usual spelling, and returns the next row.
func (p *Parser) convertPlain(out *vector.Vector, cells []string, row int, style Style) int {
	switch t := out.Type; {
	case t.ID == types.BigIntID:
		return plainIntegers(vector.Values[int64](out), cells, row)
	case t.ID == types.IntID:
		return plainIntegers(vector.Values[int32](out), cells, row)
	case t.ID == types.DoubleID && !p.hasNumericWord:
		return plainDoubles(vector.Values[float64](out), cells, row, style.Mark.character())
	case t.ID == types.DecimalID && out.Kind == vector.Int64:
		return plainDecimals(vector.Values[int64](out), cells, row, style.Mark.character(), t)
	case t.ID == types.DateID && p.patterns[t.ID] == nil:
		return plainDates(vector.Values[int32](out), cells, row)
	default:
		return row
	}
}

func plainIntegers[T int32 | int64](out []T, cells []string, row int) int {
	for ; row < len(cells) && cells[row] != ""; row++ {
		x, _, _, ok := plain(cells[row], '0')
		if out[row] = T(x); !ok || int64(T(x)) != x {
			break
		}
	}
	return row
}

var powersOfTen = [maxPlainDigits + 1]float64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
}

// plainDoubles divides one exact double by another, which rounds as parsing does.
func plainDoubles(out []float64, cells []string, row int, mark byte) int {
	for ; row < len(cells) && cells[row] != ""; row++ {
		x, _, scale, ok := plain(cells[row], mark)
		if !ok || x == 0 && cells[row][0] == '-' {
			break
		}
		out[row] = float64(x) / powersOfTen[scale]
	}
	return row
}

func plainDecimals(out []int64, cells []string, row int, mark byte, t *types.Type) int {
	for ; row < len(cells) && cells[row] != ""; row++ {
		x, whole, scale, ok := plain(cells[row], mark)
		if !ok || scale > t.Scale || whole > t.Precision-t.Scale {
			break
		}
		out[row] = x * decimal.Pow10Int64(t.Scale-scale)
	}
	return row
}

func plainDates(out []int32, cells []string, row int) int {
	for ; row < len(cells); row++ {
		year, month, day, ok := isoDate(cells[row])
		if !ok {
			break
		}
		out[row] = int32(datetime.Date(year, month, day))
	}
	return row
}

func (p *Parser) store(out *vector.Vector, row int, s string, style Style) (err error) {
	ok := false
	switch t := out.Type; {
	case t.ID == types.BooleanID:
		vector.Values[bool](out)[row], ok = parseBool(s)
	case t.IsNumeric():
		if p.IsLenient {
			s, err = p.canonical(s, style.Mark, t)
		}
		ok = err == nil && p.storeNumber(out, row, s)
	case t.IsDatetime() && p.IsLenient:
		var time int64
		time, err = p.lenientTime(s, style.Order, t)
		ok = err == nil && storeInteger(out, row, time)
	case t.IsDatetime():
		time, isTime := p.Time(s, t.ID)
		ok = isTime && storeInteger(out, row, time)
	case t.IsInterval():
		interval, failure := datetime.ParseInterval(s, t)
		ok = failure == nil && storeInteger(out, row, interval)
	}

	if !ok && err == nil {
		return ErrMisfit
	}
	return err
}

// canonical returns a number as Go writes it.
func (p *Parser) canonical(s string, marks Mark, t *types.Type) (string, error) {
	if marks == EitherMark {
		switch withPoint, withComma := p.Number(s, Point), p.Number(s, Comma); {
		case math.IsNaN(withPoint):
			marks = Comma
		case math.IsNaN(withComma) || withPoint == withComma:
			marks = Point
		default:
			return "", ErrWhichMark
		}
	}

	canonical, d, ok := p.number(s, marks)
	if _, isWord := p.words[s]; isWord {
		return s, nil
	}
	if !ok {
		return "", ErrMisfit
	}
	if t.IsInteger() && d.scale > 0 && !d.isFloating {
		canonical = strings.TrimSuffix(strings.TrimRight(canonical, "0"), ".")
	}
	return canonical, nil
}

func (p *Parser) storeNumber(out *vector.Vector, row int, s string) bool {
	t := out.Type
	if t.IsInteger() {
		x, err := strconv.ParseInt(s, 10, 64)
		return err == nil && storeInteger(out, row, x)
	}

	if t.ID == types.DecimalID {
		x, err := decimal.Parse(strings.ReplaceAll(s, ",", ""), t.Scale)
		if err != nil || !x.Fits(t.Precision) {
			return false
		}
		if out.Kind == vector.Int64 {
			vector.Values[int64](out)[row] = int64(x.Lo)
		} else {
			vector.Values[decimal.Int128](out)[row] = x
		}
		return true
	}

	x, ok := p.Float(s, 8*out.Kind.Width())
	if out.Kind == vector.Float32 {
		vector.Values[float32](out)[row] = float32(x)
	} else {
		vector.Values[float64](out)[row] = x
	}
	return ok
}

// Float reads a float of 32 or 64 bits as Java does, or else as one of the words.
func (p *Parser) Float(s string, bits int) (float64, bool) {
	if x, ok := p.words[s]; ok {
		return x, true
	}

	if p.IsLenient {
		return cast.ParseFloat(s, bits)
	}
	return cast.ParseJavaFloat(s, bits)
}

// storeInteger reports whether the vector's kind holds x.
func storeInteger(out *vector.Vector, row int, x int64) bool {
	switch out.Kind {
	case vector.Int8:
		return narrow[int8](out, row, x)
	case vector.Int16:
		return narrow[int16](out, row, x)
	case vector.Int32:
		return narrow[int32](out, row, x)
	default:
		return narrow[int64](out, row, x)
	}
}

func narrow[T int8 | int16 | int32 | int64](out *vector.Vector, row int, x int64) bool {
	vector.Values[T](out)[row] = T(x)
	return int64(T(x)) == x
}

func (p *Parser) lenientTime(s string, orders Order, t *types.Type) (int64, error) {
	m := p.moment(s)
	switch orders &= m.orders; {
	case orders == 0:
		return 0, ErrMisfit
	case orders == EitherOrder && m.dates[DayFirst] != m.dates[MonthFirst]:
		return 0, ErrWhichDay
	}

	wall := datetime.Wall{Date: m.dates[orders&-orders], Time: m.time}
	time, ok := wall.Date, m.time == 0 && !m.hasZone
	switch {
	case t.ID == types.TimestampID && !m.hasZone:
		time, ok = p.zone.Instant(wall)
	case t.ID == types.TimestampID, t.ID == types.TimestampNTZID && !m.hasZone:
		time, ok = datetime.UTC.Instant(wall.Add(-m.offset))
	}
	if !ok {
		return 0, ErrMisfit
	}
	return time, nil
}

// Time reads a date or a timestamp as Spark's readers do: by its pattern if it has one, or else as a cast would.
func (p *Parser) Time(s string, id types.ID) (int64, bool) {
	if p.patterns[id] != nil {
		switch parsed, ok, err := p.patterns[id].Parse(s); {
		case !ok || err != nil:
			return 0, false
		case id == types.DateID:
			return parsed.Date, true
		case id == types.TimestampNTZID:
			return datetime.UTC.Instant(parsed.Wall)
		default:
			return parsed.Instant(p.zone)
		}
	}

	switch id {
	case types.DateID:
		date, ok := datetime.ParseDate(strings.Replace(s, "GMT", "", 1))
		return int64(date), ok
	case types.TimestampNTZID:
		time, ok := datetime.ParseTimestampNTZ(s)
		return time, ok && !datetime.NamesZone(s)
	default:
		if time, ok := datetime.ParseTimestamp(s, p.zone); ok {
			return time, true
		}
		return datetime.ParseTimestamp(strings.Replace(s, "GMT", "", 1), p.zone)
	}
}
