package datetime

import (
	"math"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/types"
)

// units describes the fields of intervals.
var units = [...]struct {
	name      string
	size      int64 // in months or microseconds
	separator byte  // from the field before
	maxDigits int   // when it comes first
}{
	types.Year:   {"YEAR", 12, 0, math.MaxInt},
	types.Month:  {"MONTH", 1, '-', math.MaxInt},
	types.Day:    {"DAY", Day, 0, 9},
	types.Hour:   {"HOUR", Hour, ' ', 10},
	types.Minute: {"MINUTE", Minute, ':', 12},
	types.Second: {"SECOND", Second, ':', 13},
}

// UnitSize returns the length of a unit in what its intervals count: months or microseconds.
func UnitSize(unit types.Unit) int64 { return units[unit].size }

// AppendInterval appends an interval of either kind as a cast to string gives it: INTERVAL '1 02' DAY TO HOUR.
func AppendInterval(text []byte, value int64, t *types.Type) []byte {
	text = append(text, "INTERVAL '"...)
	rest := uint64(value)
	if value < 0 {
		text, rest = append(text, '-'), -rest
	}

	for unit := t.From; unit <= t.To; unit++ {
		if unit != t.From {
			text = append(text, units[unit].separator)
		}
		width, size := 1, uint64(units[unit].size)
		if unit >= types.Hour {
			width = 2
		}
		text, rest = appendPadded(text, rest/size, width), rest%size
	}
	if t.To == types.Second {
		text = appendFraction(text, int(rest))
	}

	text = append(append(text, "' "...), units[t.From].name...)
	if t.To != t.From {
		text = append(append(text, " TO "...), units[t.To].name...)
	}
	return text
}

// ParseInterval reads an interval of a type as a cast does: either what AppendInterval writes, or the part in quotes.
func ParseInterval(text string, t *types.Type) (int64, error) {
	s := scanner{text: Trim(text)}

	sign, quoted := 1, s.takeWord("INTERVAL")
	ok := true
	if quoted {
		ok = s.takeSpace()
		sign = s.sign()
		ok = ok && s.take('\'')
	}

	value, wellFormed, inRange := s.intervalFields(t, int64(sign*s.sign()))
	if ok = ok && wellFormed; quoted {
		ok = ok && s.take('\'') && s.takeSpace() && s.takeWord(units[t.From].name) &&
			(t.From == t.To || s.takeSpace() && s.takeWord("TO") && s.takeSpace() && s.takeWord(units[t.To].name))
	}

	switch {
	case !ok || !s.done():
		condition := "UNMATCHED_FORMAT_STRING"
		if t.ID == types.DayTimeID {
			condition += "_WITH_NOTICE"
		}
		return 0, errs.InvalidIntervalFormat.Sub(condition).New("'%s' does not have the form of an %s, such as %s.",
			text, strings.ToLower(t.SQL()), AppendInterval(nil, units[t.From].size, t))
	case !inRange:
		return 0, errs.InvalidIntervalFormat.Sub("INTERVAL_PARSING").New(
			"A field of the interval '%s' is too large.", text)
	default:
		return value, nil
	}
}

func (s *scanner) intervalFields(t *types.Type, sign int64) (value int64, wellFormed, inRange bool) {
	inRange = true
	add := func(count int, size int64) {
		var fits bool
		value, fits = MulAdd(sign*int64(count), size, value)
		inRange = inRange && fits
	}

	for unit := t.From; unit <= t.To; unit++ {
		first, field := unit == t.From, units[unit]
		if !first && !s.take(field.separator) {
			return 0, false, false
		}

		count, digits := s.number()
		if digits == 0 || digits > field.maxDigits || !first && unit != types.Month && digits > 2 {
			return 0, false, false
		}
		inRange = inRange && (first || int64(count) < units[unit-1].size/field.size)
		add(count, field.size)
	}

	if t.To == types.Second && s.take('.') {
		micros, digits := s.fraction()
		if digits == 0 || digits > 9 {
			return 0, false, false
		}
		add(micros, 1)
	}
	return value, true, inRange && (t.ID == types.DayTimeID || value == int64(int32(value)))
}
