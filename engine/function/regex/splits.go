package regex

import (
	"math"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/function/text"
	"fuseline/engine/javaregex"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var splits = []function.Function{
	{
		Name:    "split",
		Doc:     "The parts of a string between the matches of a pattern. A positive third argument is the most parts.",
		Example: function.Example{SQL: "split('a1b22c', '[0-9]+')", Result: "[a, b, c]"},
		Resolve: taking(types.Array(types.String), anInt, int32(-1)), Bind: matching(splitRow), Fails: patternFails,
	},
	{
		Name:    "str_to_map",
		Doc:     "The map in a string, whose entries one pattern separates (by default a comma), and keys from values another (a colon).",
		Example: function.Example{SQL: "str_to_map('a:1,b')", Result: "{a -> 1, b -> null}"},
		Resolve: resolveToMap, Bind: bindToMap, Fails: function.Always,
	},
}

// split visits the parts of s, at most limit of them if that is positive. The empty pattern separates characters.
func split(b *function.Batch, s string, pattern *javaregex.Pattern, limit int, visit func(string)) {
	if limit <= 0 {
		limit = math.MaxInt
	}

	if pattern.String() == "" {
		for ; limit > 1 && s != "" && text.FirstCharacter(s) != s; limit-- {
			character := text.FirstCharacter(s)
			visit(character)
			s = s[len(character):]
		}
		visit(s)
		return
	}

	s, start := text.Decoded(s), 0
	scan(b, s, pattern, func(match javaregex.Match) bool {
		// An empty match at the very start makes no part.
		if limit > 1 && match[1] > 0 {
			visit(pattern.Mend(s[start:match[0]]))
			start, limit = match[1], limit-1
		}
		return limit > 1
	})
	visit(pattern.Mend(s[start:]))
}

func splitRow(b *function.Batch, s string, pattern *javaregex.Pattern) vector.Span {
	parts := b.Out.Children[0]
	start := parts.Len

	split(b, s, pattern, int(vector.At[int32](b.Args[2], b.Row)), func(part string) { addString(parts, part) })
	return spanSince(parts, start)
}

func resolveToMap(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	for i := range min(len(call.Args), 3) {
		if err := r.Require(call, i, types.String); err != nil {
			return nil, err
		}
	}
	if _, err := taking(types.Map(types.String, types.String), []*types.Type{types.String}, ",", ":")(r, call); err != nil {
		return nil, err
	}
	return call, function.Refusal(r, call.Args[2], compile)
}

func bindToMap(signature function.Signature) function.Kernel {
	var separators function.Memo[*javaregex.Pattern]
	seen := map[string]bool{}

	return matching(func(b *function.Batch, s string, pattern *javaregex.Pattern) vector.Span {
		keys, values := b.Out.Children[0], b.Out.Children[1]
		start := keys.Len

		separator, err := separators.Get(vector.At[string](b.Args[2], b.Row), compile)
		if err != nil {
			b.Fail(err)
			return vector.Span{}
		}

		separator.Cancel = b.Cancel
		clear(seen)
		split(b, s, pattern, 0, func(entry string) {
			split(b, entry, separator, 2, func(part string) {
				if keys.Len > values.Len {
					addString(values, part)
					return
				}
				if seen[part] && b.Err == nil {
					b.Fail(errs.DuplicatedMapKey.New("The key %q comes twice in the string of `str_to_map`.", part))
				}
				seen[part] = true
				addString(keys, part)
			})
			if keys.Len > values.Len {
				values.AppendNull()
			}
		})
		return spanSince(keys, start)
	})(signature)
}
