package aggregate

import (
	"math"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

const examplePairs = " FROM VALUES (3, 1), (5, 2), (7, 3), (9, NULL) t(y, x)"

// The statistics of two variables. They pass over a row in which either is NULL. A regression takes the dependent one
// first.
var pairFunctions = []Function{
	{
		Name: "covar_samp", Doc: "The covariance of a sample.",
		Example: function.Example{SQL: "covar_samp(y, x)" + examplePairs, Result: "2.0"},
		resolve: ofPairs, buffer: covarianceBuffer,
		bind: fromComoments(func(c *comoments) (float64, bool) { return c.ab / (c.n - 1), c.n > 1 }),
	},
	{
		Name: "covar_pop", Doc: "The covariance of a population.",
		Example: function.Example{SQL: "covar_pop(y, x)" + examplePairs, Result: "1.3333333333333333"},
		resolve: ofPairs, buffer: covarianceBuffer,
		bind: fromComoments(func(c *comoments) (float64, bool) { return c.ab / c.n, c.n > 0 }),
	},
	{
		Name: "corr", Doc: "Pearson's coefficient of correlation.",
		Example: function.Example{SQL: "corr(y, x)" + examplePairs, Result: "1.0"},
		resolve: ofPairs, bind: bindCorrelation, buffer: correlationBuffer,
	},
	{
		Name: "regr_count", Doc: "The number of pairs.",
		Example: function.Example{SQL: "regr_count(y, x)" + examplePairs, Result: "3"},
		resolve: ofNumberPairs(func([]plan.Expr) *types.Type { return types.BigInt }), bind: bindCount,
	},
	{
		Name: "regr_avgx", Doc: "The mean of the independent variable.",
		Example: function.Example{SQL: "regr_avgx(y, x)" + examplePairs, Result: "2.0"},
		resolve: ofNumberPairs(func(args []plan.Expr) *types.Type { return averageType(args[1].Type()) }),
		bind:    swapped(paired(bindAverage)),
	},
	{
		Name: "regr_avgy", Doc: "The mean of the dependent variable.",
		Example: function.Example{SQL: "regr_avgy(y, x)" + examplePairs, Result: "5.0"},
		resolve: ofNumberPairs(func(args []plan.Expr) *types.Type { return averageType(args[0].Type()) }),
		bind:    paired(bindAverage),
	},
	{
		Name: "regr_sxx", Doc: "The sum of the squared distances of the independent variable from its mean.",
		Example: function.Example{SQL: "regr_sxx(y, x)" + examplePairs, Result: "2.0"},
		resolve: ofPairs, bind: swapped(paired(bindSquares)),
	},
	{
		Name: "regr_syy", Doc: "The sum of the squared distances of the dependent variable from its mean.",
		Example: function.Example{SQL: "regr_syy(y, x)" + examplePairs, Result: "8.0"},
		resolve: ofPairs, bind: paired(bindSquares),
	},
	{
		Name: "regr_sxy", Doc: "The sum of the products of the two variables' distances from their means.",
		Example: function.Example{SQL: "regr_sxy(y, x)" + examplePairs, Result: "4.0"},
		resolve: ofPairs, buffer: covarianceBuffer,
		bind: fromComoments(func(c *comoments) (float64, bool) { return c.ab, c.n > 0 }),
	},
	{
		Name: "regr_slope", Doc: "The slope of the line of least squares.",
		Example: function.Example{SQL: "regr_slope(y, x)" + examplePairs, Result: "2.0"},
		resolve: ofPairs,
		bind:    swapped(fromComoments(func(c *comoments) (float64, bool) { return c.ab / c.aa, c.aa != 0 })),
	},
	{
		Name: "regr_intercept", Doc: "Where the line of least squares has its independent variable at zero.",
		Example: function.Example{SQL: "regr_intercept(y, x)" + examplePairs, Result: "1.0"},
		resolve: ofPairs,
		bind: swapped(fromComoments(func(c *comoments) (float64, bool) {
			return c.meanB - float64(c.ab/c.aa*c.meanA), c.aa != 0
		})),
	},
	{
		Name: "regr_r2", Doc: "The coefficient of determination.",
		Example: function.Example{SQL: "regr_r2(y, x)" + examplePairs, Result: "1.0"},
		resolve: ofPairs, bind: fromComoments(determination), buffer: correlationBuffer,
	},
}

var (
	ofPairs     = takes(types.Double, types.Double, types.Double)
	bindSquares = fromMoments(2, func(m *moments) (float64, bool) { return m.m2, m.n > 0 })
)

// ofNumberPairs returns the resolver of a function that takes two numbers and leaves the exact ones exact.
func ofNumberPairs(result func(args []plan.Expr) *types.Type) resolver {
	return func(r *function.Resolver, m *plan.Measure) error {
		call := &m.Call
		if err := function.Count(call, 2, 2); err != nil {
			return err
		}

		for i, arg := range call.Args {
			if arg.Type().IsFloating() {
				call.Args[i] = r.Cast(arg, types.Double)
			} else if err := expectNumber(r, call, i, "a number"); err != nil {
				return err
			}
		}
		call.T = result(call.Args)
		return nil
	}
}

// paired binds a function of the first argument, over the rows that have the second too.
func paired(bind binder) binder {
	return func(m *plan.Measure) recipe {
		r := bind(m)
		r.inputs = bothArgs
		return r
	}
}

// swapped binds a function of two arguments, the other way round.
func swapped(bind binder) binder {
	return func(m *plan.Measure) recipe {
		turned := *m
		turned.Call.Args = []plan.Expr{m.Call.Args[1], m.Call.Args[0]}

		r := bind(&turned)
		r.inputs = swappedArgs
		return r
	}
}

// comoments is a count, the means of two variables a and b, and the sums of the products of their distances from those.
type comoments struct {
	n, meanA, meanB, ab, aa, bb float64
}

func (c *comoments) add(a, b float64) {
	c.n++
	deltaA, deltaB := a-c.meanA, b-c.meanB
	c.meanA += deltaA / c.n
	c.meanB += deltaB / c.n
	c.ab += float64(deltaA * (b - c.meanB))
	c.aa += float64(deltaA * (a - c.meanA))
	c.bb += float64(deltaB * (b - c.meanB))
}

func (c *comoments) handedOn() *comoments {
	if c.n == 0 {
		return c
	}

	spoiled, stepA, stepB := *c, c.meanA/c.n, c.meanB/c.n
	spoiled.ab += float64(c.meanA * stepB * 0)
	spoiled.aa += float64(c.meanA * stepA * 0)
	spoiled.bb += float64(c.meanB * stepB * 0)
	return &spoiled
}

func (c *comoments) merge(other *comoments) {
	if other.n == 0 {
		return
	}
	if c.n == 0 {
		*c = *other
		return
	}
	if other.n == 1 {
		c.add(other.meanA, other.meanB) // as Spark's windows do, to the last digit
		return
	}

	n, deltaA, deltaB := c.n+other.n, other.meanA-c.meanA, other.meanB-c.meanB
	stepA, stepB := deltaA/n, deltaB/n
	*c = comoments{
		n: n, meanA: c.meanA + float64(stepA*other.n), meanB: c.meanB + float64(stepB*other.n),
		ab: c.ab + other.ab + float64(deltaA*stepB*c.n*other.n),
		aa: c.aa + other.aa + float64(deltaA*stepA*c.n*other.n),
		bb: c.bb + other.bb + float64(deltaB*stepB*c.n*other.n),
	}
}

func correlation(c *comoments) (float64, bool) {
	return c.ab / math.Sqrt(c.aa*c.bb), c.n > 1 && c.aa*c.bb != 0
}

func determination(c *comoments) (float64, bool) {
	if c.aa == 0 || c.bb == 0 {
		return 1, c.bb != 0
	}
	r, _ := correlation(c)
	return r * r, true
}

func bindCorrelation(m *plan.Measure) recipe {
	r := fromComoments(correlation)(m)
	if m.Call.Mode != plan.ANSI {
		return r
	}

	lenient := r.finish
	r.finish = func(out *vector.Vector, s states, n int, live vector.Bits, w *workspace) error {
		for row := range live.Rows() {
			if c := at[comoments](s, row); c.n > 1 && c.aa*c.bb == 0 {
				return errs.DivideByZero.New("`corr` divides by zero: an argument does not vary.").At(m.Call.Pos)
			}
		}
		return lenient(out, s, n, live, w)
	}
	return r
}

type comomentFolder struct{}

func fromComoments(result func(*comoments) (float64, bool)) binder {
	return func(*plan.Measure) recipe {
		return recipe{accumulator: comomentFolder{}, inputs: bothArgs, finish: finishStatistic(result, (*comoments).handedOn)}
	}
}

func (comomentFolder) words() int { return wordsOf[comoments]() }

func (comomentFolder) update(s states, in *rows) error {
	as, bs := vector.Values[float64](in.args[0]), vector.Values[float64](in.args[1])
	for row := range in.live.Rows() {
		at[comoments](s, in.groups[row]).add(as[row], bs[row])
	}
	return nil
}

func (comomentFolder) merge(dst states, to []int32, src states, from []int32, _ *workspace) error {
	for i, group := range to {
		at[comoments](dst, group).merge(at[comoments](src, from[i]))
	}
	return nil
}
