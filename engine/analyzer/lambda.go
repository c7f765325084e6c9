package analyzer

import (
	"slices"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// variables is the parameters of the lambdas around an expression, innermost first.
type variables struct {
	params []*plan.Variable
	outer  *variables
}

func (v *variables) find(name string) *plan.Variable {
	for ; v != nil; v = v.outer {
		for _, param := range v.params {
			if strings.EqualFold(param.Name, name) {
				return param
			}
		}
	}
	return nil
}

// pendingBody is the body of a lambda on its way to the function that knows the types of its parameters. It has a type
// that nothing takes, so that any other function refuses it.
type pendingBody struct {
	body   plan.Expr
	binder *binder
}

var lambdaType = types.Unsupported("a lambda")

func (p *pendingBody) Type() *types.Type          { return lambdaType }
func (p *pendingBody) Operands() []plan.Expr      { return nil }
func (p *pendingBody) With([]plan.Expr) plan.Expr { return p }

func isPending(e plan.Expr) bool {
	_, ok := e.(*pendingBody)
	return ok
}

func (b *binder) postpone(lambda *plan.Lambda) plan.Expr {
	return &plan.Lambda{Params: lambda.Params, Body: &pendingBody{lambda.Body, b}}
}

// bindLambda is function.Resolver's BindLambda.
func bindLambda(lambda *plan.Lambda, params ...*types.Type) (*plan.Lambda, error) {
	pending, ok := lambda.Body.(*pendingBody)
	if !ok {
		return lambda, nil
	}
	if len(params) != len(lambda.Params) {
		return nil, errs.InvalidLambda.Sub("NUM_ARGS_MISMATCH").New("The lambda has %d parameters where %d are expected.",
			len(lambda.Params), len(params))
	}

	b := pending.binder
	own := &variables{outer: b.variables}
	for i, param := range lambda.Params {
		if slices.ContainsFunc(own.params, func(v *plan.Variable) bool { return strings.EqualFold(v.Name, param.Name) }) {
			return nil, errs.InvalidLambda.Sub("DUPLICATE_ARG_NAMES").New("The lambda has two parameters named %s.",
				quote(param.Name))
		}
		own.params = append(own.params, &plan.Variable{Name: param.Name, T: params[i]})
	}

	b.variables = own
	body, err := b.bind(pending.body)
	b.variables = own.outer
	if err != nil {
		return nil, err
	}

	return &plan.Lambda{Params: own.params, Body: body}, nil
}

func strayLambda() *errs.Error {
	return errs.InvalidLambda.Sub("NON_HIGHER_ORDER_FUNCTION").New("This function does not take a lambda here.")
}
