package datetime

// The calendar repeats every 400 years, an era. The conversions count years from March, so that a leap day comes last,
// and from long enough ago that every number is positive (Neri and Schneider, "Euclidean affine functions and their
// application to calendar algorithms", 2023).
const (
	daysPerEra = 146_097
	erasBefore = 1 << 23
	yearShift  = 400 * erasBefore
	dayShift   = daysPerEra*erasBefore + 719_468
)

// MaxYear is the last year that Java's calendar has, and minus the first. A DATE holds far fewer.
const MaxYear = 999_999_999

// The English names of the months, and of the days from Monday on. Their short forms are their first three letters.
var (
	MonthNames = []string{
		"January", "February", "March", "April", "May", "June",
		"July", "August", "September", "October", "November", "December",
	}
	DayNames = []string{"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"}
)

// Civil returns the year, the month from 1 and the day from 1 of a date.
func Civil(date int64) (year, month, day int) {
	quarters := 4*uint64(date+dayShift) + 3
	century := quarters / daysPerEra

	scaled := 2_939_745 * (quarters%daysPerEra | 3)
	yearOfCentury, dayOfYear := scaled>>32, uint32(scaled)/(4*2_939_745)

	packed := 2141*dayOfYear + 197_913
	nextYear := (dayOfYear + 512 - 306) >> 9 // 1 in January and February, without a branch
	year = int(100*century+yearOfCentury) + int(nextYear) - yearShift
	return year, int(packed>>16 - 12*nextYear), int(packed&0xffff/2141 + 1)
}

// Date returns the date with the given fields. The month is from 1 to 12; the day may run outside it.
func Date(year, month, day int) int64 {
	if month <= 2 {
		year, month = year-1, month+12
	}
	years := uint64(year + yearShift)
	return int64(1461*years/4-years/100+years/400) + int64((979*month-2919)/32+day-1) - dayShift
}

// IsDate reports whether the calendar has a day with the given fields.
func IsDate(year, month, day int) bool {
	return -MaxYear <= year && year <= MaxYear && 1 <= month && month <= 12 &&
		1 <= day && day <= MonthLength(year, month)
}

// MonthLength returns the number of days in a month.
func MonthLength(year, month int) int {
	switch {
	case month != 2:
		return 30 + (month+month>>3)&1
	case year%4 == 0 && (year%100 != 0 || year%400 == 0):
		return 29
	default:
		return 28
	}
}

// Weekday returns 0 for a Monday, and so on to 6 for a Sunday.
func Weekday(date int64) int { return int(FloorMod(date+3, 7)) }

// DayOfYear returns 1 for the first of January, and so on.
func DayOfYear(date int64) int {
	year, _, _ := Civil(date)
	return int(date-Date(year, 1, 1)) + 1
}

// ISOWeek returns the number of a date's week, and the year that the week belongs to: that of its Thursday.
func ISOWeek(date int64) (year, week int) {
	thursday := date - int64(Weekday(date)) + 3
	year, _, _ = Civil(thursday)
	return year, int(thursday-Date(year, 1, 1))/7 + 1
}

// AddMonths returns the same day some months later, or the last of that month if it is too short.
func AddMonths(date int64, months int32) int64 {
	year, month, day := Civil(date)
	count := int64(year)*12 + int64(month-1) + int64(months)
	year, month = int(FloorDiv(count, 12)), int(FloorMod(count, 12))+1
	return Date(year, month, min(day, MonthLength(year, month)))
}
