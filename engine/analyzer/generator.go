package analyzer

import (
	"maps"
	"slices"
	"strconv"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// generation is a call of a generator, lowered: the rows that it makes, and its columns as expressions over those.
type generation struct {
	node    *plan.Generate // without its input; nil if there is always exactly one row
	outputs []item
}

// generator declares a function that gives rows.
type generator struct {
	build     func(s *session, call *plan.Call) (generation, error)
	outer     bool
	parameter string // the name of its only parameter, if it can be passed by name
}

var generators = map[string]generator{
	"explode":          {build: explode, parameter: "collection"},
	"explode_outer":    {build: explode, parameter: "collection", outer: true},
	"posexplode":       {build: posexplode, parameter: "collection"},
	"posexplode_outer": {build: posexplode, parameter: "collection", outer: true},
	"inline":           {build: inline, parameter: "input"},
	"inline_outer":     {build: inline, parameter: "input", outer: true},
	"stack":            {build: stack},
	"json_tuple":       {build: jsonTuple},
}

// GeneratorNames returns the names of the functions that give rows for a collection or for their arguments.
func GeneratorNames() []string { return slices.Sorted(maps.Keys(generators)) }

func (s *scope) isGenerator(e plan.Expr) bool {
	f, ok := e.(*plan.Function)
	return ok && f.Over == nil && generators[f.Name].build != nil && s.catalog.Function(f.Name) == nil
}

func (b *binder) strayGenerator(f *plan.Function) error {
	if b.clause == inItems || b.clause == inAggregate || b.clause == inOperator {
		return errs.UnsupportedGenerator.Sub("NESTED_IN_EXPRESSIONS").New(
			"%s gives rows, so it cannot be part of a larger expression.", quote(f.Name))
	}
	return errs.UnsupportedGenerator.Sub("OUTSIDE_SELECT").New("%s gives rows, so it cannot stand in %s.",
		quote(f.Name), b.clause)
}

// bindGenerator lowers a call of a generator. If there are names, they replace those of its columns.
func (b *binder) bindGenerator(f *plan.Function, outer bool, names []string) (g generation, err error) {
	if err := refuseModifiers(f); err != nil {
		return g, err
	}
	declared := generators[f.Name]

	written, err := positional(f)
	if err != nil {
		return g, placed(err, f.Pos)
	}

	call := &plan.Call{Name: f.Name, Pos: f.Pos}
	if call.Args, err = b.bindArguments(written); err != nil {
		return g, placed(err, f.Pos)
	}
	if g, err = declared.build(b.session, call); err != nil {
		return g, placed(err, f.Pos)
	}

	if g.node != nil {
		g.node.Outer = outer || declared.outer
	}
	if len(names) > 0 && len(names) != len(g.outputs) {
		return g, errs.GeneratorAliasCount.New("%s is given %d names for its %d columns.",
			quote(f.Name), len(names), len(g.outputs)).At(f.Pos)
	}
	for i, name := range names {
		g.outputs[i].name = name
		if column, ok := g.outputs[i].expr.(*plan.Column); ok {
			column.Name = name
		}
	}
	return g, nil
}

func generated(node *plan.Generate) []*plan.Column {
	if node.Position == nil {
		return node.Elements
	}
	return append([]*plan.Column{node.Position}, node.Elements...)
}

func (k *block) bindGeneratorItem(b *binder, it item) error {
	g, err := b.bindGenerator(it.written.(*plan.Function), false, it.names)
	if err != nil {
		return err
	}

	if g.node != nil {
		depth := k.depthFor(g.node, generatorDepth)
		k.add(depth, g.node)
		k.defined(depth, generated(g.node)...)
	}

	for _, output := range g.outputs {
		output.aliased = true
		if err := k.bindItem(b, output); err != nil {
			return err
		}
	}
	return nil
}

func (s *scope) lateralView(n *plan.LateralView, input *relation) (*relation, error) {
	f, ok := n.Generator.(*plan.Function)
	switch {
	case !ok:
		return nil, misplaced(n.Generator)
	case s.kindOf(f.Name) == unknownFunction:
		return nil, errs.UnresolvedRoutine.New("There is no generator %s.%s",
			quote(f.Name), suggest(f.Name, GeneratorNames())).At(f.Pos)
	case generators[f.Name].build == nil:
		return nil, errs.UnsupportedGenerator.Sub("NOT_GENERATOR").New("%s does not give rows.", quote(f.Name)).At(f.Pos)
	}

	g, err := s.binder(input, inOperator).bindGenerator(f, n.Outer, n.Columns)
	if err != nil {
		return nil, err
	}

	node := input.node
	if g.node != nil {
		g.node.Input, node = node, g.node
	}

	p := newProjection(len(input.fields) + len(g.outputs))
	p.pass(input.fields...)
	p.keep(input.hidden...)
	for _, output := range g.outputs {
		if column, ok := output.expr.(*plan.Column); ok {
			p.pass(field{column, output.name, n.Name})
		} else {
			p.define(field{plan.NewColumn(output.name, output.expr.Type()), output.name, n.Name}, output.expr)
		}
	}

	result := p.over(node)
	result.hidden, result.trailStart = input.hidden, input.trailStart
	return result, nil
}

func explode(_ *session, call *plan.Call) (generation, error) {
	if err := function.Count(call, 1, 1); err != nil {
		return generation{}, err
	}

	node := &plan.Generate{Collection: call.Args[0]}
	switch t := call.Args[0].Type(); t.ID {
	case types.ArrayID:
		node.Elements = []*plan.Column{plan.NewColumn("col", t.Elem)}
	case types.MapID:
		node.Elements = []*plan.Column{plan.NewColumn("key", t.Key), plan.NewColumn("value", t.Elem)}
	default:
		return generation{}, function.WrongType(call, 0, "an ARRAY or a MAP")
	}
	return generation{node, itemsOf(fieldsOf(node.Elements, ""))}, nil
}

func posexplode(s *session, call *plan.Call) (generation, error) {
	g, err := explode(s, call)
	if err != nil {
		return g, err
	}

	g.node.Position = plan.NewColumn("pos", types.Int)
	return generation{g.node, itemsOf(fieldsOf(generated(g.node), ""))}, nil
}

func inline(s *session, call *plan.Call) (generation, error) {
	if err := function.Count(call, 1, 1); err != nil {
		return generation{}, err
	}
	if t := call.Args[0].Type(); t.ID != types.ArrayID || t.Elem.ID != types.StructID {
		return generation{}, function.WrongType(call, 0, "an ARRAY of STRUCT")
	}

	g, err := explode(s, call)
	if err != nil {
		return g, err
	}
	g.outputs, err = s.fieldItems(g.node.Elements[0], nil)
	return g, err
}

// stack deals its values out to n rows. It is inline of an array with a struct for each row.
func stack(s *session, call *plan.Call) (generation, error) {
	if err := function.Count(call, 2, function.Many); err != nil {
		return generation{}, err
	}
	if call.Args[0].Type().ID != types.IntID {
		return generation{}, function.WrongType(call, 0, "INT")
	}
	count, err := s.resolver.Constant(call, 0)
	if err != nil {
		return generation{}, err
	}

	const maxRows = 100_000
	height, _ := intLiteral(count)
	if height < 1 || height > maxRows {
		return generation{}, errs.TypeMismatch.Sub("VALUE_OUT_OF_RANGE").New("`stack` makes 1 to %d rows, not %d.",
			maxRows, height)
	}

	values := call.Args[1:]
	columnTypes, err := stackTypes(values, (len(values)+height-1)/height)
	if err != nil {
		return generation{}, err
	}

	rows := make([]plan.Expr, height)
	for r := range rows {
		row := make([]item, len(columnTypes))
		for c, t := range columnTypes {
			row[c] = item{expr: plan.Null(t), name: "col" + strconv.Itoa(c)}
			if i := r*len(row) + c; i < len(values) {
				row[c].expr = s.resolver.Cast(values[i], t)
			}
		}
		if rows[r], err = s.structOf(row, call.Pos); err != nil {
			return generation{}, err
		}
	}

	array, err := s.call(call.Pos, "array", rows...)
	if err != nil {
		return generation{}, err
	}
	return inline(s, &plan.Call{Name: call.Name, Args: []plan.Expr{array}})
}

func stackTypes(values []plan.Expr, width int) ([]*types.Type, error) {
	columnTypes, isSettled := slices.Repeat([]*types.Type{types.Void}, width), make([]bool, width)
	for i, value := range values {
		_, isColumn := value.(*plan.Column)

		switch known, t := columnTypes[i%width], value.Type(); {
		case t.ID == types.VoidID && !isColumn: // a bare NULL takes any type
		case !isSettled[i%width]:
			columnTypes[i%width], isSettled[i%width] = t, true
		case !t.Equal(known):
			return nil, errs.TypeMismatch.Sub("STACK_COLUMN_DIFF_TYPES").New("Column %d of `stack` holds both %s and %s.",
				i%width+1, known.SQL(), t.SQL())
		}
	}
	return columnTypes, nil
}

// jsonTuple gives one row, with the text of each named member of a JSON object.
func jsonTuple(s *session, call *plan.Call) (g generation, err error) {
	if err := function.Count(call, 2, function.Many); err != nil {
		return g, err
	}
	for _, arg := range call.Args {
		if arg.Type().ID != types.StringID {
			return g, errs.TypeMismatch.Sub("NON_STRING_TYPE").New("The arguments of `json_tuple` must be STRING, not %s.",
				arg.Type().SQL())
		}
	}

	for i, key := range call.Args[1:] {
		member, err := s.call(call.Pos, "json_member", call.Args[0], key)
		if err != nil {
			return g, err
		}
		g.outputs = append(g.outputs, item{expr: member, name: "c" + strconv.Itoa(i)})
	}
	return g, nil
}
