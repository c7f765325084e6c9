package planjson

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"fuseline/engine/plan"
)

// These hold for whatever the parser builds, so the analyzer counts on them.

// must blames a field unless the condition holds.
func must(condition bool, field, rule string) error {
	if condition {
		return nil
	}
	return within(field, errors.New(rule))
}

func checkRange(n *plan.Range) error { return must(n.Step != 0, "step", "it must not be 0") }

func checkSelect(n *plan.Select) error {
	for _, set := range n.GroupingSets {
		for _, key := range set {
			if key >= len(n.GroupBy) {
				return within("grouping_sets", fmt.Errorf("%d is no index into group_by", key))
			}
		}
	}
	return nil
}

const mostCopies = 10_000

func checkSample(n *plan.Sample) error {
	if n.WithReplacement {
		return must(n.Lower == 0 && 0 <= n.Upper && n.Upper <= mostCopies, "upper",
			fmt.Sprint("with replacement, lower must be 0 and upper from 0 to ", mostCopies))
	}
	return must(0 <= n.Lower && n.Lower <= n.Upper && n.Upper <= 1, "upper", "0 <= lower <= upper <= 1 must hold")
}

func checkReplace(n *plan.Replace) error {
	return must(len(n.From) == len(n.To), "to", "it must be as long as from")
}

func checkSettings(n *plan.Settings) error {
	return must(n.Env.Mode != plan.Try, "mode", "only a call can have the mode try")
}

func checkSetOp(n *plan.SetOp) error {
	return cmp.Or(
		must(len(n.Branches) >= 2, "branches", "there must be at least two"),
		must(!n.ByName || n.Kind == plan.UnionOp, "by_name", "only a union has it"),
		must(!n.AllowMissing || n.ByName, "allow_missing", "it needs by_name"),
		must(!n.Aligned || n.Kind == plan.UnionOp && n.All, "aligned", "only a union of all rows has it"),
	)
}

func checkJoin(n *plan.Join) error {
	likeIn := (n.Kind == plan.Anti || n.Kind == plan.Existence) && len(n.Keys) == 1 && n.Condition == nil
	return cmp.Or(
		must((n.Mark != nil) == (n.Kind == plan.Existence), "mark", "an existence join has it, and no other"),
		must(!n.NullAware || likeIn, "null_aware", "it needs an anti or existence join with one key and no condition"),
	)
}

// maxPartitions is the most that Spark's shuffle can write in its serialized form.
const maxPartitions = 1 << 24

func checkExchange(n *plan.Exchange) error {
	misfits := func(bound []plan.Expr) bool { return len(bound) != len(n.Keys) }
	return cmp.Or(
		must(n.Partitions >= 1 && n.Partitions <= maxPartitions, "partitions", "there must be 1 to 16,777,216"),
		must(n.Target == nil || len(n.Keys)+len(n.Bounds) == 0, "target", "it takes the place of keys and bounds"),
		must(len(n.Bounds) < n.Partitions, "bounds", "there must be fewer than partitions"),
		must(!slices.ContainsFunc(n.Bounds, misfits), "bounds", "each needs a value for every key"),
	)
}

func checkUsingJoin(n *plan.UsingJoin) error {
	return cmp.Or(
		must(n.Kind != plan.Single && n.Kind != plan.Existence, "kind", "it cannot be single or existence"),
		must(!n.Natural || n.Columns == nil, "columns", "a natural join has none"),
	)
}

func checkExpand(n *plan.Expand) error {
	uneven := slices.ContainsFunc(n.Projections, func(row []plan.Expr) bool { return len(row) != len(n.Columns) })
	return must(!uneven, "projections", "each needs an expression for every column")
}

func checkTypedLiteral(e *plan.TypedLiteral) error {
	return must(e.T.IsDatetime(), "type", "it must be date, timestamp or timestamp_ntz")
}

func checkStar(e *plan.Star) error {
	empty := slices.ContainsFunc(e.Except, func(name []string) bool { return len(name) == 0 })
	return must(!empty, "except", "each name needs at least one part")
}

func checkCall(e *plan.Call) error {
	return must(e.Name != plan.Cast || e.T != nil, "type", "a cast needs it")
}

func checkSubquery(e *plan.Subquery) error {
	return must((len(e.Args) > 0) == (e.Kind == plan.InQuery), "args", `the kind "in" has them, and no other`)
}

func checkSimpleCase(e *plan.SimpleCase) error {
	return must(len(e.Args) >= 2, "args", "there must be at least two")
}

func checkBound(b *plan.Bound) error {
	hasDistance := b.Kind == plan.Preceding || b.Kind == plan.Following
	return must((b.At != nil) == hasDistance, "at", `the kinds "preceding" and "following" have it, and no others`)
}
