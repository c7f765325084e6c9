package temporal

import (
	"fuseline/engine/datetime"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

var zones = []function.Function{
	{
		Name: "from_utc_timestamp",
		Doc:  "The timestamp that shows in UTC what the given one shows in a zone.",
		Example: function.Example{
			SQL:    "from_utc_timestamp('2024-07-01 12:00:00', 'Asia/Tokyo')",
			Result: "2024-07-01 21:00:00",
		},
		Overloads: againstUTC(func(zone *datetime.Zone, instant int64) (int64, bool) {
			return datetime.UTC.Instant(zone.Wall(instant))
		}),
		Fails: function.Always,
	},
	{
		Name: "to_utc_timestamp",
		Doc:  "The timestamp that shows in a zone what the given one shows in UTC.",
		Example: function.Example{
			SQL:    "to_utc_timestamp('2024-07-01 12:00:00', 'Asia/Tokyo')",
			Result: "2024-07-01 03:00:00",
		},
		Overloads: againstUTC(func(zone *datetime.Zone, instant int64) (int64, bool) {
			return zone.Instant(datetime.UTC.Wall(instant))
		}),
		Fails: function.Always,
	},
	resolvedBy(function.Function{
		Name: "convert_timezone",
		Doc:  "A time in one zone, the session's if left out, as it is in another.",
		Example: function.Example{
			SQL:    "convert_timezone('Europe/Paris', 'UTC', '2024-07-01 12:00')",
			Result: "2024-07-01 10:00:00",
		},
		Overloads: []function.Overload{
			function.Takes(types.String, types.String, types.TimestampNTZ).
				Binds(types.TimestampNTZ, bindConvertTimezone),
		},
		Fails: function.Always,
	}, fromSessionZone),
}

// namedZone returns a zone, or fails the row and returns nil.
func namedZone(b *function.Batch, memo *function.Memo[*datetime.Zone], name string) *datetime.Zone {
	zone, err := memo.Get(name, datetime.LoadZone)
	if err != nil {
		b.Fail(err)
	}
	return zone
}

func againstUTC(convert func(zone *datetime.Zone, instant int64) (int64, bool)) []function.Overload {
	bind := func(function.Signature) function.Kernel {
		var memo function.Memo[*datetime.Zone]
		return function.Binary(func(b *function.Batch, instant int64, name string) int64 {
			zone := namedZone(b, &memo, name)
			if zone == nil {
				return 0
			}
			converted, fits := convert(zone, instant)
			return checked(b, converted, fits)
		})
	}
	return []function.Overload{function.Takes(types.Timestamp, types.String).Binds(types.Timestamp, bind)}
}

func fromSessionZone(resolve function.ResolveFunc) function.ResolveFunc {
	return func(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
		if len(call.Args) == 2 {
			call.Args = append([]plan.Expr{zoneName(call)}, call.Args...)
		}
		return resolve(r, call)
	}
}

func zoneName(call *plan.Call) *plan.Literal { return text(datetime.SessionZone(call.Zone).String()) }

func bindConvertTimezone(function.Signature) function.Kernel {
	var sources, targets function.Memo[*datetime.Zone]
	return function.Ternary(func(b *function.Batch, from, to string, local int64) int64 {
		source, target := namedZone(b, &sources, from), namedZone(b, &targets, to)
		if b.Err != nil {
			return 0
		}
		instant, fits := source.Instant(datetime.UTC.Wall(local))
		local, stillFits := datetime.UTC.Instant(target.Wall(instant))
		return checked(b, local, fits && stillFits)
	})
}
