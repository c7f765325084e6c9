package temporal

import (
	"strings"

	"fuseline/engine/datetime"
	"fuseline/engine/errs"
)

// unit is a length of time that a function is given by name. It is either some months or some microseconds.
type unit struct {
	months, micros int64
}

var (
	week = unit{micros: 7 * datetime.Day}
	day  = unit{micros: datetime.Day}

	units = map[string]unit{
		"YEAR": {months: 12}, "QUARTER": {months: 3}, "MONTH": {months: 1}, "WEEK": week, "DAY": day,
		"HOUR": {micros: datetime.Hour}, "MINUTE": {micros: datetime.Minute}, "SECOND": {micros: datetime.Second},
		"MILLISECOND": {micros: datetime.Millisecond}, "MICROSECOND": {micros: 1},
	}
)

// measuredUnit returns a unit of timestampdiff.
func measuredUnit(name string) (unit, error) {
	if u, ok := units[strings.ToUpper(name)]; ok {
		return u, nil
	}
	return unit{}, errs.InvalidParameter.Sub("DATETIME_UNIT").New(
		"%s is not YEAR, QUARTER, MONTH, WEEK, DAY, HOUR, MINUTE, SECOND, MILLISECOND or MICROSECOND.", name)
}

// countedUnit returns a unit of timestampadd.
func countedUnit(name string) (unit, error) {
	if strings.EqualFold(name, "DAYOFYEAR") {
		return day, nil
	}
	return measuredUnit(name)
}

// truncationUnit returns a unit of trunc and date_trunc.
func truncationUnit(name string) (unit, error) {
	switch strings.ToUpper(name) {
	case "YYYY", "YY":
		name = "YEAR"
	case "MM", "MON":
		name = "MONTH"
	case "DD":
		name = "DAY"
	}
	return measuredUnit(name)
}
