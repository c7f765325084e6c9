package analyzer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"fuseline/engine/coerce"
	"fuseline/engine/datetime"
	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/source"
	"fuseline/engine/types"
)

func (s *scope) table(n *plan.Table) (*relation, error) {
	if len(n.Name) != 1 {
		return nil, s.noTable(n)
	}

	name := n.Name[0]
	if d := s.definitions.find(name); d != nil {
		return s.refer(d, n.Pos)
	}

	found := s.catalog.Relation(name)
	if found != nil && s.catalog == s.config.Catalog && s.config.UseRelation != nil {
		s.config.UseRelation(found)
	}

	switch {
	case found == nil:
		return nil, s.noTable(n)
	case found.View != nil:
		return s.view(found.View, name, n.Pos)
	default:
		return s.scan(found.Table, name), nil
	}
}

func (s *scope) noTable(n *plan.Table) error {
	var names []string
	for d := s.definitions; d != nil; d = d.previous {
		names = append(names, d.Name)
	}
	for _, known := range s.catalog.Relations() {
		names = append(names, known.Name)
	}
	return errs.TableNotFound.New("There is no table or view %s.%s",
		quote(n.Name...), suggest(strings.Join(n.Name, "."), names)).At(n.Pos)
}

func (s *scope) settings(n *plan.Settings) (*relation, error) {
	if n.Env.Zone != "" {
		if _, err := datetime.LoadZone(n.Env.Zone); err != nil {
			return nil, err
		}
	}
	return s.analyzeUnder(n.Env, n.Input)
}

// analyzeUnder analyzes a node under the settings that env has, and the present ones where it has none.
func (s *scope) analyzeUnder(env plan.Env, node plan.Node) (*relation, error) {
	around := s.resolver.Env
	defer func() { s.resolver.Env = around }()

	s.resolver.Env = plan.Env{Mode: cmp.Or(env.Mode, around.Mode), Zone: cmp.Or(env.Zone, around.Zone)}
	return s.analyze(node)
}

func (s *session) scan(table source.Table, name string) *relation {
	schema := table.Schema()
	s.work += len(schema)

	node := &plan.Scan{
		Table: table, Name: name,
		Fields: make([]int, 0, len(schema)), Columns: make([]*plan.Column, 0, len(schema)),
	}
	fields := make([]field, len(schema))
	for i, declared := range schema {
		fields[i] = field{plan.NewColumn(declared.Name, declared.Type), declared.Name, name}
		if fields[i].supported() {
			node.Fields, node.Columns = append(node.Fields, i), append(node.Columns, fields[i].column)
		}
	}
	return &relation{node: node, fields: fields}
}

func (s *scope) files(n *plan.Files) (*relation, error) {
	if s.config.OpenFiles == nil {
		return nil, errs.UnsupportedFeature.New("This query cannot read files by their paths.").At(n.Pos)
	}

	key := fmt.Sprintf("files %q %q %q %s", n.Format, n.Paths, n.Options, types.Struct(n.Schema...))
	if s.tables[key] == nil {
		table, err := s.config.OpenFiles(n)
		if err != nil {
			return nil, placed(err, n.Pos)
		}
		s.tables[key] = table
	}
	return s.scan(s.tables[key], ""), nil
}

func (s *scope) input(n *plan.Input) (*relation, error) {
	key := "input " + n.Name
	if s.tables[key] == nil {
		s.tables[key] = &source.Placeholder{Name: n.Name, Fields: n.Schema, Blocks: n.Blocks, Lasting: n.Lasting}
	}

	first := s.tables[key].(*source.Placeholder)
	if !types.Struct(first.Fields...).Equal(types.Struct(n.Schema...)) {
		return nil, errs.InvalidPlan.New("The plan gives the input %s two different schemas.", quote(n.Name))
	}
	if first.Blocks != n.Blocks || first.Lasting != n.Lasting {
		return nil, errs.InvalidPlan.New("The plan declares the input %s in two different ways.", quote(n.Name))
	}
	return s.scan(s.tables[key], n.Name), nil
}

func aliased(n *plan.Aliased, input *relation) (*relation, error) {
	mismatch := errs.AliasCountMismatch
	switch n.Input.(type) {
	case *plan.Values:
		mismatch = errs.InvalidInlineTable.Sub("NUM_COLUMNS_MISMATCH")
	case *plan.TableFunction:
		mismatch = errs.TableFunctionAliasCount
	}
	return alias(input, n.Name, n.Columns, mismatch, n.Pos)
}

// alias gives every field one qualifier and, if there are names, a new name. What the input hid is out of reach.
func alias(
	input *relation, qualifier string, names []string, mismatch errs.Condition, pos errs.Pos,
) (*relation, error) {
	if len(names) > 0 && len(names) != len(input.fields) {
		return nil, mismatch.New("%s is given %d names for its %d columns.",
			quote(qualifier), len(names), len(input.fields)).At(pos)
	}

	fields := slices.Clone(input.fields)
	for i := range fields {
		fields[i].qualifier = qualifier
		if len(names) > 0 {
			fields[i].name = names[i]
		}
	}

	// Explain should not show col1 and col2 for columns that the query has named.
	if _, ok := input.node.(*plan.Values); ok {
		for _, f := range fields {
			f.column.Name = f.name
		}
	}
	return &relation{node: input.node, fields: fields}, nil
}

func (s *scope) tableFunction(n *plan.TableFunction) (*relation, error) {
	switch {
	case n.Name == "range":
		return s.rangeFunction(n)
	case generators[n.Name].build != nil:
		return s.lateralView(&plan.LateralView{Generator: asFunction(n)}, oneRow())
	case strings.HasPrefix(n.Name, "read_"):
		return nil, errs.UnresolvedTableFunction.New("There is no table function %s. To read files, write FROM 'path', "+
			"or with options FROM 'path' WITH (header = false).", quote(n.Name)).At(n.Pos)
	default:
		return nil, errs.UnresolvedTableFunction.New("There is no table function %s.%s",
			quote(n.Name), suggest(n.Name, append(GeneratorNames(), "range"))).At(n.Pos)
	}
}

func asFunction(n *plan.TableFunction) *plan.Function {
	return &plan.Function{Name: n.Name, Args: n.Args, Pos: n.Pos}
}

// rangeFunction reads range([start,] end [, step [, slices]]).
func (s *scope) rangeFunction(n *plan.TableFunction) (*relation, error) {
	if len(n.Args) < 1 || len(n.Args) > 4 {
		return nil, errs.WrongArgCount.New("`range` takes 1 to 4 arguments, not %d.", len(n.Args)).At(n.Pos)
	}

	given, err := each(n.Args, s.rangeArgument)
	if err != nil {
		return nil, placed(err, n.Pos)
	}

	args := []int64{0, given[0], 1, 1}
	if len(given) > 1 {
		copy(args, given)
	}
	if args[3] < 1 {
		return nil, errs.FailedFunctionCall.New("`range` needs at least one slice, not %d.", args[3]).At(n.Pos)
	}

	result, err := newRange(plan.Range{Start: args[0], End: args[1], Step: args[2], Slices: int(args[3])})
	return result, placed(err, n.Pos)
}

func (s *scope) rangeArgument(arg plan.Expr) (int64, error) {
	// Every branch of a wide union may have a range, and these are too many to run a program for each.
	if value, ok := intLiteral(arg); ok {
		return int64(value), nil
	}

	e, err := s.binder(&relation{}, inConstant).bind(arg)
	if err != nil {
		return 0, err
	}
	if !coerce.Implicit(e.Type(), types.BigInt, s.resolver.ANSI()) {
		return 0, errs.UnexpectedInputType.New("The arguments of `range` must be BIGINT, not %s.", e.Type().SQL())
	}

	literal, err := s.evaluateAs(e, types.BigInt)
	switch {
	case err != nil:
		return 0, err
	case literal == nil:
		return 0, errs.NonFoldableArgument.New("The arguments of `range` must be constants.")
	case literal.Value == nil:
		return 0, errs.UnexpectedInputType.New("The arguments of `range` cannot be NULL.")
	default:
		return literal.Value.(int64), nil
	}
}

const maxSlices = 1<<31 - 1

func newRange(n plan.Range) (*relation, error) {
	switch {
	case n.Step == 0:
		return nil, errs.FailedFunctionCall.New("The step of `range` cannot be 0.")
	case n.Slices > maxSlices:
		return nil, errs.FailedFunctionCall.New("`range` cannot have %d slices.", n.Slices)
	}

	name := "id"
	if n.Column != nil {
		name = n.Column.Name
	}
	n.Column, n.Slices = plan.NewColumn(name, types.BigInt), max(n.Slices, 1)
	return relationOf(&n, ""), nil
}
