// Package temporal holds the functions of dates, timestamps and intervals. Package datetime explains the words.
//
// A TIMESTAMP has its wall in the call's zone and a TIMESTAMP_NTZ in UTC, so one kernel, given the right zone, serves
// both.
package temporal

import (
	"slices"

	"fuseline/engine/datetime"
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// Functions is the family.
var Functions = slices.Concat(
	fields, extraction, shifts, differences, intervals, truncations, constructors, epochs, zones, patterns, clock,
	windows, calendarShifts,
)

// zoneOf returns the zone in which a value of a type has its wall.
func zoneOf(t *types.Type, env plan.Env) *datetime.Zone {
	if t.ID == types.TimestampNTZID {
		return datetime.UTC
	}
	return datetime.SessionZone(env.Zone)
}

// zoned binds a kernel to the zone of one of its arguments.
func zoned(arg int, kernel func(*datetime.Zone) function.Kernel) function.Binder {
	return func(s function.Signature) function.Kernel { return kernel(zoneOf(s.Args[arg], s.Env)) }
}

// bothTimestamps returns an overload for each kind of timestamp. Other types become the first, which has a zone.
func bothTimestamps(overload func(timestamp *types.Type) function.Overload) []function.Overload {
	return []function.Overload{overload(types.Timestamp), overload(types.TimestampNTZ)}
}

// checked returns an instant, or raises an error if it did not fit.
func checked(b *function.Batch, instant int64, fits bool) int64 {
	if !fits {
		b.Raise(timestampOverflow)
	}
	return instant
}

func timestampOverflow() error {
	return errs.DatetimeOverflow.New("The result is out of range for a timestamp, which ends near the years ±290,000.")
}

// checkedDate returns a date, or raises an error if it does not fit.
func checkedDate(b *function.Batch, date int64) int32 {
	if !datetime.FitsDate(date) {
		b.Raise(func() error {
			return errs.ArithmeticOverflow.New("%s is out of range for DATE.", datetime.AppendDate(nil, date))
		})
	}
	return int32(date)
}

// castLike casts an expression with the settings of a call, which may not be the session's.
func castLike(call *plan.Call, e plan.Expr, to *types.Type) plan.Expr {
	if e.Type().Equal(to) {
		return e
	}
	return &plan.Call{Name: plan.Cast, Args: []plan.Expr{e}, T: to, Env: call.Env, Pos: call.Pos}
}

// leniently resolves a call as another function's with ANSI mode off, which is what Spark's try_ forms here are.
func leniently(name string) function.ResolveFunc {
	return func(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
		call.Mode = plan.Legacy
		return r.Call(call, name, call.Args...)
	}
}

// resolvedBy returns a function with a step of its own around the resolution of its overloads.
func resolvedBy(f function.Function, around func(function.ResolveFunc) function.ResolveFunc) function.Function {
	f.Resolve = around(f.ResolveOverloads)
	return f
}

func isTimestamp(t *types.Type) bool { return t.IsDatetime() && t.ID != types.DateID }

func text(s string) *plan.Literal   { return plan.NewLiteral(s, types.String) }
func integer(n int32) *plan.Literal { return plan.NewLiteral(n, types.Int) }
