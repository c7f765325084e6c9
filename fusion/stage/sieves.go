package stage

import (
	"slices"

	"fuseline/engine/library"
	"fuseline/engine/plan"
	"fuseline/fusion/program"
)

// A sieve starts at a join whose table is built before its probe side runs, and travels down that side with its key
// column, through unions, joins and aggregates, to the scans. There it drops rows that the join would have dropped.

// maxSieves is how many go on below a join, the nearest first. In a long chain, each scan would get one from every join.
const maxSieves = 16

// sieves returns those that start at a probe.
func (p *Probe) sieves(probe side) []program.Sieve {
	if !p.DropsUnmatched() {
		return nil
	}

	var sieves []program.Sieve
	for i, key := range probe.keys {
		if column, ok := key.(*plan.Column); ok && !p.Node.Keys[i].NullSafe {
			sieves = append(sieves, program.Sieve{Column: column, Token: Key{p.Build, i}})
		}
	}
	return sieves
}

// moveSieves puts each sieve on the column that to gives for its own, and drops it if that is nil.
func moveSieves(sieves []program.Sieve, to func(*plan.Column) *plan.Column) []program.Sieve {
	var moved []program.Sieve
	for _, sieve := range sieves {
		if sieve.Column = to(sieve.Column); sieve.Column != nil {
			moved = append(moved, sieve)
		}
	}
	return moved
}

// keepSieves returns the sieves that are on one of the given columns.
func keepSieves(sieves []program.Sieve, columns []*plan.Column) []program.Sieve {
	return slices.DeleteFunc(slices.Clone(sieves), func(s program.Sieve) bool { return indexOf(columns, s.Column) < 0 })
}

// guardSieves returns the sieves as they are once they have passed below the given expressions.
func guardSieves(sieves []program.Sieve, exprs ...plan.Expr) []program.Sieve {
	if len(sieves) == 0 || !slices.ContainsFunc(exprs, library.NeedsGuard) {
		return sieves
	}

	sieves = slices.Clone(sieves)
	for i := range sieves {
		sieves[i].Guarded = true
	}
	return sieves
}

// passSieves returns those of the sieves from above a join that may go down one of its sides. A sieve follows its
// column, and also crosses an equality, since what it drops there matches only rows that it would drop.
//
// Dropping a row early can make an outer or anti join give another in its place. The sieve's own join drops that one
// too, as its key is NULL or is not in the table, so all is well unless it meets something on the way that can fail.
func passSieves(node *plan.Join, sieves []program.Sieve, to, other side) []program.Sieve {
	switch {
	case node.Kind == plan.Single || node.NullAware:
		return nil
	case node.Kind != plan.Inner && node.Kind != plan.Semi:
		sieves = slices.DeleteFunc(slices.Clone(sieves), func(s program.Sieve) bool { return s.Guarded })
	}

	return guardSieves(moveSieves(sieves[max(len(sieves)-maxSieves, 0):], func(column *plan.Column) *plan.Column {
		if _, ok := to.places[column.ID]; ok {
			return column
		}
		for i, key := range other.keys {
			if partner, ok := to.keys[i].(*plan.Column); ok && plan.SameHead(key, column) {
				return partner
			}
		}
		return nil
	}), exprsOf(node)...)
}
