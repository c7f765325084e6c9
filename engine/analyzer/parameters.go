package analyzer

import (
	"slices"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/library"
	"fuseline/engine/plan"
)

// positional returns the arguments of a call as if none were passed by name.
func positional(f *plan.Function) ([]plan.Expr, error) {
	parameters := parametersOf(strings.ToLower(f.Name))
	first := slices.IndexFunc(f.Args, func(arg plan.Expr) bool { _, ok := arg.(*plan.NamedArg); return ok })
	if first < 0 || parameters == nil {
		return f.Args, nil
	}

	args := make([]plan.Expr, max(len(parameters), first))
	copy(args, f.Args[:first])

	for _, arg := range f.Args[first:] {
		named, ok := arg.(*plan.NamedArg)
		if !ok {
			return nil, errs.PositionalAfterNamed.New("%s is given an argument without a name after one with.", quote(f.Name))
		}

		i := slices.IndexFunc(parameters, func(p function.Parameter) bool { return strings.EqualFold(p.Name, named.Name) })
		switch {
		case i < 0:
			names, _ := each(parameters, func(p function.Parameter) (string, error) { return p.Name, nil })
			return nil, errs.UnknownParameterName.New("%s has no parameter %s.%s",
				quote(f.Name), quote(named.Name), suggest(named.Name, names))
		case i < first:
			return nil, errs.ParameterGivenTwice.Sub("BOTH_POSITIONAL_AND_NAMED").New(
				"%s is given %s both by its position and by its name.", quote(f.Name), quote(named.Name))
		case args[i] != nil:
			return nil, errs.ParameterGivenTwice.Sub("DOUBLE_NAMED_ARGUMENT_REFERENCE").New(
				"%s is given %s twice.", quote(f.Name), quote(named.Name))
		}
		args[i] = named.Value
	}

	for i, p := range parameters {
		if args[i] == nil && p.Default == nil {
			return nil, errs.ParameterMissing.New("%s needs the argument %s.", quote(f.Name), quote(p.Name))
		} else if args[i] == nil {
			args[i] = p.Default
		}
	}
	return args, nil
}

func parametersOf(name string) []function.Parameter {
	if f := library.Lookup(name); f != nil {
		return f.Parameters
	}
	if parameter := generators[name].parameter; parameter != "" {
		return []function.Parameter{{Name: parameter}}
	}
	return nil
}
