package analyzer

import (
	"cmp"

	"fuseline/engine/errs"
	"fuseline/engine/plan"
)

// Views and shared nodes are copied at each use, and a star stands for many columns, so a small plan can stand for one
// that no machine could hold. The work is therefore held in proportion to what was written.
const (
	maxDepth = 50_000

	freeWork       = 4_000_000
	workPerWritten = 10
)

// extent is how far the analysis has gone.
type extent struct {
	depth    int // of the recursion
	branches int // of all the set operators

	met     map[plan.Node]bool
	copying bool // the node that is being analyzed has been met before
	written int  // the nodes and expressions that were no copies
}

// begin starts on a node. Use it as: defer x.resume(x.begin(node)).
func (x *extent) begin(node plan.Node) (wasCopying bool) {
	if x.met == nil {
		x.met = map[plan.Node]bool{}
	}

	wasCopying = x.copying
	x.copying, x.met[node] = x.met[node], true
	return wasCopying
}

func (x *extent) resume(wasCopying bool) { x.copying = wasCopying }

// enter accounts for one more level of recursion. The caller decrements depth when it is done.
func (s *session) enter() error {
	s.depth++
	s.work++
	if !s.copying {
		s.written++
	}

	if s.depth > maxDepth {
		return errs.LimitExceeded.New("With its views written out, the query is nested over %d levels deep.", maxDepth)
	}
	return cmp.Or(s.checkWork(), s.config.Cancel.Err())
}

func (s *session) checkWork() error {
	if most := freeWork + workPerWritten*s.written; s.work > most {
		return errs.LimitExceeded.New("With its views, stars and shared parts written out, the query has over %d "+
			"operators, columns and expressions.", most)
	}
	return nil
}
