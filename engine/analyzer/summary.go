package analyzer

import (
	"slices"
	"strconv"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// summary lowers to one aggregate of every statistic of every column, and cuts its row into one for each statistic.
func (s *scope) summary(n *plan.Summary, input *relation) (*relation, error) {
	statistics, err := each(n.Statistics, statisticNamed)
	if err != nil {
		return nil, err
	}
	fields := slices.DeleteFunc(slices.Clone(input.fields), func(f field) bool {
		return !f.column.T.IsNumeric() && f.column.T.ID != types.StringID
	})

	var cells []plan.Expr
	for _, statistic := range statistics {
		for _, f := range fields {
			cells = append(cells, &plan.Alias{Expr: castTo(statistic(f.column), types.String), Name: f.name})
		}
	}
	k := s.newBlock(input)
	k.grouping.activate()
	if err := k.listItems(cells); err != nil {
		return nil, err
	}
	row, err := k.resolve(&plan.Select{})
	if err != nil {
		return nil, err
	}

	node := &plan.Expand{Input: row.node, Columns: []*plan.Column{plan.NewColumn("summary", types.String)}}
	for _, f := range fields {
		node.Columns = append(node.Columns, plan.NewColumn(f.name, types.String))
	}
	for i, name := range n.Statistics {
		projection := []plan.Expr{text(name)}
		for _, cell := range row.fields[i*len(fields):][:len(fields)] {
			projection = append(projection, cell.column)
		}
		node.Projections = append(node.Projections, projection)
	}
	return relationOf(node, ""), nil
}

// statistic makes an unresolved aggregate of a column.
type statistic func(*plan.Column) plan.Expr

func statisticNamed(name string) (statistic, error) {
	of := func(name string, distinct bool, value statistic, options ...plan.Expr) statistic {
		return func(column *plan.Column) plan.Expr {
			return &plan.Function{Name: name, Distinct: distinct, Args: append([]plan.Expr{value(column)}, options...)}
		}
	}
	itself := func(column *plan.Column) plan.Expr { return column }

	switch lower := strings.ToLower(name); lower {
	case "count", "approx_count_distinct", "min", "max":
		return of(lower, false, itself), nil
	case "count_distinct":
		return of("count", true, itself), nil
	case "mean", "stddev":
		return of(lower, false, asNumber), nil
	}

	digits, isPercentile := strings.CutSuffix(name, "%")
	if percent, err := strconv.ParseFloat(digits, 64); isPercentile && err == nil && 0 <= percent && percent <= 100 {
		return of("approx_percentile", false, asNumber, plan.NewLiteral(percent/100, types.Double)), nil
	}
	return nil, errs.UnknownStatistic.New("There is no statistic %q. There are count, count_distinct, "+
		"approx_count_distinct, mean, stddev, min, max, and percentiles from 0%% to 100%%.", name)
}

// asNumber reads a string as a number, or else as NULL.
func asNumber(column *plan.Column) plan.Expr {
	if column.T.IsNumeric() {
		return column
	}
	cast := castTo(column, types.Double)
	cast.Mode = plan.Try
	return cast
}
