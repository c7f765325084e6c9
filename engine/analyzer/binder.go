package analyzer

import (
	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// clause is where an expression stands, which decides what its names mean and what it may hold. Its value is how a
// message puts it.
type clause string

const (
	inItems     clause = "the select list"
	inWhere     clause = "WHERE"
	inJoin      clause = "the condition of a join"
	inGroupBy   clause = "GROUP BY"
	inHaving    clause = "HAVING"
	inQualify   clause = "QUALIFY"
	inOrderBy   clause = "ORDER BY"
	inAggregate clause = "the argument of an aggregate function"
	inValues    clause = "VALUES"
	inConstant  clause = "a constant"
	inOperator  clause = "this operator"
)

// binder resolves the expressions of one clause.
type binder struct {
	*scope
	input  *relation
	clause clause

	block     *block    // set within a SELECT
	grouping  *grouping // where aggregate functions go; nil where there can be none
	variables *variables

	above   bool // names may reach beneath the input
	reached bool // and something did

	// spellings notes, while an item that needs a name is bound, what its text alone does not tell of that name.
	spellings map[plan.Expr]string
}

func (s *scope) binder(input *relation, where clause) *binder {
	return &binder{scope: s, input: input, clause: where}
}

// binderAbove returns a binder that can reach what the projections at the top of its input left out. Whatever is made
// with it goes through reachDown.
func (s *scope) binderAbove(input *relation, where clause) *binder {
	b := s.binder(input, where)
	b.above = true
	for r := input; r != nil && b.grouping == nil; r = r.beneath {
		b.grouping = r.grouping
	}
	return b
}

// reachDown makes the input of a node supply the columns and aggregates that its expressions found beneath it.
func (b *binder) reachDown(node plan.Node) error {
	if !b.reached {
		return nil
	}

	var needed []*plan.Column
	seen := plan.ColumnSet{}
	for _, slot := range node.Exprs() {
		if b.grouping != nil {
			var stray *plan.Column
			if *slot, stray = b.grouping.lift(*slot); stray != nil {
				return b.grouping.ungrouped(stray, b.clause)
			}
		}

		plan.Walk(*slot, func(e plan.Expr) bool {
			if column, ok := e.(*plan.Column); ok && !seen[column.ID] && !b.outer.has(column) {
				seen[column.ID], needed = true, append(needed, column)
			}
			return true
		})
	}

	carry(b.input.node, needed)
	return nil
}

func (b *binder) bind(e plan.Expr) (plan.Expr, error) {
	if err := b.enter(); err != nil {
		return nil, err
	}
	defer func() { b.depth-- }()

	if key := b.keyAsWritten(e); key != nil {
		return key, nil
	}

	switch e := e.(type) {
	case *plan.Literal, *plan.Column:
		return e, nil
	case *plan.TypedLiteral:
		return b.typedLiteral(e)
	case *plan.Param:
		return b.parameter(e)
	case *plan.Name:
		return b.bindName(e)
	case *plan.Ordinal:
		return b.bindOrdinal(e)
	case *plan.Alias:
		return b.bind(e.Expr)
	case *plan.Member:
		return b.bindAccess(e, e.Base, text(e.Name), e.Pos)
	case *plan.Subscript:
		return b.bindAccess(e, e.Base, e.Index, e.Pos)
	case *plan.WithField:
		return b.bindWithField(e)
	case *plan.Call:
		return b.bindCall(e)
	case *plan.Function:
		return b.bindFunction(e)
	case *plan.Detour:
		return b.bindDetour(e.Function, e.Args, e.Pos)
	case *plan.SimpleCase:
		return b.bindSimpleCase(e)
	case *plan.LikeMany:
		return b.bindLikeMany(e)
	case *plan.Subquery:
		return b.bindSubquery(e)
	default:
		return nil, outOfPlace(e)
	}
}

func outOfPlace(e plan.Expr) error {
	switch e := e.(type) {
	case *plan.Star:
		return errs.InvalidStar.New("A * can stand only in the select list, or among a function's arguments.").At(e.Pos)
	case *plan.MultiAlias:
		return errs.MultiAliasWithoutGenerator.New("Only a generator such as explode can be given several names.").
			At(positionOf(e.Expr))
	case *plan.NamedArg:
		return errs.NamedParametersUnsupported.New("This function takes no named argument such as %s.", quote(e.Name))
	case *plan.Lambda:
		return strayLambda()
	default:
		return misplaced(e)
	}
}

func (b *binder) bindAll(exprs []plan.Expr) ([]plan.Expr, error) { return each(exprs, b.bind) }

func (b *binder) bindCondition(written plan.Expr) (plan.Expr, error) {
	e, err := b.bind(written)
	if err == nil && e.Type().ID != types.BooleanID {
		return nil, errs.TypeMismatch.Sub("FILTER_NOT_BOOLEAN").New("The condition of %s must be BOOLEAN, not %s.",
			b.clause, e.Type().SQL()).At(positionOf(written))
	}
	return e, err
}

func (b *binder) bindSimpleCase(e *plan.SimpleCase) (plan.Expr, error) {
	value, err := b.bind(e.Value)
	if err != nil {
		return nil, err
	}
	args, err := b.bindAll(e.Args)
	if err != nil {
		return nil, err
	}

	for i := 0; i+1 < len(args); i += 2 {
		if args[i], err = b.call(e.Pos, plan.Eq, value, args[i]); err != nil {
			return nil, err
		}
	}
	return b.call(e.Pos, plan.Case, args...)
}

func (b *binder) bindLikeMany(e *plan.LikeMany) (plan.Expr, error) {
	value, err := b.bind(e.Value)
	if err != nil {
		return nil, err
	}

	like, connective := "like", plan.Or
	if e.IgnoreCase {
		like = "ilike"
	}
	if e.All {
		connective = plan.And
	}

	tests, err := each(e.Patterns, func(written plan.Expr) (plan.Expr, error) {
		pattern, err := b.bind(written)
		if err != nil {
			return nil, err
		}
		test, err := b.call(e.Pos, like, value, pattern)
		if err != nil || !e.Negated {
			return test, err
		}
		return b.call(e.Pos, plan.Not, test)
	})
	switch {
	case err != nil:
		return nil, err
	case len(tests) == 1:
		return tests[0], nil
	default:
		return b.call(e.Pos, connective, tests...)
	}
}

// positionOf returns the first position in an unresolved expression.
func positionOf(e plan.Expr) errs.Pos {
	switch e := e.(type) {
	case *plan.Name:
		return e.Pos
	case *plan.Call:
		return e.Pos
	case *plan.Function:
		return e.Pos
	case *plan.Subquery:
		return e.Pos
	case *plan.Star:
		return e.Pos
	}

	for _, operand := range e.Operands() {
		if pos := positionOf(operand); pos != (errs.Pos{}) {
			return pos
		}
	}
	return errs.Pos{}
}
