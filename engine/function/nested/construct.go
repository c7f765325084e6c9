package nested

import (
	"slices"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/limit"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var constructors = []function.Function{
	{
		Name:    "array",
		Doc:     "An array of the arguments.",
		Example: function.Example{SQL: "array(1, NULL, 3)", Result: "[1, null, 3]"},
		Resolve: resolveArray, Bind: function.Stateless(dealArguments), SeesNulls: true,
	},
	{
		Name:    "map",
		Doc:     "A map of the arguments, which are keys and values in turn.",
		Example: function.Example{SQL: "map('a', 1, 'b', 2)", Result: "{a -> 1, b -> 2}"},
		Resolve: resolveMap, Bind: checkingKeys(function.Stateless(makeMap)), Fails: mayHaveBadKey, SeesNulls: true,
	},
	{
		Name:    "named_struct",
		Doc:     "A struct of the arguments, which are names and values in turn.",
		Example: function.Example{SQL: "named_struct('a', 1, 'b', 'x')", Result: "{1, x}"},
		Resolve: resolveStruct, Bind: function.Stateless(makeStruct), SeesNulls: true,
	},
	{
		Name:    "array_repeat",
		Doc:     "An array that holds a value a number of times.",
		Example: function.Example{SQL: "array_repeat('a', 2)", Result: "[a, a]"},
		Resolve: taking(2, 2, resolveRepeat), Bind: picking(repeat), Fails: function.Always, SeesNulls: true,
	},
}

func resolveArray(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	element, err := r.Unify(call, call.Args)
	call.T = types.Array(element)
	return call, err
}

// dealArguments hands the arguments out to the result's children in turn.
func dealArguments(b *function.Batch) {
	assemble(b, func(out assembly, row int) {
		var weight int64
		for i := 0; i < len(b.Args) && !isTooHeavy(weight); i++ {
			weight += b.Args[i].Weight(only(row))
		}
		if !out.mayJoin(weight) {
			return
		}

		for i, arg := range b.Args {
			out.copy(i%len(b.Out.Children), arg, only(row))
		}
	})
}

func needPairs(call *plan.Call) error {
	if len(call.Args)%2 != 0 {
		return errs.WrongArgCount.New("`%s` takes its arguments in pairs, but got %d.", call.Name, len(call.Args))
	}
	return nil
}

func resolveMap(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := needPairs(call); err != nil {
		return nil, err
	}

	var parts [2]*types.Type
	for part := range parts {
		var args []plan.Expr
		for i := part; i < len(call.Args); i += 2 {
			args = append(args, call.Args[i])
		}

		var err error
		if parts[part], err = r.Unify(call, args); err != nil {
			return nil, err
		}
		for i, arg := range args {
			call.Args[2*i+part] = arg
		}
	}

	return mapOf(call, parts[0], parts[1])
}

// makeMap keeps a key of -0.0, unless the map is a constant: Spark folds it by other code than it runs on rows.
func makeMap(b *function.Batch) {
	dealArguments(b)

	varies := func(arg *vector.Vector) bool { return arg.Form != vector.Const }
	if b.Out.Type.Key.IsFloating() && !slices.ContainsFunc(b.Args, varies) {
		dropNegativeZeros(b.Out.Children[0], 0)
	}
}

// mayHaveBadKey reports whether a key of a call of map may be NULL or repeated. Distinct strings are the usual keys.
func mayHaveBadKey(call *plan.Call) bool {
	seen := map[string]bool{}
	for i := 0; i < len(call.Args); i += 2 {
		literal, ok := call.Args[i].(*plan.Literal)
		if !ok {
			return true
		}
		key, ok := literal.Value.(string)
		if !ok || seen[key] {
			return true
		}
		seen[key] = true
	}
	return false
}

func resolveStruct(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := needPairs(call); err != nil {
		return nil, err
	}

	var fields []types.Field
	for i := 0; i < len(call.Args); i += 2 {
		name, err := r.Evaluate(call.Args[i])
		if err != nil {
			return nil, err
		}
		if name == nil || name.T.ID != types.StringID {
			return nil, errs.TypeMismatch.Sub("CREATE_NAMED_STRUCT_WITHOUT_FOLDABLE_STRING").New(
				"Argument %d of `named_struct` names a field, so it must be a constant string.", i+1)
		}
		if name.Value == nil {
			return nil, errs.TypeMismatch.Sub("UNEXPECTED_NULL").New(
				"Argument %d of `named_struct` names a field, so it cannot be NULL.", i+1)
		}
		call.Args[i], fields = name, append(fields, types.Field{Name: name.Value.(string), Type: call.Args[i+1].Type()})
	}
	call.T = types.Struct(fields...)
	return call, nil
}

func makeStruct(b *function.Batch) {
	b.Out.Reset(b.Len)
	for i, child := range b.Out.Children {
		child.Alias(b.Args[2*i+1].Flat(b.Len))
	}
}

func resolveRepeat(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	call.T = types.Array(call.Args[0].Type())
	return call, needExactly(r, call, 1, types.Int)
}

func repeat(b *function.Batch, p *picks) {
	values, counts := b.Args[0].Flat(b.Len), function.Arg[int32](b, 1)

	p.build(b, []*vector.Vector{values}, func(row int) {
		count := max(counts.At(row), 0)
		switch weight := int64(count) * values.Weight(only(row)); {
		case b.Args[1].IsNull(row):
			b.Null()
		case count > maxLength:
			b.Fail(tooLong("PARAMETER", "array_repeat"))
		case allows(b, limit.CountedValues, weight):
			b.Spend(int(weight-int64(count)) * vector.BytesPerWeight) // shared here, but copied sooner or later
			for range count {
				p.add(int32(row))
			}
		}
	})
}
