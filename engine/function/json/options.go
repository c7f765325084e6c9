package json

import (
	"slices"
	"strings"

	"fuseline/engine/datetime"
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// options are what the map at the end of a call says, by names in lower case.
type options map[string]string

// formatOptions names the option for the pattern of each type that has one.
var formatOptions = map[types.ID]string{
	types.DateID: "dateformat", types.TimestampID: "timestampformat", types.TimestampNTZID: "timestampntzformat",
}

// resolveOptions makes a constant of argument i, if the call has it, and refuses any option that is not known.
func resolveOptions(r *function.Resolver, call *plan.Call, i int, known string) (options, error) {
	if i >= len(call.Args) {
		return options{}, nil
	}

	literal, err := r.Evaluate(call.Args[i])
	switch t := call.Args[i].Type(); {
	case err != nil:
		return nil, err
	case t.ID != types.MapID || literal == nil || literal.Value == nil:
		return nil, errs.InvalidOptions.Sub("NON_MAP_FUNCTION").New("The options of `%s` must be a constant map.", call.Name)
	case slices.ContainsFunc(literal.Value.([]any), func(x any) bool { _, ok := x.(string); return !ok }):
		return nil, errs.InvalidOptions.Sub("NON_STRING_TYPE").New("The options of `%s` must be strings, not %s.", call.Name, t.SQL())
	}

	call.Args[i] = literal
	o := optionsOf(literal.Value)
	for name := range o {
		if !slices.Contains(strings.Fields(strings.ToLower(known)), name) {
			return nil, errs.UnsupportedFeature.New("`%s` does not support the option %s.", call.Name, name)
		}
	}
	return o, nil
}

func optionsOf(boxed any) options {
	o := options{}
	entries, _ := boxed.([]any)
	for entry := range slices.Chunk(entries, 2) {
		o[strings.ToLower(entry[0].(string))] = entry[1].(string)
	}
	return o
}

// configured returns a kernel that is made from the options in argument i, which a kernel sees only with a batch.
// Branches that share the kernel may differ in them.
func configured(i int, newKernel func(options) function.Kernel) function.Kernel {
	var kernel function.Kernel
	var last []any

	return func(b *function.Batch) {
		var entries []any
		if i < len(b.Args) {
			entries, _ = b.Args[i].Get(b.Live.First()).([]any)
		}
		if kernel == nil || !slices.Equal(entries, last) {
			kernel, last = newKernel(optionsOf(entries)), entries
		}
		kernel(b)
	}
}

// calendar is the zone and the patterns for dates and timestamps.
type calendar struct {
	zone     *datetime.Zone
	patterns map[types.ID]*datetime.Pattern
}

func (o options) calendar(zone string, compile func(string) (*datetime.Pattern, error)) (c calendar, err error) {
	c = calendar{datetime.SessionZone(zone), map[types.ID]*datetime.Pattern{}}
	if name, ok := o["timezone"]; ok {
		c.zone, err = datetime.LoadZone(name)
	}

	for id, option := range formatOptions {
		if pattern, ok := o[option]; ok && err == nil {
			c.patterns[id], err = compile(pattern)
		}
	}
	return c, err
}

func (c calendar) zoneOf(t *types.Type) *datetime.Zone {
	if t.ID == types.TimestampNTZID {
		return datetime.UTC
	}
	return c.zone
}
