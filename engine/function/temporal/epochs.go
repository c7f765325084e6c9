package temporal

import (
	"math"

	"fuseline/engine/datetime"
	"fuseline/engine/decimal"
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/function/cast"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var epochs = []function.Function{
	resolvedBy(function.Function{
		Name:      "unix_date",
		Doc:       "The days since 1970-01-01.",
		Example:   function.Example{SQL: "unix_date(DATE '1970-02-01')", Result: "31"},
		Overloads: []function.Overload{function.Takes(types.Date).Gives(types.Int, sameDays)},
		Cheap:     true,
	}, uncast("DATE", func(t *types.Type) bool { return t.ID == types.DateID })),
	{
		Name:      "date_from_unix_date",
		Doc:       "The date some days after 1970-01-01.",
		Example:   function.Example{SQL: "date_from_unix_date(31)", Result: "1970-02-01"},
		Overloads: []function.Overload{function.Takes(types.Int).Gives(types.Date, sameDays)},
		Cheap:     true,
	},

	unitsSinceEpoch("unix_seconds", "seconds", datetime.Second, "1"),
	unitsSinceEpoch("unix_millis", "milliseconds", datetime.Millisecond, "1500"),
	unitsSinceEpoch("unix_micros", "microseconds", 1, "1500000"),

	{
		Name:    "timestamp_seconds",
		Doc:     "The timestamp some seconds, which may have a fraction, after 1970-01-01 00:00 UTC.",
		Example: function.Example{SQL: "unix_micros(timestamp_seconds(1.5))", Result: "1500000"},
		Resolve: resolveTimestampSeconds,
		Bind:    bindTimestampSeconds,
		Fails:   func(call *plan.Call) bool { return !call.Args[0].Type().IsFloating() },
	},
	timestampAfterEpoch("timestamp_millis", "milliseconds", datetime.Millisecond, "2000"),
	timestampAfterEpoch("timestamp_micros", "microseconds", 1, "2"),
}

func sameDays(b *function.Batch) { copy(function.Results[int32](b), vector.Values[int32](b.Args[0])) }

// uncast narrows a function to the arguments that pass a test, and NULL: Spark casts nothing else for it.
func uncast(want string, accepts func(*types.Type) bool) func(function.ResolveFunc) function.ResolveFunc {
	return func(resolve function.ResolveFunc) function.ResolveFunc {
		return func(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
			if err := function.Count(call, 1, 1); err != nil {
				return nil, err
			}
			if t := call.Args[0].Type(); t.ID != types.VoidID && !accepts(t) {
				return nil, function.WrongType(call, 0, want)
			}
			return resolve(r, call)
		}
	}
}

func unitsSinceEpoch(name, units string, size int64, result string) function.Function {
	kernel := function.Pure1(func(instant int64) int64 { return datetime.FloorDiv(instant, size) })
	return resolvedBy(function.Function{
		Name:      name,
		Doc:       "The whole " + units + " since 1970-01-01 00:00 UTC.",
		Example:   function.Example{SQL: name + "(TIMESTAMP '1970-01-01 00:00:01.5Z')", Result: result},
		Overloads: []function.Overload{function.Takes(types.Timestamp).Gives(types.BigInt, kernel)},
	}, uncast("TIMESTAMP", func(t *types.Type) bool { return t.ID == types.TimestampID }))
}

func timestampAfterEpoch(name, units string, size int64, result string) function.Function {
	return resolvedBy(function.Function{
		Name:      name,
		Doc:       "The timestamp some " + units + " after 1970-01-01 00:00 UTC.",
		Example:   function.Example{SQL: "unix_micros(" + name + "(2))", Result: result},
		Overloads: []function.Overload{function.Takes(types.BigInt).Gives(types.Timestamp, countedInstants(size))},
		Fails:     func(*plan.Call) bool { return size > 1 },
	}, uncast("an integer", (*types.Type).IsInteger))
}

func countedInstants(size int64) function.Kernel {
	return function.Unary(func(b *function.Batch, count int64) int64 {
		instant, fits := datetime.MulAdd(count, size, 0)
		return checked(b, instant, fits)
	})
}

var resolveTimestampSeconds = uncast("a number", (*types.Type).IsNumeric)(
	func(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
		switch t := call.Args[0].Type(); {
		case t.IsInteger():
			call.Args[0] = r.Cast(call.Args[0], types.BigInt)
		case t.ID != types.DecimalID:
			call.Args[0] = r.Cast(call.Args[0], types.Double)
		}
		call.T = types.Timestamp
		return call, nil
	})

func bindTimestampSeconds(s function.Signature) function.Kernel {
	switch t := s.Args[0]; t.ID {
	case types.BigIntID:
		return countedInstants(datetime.Second)
	case types.DoubleID:
		return function.Unary(func(b *function.Batch, seconds float64) int64 {
			if math.IsNaN(seconds) || math.IsInf(seconds, 0) {
				b.Null()
			}
			return cast.Saturate(seconds * datetime.Second)
		})
	default:
		return function.Unary(func(b *function.Batch, seconds decimal.Int128) int64 {
			micros, ok := decimal.Rescale(seconds, t.Scale, 6, decimal.Truncate)
			if ok && decimal.Compare(micros, 6, seconds, t.Scale) != 0 {
				b.Fail(errs.ArithmeticOverflow.New(
					"%s seconds is not whole microseconds.", decimal.Format(seconds, t.Scale)))
			}
			instant, fits := micros.Int64()
			return checked(b, instant, ok && fits)
		})
	}
}
