package temporal

import (
	"slices"
	"strings"

	"fuseline/engine/datetime"
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// The fields that only extract gives.
const (
	yearOfWeek      = "year_of_week"
	isoDayOfWeek    = "iso_day_of_week"
	exactSecond     = "exact_second"
	intervalYears   = "interval_years"
	intervalMonths  = "interval_months"
	intervalDays    = "interval_days"
	intervalHours   = "interval_hours"
	intervalMinutes = "interval_minutes"
	intervalSeconds = "interval_seconds"
)

var secondsType = types.Decimal(8, 6)

var extraction = []function.Function{
	{
		Name: "extract", Aliases: []string{"date_part", "datepart"},
		Doc:     "A field of a date, a timestamp or an interval.",
		Example: function.Example{SQL: "extract(SECOND FROM TIMESTAMP '2024-02-10 13:45:07.5')", Result: "7.500000"},
		Resolve: resolveExtract,
	},

	{Name: yearOfWeek, Internal: true, Overloads: ofDate(func(date int64) int {
		year, _ := datetime.ISOWeek(date)
		return year
	})},
	{Name: isoDayOfWeek, Internal: true, Overloads: ofDate(func(date int64) int { return datetime.Weekday(date) + 1 })},
	{Name: exactSecond, Internal: true, Overloads: ofTime(secondsType, microsOfMinute)},

	intervalField(intervalYears, types.YearMonth, types.Int, func(x int32) int32 { return x / 12 }),
	intervalField(intervalMonths, types.YearMonth, types.TinyInt, func(x int32) int8 { return int8(x % 12) }),
	intervalField(intervalDays, types.DayTime, types.Int, func(x int64) int32 { return int32(x / datetime.Day) }),
	intervalField(intervalHours, types.DayTime, types.TinyInt, func(x int64) int8 {
		return int8(x / datetime.Hour % 24)
	}),
	intervalField(intervalMinutes, types.DayTime, types.TinyInt, func(x int64) int8 {
		return int8(x / datetime.Minute % 60)
	}),
	intervalField(intervalSeconds, types.DayTime, secondsType, microsOfMinute),
}

func microsOfMinute(micros int64) int64 { return micros % datetime.Minute }

func intervalField[T length, R vector.Value](name string, of, result *types.Type, field func(T) R) function.Function {
	return function.Function{
		Name: name, Internal: true,
		Overloads: []function.Overload{function.Takes(of).Gives(result, function.Pure1(field))},
	}
}

// extractable lists the names of each field, and the functions that give it.
var extractable = []struct {
	names      []string
	ofDatetime string
	ofInterval string
	unit       types.Unit // that an interval's type must span
}{
	{[]string{"YEAR", "Y", "YEARS", "YR", "YRS"}, "year", intervalYears, types.Year},
	{[]string{"MONTH", "MON", "MONS", "MONTHS"}, "month", intervalMonths, types.Month},
	{[]string{"DAY", "D", "DAYS"}, "dayofmonth", intervalDays, types.Day},
	{[]string{"HOUR", "H", "HOURS", "HR", "HRS"}, "hour", intervalHours, types.Hour},
	{[]string{"MINUTE", "M", "MIN", "MINS", "MINUTES"}, "minute", intervalMinutes, types.Minute},
	{[]string{"SECOND", "S", "SEC", "SECONDS", "SECS"}, exactSecond, intervalSeconds, types.Second},
	{names: []string{"YEAROFWEEK"}, ofDatetime: yearOfWeek},
	{names: []string{"QUARTER", "QTR"}, ofDatetime: "quarter"},
	{names: []string{"WEEK", "W", "WEEKS"}, ofDatetime: "weekofyear"},
	{names: []string{"DAYOFWEEK", "DOW"}, ofDatetime: "dayofweek"},
	{names: []string{"DAYOFWEEK_ISO", "DOW_ISO"}, ofDatetime: isoDayOfWeek},
	{names: []string{"DOY"}, ofDatetime: "dayofyear"},
}

func resolveExtract(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 2, 2); err != nil {
		return nil, err
	}

	constant, err := r.Evaluate(call.Args[0])
	switch {
	case err != nil:
		return nil, err
	case constant != nil && constant.Value == nil:
		return plan.Null(types.Double), nil
	case constant == nil || constant.T.ID != types.StringID:
		return nil, errs.NonFoldableArgument.New("The name of the field to extract must be a constant string.")
	}

	name, source := constant.Value.(string), call.Args[1]
	t := source.Type()
	for _, field := range extractable {
		switch {
		case !slices.Contains(field.names, strings.ToUpper(name)):
		case !t.IsInterval():
			return r.Call(call, field.ofDatetime, source)
		case field.ofInterval != "" && t.From <= field.unit && field.unit <= t.To:
			return r.Call(call, field.ofInterval, source)
		}
	}

	condition := errs.InvalidExtractField
	if name != "" && slices.Contains(strings.Split(name, "."), "") {
		condition = errs.InvalidNameSyntax
	}
	return nil, condition.New("%s has no field %s to extract.", t.SQL(), types.QuoteName(name))
}
