package aggregate

import (
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// takes returns the resolver of a function that has one signature: its result, and then its parameters.
func takes(result *types.Type, params ...*types.Type) resolver {
	return func(r *function.Resolver, m *plan.Measure) error {
		if err := function.Count(&m.Call, len(params), len(params)); err != nil {
			return err
		}
		for i, param := range params {
			if err := r.Expect(&m.Call, i, param); err != nil {
				return err
			}
		}
		m.Call.T = result
		return nil
	}
}

// expectOrderable checks that an argument's values can be compared.
func expectOrderable(call *plan.Call, i int) error {
	if t := call.Args[i].Type(); t.Find(types.MapID) != nil {
		return errs.TypeMismatch.Sub("INVALID_ORDERING_TYPE").New("`%s` cannot order values of %s.", call.Name, t.SQL())
	}
	return nil
}

// expectInteger checks that an argument is an integer of any width. Only NULL is cast to one.
func expectInteger(r *function.Resolver, call *plan.Call, i int) error {
	switch t := call.Args[i].Type(); {
	case t.IsInteger():
		return nil
	case t.ID == types.VoidID:
		return r.Expect(call, i, types.Int)
	default:
		return function.WrongType(call, i, "an integer")
	}
}

// expectNumber checks that an argument is a number of any type, and casts a string or NULL to a double. wanted says
// what the function takes.
func expectNumber(r *function.Resolver, call *plan.Call, i int, wanted string) error {
	switch t := call.Args[i].Type(); {
	case t.IsNumeric():
		return nil
	case t.ID == types.StringID || t.ID == types.VoidID:
		return r.Expect(call, i, types.Double)
	default:
		return function.WrongType(call, i, wanted)
	}
}

// expectConstant replaces an argument by its value, which must not be NULL, and returns that.
func expectConstant(r *function.Resolver, call *plan.Call, i int) (any, error) {
	literal, err := r.Constant(call, i)
	if err != nil {
		return nil, err
	}
	if literal.Value == nil {
		return nil, errs.TypeMismatch.Sub("UNEXPECTED_NULL").New("Argument %d of `%s` must not be NULL.",
			i+1, call.Name)
	}
	return literal.Value, nil
}

// constant returns the value of an argument that a resolver has made a literal, or the zero T if it is NULL.
func constant[T any](m *plan.Measure, i int) T {
	var value T
	if literal, ok := m.Call.Args[i].(*plan.Literal); ok {
		value, _ = literal.Value.(T)
	}
	return value
}

// soleOrder returns the one key that a function takes in WITHIN GROUP.
func soleOrder(m *plan.Measure, order []plan.SortKey) (key plan.SortKey, err error) {
	switch {
	case m.Distinct:
		return key, errs.WithinGroup.Sub("DISTINCT_UNSUPPORTED").New("`%s` does not take DISTINCT with WITHIN GROUP.",
			m.Call.Name)
	case len(order) != 1:
		return key, errs.WithinGroup.Sub("WRONG_NUM_ORDERINGS").New("`%s` takes one key in WITHIN GROUP, not %d.",
			m.Call.Name, len(order))
	default:
		return order[0], nil
	}
}

func missingOrder(call *plan.Call) error {
	return errs.WithinGroup.Sub("WITHIN_GROUP_MISSING").New("`%s` needs WITHIN GROUP (ORDER BY ...).", call.Name)
}
