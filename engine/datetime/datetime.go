// Package datetime is the calendar, the time zones and the texts of dates, timestamps and intervals, as Spark has them.
//
// The words:
//
//	date     days since 1970-01-01, in the Gregorian calendar extended to all years, with a year 0
//	instant  microseconds since 1970-01-01 00:00 UTC: the value of a TIMESTAMP
//	wall     what a calendar and a clock show at some instant in some zone
//	offset   the seconds by which a zone's wall is ahead of UTC
//
// A TIMESTAMP_NTZ is stored as the instant that has its wall in UTC, so whatever works on instants works on it too.
//
// Package time supplies the zones' rules and nothing else: it is several times slower, leaves open what a wall in a
// gap or an overlap means, and has other patterns than Java's.
package datetime

import (
	"math"
	"math/bits"
)

// Lengths of time, in microseconds.
const (
	Millisecond = 1000
	Second      = 1000 * Millisecond
	Minute      = 60 * Second
	Hour        = 60 * Minute
	Day         = 24 * Hour
)

const secondsPerDay = Day / Second

// Wall is a date and a time of day, in no zone. Its range is far wider than an instant's.
type Wall struct {
	Date int64
	Time int64 // microseconds since midnight, less than a Day
}

// Clock returns the hour, the minute and the microseconds into that minute.
func (w Wall) Clock() (hour, minute, micros int) {
	return int(w.Time / Hour), int(w.Time / Minute % 60), int(w.Time % Minute)
}

// Add returns the wall some microseconds later, on a clock that is never reset.
func (w Wall) Add(micros int64) Wall {
	time := w.Time + micros%Day
	return Wall{w.Date + micros/Day + FloorDiv(time, Day), FloorMod(time, Day)}
}

// FloorDiv divides by a positive number, rounding down.
func FloorDiv(x, divisor int64) int64 { return x/divisor + x%divisor>>63 }

// FloorMod returns what FloorDiv leaves over, which is never negative.
func FloorMod(x, divisor int64) int64 {
	rest := x % divisor
	return rest + divisor&(rest>>63)
}

// MulAdd returns count*unit + rest, and whether that fits in 64 bits. The product alone need not.
func MulAdd(count, unit, rest int64) (int64, bool) {
	hi, lo := bits.Mul64(uint64(count), uint64(unit))
	high := int64(hi) - count>>63&unit - unit>>63&count

	lo, carry := bits.Add64(lo, uint64(rest), 0)
	high += rest>>63 + int64(carry)
	return int64(lo), high == int64(lo)>>63
}

// FitsDate reports whether a DATE can hold a date.
func FitsDate(date int64) bool { return math.MinInt32 <= date && date <= math.MaxInt32 }
