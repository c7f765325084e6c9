package datetime

import (
	"strings"
	"time"
)

// ParseDate reads a date as a cast does: [±]yyyy[-m[m][-d[d][(space or T)anything]]].
func ParseDate(text string) (int32, bool) {
	s := scanner{text: Trim(text)}
	date, whole, ok := s.date(7)
	return int32(date), ok && FitsDate(date) && (s.done() || whole && (s.take(' ') || s.take('T')))
}

// ParseTimestamp reads an instant as a cast does: a date, a time of day or both, and then perhaps a zone that takes the
// place of the given one. A time alone is today's.
func ParseTimestamp(text string, zone *Zone) (int64, bool) {
	parsed, ok := parseWall(text)
	if !ok {
		return 0, false
	}

	if parsed.zoned {
		zone = &parsed.zone
	}
	if parsed.dateless {
		parsed.Date = zone.Date(time.Now().UnixMicro())
	}
	return zone.Instant(parsed.Wall)
}

// ParseTimestampNTZ reads a TIMESTAMP_NTZ as a cast does. It needs a date, and ignores a zone.
func ParseTimestampNTZ(text string) (int64, bool) {
	parsed, ok := parseWall(text)
	if !ok || parsed.dateless {
		return 0, false
	}
	return UTC.Instant(parsed.Wall)
}

// NamesZone reports whether a text is a timestamp with a zone of its own.
func NamesZone(text string) bool {
	parsed, ok := parseWall(text)
	return ok && parsed.zoned
}

type parsedWall struct {
	Parsed
	dateless bool
}

func parseWall(text string) (parsed parsedWall, ok bool) {
	s := scanner{text: Trim(text)}
	colon := strings.IndexByte(s.text[:min(3, len(s.text))], ':')
	parsed.dateless = colon > 0 && isDigit(s.text[0]) || strings.HasPrefix(text, "T")

	if parsed.dateless {
		s.take('T')
	} else {
		var whole bool
		if parsed.Date, whole, ok = s.date(6); !ok || s.done() {
			return parsed, ok
		}
		if !whole || !s.take(' ') && !s.take('T') {
			return parsed, false
		}
	}

	var whole bool
	if parsed.Time, whole, ok = s.time(); !ok || s.done() {
		return parsed, ok
	}
	parsed.zone, parsed.zoned = findZone(Trim(s.rest()))
	return parsed, whole && parsed.zoned
}

// date reads [±]yyyy[-m[m][-d[d]]], and reports whether it went as far as the day.
func (s *scanner) date(maxYearDigits int) (date int64, whole, ok bool) {
	sign := s.sign()
	year, digits := s.number()
	year *= sign
	ok = 4 <= digits && digits <= maxYearDigits

	month, day := 1, 1
	if ok && s.take('-') {
		if month, ok = s.field(); ok && s.take('-') {
			day, ok = s.field()
			whole = true
		}
	}

	if !ok || !IsDate(year, month, day) {
		return 0, false, false
	}
	return Date(year, month, day), whole, true
}

// time reads h[h][:m[m][:s[s][.digits]]], and reports whether it went as far as the second.
func (s *scanner) time() (micros int64, whole, ok bool) {
	var minute, second, fraction int
	hour, ok := s.field()
	if ok && s.take(':') {
		if minute, ok = s.field(); ok && s.take(':') {
			if second, ok = s.field(); s.take('.') {
				fraction, _ = s.fraction()
			}
			whole = true
		}
	}

	ok = ok && hour < 24 && minute < 60 && second < 60
	return int64(hour*Hour + minute*Minute + second*Second + fraction), whole, ok
}

// ParseSpecial reads one of the words that a constant date or timestamp may be, such as "today", and returns the wall
// that it means in a zone. For "epoch" that is the start of 1970, whatever the zone.
func ParseSpecial(text string, now int64, zone *Zone) (word string, wall Wall, ok bool) {
	text = Trim(text)
	end := strings.IndexFunc(text, func(c rune) bool { return c|0x20 < 'a' || c|0x20 > 'z' })
	if end < 0 {
		end = len(text)
	}

	// A zone may follow any word but "now", and changes nothing.
	word = strings.ToLower(text[:end])
	if rest := Trim(text[end:]); rest != "" {
		if _, isZone := findZone(rest); !isZone || word == "now" {
			return "", Wall{}, false
		}
	}

	switch today := zone.Wall(now); word {
	case "epoch":
		return word, Wall{}, true
	case "now":
		return word, today, true
	case "today":
		return word, Wall{Date: today.Date}, true
	case "tomorrow":
		return word, Wall{Date: today.Date + 1}, true
	case "yesterday":
		return word, Wall{Date: today.Date - 1}, true
	default:
		return "", Wall{}, false
	}
}
