package fusion

import (
	"fmt"

	"fuseline/engine/analyzer"
	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// execute carries out a statement, and returns a plan that gives its answer.
func (c *Connection) execute(statement plan.Statement, params map[string]plan.Expr) (plan.Node, error) {
	switch s := statement.(type) {
	case *plan.CreateView:
		return answer(nil), c.createView(s, params)
	case *plan.DropView:
		return answer(nil), c.dropView(s)
	case *plan.Set:
		return answer(settingFields, []any{s.Key, s.Value}), c.change(func(now *session) error { return now.set(s.Key, s.Value) })
	case *plan.Reset:
		return answer(nil), c.reset(s.Key)
	case *plan.ShowSettings:
		return c.snapshot().showSettings(s.Key)
	case *plan.ShowTables:
		return c.snapshot().showTables(s)
	case *plan.ShowFunctions:
		return c.snapshot().showFunctions(s)
	case *plan.Describe:
		return c.snapshot().describeColumns(s.Query, params)
	case *plan.Explain:
		return c.snapshot().explain(s, params)
	default:
		return nil, errs.UnsupportedFeature.New("A statement of type %T is not supported.", s)
	}
}

// answer returns an unresolved plan of rows of boxed values.
func answer(fields []types.Field, rows ...[]any) plan.Node {
	if len(rows) == 0 {
		none := plan.NewLiteral(int32(0), types.Int)
		return &plan.Slice{Input: answer(fields, make([]any, len(fields))), Count: none}
	}

	values := &plan.Values{}
	for _, row := range rows {
		literals := make([]plan.Expr, len(row))
		for i, value := range row {
			literals[i] = plan.NewLiteral(value, fields[i].Type)
		}
		values.Rows = append(values.Rows, literals)
	}

	named := &plan.Aliased{Input: values}
	for _, field := range fields {
		named.Columns = append(named.Columns, field.Name)
	}
	return named
}

func textFields(names ...string) []types.Field {
	fields := make([]types.Field, len(names))
	for i, name := range names {
		fields[i] = types.Field{Name: name, Type: types.String}
	}
	return fields
}

var settingFields = textFields("key", "value")

func (c *Connection) createView(s *plan.CreateView, params map[string]plan.Expr) error {
	query, config := c.snapshot().newQuery(&plan.Aliased{Input: s.Query, Columns: s.Columns, Pos: s.Pos}, params)
	if err := analyzer.Check(query.root, config); err != nil {
		return err
	}

	return c.change(func(now *session) error {
		if !s.Replace && now.catalog.Relation(s.Name) != nil {
			return errs.ViewExists.New("There is a table or view %s already.", types.QuoteName(s.Name)).At(s.Pos)
		}
		now.catalog = now.catalog.WithView(s.Name, query.asView())
		return nil
	})
}

func (c *Connection) dropView(s *plan.DropView) error {
	return c.change(func(now *session) error {
		if !s.IfExists && now.catalog.Relation(s.Name) == nil {
			return errs.TableNotFound.New("There is no view %s.", types.QuoteName(s.Name)).At(s.Pos)
		}
		now.catalog = now.catalog.WithoutRelation(s.Name)
		return nil
	})
}

func (c *Connection) reset(key string) error {
	return c.change(func(now *session) error {
		if key == "" {
			now.settings = c.initial
			return nil
		}

		o, err := findOption(key)
		if err != nil {
			return err
		}
		return o.set(&now.settings, o.get(&c.initial))
	})
}

func (s session) describeColumns(root plan.Node, params map[string]plan.Expr) (plan.Node, error) {
	query, err := s.prepare(root, params)
	if err != nil {
		return nil, err
	}

	var rows [][]any
	for _, field := range query.schema {
		rows = append(rows, []any{field.Name, fmt.Sprint(field.Type), nil})
	}
	return answer(textFields("col_name", "data_type", "comment"), rows...), nil
}

func (s session) explain(explain *plan.Explain, params map[string]plan.Expr) (plan.Node, error) {
	if explain.Mode == "analyze" {
		return nil, errs.UnsupportedFeature.New("EXPLAIN ANALYZE is not supported. Ask for the profile of a run instead.")
	}

	query, err := s.prepare(explain.Query, params)
	if err != nil {
		return nil, err
	}
	return answer(textFields("plan"), []any{query.Explain()}), nil
}
