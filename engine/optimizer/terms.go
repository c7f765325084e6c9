package optimizer

import (
	"slices"

	"fuseline/engine/library"
	"fuseline/engine/plan"
)

// termsOf returns the terms of a condition, after taking out of each OR what all its sides have in common:
//
//	(a = b AND c) OR (a = b AND d)   becomes   a = b, c OR d
func termsOf(condition plan.Expr) []plan.Expr {
	var terms []plan.Expr
	for _, term := range plan.Conjuncts(condition) {
		if plan.AsCall(term, plan.Or) == nil {
			terms = append(terms, term)
		} else {
			terms = append(terms, factor(term)...)
		}
	}
	return terms
}

func factor(or plan.Expr) []plan.Expr {
	sides := plan.Disjuncts(or)
	common := slices.DeleteFunc(plan.Conjuncts(sides[0]), library.NeedsGuard)
	for _, side := range sides[1:] {
		has := setOf(plan.Conjuncts(side))
		if common = slices.DeleteFunc(common, func(term plan.Expr) bool { return !has.holds(term) }); len(common) == 0 {
			return []plan.Expr{or}
		}
	}

	isCommon := setOf(common).holds
	for i, side := range sides {
		if sides[i] = plan.Conjunction(slices.DeleteFunc(plan.Conjuncts(side), isCommon)); sides[i] == nil {
			return common
		}
	}
	return append(common, plan.Test(plan.Or, sides...))
}

// impliedFor returns what an OR says of some columns alone, or nil if it says nothing of them:
//
//	(a = 1 AND b = 2) OR (a = 3 AND b = 4)   implies   a = 1 OR a = 3
func impliedFor(term plan.Expr, columns plan.ColumnSet) plan.Expr {
	if columns.Covers(term) && !library.NeedsGuard(term) {
		return term
	}

	var parts []plan.Expr
	or, and := plan.AsCall(term, plan.Or), plan.AsCall(term, plan.And)
	if or == nil && and == nil {
		return nil
	}
	for _, operand := range term.Operands() {
		if part := impliedFor(operand, columns); part != nil {
			parts = append(parts, part)
		} else if or != nil {
			return nil
		}
	}

	if or != nil {
		return or.With(parts)
	}
	return plan.Conjunction(parts)
}

// rejectsNulls reports whether a term is never true when all the given columns are NULL.
func rejectsNulls(term plan.Expr, columns plan.ColumnSet) bool {
	call, ok := term.(*plan.Call)
	rejects := func(e plan.Expr) bool { return rejectsNulls(e, columns) }

	switch {
	case ok && call.Name == plan.And:
		return slices.ContainsFunc(call.Args, rejects)
	case ok && call.Name == plan.Or:
		return !slices.ContainsFunc(call.Args, func(e plan.Expr) bool { return !rejects(e) })
	case ok && (call.Name == plan.NotNull || call.Name == plan.In):
		return isNullWith(call.Args[0], columns)
	default:
		return isNullWith(term, columns)
	}
}

func isNullWith(e plan.Expr, columns plan.ColumnSet) bool {
	switch e := e.(type) {
	case *plan.Column:
		return columns[e.ID]
	case *plan.Call:
		return !library.Lookup(e.Name).SeesNulls &&
			slices.ContainsFunc(e.Args, func(arg plan.Expr) bool { return isNullWith(arg, columns) })
	default:
		return false
	}
}

// asKey returns a term as a key of a join between two sets of columns, if it is one.
func asKey(term plan.Expr, left, right plan.ColumnSet) (plan.JoinKey, bool) {
	call, ok := term.(*plan.Call)
	if !ok || call.Name != plan.Eq && call.Name != plan.NullEq || library.IsVolatile(call) {
		return plan.JoinKey{}, false
	}

	x, y := call.Args[0], call.Args[1]
	if !left.Covers(x) {
		x, y = y, x
	}
	isKey := x.Type().SameValues(y.Type()) && left.Covers(x) && right.Covers(y) && readsAny(x, left) && readsAny(y, right)
	return plan.JoinKey{Left: x, Right: y, NullSafe: call.Name == plan.NullEq}, isKey
}

func split(terms []plan.Expr, test func(plan.Expr) bool) (yes, no []plan.Expr) {
	for _, term := range terms {
		if test(term) {
			yes = append(yes, term)
		} else {
			no = append(no, term)
		}
	}
	return yes, no
}

// exprSet is a set of expressions that are not volatile.
type exprSet map[uint64][]plan.Expr

func setOf(exprs []plan.Expr) exprSet {
	set := exprSet{}
	for _, e := range exprs {
		set.add(e)
	}
	return set
}

func (s exprSet) add(e plan.Expr) { s[plan.Hash(e)] = append(s[plan.Hash(e)], e) }

func (s exprSet) holds(e plan.Expr) bool {
	return slices.ContainsFunc(s[plan.Hash(e)], func(other plan.Expr) bool { return plan.Equal(e, other) })
}

// distinct drops the terms that repeat an earlier one.
func distinct(terms []plan.Expr) []plan.Expr {
	if len(terms) < 2 {
		return terms
	}

	seen := exprSet{}
	return slices.DeleteFunc(slices.Clone(terms), func(term plan.Expr) bool {
		if seen.holds(term) {
			return true
		}
		seen.add(term)
		return false
	})
}
