package regex

import (
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/function/text"
	"fuseline/engine/javaregex"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var replacements = []function.Function{{
	Name:    "regexp_replace",
	Doc:     "A string with each match of a pattern, from a position on, replaced by a text in which $1 or ${name} is a group.",
	Example: function.Example{SQL: "regexp_replace('w=12', '(.)=(.*)', '$2:$1')", Result: "12:w"},
	Resolve: resolveReplace, Bind: bindReplace, Fails: replaceFails,
}}

func resolveReplace(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if _, err := taking(types.String, []*types.Type{types.String, types.Int}, int32(1))(r, call); err != nil {
		return nil, err
	}

	literal, err := r.Constant(call, 3)
	if err != nil {
		return nil, err
	}
	if position, ok := literal.Value.(int32); ok && position < 1 {
		return nil, errs.TypeMismatch.Sub("VALUE_OUT_OF_RANGE").New(
			"The position of `regexp_replace` must be at least 1, not %d.", position)
	}
	return call, nil
}

func replaceFails(call *plan.Call) bool {
	pattern := safePattern(call.Args[1])
	return pattern == nil || function.UnlessConstant(2, func(source string) bool {
		_, err := pattern.ParseReplacement(source)
		return err == nil
	})(call)
}

// replacer keeps the replacement that it last parsed, which holds for one pattern.
type replacer struct {
	pattern      *javaregex.Pattern
	replacements function.Memo[javaregex.Replacement]
}

func bindReplace(signature function.Signature) function.Kernel {
	return matching(new(replacer).replace)(signature)
}

func (r *replacer) parse(source string) (javaregex.Replacement, error) {
	return r.pattern.ParseReplacement(text.Decoded(source))
}

func (r *replacer) replace(b *function.Batch, whole string, pattern *javaregex.Pattern) string {
	if pattern != r.pattern {
		*r = replacer{pattern: pattern}
	}
	replacement, invalid := r.replacements.Get(vector.At[string](b.Args[2], b.Row), r.parse)

	decoded := text.Decoded(whole)
	skipped := text.Offset(decoded, int(vector.At[int32](b.Args[3], b.Row))-1)
	if skipped > 0 && skipped == len(decoded) {
		return whole
	}

	// The pattern sees nothing before the position, so ^ matches there.
	s, out, copied, isChanged := decoded[skipped:], b.Out.Scratch(len(decoded)), -skipped, false
	scan(b, s, pattern, func(match javaregex.Match) bool {
		out = replacement.Append(append(out, decoded[skipped+copied:skipped+match[0]]...), s, match)
		copied, isChanged = match[1], true
		b.Fail(invalid)
		out = function.Roomy(out)
		return b.Allows(len(out))
	})

	if !isChanged {
		return decoded
	}
	return pattern.Mend(b.Out.Keep(append(out, s[copied:]...)))
}
