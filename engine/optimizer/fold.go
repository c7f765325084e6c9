package optimizer

import (
	"cmp"
	"slices"

	"fuseline/engine/cancel"
	"fuseline/engine/eval"
	"fuseline/engine/library"
	"fuseline/engine/plan"
)

// foldConstants computes what does not depend on the row, and drops the terms and branches that this settles:
//
//	x > 1 + 2 AND (true OR y)   becomes   x > 3
//
// A constant that fails is left as it is. Its error is then raised by the first live row that needs it, if one does.
func foldConstants(q *query, root plan.Node) plan.Node {
	flag := cmp.Or(q.cancel, new(cancel.Flag))
	eachNode(root, func(n plan.Node) {
		for _, slot := range n.Exprs() {
			*slot = foldUntil(flag, *slot)
		}
	})
	return root
}

// fold is for the passes that make new constants by the way. No cancel reaches it, so it leaves what may take long.
func fold(e plan.Expr) plan.Expr { return foldUntil(nil, e) }

func foldUntil(flag *cancel.Flag, e plan.Expr) plan.Expr {
	return plan.Rewrite(e, func(e plan.Expr) plan.Expr { return simplify(e, flag) })
}

// simplify rewrites an expression whose operands are folded already.
func simplify(e plan.Expr, flag *cancel.Flag) plan.Expr {
	call, ok := e.(*plan.Call)
	if !ok {
		return e
	}

	switch call.Name {
	case plan.And, plan.Or:
		return simplifyConnective(call)
	case plan.Case:
		return simplifyCase(call)
	case plan.Coalesce:
		return simplifyCoalesce(call)
	case plan.Not:
		if negated := negate(call.Args[0]); negated != nil {
			return negated
		}
	}

	f := library.Lookup(call.Name)
	switch {
	case f.Volatile:
	case !f.SeesNulls && slices.ContainsFunc(call.Args, isNull):
		return plan.Null(call.T)
	case flag == nil && slices.ContainsFunc(call.Args, mayTakeLong):
	case !slices.ContainsFunc(call.Args, isVariable):
		if literal, err := eval.ConstantUntil(flag, call); literal != nil && err == nil {
			return literal
		}
	}
	return call
}

// mayTakeLong reports whether an argument is a lambda, or a literal of thousands of characters or elements.
func mayTakeLong(e plan.Expr) bool {
	const large = 4 << 10

	literal, ok := e.(*plan.Literal)
	if !ok {
		return !isVariable(e)
	}
	text, _ := literal.Value.(string)
	elements, _ := literal.Value.([]any)
	return len(text) > large || len(elements) > large
}

func isVariable(e plan.Expr) bool {
	switch e.(type) {
	case *plan.Literal, *plan.Lambda:
		return false
	default:
		return true
	}
}

// is reports whether e is the literal with the given scalar value.
func is(e plan.Expr, value any) bool {
	literal, ok := e.(*plan.Literal)
	return ok && literal.Value == value
}

func isNull(e plan.Expr) bool { return is(e, nil) }

func simplifyConnective(call *plan.Call) plan.Expr {
	settling, all := false, plan.Conjuncts
	if call.Name == plan.Or {
		settling, all = true, plan.Disjuncts
	}

	terms := slices.DeleteFunc(all(call), func(term plan.Expr) bool { return is(term, !settling) })
	switch {
	case slices.ContainsFunc(terms, func(term plan.Expr) bool { return is(term, settling) }):
		return plan.Bool(settling)
	case len(terms) == 0:
		return plan.Bool(!settling)
	case len(terms) == 1 || !slices.ContainsFunc(terms, isVariable):
		return terms[0]
	default:
		return call.With(terms)
	}
}

func simplifyCase(call *plan.Call) plan.Expr {
	var args []plan.Expr
	otherwise := call.Args[len(call.Args)-1]

	for arm := range slices.Chunk(call.Args[:len(call.Args)-1], 2) {
		if is(arm[0], true) {
			otherwise = arm[1]
			break
		}
		if isVariable(arm[0]) {
			args = append(args, arm...)
		}
	}

	if args == nil {
		return otherwise
	}
	return call.With(append(args, otherwise))
}

func simplifyCoalesce(call *plan.Call) plan.Expr {
	args := slices.DeleteFunc(slices.Clone(call.Args), isNull)
	if last := slices.IndexFunc(args, func(arg plan.Expr) bool { return !isVariable(arg) }); last >= 0 {
		args = args[:last+1]
	}

	switch len(args) {
	case 0:
		return plan.Null(call.T)
	case 1:
		return args[0]
	default:
		return call.With(args)
	}
}

// opposites holds because Spark's order is total: NaN has a place in it.
var opposites = map[string]string{
	plan.Eq: plan.Ne, plan.Ne: plan.Eq, plan.Lt: plan.Ge, plan.Ge: plan.Lt, plan.Gt: plan.Le, plan.Le: plan.Gt,
	plan.IsNull: plan.NotNull, plan.NotNull: plan.IsNull, plan.And: plan.Or, plan.Or: plan.And,
}

// negate returns NOT e without the NOT on top, or nil if there is no such form.
func negate(e plan.Expr) plan.Expr {
	call, ok := e.(*plan.Call)
	switch {
	case ok && call.Name == plan.Not:
		return call.Args[0]
	case !ok || opposites[call.Name] == "":
		return nil
	}

	opposite := *call
	opposite.Name = opposites[call.Name]
	if call.Name != plan.And && call.Name != plan.Or {
		return &opposite
	}
	return plan.MapOperands(&opposite, func(term plan.Expr) plan.Expr { return simplify(plan.Test(plan.Not, term), nil) })
}
