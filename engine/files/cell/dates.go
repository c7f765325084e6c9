package cell

import (
	"slices"
	"strings"

	"fuseline/engine/datetime"
	"fuseline/engine/types"
)

// isoDate reads what nearly all dates are: yyyy-MM-dd.
func isoDate(s string) (year, month, day int, ok bool) {
	if len(s) != 10 || s[4] != '-' || s[7] != '-' {
		return 0, 0, 0, false
	}

	const zeros, highs = 0x30303030_30303030, 0xf0f0f0f0_f0f0f0f0
	x := uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24
	x |= (uint64(s[5])|uint64(s[6])<<8)<<32 | (uint64(s[8])|uint64(s[9])<<8)<<48
	if x ^= zeros; (x|(x+0x06060606_06060606))&highs != 0 {
		return 0, 0, 0, false
	}

	pairs := x*10 + x>>8
	year, month, day = int(pairs&0xff)*100+int(pairs>>16&0xff), int(pairs>>32&0xff), int(pairs>>48&0xff)
	return year, month, day, uint(month-1) < 12 && uint(day-1) < 28 || datetime.IsDate(year, month, day)
}

// IsISODate reports whether a cell is a date, written as yyyy-MM-dd.
func IsISODate(s string) bool {
	_, _, _, ok := isoDate(s)
	return ok
}

// moment is a date, perhaps with a time.
type moment struct {
	dates  [EitherOrder]int64 // under each order that fits
	orders Order

	time, offset     int64 // in microseconds
	hasTime, hasZone bool
	isDotted         bool // as in 31.01.2024, which few write month first
}

func (m *moment) setDate(orders Order, year, month, day int) {
	for order := DayFirst; order <= MonthFirst; order++ {
		if orders&order != 0 && datetime.IsDate(year, month, day) {
			m.dates[order], m.orders = datetime.Date(year, month, day), m.orders|order
		}
	}
}

// moment reads a trimmed cell leniently. No order fits one that is not a date.
//
//	moment = date [ ( "T" | [ "," ] " " ) time [ zone ] ]
func (p *Parser) moment(s string) (m moment) {
	if p.byPattern(s, &m) {
		return m
	}

	c := cursor{s}
	if c.date(&m); c.rest == "" {
		return m
	}
	if c.take(","); !c.take("T") && !c.take(" ") || !c.time(&m) || !c.zone(&m) || c.rest != "" {
		return moment{}
	}
	return m
}

func (p *Parser) byPattern(s string, m *moment) bool {
	for id := types.DateID; id <= types.TimestampNTZID; id++ {
		if p.patterns[id] == nil {
			continue
		}
		parsed, ok, err := p.patterns[id].Parse(s)
		if !ok || err != nil {
			continue
		}

		*m = moment{dates: [...]int64{0, parsed.Date, parsed.Date}, orders: EitherOrder, time: parsed.Time}
		m.hasTime = id != types.DateID || m.time != 0
		if m.hasZone = id == types.TimestampID; m.hasZone {
			instant, _ := parsed.Instant(p.zone)
			m.offset = parsed.Date*datetime.Day + parsed.Time - instant
		}
		return true
	}
	return false
}

type cursor struct {
	rest string
}

// take passes over a word in any case, if it is next.
func (c *cursor) take(word string) bool {
	ok := len(c.rest) >= len(word) && (c.rest[:len(word)] == word || strings.EqualFold(c.rest[:len(word)], word))
	if ok {
		c.rest = c.rest[len(word):]
	}
	return ok
}

// oneOf passes over one of some characters and returns it, or returns 0.
func (c *cursor) oneOf(characters string) byte {
	for i := range len(characters) {
		if c.rest != "" && c.rest[0] == characters[i] {
			c.rest = c.rest[1:]
			return characters[i]
		}
	}
	return 0
}

// number passes over at most so many digits.
func (c *cursor) number(most int) (value, length int) {
	for ; length < min(most, len(c.rest)) && c.rest[length]-'0' < 10; length++ {
		value = value*10 + int(c.rest[length]-'0')
	}
	c.rest = c.rest[length:]
	return value, length
}

// name passes over one of some names, or its first three letters, and returns its number from 1, or 0.
func (c *cursor) name(names []string) int {
	if c.rest == "" || c.rest[0] < 'A' {
		return 0
	}
	return 1 + slices.IndexFunc(names, func(name string) bool {
		return c.take(name) || name == "September" && c.take("Sept") || c.take(name[:3])
	})
}

// date reads a date whose year has four digits. One with two could be of any century, and in any place.
//
//	date = [ weekday [ "," ] " " ] ( month " " day [ "," ] " " year | part separator part separator part )
func (c *cursor) date(m *moment) {
	if c.name(datetime.DayNames) > 0 {
		c.take(",")
		c.take(" ")
	}
	if month := c.name(datetime.MonthNames); month > 0 {
		c.take(".")
		c.oneOf(" -")
		day, _ := c.number(2)
		c.take(",")
		isApart := c.oneOf(" -") != 0
		if year, length := c.number(4); isApart && length == 4 {
			m.setDate(EitherOrder, year, month, day)
		}
		return
	}

	first, firstLength := c.number(4)
	separator := c.oneOf("-/. ")
	second, secondLength := c.number(2)
	if secondLength == 0 {
		second = c.name(datetime.MonthNames)
	}
	if separator == 0 || c.oneOf("-/. ") != separator || separator == ' ' && secondLength > 0 {
		return
	}

	switch third, thirdLength := c.number(4); {
	case firstLength == 4 && thirdLength <= 2 && (separator != '.' || secondLength+thirdLength == 4):
		m.setDate(EitherOrder, first, second, third)
	case firstLength > 2 || thirdLength != 4:
	case secondLength == 0:
		m.setDate(EitherOrder, third, second, first)
	default:
		m.setDate(DayFirst, third, second, first)
		m.setDate(MonthFirst, third, first, second)
		m.isDotted = separator == '.'
	}
}

// time = hour ":" minute [ ":" second [ ( "." | "," ) digits ] ] [ " " ] [ "AM" | "PM" ]
func (c *cursor) time(m *moment) bool {
	hour, hourLength := c.number(2)
	hasColon := c.oneOf(":") != 0
	minute, minuteLength := c.number(2)

	second, secondLength, micros := 0, 2, 0
	if c.oneOf(":") != 0 {
		if second, secondLength = c.number(2); c.oneOf(".,") != 0 {
			var length int
			for micros, length = c.number(6); length < 6; length++ {
				micros *= 10
			}
			c.number(3)
		}
	}

	if c.oneOf(" ") == 0 {
		c.take("\u202f")
	}
	if isLate := c.take("PM"); isLate || c.take("AM") {
		if hour > 12 {
			return false
		}
		if hour %= 12; isLate {
			hour += 12
		}
		c.oneOf(" ")
	}

	m.time, m.hasTime = int64(hour*datetime.Hour+minute*datetime.Minute+second*datetime.Second+micros), true
	return hourLength > 0 && hasColon && minuteLength == 2 && secondLength == 2 && hour < 24 && minute < 60 && second < 60
}

// zone = [ "Z" | "UTC" | "GMT" ] [ ( "+" | "-" ) hours [ [ ":" ] minutes ] ]
func (c *cursor) zone(m *moment) bool {
	m.hasZone = c.take("Z") || c.take("UTC") || c.take("GMT")
	sign := c.oneOf("+-")
	if sign == 0 {
		return true
	}

	hours, hoursLength := c.number(2)
	c.oneOf(":")
	minutes, minutesLength := c.number(2)
	if m.offset, m.hasZone = int64(hours*datetime.Hour+minutes*datetime.Minute), true; sign == '-' {
		m.offset = -m.offset
	}
	return hoursLength > 0 && minutesLength != 1 && hours <= 18 && minutes < 60
}
