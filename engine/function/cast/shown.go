package cast

import (
	"fmt"

	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// shown is how a dataframe's show writes a value. It differs from a cast to string in writing NULL in capitals, bytes
// as numbers, and no decimal with an exponent.
var shown = function.Function{
	Name: "to_pretty_string", Internal: true,
	Resolve: func(_ *function.Resolver, call *plan.Call) (plan.Expr, error) {
		call.T = types.String
		return call, function.Count(call, 1, 1)
	},
	Bind: func(s function.Signature) function.Kernel {
		return formatting(shownFormatter(s.Args[0], plan.Env{Mode: plan.ANSI, Zone: s.Zone}))
	},
}

func shownFormatter(t *types.Type, env plan.Env) Formatter {
	switch {
	case t.IsNested():
		return NestedFormatter(t, "NULL", " NULL", func(child *types.Type) Formatter { return shownFormatter(child, env) })
	case t.ID == types.BinaryID:
		return formatter(func(text []byte, bytes string) []byte { return fmt.Appendf(text, "[% X]", bytes) })
	default:
		return NewFormatter(t, env)
	}
}
