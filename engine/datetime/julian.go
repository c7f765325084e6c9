package datetime

// Spark before 3.0 and Hive count in the hybrid calendar of java.util, which is Julian before October 1582. To rebase
// one of their values is to find the value here that is written the same way.

const (
	// FirstGregorianDate is 1582-10-15, from which the two calendars agree on dates.
	FirstGregorianDate = -141_427

	// FirstModernInstant is the start of 1900, from which java.util also knows the history of the zones.
	FirstModernInstant = -2_208_988_800 * Second
)

// RebaseDate converts a date of the hybrid calendar. A leap day that only the Julian calendar has becomes March 1.
func RebaseDate(hybrid int64) int64 {
	if hybrid >= FirstGregorianDate {
		return hybrid
	}

	// Years start in March here, so that the leap day comes last.
	const julianMarchOfYear0, daysInFourYears = -719_470, 1461
	days := hybrid - julianMarchOfYear0
	year := FloorDiv(4*days+3, daysInFourYears)
	return Date(int(year), 3, 1) + days - FloorDiv(year*daysInFourYears, 4)
}

// RebaseInstant converts an instant that was written in z by the hybrid calendar, and reports whether it fits.
func (z *Zone) RebaseInstant(hybrid int64) (int64, bool) {
	if hybrid >= FirstModernInstant {
		return hybrid, true
	}

	wall := UTC.Wall(hybrid).Add(z.standardOffset() * Second)
	wall.Date = RebaseDate(wall.Date)
	return z.Instant(wall)
}

// standardOffset returns the zone's latest offset without daylight saving, which java.util gives to all of history.
func (z *Zone) standardOffset() int64 {
	return min(z.Offset(Date(2036, 1, 15)*Day), z.Offset(Date(2036, 7, 15)*Day))
}
