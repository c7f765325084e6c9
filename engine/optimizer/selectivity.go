package optimizer

import "fuseline/engine/plan"

// filter returns the estimate after some terms. Each narrows its column for the next, so that the two halves of a
// BETWEEN come to the width of the range.
func (e *estimate) filter(terms []plan.Expr) *estimate {
	out := above(e.rows, e)
	for _, term := range terms {
		share := out.share(term)
		out.learn(term, share)
		out.rows *= share
	}
	return out
}

var mirrored = map[string]string{
	plan.Eq: plan.Eq, plan.Lt: plan.Gt, plan.Le: plan.Ge, plan.Gt: plan.Lt, plan.Ge: plan.Le,
}

// bound returns a comparison of a column with a number, with the column first.
func bound(call *plan.Call) (column *plan.Column, name string, at float64, ok bool) {
	if mirrored[call.Name] == "" {
		return nil, "", 0, false
	}

	x, y, name := call.Args[0], call.Args[1], call.Name
	if !isVariable(x) {
		x, y, name = y, x, mirrored[name]
	}
	column, isColumn := x.(*plan.Column)
	if literal, isLiteral := y.(*plan.Literal); isColumn && isLiteral {
		at, ok = number(literal.Value)
	}
	return column, name, at, ok
}

// learn notes what is left of a column after a term on it alone.
func (e *estimate) learn(term plan.Expr, share float64) {
	used := plan.ColumnSet{}
	if used.AddUsed(term); len(used) != 1 {
		return
	}

	for id := range used {
		s, _ := e.find(id)
		s.distinct = max(s.distinct*share, min(s.distinct, 1))

		if call, ok := term.(*plan.Call); ok {
			switch _, name, at, ok := bound(call); {
			case ok && (name == plan.Lt || name == plan.Le):
				s.top = min(s.top, at)
			case ok && (name == plan.Gt || name == plan.Ge):
				s.low = max(s.low, at)
			}
		}
		e.columns[id] = s
	}
}

// share returns the part of the rows that pass a term.
func (e *estimate) share(term plan.Expr) float64 {
	call, ok := term.(*plan.Call)
	if !ok {
		return otherShare
	}

	switch call.Name {
	case plan.And:
		share := 1.0
		for _, arg := range call.Args {
			share *= e.share(arg)
		}
		return share
	case plan.Or:
		missed := 1.0
		for _, arg := range call.Args {
			missed *= 1 - e.share(arg)
		}
		return 1 - missed
	case plan.Not:
		return max(1-e.share(call.Args[0]), otherShare)
	case plan.Eq, plan.NullEq:
		return e.equalShare(call.Args[0], call.Args[1])
	case plan.Ne:
		return max(1-e.equalShare(call.Args[0], call.Args[1]), otherShare)
	case plan.In:
		return min(e.equalShare(call.Args[0], call.Args[1])*float64(len(call.Args)-1), 1)
	case plan.IsNull:
		return equalShare
	case plan.NotNull:
		return 1 - equalShare
	case plan.Lt, plan.Le, plan.Gt, plan.Ge:
		return e.rangeShare(call)
	case "like", "contains", "startswith", "endswith":
		return patternShare
	default:
		return otherShare
	}
}

func (e *estimate) equalShare(x, y plan.Expr) float64 {
	if values := max(e.of(x).distinct, e.of(y).distinct); values > 1 {
		return 1 / values
	}
	return equalShare
}

func (e *estimate) rangeShare(call *plan.Call) float64 {
	column, name, at, ok := bound(call)
	if !ok {
		return rangeShare
	}
	s := e.of(column)
	if s.top <= s.low {
		return rangeShare
	}

	share := (at - s.low) / (s.top - s.low)
	if name == plan.Gt || name == plan.Ge {
		share = 1 - share
	}
	return min(max(share, 0)+1/max(s.distinct, 100), 1)
}
