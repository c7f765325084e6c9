package analyzer

import (
	"strconv"

	"fuseline/engine/coerce"
	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// values resolves an inline table. Its rows become literals, except where they hold an open parameter.
func (s *scope) values(n *plan.Values) (*relation, error) {
	width := len(n.Columns)
	if width == 0 && len(n.Rows) > 0 {
		width = len(n.Rows[0])
	}

	b := s.binder(&relation{}, inValues)
	rows, err := each(n.Rows, func(row []plan.Expr) ([]plan.Expr, error) {
		if len(row) != width {
			return nil, errs.InvalidInlineTable.Sub("NUM_COLUMNS_MISMATCH").New(
				"A row of VALUES has %d values where %d are expected.", len(row), width)
		}
		return b.bindAll(row)
	})
	if err != nil {
		return nil, err
	}

	node := &plan.Values{Rows: rows, Columns: make([]*plan.Column, width)}
	for i := range width {
		declared := &plan.Column{Name: "col" + strconv.Itoa(i+1)}
		if len(n.Columns) > 0 {
			declared = n.Columns[i]
		}
		if node.Columns[i], err = s.valuesColumn(rows, i, declared); err != nil {
			return nil, err
		}
	}
	return relationOf(node, ""), nil
}

// valuesColumn finds the type of one column, unless it is declared, and evaluates the column's values as that.
func (s *scope) valuesColumn(rows [][]plan.Expr, i int, declared *plan.Column) (*plan.Column, error) {
	t := declared.T
	if t == nil {
		t = types.Void
		for _, row := range rows {
			wider := coerce.WiderKeepingStrings(t, row[i].Type(), s.resolver.ANSI())
			if wider == nil {
				return nil, errs.InvalidInlineTable.Sub("INCOMPATIBLE_TYPES_IN_INLINE_TABLE").New(
					"Column %d of VALUES holds both %s and %s.", i+1, t.SQL(), row[i].Type().SQL())
			}
			t = wider
		}
	}

	for _, row := range rows {
		cast, err := s.cast(errs.Pos{}, row[i], t)
		if err != nil {
			return nil, err
		}

		switch literal, err := s.evaluate(cast); {
		case err != nil:
			return nil, errs.InvalidInlineTable.Sub("FAILED_SQL_EXPRESSION_EVALUATION").New(
				"A value in column %d of VALUES cannot be computed: %w", i+1, err)
		case literal != nil:
			row[i] = literal
		case isFixedInRun(cast):
			row[i] = cast
		default:
			return nil, cannotEvaluateInline()
		}
	}
	return plan.NewColumn(declared.Name, t), nil
}

func cannotEvaluateInline() *errs.Error {
	return errs.InvalidInlineTable.Sub("CANNOT_EVALUATE_EXPRESSION_IN_INLINE_TABLE").New(
		"VALUES takes only constants; use SELECT for anything else.")
}
