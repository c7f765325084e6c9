// Package session holds the functions that tell who is asking, and where.
package session

import (
	"cmp"
	"os"

	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// Functions is the family.
var Functions = []function.Function{
	{
		Name:    "current_catalog",
		Doc:     "The name that Spark's own catalog has. There is no other here.",
		Example: function.Example{SQL: "current_catalog()", Result: "spark_catalog"},
		Resolve: telling(func() string { return "spark_catalog" }),
	},
	{
		Name: "current_schema", Aliases: []string{"current_database"},
		Doc:     "The name that Spark's first database has. There is no other here.",
		Example: function.Example{SQL: "current_schema()", Result: "default"},
		Resolve: telling(func() string { return "default" }),
	},
	{
		Name: "current_user", Aliases: []string{"session_user", "user"},
		Doc:     "The name of the user, from the first of SPARK_USER, USER and LOGNAME that the environment sets.",
		Example: function.Example{SQL: "current_user() = user", Result: "true"},
		Resolve: telling(func() string {
			return cmp.Or(os.Getenv("SPARK_USER"), os.Getenv("USER"), os.Getenv("LOGNAME"), "unknown")
		}),
	},
	{
		Name:    "version",
		Doc:     "The version of Spark whose SQL this is, and `fuseline` where Spark has its revision.",
		Example: function.Example{SQL: "version()", Result: "4.1.4 fuseline"},
		Resolve: telling(func() string { return "4.1.4 fuseline" }),
	},
}

func telling(text func() string) function.ResolveFunc {
	return func(_ *function.Resolver, call *plan.Call) (plan.Expr, error) {
		return plan.NewLiteral(text(), types.String), function.Count(call, 0, 0)
	}
}
