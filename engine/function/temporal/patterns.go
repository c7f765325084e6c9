package temporal

import (
	"strings"

	"fuseline/engine/datetime"
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// The functions that the ones that SQL names come down to.
const (
	parseTimestamp    = "parse_timestamp"
	parseTimestampNTZ = "parse_timestamp_ntz"
	wholeSeconds      = "whole_seconds"
	wrappedInstant    = "wrapped_instant"
)

const defaultPattern = "yyyy-MM-dd HH:mm:ss"

var patterns = []function.Function{
	{
		Name:    "date_format",
		Doc:     "A timestamp written by a pattern.",
		Example: function.Example{SQL: "date_format(DATE '2024-02-10', 'EEE d MMM yyyy')", Result: "Sat 10 Feb 2024"},
		Overloads: []function.Overload{
			function.Takes(types.Timestamp, types.String).Binds(types.String, zoned(0, formatByPattern)),
		},
		Fails: func(call *plan.Call) bool { return !isHarmlessFormat(call.Args[1]) },
	},
	{
		Name:    "from_unixtime",
		Doc:     "The time some seconds after 1970-01-01 00:00 UTC, by a pattern or as `" + defaultPattern + "`.",
		Example: function.Example{SQL: "from_unixtime(86400 * 200, 'yyyy')", Result: "1970"},
		Resolve: resolveFromUnixtime,
	},

	converter("to_date", types.Date, "'10/02/2024', 'dd/MM/yyyy'", "2024-02-10"),
	converter("to_timestamp", types.Timestamp, "'2024-02-10 1 PM', 'yyyy-MM-dd h a'", "2024-02-10 13:00:00"),
	converter("to_timestamp_ltz", types.Timestamp, "'2024-02-10 13'", "2024-02-10 13:00:00"),
	converter("to_timestamp_ntz", types.TimestampNTZ, "'2024-02-10 13:00:00+09'", "2024-02-10 13:00:00"),
	{
		Name:    "try_to_date",
		Doc:     "`to_date`, but NULL for a string that is not a date.",
		Example: function.Example{SQL: "try_to_date('2023-02-29')", Result: "NULL"},
		Resolve: leniently("to_date"),
	},
	{
		Name:    "try_to_timestamp",
		Doc:     "`to_timestamp`, but NULL for a string that is not a timestamp.",
		Example: function.Example{SQL: "try_to_timestamp('25', 'HH')", Result: "NULL"},
		Resolve: leniently("to_timestamp"),
	},
	{
		Name:    "unix_timestamp",
		Doc:     "`to_unix_timestamp`, or with no argument, of the time when the query started.",
		Example: function.Example{SQL: "unix_timestamp() = unix_seconds(now())", Result: "true"},
		Resolve: func(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
			if len(call.Args) == 0 {
				return plan.NewLiteral(r.Now/datetime.Second, types.BigInt), nil
			}
			return resolveToUnixTimestamp(r, call)
		},
	},
	{
		Name:    "to_unix_timestamp",
		Doc:     "The seconds since 1970 began in UTC. A string is read by a pattern, or as `" + defaultPattern + "`.",
		Example: function.Example{SQL: "to_unix_timestamp('1970-01-02 Z', 'yyyy-MM-dd X')", Result: "86400"},
		Resolve: resolveToUnixTimestamp,
	},

	parser(parseTimestamp, types.Timestamp),
	parser(parseTimestampNTZ, types.TimestampNTZ),
	{Name: wholeSeconds, Internal: true, Overloads: []function.Overload{
		function.Takes(types.Timestamp).Gives(types.BigInt, function.Pure1(towardZero)),
	}},
	{Name: wrappedInstant, Internal: true, Overloads: []function.Overload{
		function.Takes(types.BigInt).Gives(types.Timestamp, function.Pure1(wrappingMicros)),
	}},
}

// Unlike unix_seconds and timestamp_seconds, the older functions round toward zero, and overflow in silence.
func towardZero(instant int64) int64     { return instant / datetime.Second }
func wrappingMicros(seconds int64) int64 { return seconds * datetime.Second }

// isHarmlessFormat reports whether an expression is a constant pattern by which every timestamp can be written.
func isHarmlessFormat(e plan.Expr) bool {
	literal, ok := e.(*plan.Literal)
	if !ok {
		return false
	}
	pattern, _ := literal.Value.(string)
	_, err := datetime.NewFormat(pattern)
	return err == nil && !strings.ContainsAny(pattern, "zv")
}

func formatByPattern(zone *datetime.Zone) function.Kernel {
	var memo function.Memo[*datetime.Pattern]
	return function.Binary(func(b *function.Batch, instant int64, text string) string {
		pattern, err := memo.Get(text, datetime.NewFormat)
		if err != nil {
			b.Fail(err)
			return ""
		}

		formatted, err := pattern.Append(b.Out.Scratch(2*len(text)), instant, zone)
		if err != nil {
			b.Fail(err)
		}
		return b.Out.Keep(formatted)
	})
}

// withPattern checks that a call has a value and perhaps a pattern, and gives it the default one if it has none.
func withPattern(r *function.Resolver, call *plan.Call) error {
	if err := function.Count(call, 1, 2); err != nil {
		return err
	}
	if len(call.Args) == 1 {
		call.Args = append(call.Args, text(defaultPattern))
	}
	return r.Expect(call, 1, types.String)
}

func resolveFromUnixtime(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := withPattern(r, call); err != nil {
		return nil, err
	}
	if err := r.Expect(call, 0, types.BigInt); err != nil {
		return nil, err
	}

	instant, err := r.Call(call, wrappedInstant, call.Args[0])
	if err != nil {
		return nil, err
	}
	return r.Call(call, "date_format", instant, call.Args[1])
}

func resolveToUnixTimestamp(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if len(call.Args) == 2 {
		if id := call.Args[1].Type().ID; id != types.StringID && id != types.VoidID {
			return nil, function.WrongType(call, 1, "a string")
		}
	}
	if err := withPattern(r, call); err != nil {
		return nil, err
	}
	if t := call.Args[0].Type(); !t.IsDatetime() && t.ID != types.StringID && t.ID != types.VoidID {
		return nil, function.WrongType(call, 0, "a string, a date or a timestamp")
	}

	instant, err := byPattern(r, call, types.Timestamp)
	if err != nil {
		return nil, err
	}
	return r.Call(call, wholeSeconds, instant)
}

// converter declares a function that is a cast, or with a second argument, parses a string by that pattern.
func converter(name string, to *types.Type, arguments, result string) function.Function {
	return function.Function{
		Name:    name,
		Doc:     "A value cast to " + to.SQL() + ", or a string read as one by a pattern.",
		Example: function.Example{SQL: name + "(" + arguments + ")", Result: result},
		Resolve: func(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
			if err := function.Count(call, 1, 2); err != nil {
				return nil, err
			}
			from := call.Args[0].Type()
			isSeconds := from.IsNumeric() && to == types.Timestamp
			if isSeconds && len(call.Args) == 2 {
				return nil, function.WrongType(call, 0, "a string to be read by a pattern")
			}
			if !isSeconds && !from.IsDatetime() {
				if err := r.Expect(call, 0, types.String); err != nil {
					return nil, err
				}
			}

			if len(call.Args) == 1 {
				return r.Resolve(&plan.Call{Name: plan.Cast, Args: call.Args, T: to, Env: call.Env, Pos: call.Pos})
			}
			if err := r.Expect(call, 1, types.String); err != nil {
				return nil, err
			}
			return byPattern(r, call, to)
		},
	}
}

// byPattern returns a call's first argument as a date or a timestamp. The second, a pattern, matters only to a string.
// Spark takes one kind of timestamp for the other here without a change of its value.
func byPattern(r *function.Resolver, call *plan.Call, to *types.Type) (instant plan.Expr, err error) {
	inUTC := *call
	inUTC.Zone = datetime.UTC.String()

	switch from := call.Args[0].Type(); {
	case from.ID == types.TimestampNTZID:
		instant = castLike(&inUTC, call.Args[0], types.Timestamp)
	case from.IsDatetime():
		instant = castLike(call, call.Args[0], types.Timestamp)
	case to == types.TimestampNTZ:
		return r.Call(call, parseTimestampNTZ, call.Args...)
	default:
		if instant, err = r.Call(call, parseTimestamp, call.Args...); err != nil {
			return nil, err
		}
	}

	if to == types.TimestampNTZ {
		return castLike(&inUTC, instant, to), nil
	}
	return castLike(call, instant, to), nil
}

func parser(name string, result *types.Type) function.Function {
	return function.Function{
		Name: name, Internal: true, Fails: function.Always,
		Overloads: []function.Overload{function.Takes(types.String, types.String).Binds(result, bindParser)},
	}
}

func bindParser(s function.Signature) function.Kernel {
	var memo function.Memo[*datetime.Pattern]
	zone, zoneless := zoneOf(s.Result, s.Env), s.Result.ID == types.TimestampNTZID

	return function.Binary(func(b *function.Batch, text, patternText string) int64 {
		pattern, err := memo.Get(patternText, datetime.NewParser)
		if zoneless && errs.ChangedInSpark3.Matches(err) { // the type is newer than that change
			err = errs.InvalidDatetimePattern.Sub("WITH_SUGGESTION").New("%s", errs.From(err).Message)
		}
		if err != nil {
			b.Fail(err)
			return 0
		}

		parsed, ok, err := pattern.Parse(text)
		switch {
		case ok && zoneless:
			instant, fits := zone.Instant(parsed.Wall)
			return checked(b, instant, fits)
		case ok:
			instant, fits := parsed.Instant(zone)
			return checked(b, instant, fits)
		case err != nil:
			b.Fail(err)
		default:
			b.Reject(func() error {
				return errs.CannotParseTimestamp.New(
					"'%s' is not a time of the pattern '%s'. `try_to_timestamp` gives NULL instead.", text, pattern)
			})
		}
		return 0
	})
}
