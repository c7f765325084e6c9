package nested

import (
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/function/cast"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var constructors = []function.Function{
	{
		Name:    "array",
		Doc:     "An array of the arguments.",
		Example: function.Example{SQL: "array(1, NULL, 3)", Result: "[1, null, 3]"},
		Resolve: resolveArray, Bind: function.Stateless(makeArray), SeesNulls: true,
	},
	{
		Name:    "map",
		Doc:     "A map of the arguments, which are keys and values in turn.",
		Example: function.Example{SQL: "map('a', 1, 'b', 2)", Result: "{a -> 1, b -> 2}"},
		Resolve: resolveMap, Bind: bindMap, Fails: function.Always, SeesNulls: true,
	},
	{
		Name:    "named_struct",
		Doc:     "A struct of the arguments, which are names and values in turn.",
		Example: function.Example{SQL: "named_struct('a', 1, 'b', 'x')", Result: "{1, x}"},
		Resolve: resolveStruct, Bind: function.Stateless(makeStruct), SeesNulls: true,
	},
}

func resolveArray(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	element, err := r.Unify(call, call.Args)
	call.T = types.Array(element)
	return call, err
}

func makeArray(b *function.Batch) {
	function.Fill(b, func(row int) vector.Span { return appendArgs(b, row) })
}

// appendArgs deals one row of the arguments out to the result's children in turn, and returns where they went.
func appendArgs(b *function.Batch, row int) vector.Span {
	children := b.Out.Children
	span := vector.Span{Start: int32(children[0].Len), Len: int32(len(b.Args) / len(children))}
	for i, arg := range b.Args {
		children[i%len(children)].Append(arg, row)
	}
	return span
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

	if parts[0].Find(types.MapID) != nil {
		return nil, errs.TypeMismatch.Sub("INVALID_MAP_KEY_TYPE").New("The key of a map cannot be or hold a map.")
	}
	call.T = types.Map(parts[0], parts[1])
	return call, nil
}

func bindMap(s function.Signature) function.Kernel {
	return func(b *function.Batch) {
		function.Fill(b, func(row int) vector.Span {
			span := appendArgs(b, row)
			b.Fail(checkKeys(b.Out.Children[0], span, s.Env))
			return span
		})
	}
}

func checkKeys(keys *vector.Vector, span vector.Span, env plan.Env) error {
	for i := int(span.Start); i < int(span.End()); i++ {
		if keys.IsNull(i) {
			return errs.NullMapKey.New("The key of a map cannot be NULL.")
		}
		if find(keys, vector.Span{Start: span.Start, Len: int32(i) - span.Start}, keys, i) >= 0 {
			return errs.DuplicatedMapKey.New("The key %s is in the map twice.", cast.Text(keys, i, env))
		}
	}
	return nil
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
		if name == nil || name.T.ID != types.StringID || name.Value == nil {
			return nil, errs.TypeMismatch.Sub("CREATE_NAMED_STRUCT_WITHOUT_FOLDABLE_STRING").New(
				"Argument %d of `named_struct` names a field, so it must be a constant string.", i+1)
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
