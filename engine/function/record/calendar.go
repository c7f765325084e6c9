package record

import (
	"maps"
	"strings"

	"fuseline/engine/datetime"
	"fuseline/engine/function/cast"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// CalendarOptions are those that make a Calendar.
const CalendarOptions = "timeZone dateFormat timestampFormat timestampNTZFormat "

// formatOptions names the option for the pattern of each type that has one.
var formatOptions = map[types.ID]string{
	types.DateID: "dateformat", types.TimestampID: "timestampformat", types.TimestampNTZID: "timestampntzformat",
}

// Calendar is the zone and the patterns for dates and timestamps.
type Calendar struct {
	zone     *datetime.Zone
	patterns map[types.ID]*datetime.Pattern
}

// WritingCalendar returns a calendar that has a pattern for each type.
func (o Options) WritingCalendar(zone string) (Calendar, error) {
	all := Options{
		"dateformat": "yyyy-MM-dd", "timestampformat": "yyyy-MM-dd'T'HH:mm:ss.SSSXXX",
		"timestampntzformat": "yyyy-MM-dd'T'HH:mm:ss.SSS",
	}
	maps.Copy(all, o)
	return all.calendar(zone, datetime.NewFormat)
}

func (o Options) calendar(zone string, compile func(string) (*datetime.Pattern, error)) (c Calendar, err error) {
	c = Calendar{datetime.SessionZone(zone), map[types.ID]*datetime.Pattern{}}
	if name, ok := o["timezone"]; ok {
		c.zone, err = datetime.LoadZone(name)
	}

	for id, option := range formatOptions {
		if pattern, ok := o[option]; ok && err == nil {
			c.patterns[id], err = compile(pattern)
		}
	}
	return c, err
}

// HasPattern reports whether an option gives the pattern of a type.
func (c Calendar) HasPattern(t *types.Type) bool { return c.patterns[t.ID] != nil }

// ParseTime reads a date or a timestamp by its pattern. Without one it reads as a cast does, and also with GMT before
// an offset, as old versions of Spark wrote it.
func (c Calendar) ParseTime(s string, t *types.Type) (time int64, ok bool, err error) {
	if !c.HasPattern(t) {
		time, ok = c.parseFreely(s, t)
		return time, ok, nil
	}

	switch parsed, matched, err := c.patterns[t.ID].Parse(s); {
	case err != nil || !matched:
		return 0, false, err
	case t.ID == types.DateID:
		time, ok = parsed.Date, true
	case t.ID == types.TimestampNTZID:
		time, ok = datetime.UTC.Instant(parsed.Wall)
	default:
		time, ok = parsed.Instant(c.zone)
	}
	return time, ok, nil
}

func (c Calendar) parseFreely(s string, t *types.Type) (int64, bool) {
	switch t.ID {
	case types.TimestampNTZID:
		time, ok := datetime.ParseTimestampNTZ(s)
		return time, ok && !datetime.NamesZone(s)
	case types.TimestampID:
		if time, ok := datetime.ParseTimestamp(s, c.zone); ok {
			return time, true
		}
		return datetime.ParseTimestamp(strings.Replace(s, "GMT", "", 1), c.zone)
	default:
		date, ok := datetime.ParseDate(strings.Replace(s, "GMT", "", 1))
		return int64(date), ok
	}
}

// Formatter returns one that writes a date or a timestamp by its pattern, and stores any error in failure.
func (c Calendar) Formatter(t *types.Type, failure *error) cast.Formatter {
	pattern, zone := c.patterns[t.ID], c.zone
	if t.ID == types.TimestampNTZID {
		zone = datetime.UTC
	}

	return func(out []byte, v *vector.Vector, row int) []byte {
		var instant int64
		if t.ID == types.DateID {
			instant, _ = zone.Instant(datetime.Wall{Date: int64(vector.At[int32](v, row))})
		} else {
			instant = vector.At[int64](v, row)
		}

		out, err := pattern.Append(out, instant, zone)
		if err != nil {
			*failure = err
		}
		return out
	}
}
