package temporal

import (
	"fuseline/engine/datetime"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// The clock is read once for a query, so these functions become literals.
var clock = []function.Function{
	{
		Name: "current_timestamp", Aliases: []string{"now"},
		Doc:     "When the query started.",
		Example: function.Example{SQL: "current_timestamp() = now()", Result: "true"},
		Resolve: reading(func(now int64, _ *datetime.Zone) *plan.Literal {
			return plan.NewLiteral(now, types.Timestamp)
		}),
	},
	{
		Name: "current_date", Aliases: []string{"curdate"},
		Doc:     "The date, in the session's zone, when the query started.",
		Example: function.Example{SQL: "current_date() = CAST(now() AS DATE)", Result: "true"},
		Resolve: reading(func(now int64, zone *datetime.Zone) *plan.Literal {
			return plan.NewLiteral(int32(zone.Date(now)), types.Date)
		}),
	},
	{
		Name:    "localtimestamp",
		Doc:     "The date and time, in the session's zone, when the query started.",
		Example: function.Example{SQL: "localtimestamp() = CAST(now() AS TIMESTAMP_NTZ)", Result: "true"},
		Resolve: reading(func(now int64, zone *datetime.Zone) *plan.Literal {
			return plan.NewLiteral(now+zone.Offset(now)*datetime.Second, types.TimestampNTZ)
		}),
	},
	{
		Name:    "current_timezone",
		Doc:     "The name of the session's zone.",
		Example: function.Example{SQL: "current_timezone()", Result: "UTC"},
		Resolve: reading(func(_ int64, zone *datetime.Zone) *plan.Literal { return text(zone.String()) }),
	},
}

func reading(read func(now int64, zone *datetime.Zone) *plan.Literal) function.ResolveFunc {
	return func(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
		if err := function.Count(call, 0, 0); err != nil {
			return nil, err
		}
		return read(r.Now, datetime.SessionZone(call.Zone)), nil
	}
}
