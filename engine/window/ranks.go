package window

import (
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// lastOfFour ends an example: it shows the result for the last of four rows, two of which are peers.
const lastOfFour = " OVER (ORDER BY x) FROM VALUES (1), (2), (2), (5) t(x) ORDER BY x DESC LIMIT 1"

var rankFunctions = []Function{
	{
		Name: "row_number", Doc: "The row's place in its partition, from 1.",
		Example: function.Example{SQL: "row_number()" + lastOfFour, Result: "4"},
		resolve: resolveRank(types.Int, 0), bind: fromPlace(rowNumber),
	},
	{
		Name: "rank", Doc: "The place of the row's first peer, from 1.",
		Example: function.Example{SQL: "rank()" + lastOfFour, Result: "4"},
		resolve: resolveRank(types.Int, function.Many), bind: fromPlace(rank),
	},
	{
		Name: "dense_rank", Doc: "The rank without gaps after peers.",
		Example: function.Example{SQL: "dense_rank()" + lastOfFour, Result: "3"},
		resolve: resolveRank(types.Int, function.Many), bind: bindDenseRank,
	},
	{
		Name: "percent_rank", Doc: "The share of the partition's other rows that come before the row's peers.",
		Example: function.Example{SQL: "percent_rank()" + lastOfFour, Result: "1.0"},
		resolve: resolveRank(types.Double, function.Many), bind: fromPlace(percentRank),
	},
	{
		Name: "cume_dist", Doc: "The share of the partition's rows that come no later than the row's peers.",
		Example: function.Example{SQL: "cume_dist()" + lastOfFour, Result: "1.0"},
		resolve: resolveRank(types.Double, 0), bind: fromPlace(cumulativeShare),
	},
	{
		Name: "ntile", Doc: "The row's bucket, from 1, when its partition is cut into n, the larger ones first.",
		Example: function.Example{SQL: "ntile(3)" + lastOfFour, Result: "3"},
		resolve: resolveBuckets, bind: bindBuckets,
	},
}

// resolveRank drops the arguments, of which Spark lets some of these functions have any number, to no effect.
func resolveRank(result *types.Type, mostArgs int) func(*function.Resolver, *plan.Measure) error {
	return func(_ *function.Resolver, m *plan.Measure) error {
		err := function.Count(&m.Call, 0, mostArgs)
		m.Call.Args, m.Call.T = nil, result
		return err
	}
}

func resolveBuckets(r *function.Resolver, m *plan.Measure) error {
	call := &m.Call
	if err := function.Count(call, 0, 1); err != nil {
		return err
	}
	if len(call.Args) == 0 {
		call.Args = []plan.Expr{plan.NewLiteral(int32(1), types.Int)}
	}
	if call.Args[0].Type().ID != types.IntID {
		return function.WrongType(call, 0, types.Int.SQL())
	}

	call.T = types.Int
	return resolveCount(r, call, 0, 1)
}

// fromPlace binds a function that needs nothing but where each row is.
func fromPlace[T int32 | float64](value func(p *place) T) func(*job) evaluator {
	return func(*job) evaluator {
		return func(out *vector.Vector, places []place) error {
			out.Reset(len(places))
			values := vector.Values[T](out)
			for i := range places {
				values[i] = value(&places[i])
			}
			return nil
		}
	}
}

func rowNumber(p *place) int32 { return p.position - p.partition.start + 1 }
func rank(p *place) int32      { return p.peers.start - p.partition.start + 1 }

func percentRank(p *place) float64 { return float64(rank(p)-1) / float64(max(p.partition.len()-1, 1)) }

func cumulativeShare(p *place) float64 {
	return float64(p.peers.end-p.partition.start) / float64(p.partition.len())
}

func bindDenseRank(j *job) evaluator {
	var denseRank int32
	return fromPlace(func(p *place) int32 {
		if p.position == p.partition.start {
			denseRank = 0
		}
		if p.position == p.peers.start {
			denseRank++
		}
		return denseRank
	})(j)
}

func bindBuckets(j *job) evaluator {
	buckets := int32(count(&j.Call, 0))

	return fromPlace(func(p *place) int32 {
		size, larger := p.partition.len()/buckets, p.partition.len()%buckets
		before := rowNumber(p) - 1
		if before < larger*size+larger {
			return before/(size+1) + 1
		}
		return (before-larger)/size + 1
	})(j)
}
