package datetime

import (
	"slices"
	"strings"

	"fuseline/engine/errs"
)

// zoneElement returns the element for a run of one of the letters that stand for an offset or a zone, or nil.
func zoneElement(letter byte, count int) element {
	switch {
	case letter == 'V' && count == 2:
		return zoneID{}
	case letter == 'z' && count <= 4:
		return zoneName{long: count == 4}
	case letter == 'v' && (count == 1 || count == 4):
		return zoneName{long: count == 4, generic: true}
	case letter == 'O' && count == 1:
		return gmtOffset{}
	case (letter == 'O' || letter == 'Z') && count == 4:
		return gmtOffset{long: true}
	case letter == 'Z' && count < 4:
		return isoOffset{zero: "+0000"}
	case letter == 'Z' && count == 5:
		return zoneElement('X', 5)
	case letter|0x20 != 'x' || count > 5:
		return nil
	}

	offset := isoOffset{zero: "Z", optionalMinutes: count == 1, seconds: count >= 4}
	if count == 3 || count == 5 {
		offset.colon = ":"
	}
	if letter == 'x' {
		if offset.zero = "+00"; count > 1 {
			offset.zero += offset.colon + "00"
		}
	}
	return offset
}

// isoOffset is an offset such as +01, +0130 or +01:30:15. Seconds are always optional.
type isoOffset struct {
	zero, colon              string
	optionalMinutes, seconds bool
}

func appendSign(text []byte, offset int) (signed []byte, size int) {
	if offset < 0 {
		return append(text, '-'), -offset
	}
	return append(text, '+'), offset
}

func (o isoOffset) format(text []byte, m *moment) []byte {
	offset := m.get(offsetField)
	if !o.seconds {
		offset -= offset % 60
	}
	if offset == 0 {
		return append(text, o.zero...)
	}

	text, offset = appendSign(text, offset)
	text = appendPair(text, offset/3600)
	if !o.optionalMinutes || offset%3600 != 0 {
		text = appendPair(append(text, o.colon...), offset/60%60)
	}
	if offset%60 != 0 {
		text = appendPair(append(text, o.colon...), offset%60)
	}
	return text
}

func (o isoOffset) parse(r *reading) bool {
	if r.takeWord(o.zero) {
		return r.set(offsetField, 0)
	}
	offset, ok := o.read(&r.scanner, 2)
	return ok && r.set(offsetField, offset)
}

// read reads an offset that has a sign, and from so many to two digits of hours.
func (o isoOffset) read(s *scanner, hourDigits int) (offset int, ok bool) {
	if !s.atSign() {
		return 0, false
	}

	sign := s.sign()
	hours, ok := s.fixedNumber(max(s.digitsAhead(2), hourDigits))
	minutes, hasMinutes := s.sixtieths(o.colon)
	seconds := 0
	if hasMinutes && o.seconds {
		seconds, _ = s.sixtieths(o.colon)
	}
	return sign * (hours*3600 + minutes*60 + seconds), ok && (hasMinutes || o.optionalMinutes)
}

// sixtieths passes a separator and two digits of minutes or seconds, if they come next.
func (s *scanner) sixtieths(separator string) (int, bool) {
	ahead := *s
	if ahead.takeWord(separator) {
		if value, ok := ahead.fixedNumber(2); ok && value < 60 {
			*s = ahead
			return value, true
		}
	}
	return 0, false
}

// fullOffset is the form of an offset in a zone's name.
var fullOffset = isoOffset{colon: ":", seconds: true}

// gmtOffset is GMT, GMT+1:30, or if long, GMT+01:30.
type gmtOffset struct{ long bool }

func (o gmtOffset) form() isoOffset {
	return isoOffset{colon: ":", optionalMinutes: !o.long, seconds: true}
}

func (o gmtOffset) format(text []byte, m *moment) []byte {
	text = append(text, "GMT"...)
	hours := len(text) + 1
	if text = o.form().format(text, m); !o.long && len(text) > hours && text[hours] == '0' {
		text = slices.Delete(text, hours, hours+1)
	}
	return text
}

func (o gmtOffset) parse(r *reading) bool {
	if !r.takeWord("GMT") {
		return false
	}
	if !r.atSign() {
		return r.set(offsetField, 0)
	}

	hourDigits := 1
	if o.long {
		hourDigits = 2
	}
	offset, ok := o.form().read(&r.scanner, hourDigits)
	return ok && r.set(offsetField, offset)
}

// zoneID is a zone as it is named in settings: Europe/Paris, +01:00 or UTC+01:00.
type zoneID struct{}

func (zoneID) format(text []byte, m *moment) []byte { return append(text, m.zone.String()...) }

func (zoneID) parse(r *reading) bool {
	prefixed := r.takeWord("UTC") || r.takeWord("UT") || r.takeWord("GMT0") || r.takeWord("GMT")

	ahead := r.scanner
	if offset, ok := fullOffset.read(&ahead, 2); ok && -maxOffset <= offset && offset <= maxOffset {
		r.scanner = ahead
		return r.setZone(Zone{offset: int64(offset)})
	}
	return (prefixed && r.setZone(Zone{})) || r.takeRegion() || r.takeWord("Z") && r.setZone(Zone{})
}

func (r *reading) setZone(zone Zone) bool {
	r.zone, r.zoned = zone, true
	return true
}

// takeRegion passes the longest name of a region that comes next, as it is spelled or in one case throughout.
func (r *reading) takeRegion() bool {
	const longestName = 32

	rest := r.rest()
	for end := min(len(rest), longestName); end > 1; end-- {
		if end < len(rest) && isLetter(rest[end]) {
			continue
		}
		for _, name := range [...]string{rest[:end], capitalized(rest[:end])} {
			if region := findRegion(name); region != nil {
				r.at += end
				return r.setZone(Zone{region: region})
			}
		}
	}
	return false
}

func capitalized(name string) string {
	letters := []byte(strings.ToLower(name))
	for i, c := range letters {
		if isLetter(c) && (i == 0 || !isLetter(letters[i-1])) {
			letters[i] = c &^ 0x20
		}
	}
	return string(letters)
}

// zoneName is what people call a zone's time: PDT, or if long, Pacific Daylight Time. Java has names for all zones from
// the Unicode locale data. Only those in commonTimes are known here, and the others are refused.
type zoneName struct{ long, generic bool }

// commonTime is the names of a standard time and its summer time, short and long.
type commonTime struct {
	minutes     int64 // the standard offset
	short, long [2]string
	home        string // the region that its names mean to Java; empty if that is not one that has this time
}

func americanTime(hours int64, initials, name, home string) commonTime {
	short := [2]string{initials + "ST", initials + "DT"}
	return commonTime{hours * 60, short, [2]string{name + " Standard Time", name + " Daylight Time"}, home}
}

func europeanTime(hours int64, initials, name, home string) commonTime {
	short := [2]string{initials + "T", initials + "ST"}
	return commonTime{hours * 60, short, [2]string{name + " Standard Time", name + " Summer Time"}, home}
}

var commonTimes = []commonTime{
	{0, [2]string{"UTC"}, [2]string{"Coordinated Universal Time"}, "UTC"},
	{0, [2]string{"GMT"}, [2]string{"Greenwich Mean Time"}, "GMT"},
	americanTime(-9, "AK", "Alaska", "America/Juneau"),
	americanTime(-8, "P", "Pacific", "America/Los_Angeles"),
	americanTime(-7, "M", "Mountain", "America/Denver"),
	americanTime(-6, "C", "Central", "America/Chicago"),
	americanTime(-5, "E", "Eastern", "America/New_York"),
	americanTime(-4, "A", "Atlantic", "America/Halifax"),
	americanTime(9, "J", "Japan", "Asia/Tokyo"),
	americanTime(9, "K", "Korean", "Asia/Seoul"),
	americanTime(10, "AE", "Australian Eastern", "Australia/Sydney"),
	americanTime(12, "NZ", "New Zealand", "Pacific/Auckland"),
	americanTime(8, "C", "China", ""),
	europeanTime(0, "WE", "Western European", "Atlantic/Canary"),
	europeanTime(1, "CE", "Central European", "Europe/Paris"),
	europeanTime(2, "EE", "Eastern European", "Europe/Bucharest"),
	europeanTime(8, "HK", "Hong Kong", "Asia/Hong_Kong"),
	{330, [2]string{"IST"}, [2]string{"India Standard Time"}, ""},
}

func (n zoneName) words(time *commonTime) [2]string {
	if n.long {
		return time.long
	}
	return time.short
}

func (n zoneName) format(text []byte, m *moment) []byte {
	standard, summer := period{abbreviation: m.zone.String()}, 0
	if region := m.zone.region; region != nil {
		if standard = region.standard; region.periodAt(FloorDiv(m.instant, Second)).summer {
			summer = 1
		}
	}

	for i := range commonTimes {
		time := &commonTimes[i]
		word := n.words(time)[summer]
		if time.short[0] == standard.abbreviation && time.minutes*60 == standard.offset && word != "" && !n.generic &&
			!slices.Contains(namedOtherwise, m.zone.String()) {
			return append(text, word...)
		}
	}

	if !m.zone.IsFixed() || n.generic {
		m.err = errs.UnsupportedFeature.New(
			"The pattern letters z and v do not support the zone %s. VV gives its ID, and XXX its offset.", m.zone)
	}
	return append(text, m.zone.String()...)
}

func (n zoneName) parse(r *reading) bool {
	rest := r.rest()
	letters := strings.IndexFunc(rest+" ", func(c rune) bool { return c >= 0x80 || !isLetter(byte(c)) })

	for i := range commonTimes {
		time := &commonTimes[i]
		for _, word := range n.words(time) {
			// UTC and GMT are IDs too, and as those may have an offset after them.
			if time.home != "" && word != time.home && len(word) >= max(letters, 1) && !n.generic && r.takeWord(word) {
				return r.setZone(Zone{region: findRegion(time.home)})
			}
		}
	}

	if (zoneID{}).parse(r) {
		return true
	}
	if letters > 1 {
		r.err = errs.UnsupportedFeature.New("The pattern letters z and v do not support the zone in '%s'.", r.text)
	}
	return false
}

// namedOtherwise are regions that have the abbreviations of a common time, but other names in Java.
var namedOtherwise = []string{
	"America/Hermosillo", "America/Mazatlan", "America/Santa_Isabel", "Asia/Famagusta", "Asia/Taipei", "Mexico/BajaSur",
	"CET", "EET", "MET", "WET",
}
