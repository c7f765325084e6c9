package analyzer

import (
	"cmp"
	"slices"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/plan"
)

// bareFunctions can be called without parentheses, if no column has the name.
var bareFunctions = map[string]string{
	"current_date": "current_date", "current_time": "current_time", "current_timestamp": "current_timestamp",
	"current_user": "current_user", "user": "current_user", "session_user": "current_user",
	"grouping__id": "grouping_id",
}

func isWord(name *plan.Name, word string) bool {
	return len(name.Parts) == 1 && name.Of == nil && strings.EqualFold(name.Parts[0], word)
}

// bindName tries, in Spark's order: a lambda's parameter; a column or an alias, as the clause has it; a bare function;
// a column of the outer query.
func (b *binder) bindName(name *plan.Name) (plan.Expr, error) {
	if len(name.Parts) == 0 {
		return nil, errs.InvalidPlan.New("A name has no parts.")
	}
	if variable := b.variables.find(name.Parts[0]); variable != nil && name.Of == nil {
		b.note(name, strings.Join(append([]string{lambdaVariable}, name.Parts[1:]...), "."))
		return b.reachInto(variable, name.Parts[1:], name.Pos)
	}

	column, rest, err := b.lookup(name)
	if column == nil && err == nil {
		if b.clause == inGroupBy && b.block != nil {
			if e, err := b.bindAliasInKey(name); e != nil || err != nil {
				return e, err
			}
		}
		if bare := bareFunctions[strings.ToLower(name.Parts[0])]; bare != "" && len(name.Parts) == 1 {
			if bare != "grouping_id" {
				b.note(name, bare+"()")
			}
			return b.bindFunction(&plan.Function{Name: bare, Pos: name.Pos})
		}
		column, rest, err = b.lookupOuter(name)
	}
	if column == nil && err == nil {
		column, rest, err = b.lookupRelative(name)
	}

	switch {
	case err != nil:
		return nil, placed(err, name.Pos)
	case column == nil:
		return nil, b.unresolved(name)
	}

	if len(name.Parts)-len(rest) > 1 {
		b.note(name, strings.Join(name.Parts[1:], "."))
	}
	return b.reachInto(column, rest, name.Pos)
}

// lookup finds the column that a name starts with in this query, and the parts that are left. It gives nil for none.
func (b *binder) lookup(name *plan.Name) (*plan.Column, []string, error) {
	found, rest, err := b.lookupField(name)
	qualified := name.Of != nil || found != nil && len(rest) < len(name.Parts)-1

	if b.block != nil && !qualified && (found == nil && err == nil || b.prefersAlias(found)) {
		if column, err := b.lookupAlias(name); column != nil || err != nil {
			return column, name.Parts[1:], err
		}
	}

	if found == nil || err != nil {
		return nil, nil, err
	}
	return found.column, rest, found.check()
}

// prefersAlias reports whether an item of the select list hides a field of the input. In HAVING it does, unless the
// field is a key. A nil field is an ambiguous one.
func (b *binder) prefersAlias(f *field) bool {
	grouped := b.clause == inHaving || b.clause == inQualify && b.grouping.active
	return grouped && (f == nil || b.grouping.keys.find(f.column) == nil)
}

// lookupField searches the input and, if the binder may, what lies beneath it, as far as the input of an aggregate.
// A name that is ambiguous in a select list may be clear beneath it.
func (b *binder) lookupField(name *plan.Name) (*field, []string, error) {
	var ambiguity error
	for r, last := b.input, false; ; r, last = r.beneath, r.grouping != nil {
		found, rest, err := b.findIn(r, name)
		if found != nil {
			b.reached = b.reached || r != b.input
			return found, rest, nil
		}
		if b.above && r.grouping != nil && err == nil {
			if found, rest, _ = (&relation{fields: r.grouping.spelled}).find(name.Parts); found != nil {
				b.reached = true
				return found, rest, nil
			}
		}

		if ambiguity = cmp.Or(ambiguity, err); !b.above || r.beneath == nil || last {
			return nil, nil, ambiguity
		}
	}
}

func (b *binder) findIn(r *relation, name *plan.Name) (found *field, rest []string, err error) {
	if name.Of != nil {
		found, rest, err = b.findOf(r, name)
	} else {
		found, rest, err = r.find(name.Parts)
	}

	// Where there is another place to look, a column that lacks the parts asked of it is passed over.
	if found != nil && len(rest) > 0 && (b.above || b.clause == inHaving) {
		if _, err := b.reachInto(found.column, rest, name.Pos); err != nil {
			return nil, nil, err
		}
	}
	return found, rest, err
}

// visit records that an unresolved node became a relation, for the names that say which node they mean.
type visit struct {
	node   plan.Node
	result *relation
	depth  int
}

// findOf finds the field of r that comes from the node that a name is Of. If that node is below r more than once, the
// nearest is meant.
func (b *binder) findOf(r *relation, name *plan.Name) (found *field, rest []string, err error) {
	b.missedTrail = !b.keepsTrail

	nearest, tied := maxDepth+1, false
	for _, v := range b.trail[r.trailStart:] {
		if v.node != name.Of || v.depth > nearest {
			continue
		}

		original, parts, err := v.result.find(name.Parts)
		if err != nil {
			return nil, nil, err
		}
		if original == nil {
			continue
		}

		if column := b.descendant(original.column, r); column != nil {
			found, rest, nearest, tied = &field{column, original.name, original.qualifier}, parts, v.depth, v.depth == nearest
		}
	}

	if tied {
		return nil, nil, errs.AmbiguousDataFrameColumn.New("%s is of a dataframe that is on both sides of a join. Give "+
			"each side an alias, and name the column by that.", quote(name.Parts...))
	}
	return found, rest, nil
}

// descendant returns what a column has become in a relation, or nil if it is not there.
func (s *session) descendant(column *plan.Column, r *relation) *plan.Column {
	same := func(f field) bool { return f.column == column }
	for column != nil && !slices.ContainsFunc(r.fields, same) && !slices.ContainsFunc(r.hidden, same) {
		column = s.unioned[column]
	}
	return column
}

func (b *binder) bindOrdinal(e *plan.Ordinal) (plan.Expr, error) {
	if e.Index < 0 || e.Index >= len(b.input.fields) {
		return nil, errs.InvalidPlan.New("There is no column %d in an input of %d columns.", e.Index, len(b.input.fields))
	}

	f := b.input.fields[e.Index]
	b.note(e, f.name)
	return f.column, f.check()
}

func (b *binder) unresolved(name *plan.Name) error {
	if b.clause == inAggregate && b.block != nil && len(b.block.outputsNamed(name.Parts[0])) > 0 {
		return errs.UnsupportedFeature.Sub("LATERAL_COLUMN_ALIAS_IN_AGGREGATE_FUNC").New(
			"An aggregate function cannot use %s, which is an alias in the select list.", quote(name.Parts[0])).At(name.Pos)
	}

	candidates := b.input.fields
	if b.above && b.input.beneath != nil {
		candidates = slices.Concat(candidates, b.input.beneath.fields)
	}

	condition := errs.UnresolvedColumn.Sub("WITH_SUGGESTION")
	if len(candidates) == 0 {
		condition = errs.UnresolvedColumn.Sub("WITHOUT_SUGGESTION")
	}
	return condition.New("There is no column %s.%s",
		quote(name.Parts...), suggestField(name.Parts[len(name.Parts)-1], candidates)).At(name.Pos)
}
