package eval

import (
	"slices"

	"fuseline/engine/cancel"
	"fuseline/engine/library"
	"fuseline/engine/plan"
	"fuseline/engine/vector"
)

// IsConstant reports whether a resolved expression has one value that can be known before the query runs.
func IsConstant(e plan.Expr) bool { return isClosed(e, map[*plan.Variable]bool{}) }

func isClosed(e plan.Expr, bound map[*plan.Variable]bool) bool {
	return !plan.Contains(e, func(e plan.Expr) bool {
		switch e := e.(type) {
		case *plan.Literal:
			return false
		case *plan.Call:
			return e.T == nil || library.Lookup(e.Name).Volatile
		case *plan.Lambda:
			for _, param := range e.Params {
				bound[param] = true
			}
			return false
		case *plan.Variable:
			return !bound[e]
		default:
			return true
		}
	})
}

// Constant returns the value of an expression, or nil if it is not constant.
func Constant(e plan.Expr) (*plan.Literal, error) { return ConstantUntil(nil, e) }

// ConstantUntil is Constant for an expression that may take any time. It fails once the flag is raised.
func ConstantUntil(flag *cancel.Flag, e plan.Expr) (*plan.Literal, error) {
	if literal, ok := e.(*plan.Literal); ok {
		return literal, nil
	}
	if !IsConstant(e) {
		return nil, nil
	}

	if call, ok := e.(*plan.Call); ok && !isGuard(call) && !slices.ContainsFunc(call.Args, isNotLiteral) {
		return ofLiterals(call, flag)
	}

	b := newBuilder(nil)
	b.Exit([]plan.Expr{e})
	m := machineFor(b.Finish(), nil, flag)
	m.Start(nil, 1, nil)

	tile, _, err := m.Next()
	if err != nil {
		return nil, err
	}
	return plan.NewLiteral(tile.Columns[0].Get(0), e.Type()), nil
}

func isNotLiteral(e plan.Expr) bool {
	_, ok := e.(*plan.Literal)
	return !ok
}

// ofLiterals runs one call without a program around it. Folding a wide union does this thousands of times.
func ofLiterals(e *plan.Call, flag *cancel.Flag) (*plan.Literal, error) {
	c := newCall(calleeOf(e), flag)
	for i, arg := range e.Args {
		value := arg.(*plan.Literal).Value
		if value == nil && c.strict {
			return plan.Null(e.T), nil
		}
		c.batch.Args[i] = vector.NewConst(arg.Type(), value)
	}

	out := vector.New(e.T)
	c.bind(origin{call: e}, 0, nil, usualRoom)
	if _, err := c.invoke(vector.Bits{1}, 1, out); err != nil {
		return nil, place(err, e.Pos)
	}
	return plan.NewLiteral(c.soleResult(), e.T), nil
}

func machineFor(code *Code, host Host, flag *cancel.Flag) *Machine {
	m := NewMachine(code.Program, flag)
	m.Bind(code, 0, host)
	return m
}

// CompilePredicate compiles a condition over the given columns, for NewPredicate.
func CompilePredicate(condition plan.Expr, columns []*plan.Column) *Code {
	b := NewBuilder(columns)
	b.Filter(condition)
	b.Exit(nil)
	return b.Finish()
}

// Predicate tests rows for one goroutine. It is an operator.Predicate.
type Predicate struct {
	*Machine
	passed vector.Bits
}

// NewPredicate returns a predicate for what CompilePredicate made. The host may be nil if it needs nothing of one.
func NewPredicate(code *Code, host Host, flag *cancel.Flag) *Predicate {
	return &Predicate{Machine: machineFor(code, host, flag)}
}

// Test returns the live rows for which the condition is true, good until the next call. If a row fails, it returns
// those before that row, and the error.
func (p *Predicate) Test(in *vector.Tile) (vector.Bits, error) {
	p.Start(in, in.Len, in.Live)
	for p.passed = p.passed.None(in.Len); ; {
		tile, _, err := p.Next()
		if tile == nil {
			return p.passed, err
		}
		p.passed.Or(p.passed, tile.Live)
	}
}
