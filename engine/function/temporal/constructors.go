package temporal

import (
	"math"

	"fuseline/engine/datetime"
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

var constructors = []function.Function{
	{
		Name:    "make_date",
		Doc:     "The date with a year, a month and a day.",
		Example: function.Example{SQL: "make_date(2024, 2, 29)", Result: "2024-02-29"},
		Overloads: []function.Overload{
			function.Takes(types.Int, types.Int, types.Int).Gives(types.Date, function.Ternary(makeDate)),
		},
		Fails: function.Always,
	},

	timestampMaker("make_timestamp", types.Timestamp),
	timestampMaker("make_timestamp_ltz", types.Timestamp),
	timestampMaker("make_timestamp_ntz", types.TimestampNTZ),
	lenientMaker("make_timestamp"),
	lenientMaker("make_timestamp_ltz"),
	lenientMaker("make_timestamp_ntz"),

	{
		Name:    "make_ym_interval",
		Doc:     "The interval of some years and months, which are 0 if left out.",
		Example: function.Example{SQL: "make_ym_interval(1, 14)", Result: "INTERVAL '2-2' YEAR TO MONTH"},
		Resolve: padded(types.YearMonth, types.Int, types.Int),
		Bind:    function.Stateless(function.Binary(makeYearMonth)),
		Fails:   function.Always,
	},
	{
		Name: "make_dt_interval",
		Doc:  "The interval of some days, hours, minutes and seconds, which are 0 if left out.",
		Example: function.Example{
			SQL:    "make_dt_interval(1, 25, 0, 1.5)",
			Result: "INTERVAL '2 01:00:01.5' DAY TO SECOND",
		},
		Resolve: padded(types.DayTime, types.Int, types.Int, types.Int, types.Decimal(18, 6)),
		Bind:    function.Stateless(makeDayTime),
		Fails:   function.Always,
	},
}

// expectAll casts the arguments of a call to the first so many parameters, and sets its type.
func expectAll(r *function.Resolver, call *plan.Call, result *types.Type, params []*types.Type) (plan.Expr, error) {
	for i := range call.Args {
		if err := r.Expect(call, i, params[i]); err != nil {
			return nil, err
		}
	}
	call.T = result
	return call, nil
}

// padded resolves a function whose arguments are 0 if they are left out.
func padded(result *types.Type, params ...*types.Type) function.ResolveFunc {
	return func(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
		if err := function.Count(call, 0, len(params)); err != nil {
			return nil, err
		}
		for len(call.Args) < len(params) {
			call.Args = append(call.Args, integer(0))
		}
		return expectAll(r, call, result, params)
	}
}

func dateOf(b *function.Batch, year, month, day int32) int64 {
	if !datetime.IsDate(int(year), int(month), int(day)) {
		b.Reject(func() error {
			return errs.FieldOutOfBounds.New("There is no date with year %d, month %d and day %d.", year, month, day)
		})
		return 0
	}
	return datetime.Date(int(year), int(month), int(day))
}

func makeDate(b *function.Batch, year, month, day int32) int32 {
	return checkedDate(b, dateOf(b, year, month, day))
}

func timestampMaker(name string, result *types.Type) function.Function {
	doc := "The " + result.SQL() + " with a year, a month, a day, an hour, a minute and a second."
	params := []*types.Type{types.Int, types.Int, types.Int, types.Int, types.Int, types.Decimal(16, 6)}
	if result == types.Timestamp {
		doc, params = doc+" A zone may follow.", append(params, types.String)
	}

	return function.Function{
		Name: name, Doc: doc,
		Example: function.Example{SQL: name + "(2024, 2, 29, 13, 45, 7.5)", Result: "2024-02-29 13:45:07.5"},
		Resolve: func(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
			switch count := len(call.Args); {
			case count == 1 && name == "make_timestamp":
				if err := r.Expect(call, 0, types.Date); err != nil {
					return nil, err
				}
				return castLike(call, call.Args[0], result), nil
			case count == 2 || count == 3 && result == types.Timestamp:
				return nil, errs.UnsupportedType.New(
					"`%s` of a date and a time needs the type TIME, which is not supported.", name)
			}

			if err := function.Count(call, 6, len(params)); err != nil {
				return nil, err
			}
			return expectAll(r, call, result, params)
		},
		Bind:  bindMakeTimestamp,
		Fails: function.Always,
	}
}

func lenientMaker(name string) function.Function {
	return function.Function{
		Name:    "try_" + name,
		Doc:     "`" + name + "`, but NULL if a field is out of range.",
		Example: function.Example{SQL: "try_" + name + "(2023, 2, 29, 0, 0, 0)", Result: "NULL"},
		Resolve: leniently(name),
	}
}

func bindMakeTimestamp(s function.Signature) function.Kernel {
	var memo function.Memo[*datetime.Zone]
	session := zoneOf(s.Result, s.Env)

	return func(b *function.Batch) {
		years, months, days := function.Arg[int32](b, 0), function.Arg[int32](b, 1), function.Arg[int32](b, 2)
		hours, minutes, seconds := function.Arg[int32](b, 3), function.Arg[int32](b, 4), function.Arg[int64](b, 5)

		function.Fill(b, func(row int) int64 {
			zone := session
			if len(b.Args) == 7 {
				var err error
				if zone, err = memo.Get(function.Arg[string](b, 6).At(row), datetime.LoadZone); err != nil {
					b.Reject(func() error { return err })
					return 0
				}
			}

			// Spark keeps the low 32 bits of the microseconds.
			time, ok := timeOf(b, hours.At(row), minutes.At(row), int64(int32(seconds.At(row))))
			if !ok {
				return 0
			}
			date := dateOf(b, years.At(row), months.At(row), days.At(row))
			instant, fits := zone.Instant(datetime.Wall{Date: date}.Add(time))
			return checked(b, instant, fits)
		})
	}
}

// timeOf returns the microseconds since midnight. A second of exactly 60 is the start of the next minute.
func timeOf(b *function.Batch, hour, minute int32, micros int64) (int64, bool) {
	switch {
	case datetime.Minute < micros && micros < datetime.Minute+datetime.Second:
		b.Reject(func() error { return errs.FractionOfLeapSecond.New("The second 60 cannot have a fraction.") })
	case hour < 0 || hour > 23 || minute < 0 || minute > 59 || micros < 0 || micros > datetime.Minute:
		b.Reject(func() error {
			return errs.FieldOutOfBounds.New("There is no time with hour %d, minute %d and second %v.",
				hour, minute, float64(micros)/datetime.Second)
		})
	default:
		return int64(hour)*datetime.Hour + int64(minute)*datetime.Minute + micros, true
	}
	return 0, false
}

func makeYearMonth(b *function.Batch, years, months int32) int32 {
	total := int64(years)*12 + int64(months)
	if total < math.MinInt32 || total > math.MaxInt32 {
		b.Raise(intervalOverflow)
	}
	return int32(total)
}

func makeDayTime(b *function.Batch) {
	days, hours, minutes := function.Arg[int32](b, 0), function.Arg[int32](b, 1), function.Arg[int32](b, 2)
	seconds := function.Arg[int64](b, 3)

	function.Fill(b, func(row int) int64 {
		wholeMinutes := (int64(days.At(row))*24+int64(hours.At(row)))*60 + int64(minutes.At(row))
		micros, fits := datetime.MulAdd(wholeMinutes, datetime.Minute, seconds.At(row))
		if !fits {
			b.Raise(intervalOverflow)
		}
		return micros
	})
}
