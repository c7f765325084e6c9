package analyzer

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"fuseline/engine/aggregate"
	"fuseline/engine/coerce"
	"fuseline/engine/errs"
	"fuseline/engine/library"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/window"
)

// functionKind is the sort of thing that a function's name stands for.
type functionKind uint8

const (
	unknownFunction functionKind = iota
	hostFunction
	scalarFunction
	aggregateFunction
	windowFunction
	generatorFunction
	groupingFunction
)

func (s *scope) kindOf(name string) functionKind {
	switch scalar := library.Lookup(name); {
	case s.catalog.Function(name) != nil:
		return hostFunction
	case name == "grouping" || name == "grouping_id":
		return groupingFunction
	case generators[name].build != nil:
		return generatorFunction
	case aggregate.Lookup(name) != nil && !aggregate.Lookup(name).Internal:
		return aggregateFunction
	case window.Lookup(name) != nil:
		return windowFunction
	case name == "struct" || scalar != nil && !scalar.Internal:
		return scalarFunction
	default:
		return unknownFunction
	}
}

func (b *binder) bindFunction(f *plan.Function) (plan.Expr, error) {
	if lower := strings.ToLower(f.Name); lower != f.Name {
		named := *f
		named.Name, f = lower, &named
	}

	e, err := b.bindByKind(f)
	return e, placed(err, f.Pos)
}

func (b *binder) bindByKind(f *plan.Function) (plan.Expr, error) {
	kind := b.kindOf(f.Name)
	switch {
	case kind == unknownFunction && library.NeedsType[f.Name] != "":
		return nil, errs.UnsupportedType.New("%s needs the type %s, which is not supported.",
			quote(f.Name), library.NeedsType[f.Name])
	case kind == unknownFunction && f.Name == "window":
		return nil, errs.UnsupportedFeature.New("`window` can stand only in the select list and in GROUP BY.")
	case kind == unknownFunction && f.Name == sessionWindow:
		return nil, errs.UnsupportedFeature.New("`session_window` must be a key of GROUP BY.")
	case kind == unknownFunction:
		return nil, errs.UnresolvedRoutine.New("There is no function %s.%s",
			quote(f.Name), suggest(f.Name, b.functionNames()))
	case f.Over != nil && (kind == aggregateFunction || kind == windowFunction):
		return b.bindWindow(f)
	case f.Over != nil:
		return nil, errs.NotAWindowFunction.New("%s is neither an aggregate nor a window function, so it takes no OVER.",
			quote(f.Name))
	case kind == aggregateFunction:
		return b.bindAggregate(f)
	case kind == windowFunction:
		return nil, errs.WindowWithoutOver.New("%s needs an OVER clause.", quote(f.Name))
	}

	if err := refuseModifiers(f); err != nil {
		return nil, err
	}

	switch kind {
	case hostFunction:
		found := b.catalog.Function(f.Name)
		if !b.functions[found.HostFunction] && b.config.UseFunction != nil {
			b.functions[found.HostFunction] = true
			b.config.UseFunction(found.HostFunction, found.Implementation)
		}
		return b.bindDetour(found.HostFunction, f.Args, f.Pos)
	case groupingFunction:
		return b.bindGroupingFunction(f)
	case generatorFunction:
		return nil, b.strayGenerator(f)
	default:
		args, err := positional(f)
		if err != nil {
			return nil, err
		}
		call := &plan.Call{Name: f.Name, Args: args, Pos: f.Pos}
		if f.Name == "struct" {
			return b.bindStruct(call, b.isLookup)
		}
		return b.bindCall(call)
	}
}

// refuseModifiers fails if a call has something that only aggregate and window functions take.
func refuseModifiers(f *plan.Function) error {
	switch {
	case f.Distinct:
		return unsupportedSyntax(f, "DISTINCT")
	case f.Filter != nil:
		return unsupportedSyntax(f, "FILTER")
	case f.IgnoreNulls:
		return unsupportedSyntax(f, "IGNORE NULLS")
	case len(f.WithinGroup) > 0:
		return unsupportedSyntax(f, "WITHIN GROUP")
	default:
		return nil
	}
}

func unsupportedSyntax(f *plan.Function, syntax string) error {
	return errs.AggregateClause.New("%s does not take %s.", quote(f.Name), syntax).At(f.Pos)
}

func (s *scope) functionNames() []string {
	names := slices.Concat(GeneratorNames(), []string{"grouping", "grouping_id", "struct"})
	for _, f := range s.catalog.Functions() {
		names = append(names, f.Name)
	}
	for _, f := range aggregate.Functions {
		if !f.Internal {
			names = append(append(names, f.Name), f.Aliases...)
		}
	}
	for _, f := range window.Functions {
		names = append(names, f.Name)
	}
	for _, family := range library.Families {
		for _, f := range family.Functions {
			if !f.Internal {
				names = append(append(names, f.Name), f.Aliases...)
			}
		}
	}

	slices.Sort(names)
	return names
}

func (b *binder) bindCall(written *plan.Call) (plan.Expr, error) {
	if written.Name == "struct" {
		return b.bindStruct(written, func(_, _ plan.Expr) bool { return false })
	}
	if shift := b.asCalendarShift(written); shift != nil {
		return b.bindCall(shift)
	}

	call, declared := *written, written.T
	if call.Name != plan.Cast {
		call.T = nil
	} else if declared == nil {
		return nil, errs.InvalidPlan.New("A cast needs a type.")
	}

	var err error
	if call.Args, err = b.bindCallArguments(written); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(call.Args, isLambda) && !library.TakesLambda(call.Name) {
		return nil, strayLambda().At(call.Pos)
	}
	b.noteArithmetic(written, call.Args)
	if call.Name == "arrays_zip" {
		call.T = cmp.Or(declared, zippedNames(written.Args, call.Args))
	}

	e, err := b.resolver.Resolve(&call)
	switch {
	case err != nil:
		return nil, err
	case slices.ContainsFunc(call.Args, isLambda) && plan.Contains(e, isPending):
		return nil, strayLambda().At(call.Pos)
	default:
		return e, verify(declared, e.Type(), call.Name)
	}
}

func isLambda(e plan.Expr) bool {
	_, ok := e.(*plan.Lambda)
	return ok
}

func (b *binder) bindCallArguments(call *plan.Call) ([]plan.Expr, error) {
	if isOperator(call.Name) {
		return b.bindAll(call.Args)
	}

	args := make([]plan.Expr, 0, len(call.Args))
	for _, arg := range call.Args {
		var err error
		if lambda, ok := arg.(*plan.Lambda); ok {
			args = append(args, b.postpone(lambda))
		} else if args, err = b.appendArgument(args, arg); err != nil {
			return nil, placed(err, call.Pos)
		}
	}
	return args, nil
}

// bindArguments is bindAll for a list in which a star stands for its columns.
func (b *binder) bindArguments(written []plan.Expr) (args []plan.Expr, err error) {
	args = make([]plan.Expr, 0, len(written))
	for _, arg := range written {
		if args, err = b.appendArgument(args, arg); err != nil {
			return nil, err
		}
	}
	return args, nil
}

func (b *binder) appendArgument(args []plan.Expr, written plan.Expr) ([]plan.Expr, error) {
	star, ok := written.(*plan.Star)
	if !ok {
		e, err := b.bind(written)
		return append(args, e), err
	}

	items, err := b.useStar(star)
	for _, it := range items {
		args = append(args, it.expr)
	}
	return args, err
}

// useStar expands a star whose columns are all read.
func (b *binder) useStar(star *plan.Star) ([]item, error) {
	items, err := b.expandStar(star)
	if err != nil {
		return nil, err
	}

	names, err := each(items, func(it item) (string, error) { return it.name, it.check() })
	b.note(star, strings.Join(names, ", "))
	return items, placed(err, star.Pos)
}

// bindStruct names each field after its alias or its column, or else after its position.
func (b *binder) bindStruct(call *plan.Call, isNameless func(written, bound plan.Expr) bool) (plan.Expr, error) {
	var items []item
	for _, arg := range call.Args {
		if star, ok := arg.(*plan.Star); ok {
			expanded, err := b.useStar(star)
			if err != nil {
				return nil, err
			}
			items = append(items, expanded...)
			continue
		}

		e, err := b.bind(arg)
		if err != nil {
			return nil, err
		}
		if isNameless(arg, e) {
			arg = nil
		}
		items = append(items, item{expr: e, name: structFieldName(arg, len(items))})
	}
	return b.structOf(items, call.Pos)
}

// isLookup reports whether an argument reaches into a map or an array. SQL's STRUCT syntax names such a field after its
// key, but the function that dataframes call does not.
func (b *binder) isLookup(written, bound plan.Expr) bool {
	if name, ok := written.(*plan.Name); ok && b.isColumn(name) {
		return false
	}

	_, isAlias := written.(*plan.Alias)
	call, isCall := bound.(*plan.Call)
	return !isAlias && isCall &&
		(call.Name == "get_item" || call.Name == "get_field" && call.Args[0].Type().ID == types.ArrayID)
}

func structFieldName(arg plan.Expr, position int) string {
	switch arg := arg.(type) {
	case *plan.Alias:
		return arg.Name
	case *plan.Name:
		return arg.Parts[len(arg.Parts)-1]
	case *plan.Member:
		return arg.Name
	case *plan.Subscript:
		if name, ok := stringLiteral(arg.Index); ok {
			return name
		}
	}
	return "col" + strconv.Itoa(position+1)
}

// zippedNames returns a type with the names that arrays_zip gives its fields: those of the columns or fields that its
// arguments were written as, or else their positions.
func zippedNames(written, args []plan.Expr) *types.Type {
	fields := make([]types.Field, len(args))
	for i, arg := range args {
		fields[i] = types.Field{Name: strconv.Itoa(i), Type: types.Void}
		if len(written) == len(args) {
			arg = written[i]
		}

		switch arg := arg.(type) {
		case *plan.Alias, *plan.Name, *plan.Member:
			fields[i].Name = structFieldName(arg, i)
		case *plan.Column:
			fields[i].Name = arg.Name
		}
	}
	return types.Array(types.Struct(fields...))
}

func (b *binder) bindDetour(f *plan.HostFunction, written []plan.Expr, pos errs.Pos) (plan.Expr, error) {
	args, err := b.bindArguments(written)
	if err != nil {
		return nil, err
	}
	if f.Params != nil && len(args) != len(f.Params) {
		return nil, errs.WrongArgCount.New("%s takes %d arguments, not %d.", quote(f.Name), len(f.Params), len(args)).At(pos)
	}

	for i, param := range f.Params {
		if param == nil {
			continue
		}
		if !fitsParameter(args[i].Type(), param, b.resolver.ANSI()) {
			return nil, errs.TypeMismatch.Sub("UNEXPECTED_INPUT_TYPE").New("Argument %d of %s must be %s, not %s.",
				i+1, quote(f.Name), param.SQL(), args[i].Type().SQL()).At(pos)
		}
		args[i] = b.resolver.Cast(args[i], param)
	}

	if !f.Deterministic {
		b.volatile++
	}
	return &plan.Detour{Function: f, Args: args, Pos: pos}, nil
}

// fitsParameter is coerce.Implicit, which looks into maps and structs too.
func fitsParameter(arg, param *types.Type, ansi bool) bool {
	if !arg.IsNested() || arg.ID != param.ID {
		return coerce.Implicit(arg, param, ansi)
	}
	return slices.EqualFunc(arg.Children(), param.Children(), func(a, p *types.Type) bool {
		return fitsParameter(a, p, ansi)
	})
}
