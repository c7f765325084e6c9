package nested

import (
	"fuseline/engine/coerce"
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// taking checks the number of a call's arguments before resolve sees it.
func taking(least, most int, resolve function.ResolveFunc) function.ResolveFunc {
	return func(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
		if err := function.Count(call, least, most); err != nil {
			return nil, err
		}
		return resolve(r, call)
	}
}

// need returns the type of an argument that must be an array, or must be a map.
func need(call *plan.Call, i int, family types.ID) (*types.Type, error) {
	switch t := call.Args[i].Type(); {
	case t.ID == family:
		return t, nil
	case family == types.ArrayID:
		return nil, function.WrongType(call, i, "an ARRAY")
	default:
		return nil, function.WrongType(call, i, "a MAP")
	}
}

// accept is need for the functions that take a bare NULL too.
func accept(r *function.Resolver, call *plan.Call, i int, family types.ID) (*types.Type, error) {
	if isVoid(call.Args[i]) {
		t := types.Array(types.Void)
		if family == types.MapID {
			t = types.Map(types.Void, types.Void)
		}
		call.Args[i] = r.Cast(call.Args[i], t)
	}
	return need(call, i, family)
}

// resolveList resolves a call whose first argument is of the given family, and decides the type of its result.
func resolveList(family types.ID, result func(list *types.Type) *types.Type) function.ResolveFunc {
	return func(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
		list, err := accept(r, call, 0, family)
		if err != nil {
			return nil, err
		}
		call.T = result(list)
		return call, nil
	}
}

// resolveOrdered is resolveList for an array whose elements are compared.
func resolveOrdered(result func(array *types.Type) *types.Type) function.ResolveFunc {
	return func(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
		if _, err := resolveList(types.ArrayID, result)(r, call); err != nil {
			return nil, err
		}
		return call, function.NeedOrder(call, call.Args[0].Type())
	}
}

func itself(t *types.Type) *types.Type    { return t }
func elementOf(t *types.Type) *types.Type { return t.Elem }

func isVoid(e plan.Expr) bool { return e.Type().ID == types.VoidID }

// needExactly checks an argument that Spark casts nothing to but a bare NULL.
func needExactly(r *function.Resolver, call *plan.Call, i int, want *types.Type) error {
	if call.Args[i].Type().ID != want.ID && !isVoid(call.Args[i]) {
		return function.WrongType(call, i, want.SQL())
	}
	call.Args[i] = r.Cast(call.Args[i], want)
	return nil
}

// needPosition checks an argument that is an int or a narrower integer.
func needPosition(r *function.Resolver, call *plan.Call, i int) error {
	if t := call.Args[i].Type(); !t.IsInteger() || t.ID == types.BigIntID {
		return function.WrongType(call, i, "INT")
	}
	call.Args[i] = r.Cast(call.Args[i], types.Int)
	return nil
}

// widening is a rule for the type that two others both become. It gives nil if there is none.
type widening func(a, b *types.Type) *types.Type

// widest keeps strings apart, and intervals of different fields. It has no ANSI form, because Spark's functions of
// collections have none: an integer and a float meet in a float whatever the mode.
func widest(a, b *types.Type) *types.Type {
	return unlessChanging((*types.Type).IsInterval, a, b, coerce.WiderKeepingStrings(a, b, false))
}

// tightest is the widening of most functions here. It is the widest, but never changes a decimal's type.
func tightest(a, b *types.Type) *types.Type {
	return unlessChanging(func(t *types.Type) bool { return t.ID == types.DecimalID }, a, b, widest(a, b))
}

// unlessChanging returns the wider of two types, or nil if it changes a part of either that must stay as it is.
func unlessChanging(mustStay func(*types.Type) bool, a, b, wider *types.Type) *types.Type {
	if wider == nil || changes(mustStay, a, wider) || changes(mustStay, b, wider) {
		return nil
	}
	return wider
}

func changes(mustStay func(*types.Type) bool, from, to *types.Type) bool {
	for i, child := range from.Children() {
		if changes(mustStay, child, to.Children()[i]) {
			return true
		}
	}
	return mustStay(from) && !from.Equal(to)
}

// matchMember casts the first argument, a list, and argument i, so that the latter has the type of the list's elements
// or keys. It returns that type.
func matchMember(r *function.Resolver, call *plan.Call, i int, widen widening) (*types.Type, error) {
	list, value := call.Args[0].Type(), call.Args[i].Type()

	member := widen(list.Children()[0], value)
	switch {
	case member == nil:
		return nil, memberMismatch(call, list.ID, i)
	case list.ID == types.MapID:
		list = types.Map(member, list.Elem)
	default:
		list = types.Array(member)
	}

	call.Args[0], call.Args[i] = r.Cast(call.Args[0], list), r.Cast(call.Args[i], member)
	return member, nil
}

func memberMismatch(call *plan.Call, family types.ID, i int) error {
	condition, want := "ARRAY_FUNCTION_DIFF_TYPES", "an array and a value of its elements' type"
	if family == types.MapID {
		condition, want = "MAP_FUNCTION_DIFF_TYPES", "a map and a value of its keys' type"
	}
	return mismatch(condition, call, want, i)
}

// mismatch returns the error for a first argument that does not go with argument i.
func mismatch(condition string, call *plan.Call, want string, i int) error {
	return errs.TypeMismatch.Sub(condition).New("`%s` takes %s, not %s and %s.",
		call.Name, want, call.Args[0].Type().SQL(), call.Args[i].Type().SQL())
}

// mapOf gives a call the type of a map.
func mapOf(call *plan.Call, key, value *types.Type) (plan.Expr, error) {
	if key.Find(types.MapID) != nil {
		return nil, errs.TypeMismatch.Sub("INVALID_MAP_KEY_TYPE").New("The key of a map cannot be or hold a map.")
	}
	call.T = types.Map(key, value)
	return call, nil
}
