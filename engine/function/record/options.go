package record

import (
	"slices"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// Options are what the map at the end of a call says, by names in lower case.
type Options map[string]string

// ResolveOptions makes a constant of argument i, if the call has it, and refuses any option that is not known.
func ResolveOptions(r *function.Resolver, call *plan.Call, i int, known string) (Options, error) {
	if i >= len(call.Args) {
		return Options{}, nil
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

func optionsOf(boxed any) Options {
	o := Options{}
	entries, _ := boxed.([]any)
	for entry := range slices.Chunk(entries, 2) {
		o[strings.ToLower(entry[0].(string))] = entry[1].(string)
	}
	return o
}

// WithOptions is the Fails of a function that can fail only by what the options in argument i ask for.
func WithOptions(i int) func(*plan.Call) bool {
	return func(call *plan.Call) bool { return i < len(call.Args) }
}

// Configured returns a kernel that is made from the options in argument i, which a kernel sees only with a batch.
// Branches that share the kernel may differ in them.
func Configured(i int, newKernel func(Options) function.Kernel) function.Kernel {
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

// Text returns an option, or a default.
func (o Options) Text(name, otherwise string) string {
	if text, ok := o[strings.ToLower(name)]; ok {
		return text
	}
	return otherwise
}
