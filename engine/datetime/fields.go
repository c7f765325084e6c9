package datetime

// field is something about a timestamp that a pattern can name.
type field uint8

const (
	eraField field = iota
	yearField
	yearOfEraField
	quarterField
	monthField
	dayField
	dayOfYearField
	weekdayField
	alignedDayField // the day of a week that starts on the first of the month
	julianDayField  // the modified Julian day
	halfDayField
	hourField
	hourFrom1Field
	halfDayHourField
	halfDayHourFrom1Field
	minuteField
	secondField
	nanosField
	offsetField
	fieldCount
)

const julianDayOfEpoch = 40_587

// moment is an instant that is being formatted.
type moment struct {
	Wall
	year, month, day int
	instant          int64
	zone             *Zone
	err              error
}

func (m *moment) get(f field) int {
	switch f {
	case eraField:
		return min(max(m.year, 0), 1)
	case yearField:
		return m.year
	case yearOfEraField:
		return max(m.year, 1-m.year)
	case quarterField:
		return (m.month + 2) / 3
	case monthField:
		return m.month
	case dayField:
		return m.day
	case dayOfYearField:
		return DayOfYear(m.Date)
	case weekdayField:
		return Weekday(m.Date)
	case alignedDayField:
		return (m.day-1)%7 + 1
	case julianDayField:
		return int(m.Date) + julianDayOfEpoch
	case halfDayField:
		return int(m.Time / (12 * Hour))
	case hourField:
		return int(m.Time / Hour)
	case hourFrom1Field:
		return int(m.Time/Hour+23)%24 + 1
	case halfDayHourField:
		return int(m.Time/Hour) % 12
	case halfDayHourFrom1Field:
		return int(m.Time/Hour+11)%12 + 1
	case minuteField:
		return int(m.Time / Minute % 60)
	case secondField:
		return int(m.Time / Second % 60)
	case nanosField:
		return int(m.Time%Second) * 1000
	default:
		return int(m.zone.Offset(m.instant))
	}
}

// reading is a text that is being parsed, and the fields that it has given so far.
type reading struct {
	scanner
	values [fieldCount]int
	given  uint32
	zone   Zone
	zoned  bool
	err    error
}

func (r *reading) has(f field) bool { return r.given>>f&1 != 0 }

// set records a field, and reports whether that agrees with what was known of it.
func (r *reading) set(f field, value int) bool {
	if r.has(f) {
		return r.values[f] == value
	}
	r.values[f], r.given = value, r.given|1<<f
	return true
}

func (r *reading) get(f field, otherwise int) int {
	if r.has(f) {
		return r.values[f]
	}
	return otherwise
}

func (r *reading) isWithin(f field, least, most int) bool {
	return !r.has(f) || least <= r.values[f] && r.values[f] <= most
}

// resolve puts the fields together, and reports whether they are in range and agree.
func (r *reading) resolve() (Parsed, bool) {
	date, isDate := r.resolveDate()
	time, isTime := r.resolveTime()

	parsed := Parsed{Wall{date, time}, r.zone, r.zoned}
	if !r.zoned && r.has(offsetField) {
		parsed.zone, parsed.zoned = Zone{offset: int64(r.values[offsetField])}, true
	}
	return parsed, isDate && isTime && r.isWithin(offsetField, -maxOffset, maxOffset)
}

func (r *reading) resolveDate() (date int64, ok bool) {
	ok = r.isWithin(yearOfEraField, 1, MaxYear)
	if r.has(yearOfEraField) && r.has(eraField) {
		year := r.values[yearOfEraField]
		if r.values[eraField] == 0 {
			year = 1 - year
		}
		r.set(yearField, year)
	}

	year, month, day := r.get(yearField, 1970), r.get(monthField, 1), r.get(dayField, 1)
	switch {
	case r.has(julianDayField):
		date = int64(r.values[julianDayField] - julianDayOfEpoch)
		ok = ok && FitsDate(date)
	case r.has(dayOfYearField):
		date = Date(year, 1, r.values[dayOfYearField])
		ok = ok && IsDate(year, 1, 1) && r.isWithin(dayOfYearField, 1, 337+MonthLength(year, 2))
	default:
		return Date(year, month, day), ok && IsDate(year, month, day)
	}

	year, month, day = Civil(date)
	return date, ok && r.set(yearField, year) && r.set(monthField, month) && r.set(dayField, day)
}

func (r *reading) resolveTime() (time int64, ok bool) {
	ok = r.isWithin(hourFrom1Field, 1, 24) && r.isWithin(halfDayHourFrom1Field, 1, 12)
	if r.has(hourFrom1Field) {
		ok = ok && r.set(hourField, r.values[hourFrom1Field]%24)
	}
	if r.has(halfDayHourFrom1Field) {
		ok = ok && r.set(halfDayHourField, r.values[halfDayHourFrom1Field]%12)
	}

	hour := r.get(hourField, 12*r.get(halfDayField, 0)+r.get(halfDayHourField, 0))
	ok = ok && r.isWithin(hourField, 0, 23) && r.isWithin(minuteField, 0, 59) && r.isWithin(secondField, 0, 59) &&
		r.set(halfDayField, hour/12) && r.set(halfDayHourField, hour%12)

	micros := r.get(secondField, 0)*Second + r.get(nanosField, 0)/1000
	return int64(hour*Hour + r.get(minuteField, 0)*Minute + micros), ok
}
