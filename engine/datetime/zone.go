package datetime

import (
	"fmt"
	"strings"

	"fuseline/engine/errs"
)

// Zone is a time zone: a fixed offset, or a region whose offset changes. It is immutable.
type Zone struct {
	prefix string // of a fixed zone's name: "UTC", "GMT", "UT" or nothing
	offset int64  // of a fixed zone
	region *region
}

// UTC is the zone of offset 0, and the one to use for a TIMESTAMP_NTZ.
var UTC = &Zone{prefix: "UTC"}

// LoadZone returns the zone with a name that Spark accepts: a region such as "Europe/Paris", one of Java's short names
// such as "PST", "Z", or an offset such as "+1", "-03:30" or "UTC+0545".
func LoadZone(name string) (*Zone, error) {
	zone, ok := findZone(name)
	if !ok {
		return nil, errs.InvalidTimezone.New(
			"There is no time zone '%s'. Name a region, such as 'Europe/Paris', or an offset, such as '+01:00'.", name)
	}
	return &zone, nil
}

// SessionZone returns the zone of a resolved call, whose name was checked when it was set. No name means UTC.
func SessionZone(name string) *Zone {
	if zone, ok := findZone(name); ok {
		return &zone
	}
	return UTC
}

func findZone(name string) (Zone, bool) {
	if name == "Z" {
		return Zone{}, true
	}
	if long, ok := shortNames[name]; ok {
		name = long
	}

	for _, prefix := range [...]string{"", "UTC", "GMT", "UT"} {
		switch rest, found := strings.CutPrefix(name, prefix); {
		case !found:
		case rest == "":
			return Zone{prefix: prefix}, prefix != ""
		case rest[0] == '+' || rest[0] == '-':
			offset, ok := parseOffset(rest)
			return Zone{prefix: prefix, offset: offset}, ok
		}
	}

	region := findRegion(name)
	return Zone{region: region}, region != nil
}

const maxOffset = 18 * 3600

// parseOffset reads a sign and then h, hh, hhmm, hhmmss, h[h]:m[m] or h[h]:mm:ss.
func parseOffset(text string) (int64, bool) {
	s := scanner{text: text}
	sign := s.sign()

	var minutes, seconds int
	hours, digits := s.number()
	ok := digits == 1 || digits == 2
	switch {
	case digits == 4:
		hours, minutes, ok = hours/100, hours%100, true
	case digits == 6:
		hours, minutes, seconds, ok = hours/10000, hours/100%100, hours%100, true
	case ok && s.take(':'):
		minutes, digits = s.number()
		if ok = digits == 1 || digits == 2; digits == 2 && s.take(':') {
			seconds, digits = s.number()
			ok = digits == 2
		}
	}

	offset := hours*3600 + minutes*60 + seconds
	return int64(sign * offset), ok && s.done() && minutes < 60 && seconds < 60 && offset <= maxOffset
}

// String returns the zone's name as Java normalizes it.
func (z *Zone) String() string {
	switch {
	case z.region != nil:
		return z.region.name
	case z.offset == 0 && z.prefix == "":
		return "Z"
	case z.offset == 0:
		return z.prefix
	}

	sign, size := '+', z.offset
	if size < 0 {
		sign, size = '-', -size
	}
	name := fmt.Sprintf("%s%c%02d:%02d", z.prefix, sign, size/3600, size/60%60)
	if size%60 != 0 {
		name += fmt.Sprintf(":%02d", size%60)
	}
	return name
}

// IsFixed reports whether the zone is an offset, and not a region.
func (z *Zone) IsFixed() bool { return z.region == nil }

// Offset returns the offset at an instant.
func (z *Zone) Offset(instant int64) int64 {
	if z.region == nil {
		return z.offset
	}
	return z.region.periodAt(FloorDiv(instant, Second)).offset
}

// Date returns the date at an instant.
func (z *Zone) Date(instant int64) int64 {
	return FloorDiv(FloorDiv(instant, Second)+z.Offset(instant), secondsPerDay)
}

// Wall returns the wall at an instant.
func (z *Zone) Wall(instant int64) Wall {
	offset := z.Offset(instant)
	date := FloorDiv(FloorDiv(instant, Second)+offset, secondsPerDay)
	return Wall{date, instant + offset*Second - date*Day} // exact even if a term wraps
}

// Instant returns the instant that has a wall, and whether a timestamp can hold it. Where the clocks change, it goes by
// the offset before the change: a wall that comes twice means the first time, and one that is skipped moves later.
func (z *Zone) Instant(w Wall) (int64, bool) {
	offset := z.offset
	if z.region != nil {
		offset = z.region.periods[z.region.findWall(intoTable(w.seconds()))].offset
	}
	return w.at(offset)
}

// InstantLike is Instant, except that a wall that comes twice keeps the offset of another instant if it can.
func (z *Zone) InstantLike(w Wall, other int64) (int64, bool) {
	offset := z.Offset(other)
	if instant, ok := w.at(offset); ok && z.Offset(instant) == offset {
		return instant, true
	}
	return z.Instant(w)
}

// Midnight returns the first instant of a date, and whether a timestamp can hold it.
func (z *Zone) Midnight(date int64) (int64, bool) {
	seconds := date*secondsPerDay - z.offset
	if z.region != nil {
		seconds = z.region.firstShowing(date * secondsPerDay)
	}
	return MulAdd(seconds, Second, 0)
}

func (w Wall) seconds() int64 { return w.Date*secondsPerDay + w.Time/Second }

func (w Wall) at(offset int64) (int64, bool) { return MulAdd(w.Date, Day, w.Time-offset*Second) }

// shortNames are the abbreviations that Java has kept from its first version.
var shortNames = map[string]string{
	"ACT": "Australia/Darwin", "AET": "Australia/Sydney", "AGT": "America/Argentina/Buenos_Aires",
	"ART": "Africa/Cairo", "AST": "America/Anchorage", "BET": "America/Sao_Paulo", "BST": "Asia/Dhaka",
	"CAT": "Africa/Harare", "CNT": "America/St_Johns", "CST": "America/Chicago", "CTT": "Asia/Shanghai",
	"EAT": "Africa/Addis_Ababa", "ECT": "Europe/Paris", "EST": "-05:00", "HST": "-10:00", //nolint:misspell // a name
	"IET": "America/Indiana/Indianapolis", "IST": "Asia/Kolkata", "JST": "Asia/Tokyo", "MIT": "Pacific/Apia",
	"MST": "-07:00", "NET": "Asia/Yerevan", "NST": "Pacific/Auckland", "PLT": "Asia/Karachi",
	"PNT": "America/Phoenix", "PRT": "America/Puerto_Rico", "PST": "America/Los_Angeles",
	"SST": "Pacific/Guadalcanal", "VST": "Asia/Ho_Chi_Minh",
}
