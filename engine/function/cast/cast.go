// Package cast changes the type of a value, as Spark's CAST and TRY_CAST do.
//
// A conversion is a pair of types and the settings of the call. It answers three questions, a file each: whether Spark
// allows it, whether it can fail on some value, and which kernel does it. The kernels are filed by what they make.
//
// The package also lends other functions Spark's text for any value: see Formatter.
package cast

import (
	"slices"
	"strings"

	"fuseline/engine/datetime"
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// Functions is the family.
var Functions = slices.Concat(casts, formatted, unscaling)

var casts = []function.Function{
	{
		Name:    plan.Cast,
		Doc:     "A value as another type. `try_cast` gives NULL for a value that the type cannot hold.",
		Example: function.Example{SQL: "CAST('1.25' AS DECIMAL(2,1))", Result: "1.3"},
		Resolve: resolve,
		Bind:    func(s function.Signature) function.Kernel { return NewKernel(s.Args[0], s.Result, s.Env) },
		Fails:   func(call *plan.Call) bool { return conversionOf(call).canFail() },
		Cheap:   true,
	},
	shown,
	shorthand(types.Boolean, "'yes'", "true"),
	shorthand(types.TinyInt, "'7'", "7"),
	shorthand(types.SmallInt, "'7'", "7"),
	shorthand(types.Int, "7.9", "7"),
	shorthand(types.BigInt, "7.9", "7"),
	shorthand(types.Decimal(10, 0), "7.9", "8"),
	shorthand(types.Float, "7", "7.0"),
	shorthand(types.Double, "'1e7'", "1.0E7"),
	shorthand(types.String, "1.50", "1.50"),
	shorthand(types.Binary, "'abc'", "abc"),
	shorthand(types.Date, "'2024-2-9'", "2024-02-09"),
	shorthand(types.Timestamp, "'2024-02-09T07:30'", "2024-02-09 07:30:00"),
	{
		Name:    "typeof",
		Doc:     "The name of the argument's type.",
		Example: function.Example{SQL: "typeof(1.5)", Result: "decimal(2,1)"},
		Resolve: func(_ *function.Resolver, call *plan.Call) (plan.Expr, error) {
			if err := function.Count(call, 1, 1); err != nil {
				return nil, err
			}
			return plan.NewLiteral(catalogName(call.Args[0].Type()), types.String), nil
		},
	},
}

// conversion is a cast without its value.
type conversion struct {
	from, to *types.Type
	plan.Env
}

func conversionOf(call *plan.Call) conversion {
	return conversion{call.Args[0].Type(), call.T, call.Env}
}

// parts returns the conversions of the children of two nested types of the same shape.
func (c conversion) parts() []conversion {
	targets := c.to.Children()
	parts := make([]conversion, len(targets))
	for i, from := range c.from.Children() {
		parts[i] = conversion{from, targets[i], c.Env}
	}
	return parts
}

func (c conversion) zone() *datetime.Zone { return datetime.SessionZone(c.Zone) }

func resolve(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 1, 1); err != nil {
		return nil, err
	}
	if call.T == nil {
		return nil, errs.InvalidPlan.New("A cast needs a type to cast to.")
	}

	c := conversionOf(call)
	if !c.isAllowed() {
		return nil, c.refusal()
	}
	if special := c.special(r, call.Args[0]); special != nil {
		return special, nil
	}
	return call, nil
}

// special returns the value of a word such as 'today', which has a meaning only as a constant, or nil.
func (c conversion) special(r *function.Resolver, arg plan.Expr) *plan.Literal {
	if c.from.ID != types.StringID || !c.to.IsDatetime() {
		return nil
	}
	literal, _ := r.Evaluate(arg) // an error is for the rows that reach it
	if literal == nil || literal.Value == nil {
		return nil
	}

	zone := c.zone()
	word, wall, ok := datetime.ParseSpecial(literal.Value.(string), r.Now, zone)
	switch {
	case !ok:
		return nil
	case c.to.ID == types.DateID:
		return plan.NewLiteral(int32(wall.Date), c.to)
	case c.to.ID == types.TimestampNTZID || word == "epoch":
		zone = datetime.UTC
	}
	instant, _ := zone.InstantLike(wall, r.Now)
	return plan.NewLiteral(instant, c.to)
}

// shorthand declares the function that is named after a type and casts to it.
func shorthand(to *types.Type, argument, result string) function.Function {
	name := to.ID.String()
	return function.Function{
		Name:    name,
		Doc:     "The argument cast to " + to.SQL() + ".",
		Example: function.Example{SQL: name + "(" + argument + ")", Result: result},
		Resolve: func(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
			if err := function.Count(call, 1, 1); err != nil {
				return nil, err
			}
			call.Name, call.T = plan.Cast, to
			return resolve(r, call)
		},
	}
}

// catalogName is Type.String without quotes around the names of fields.
func catalogName(t *types.Type) string {
	if !t.IsNested() {
		return t.String()
	}

	var parts []string
	for i, child := range t.Children() {
		if parts = append(parts, catalogName(child)); t.ID == types.StructID {
			parts[i] = t.Fields[i].Name + ":" + parts[i]
		}
	}
	return t.ID.String() + "<" + strings.Join(parts, ",") + ">"
}
