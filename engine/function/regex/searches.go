package regex

import (
	"unicode/utf8"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/function/text"
	"fuseline/engine/javaregex"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var (
	anInt    = []*types.Type{types.Int}
	searches = []function.Function{
		{
			Name: "rlike", Aliases: []string{"regexp", "regexp_like"},
			Doc:     "Whether a pattern matches anywhere in a string.",
			Example: function.Example{SQL: "'fuse' RLIKE 'u.e$'", Result: "true"},
			Resolve: taking(types.Boolean, nil), Bind: matching(isIn), Fails: patternFails,
		},
		{
			Name:    "regexp_count",
			Doc:     "The number of matches of a pattern in a string.",
			Example: function.Example{SQL: "regexp_count('fuseline', '[aeiou]')", Result: "4"},
			Resolve: taking(types.Int, nil), Bind: matching(count), Fails: patternFails,
		},
		{
			Name:    "regexp_instr",
			Doc:     "The position of the first match of a pattern in a string, or 0. As in Spark, a third argument is ignored.",
			Example: function.Example{SQL: "regexp_instr('fuseline', 'l.n')", Result: "5"},
			Resolve: taking(types.Int, anInt, int32(0)), Bind: matching(position), Fails: patternFails,
		},
		{
			Name:    "regexp_substr",
			Doc:     "The first match of a pattern in a string, or NULL if there is none or it is empty.",
			Example: function.Example{SQL: "regexp_substr('fuseline', 'l.n')", Result: "lin"},
			Resolve: taking(types.String, nil), Bind: matching(firstMatch), Fails: patternFails,
		},
		{
			Name:    "regexp_extract",
			Doc:     "A group, by default the first, of the first match of a pattern in a string, or ''. Group 0 is the whole match.",
			Example: function.Example{SQL: "regexp_extract('w=12', '(.)=([0-9]+)', 2)", Result: "12"},
			Resolve: taking(types.String, anInt, int32(1)), Bind: matching(extract), Fails: extractionFails,
		},
		{
			Name:    "regexp_extract_all",
			Doc:     "A group, by default the first, of each match of a pattern in a string.",
			Example: function.Example{SQL: "regexp_extract_all('w=12 h=3', '(.)=')", Result: "[w, h]"},
			Resolve: taking(types.Array(types.String), anInt, int32(1)), Bind: matching(extractAll), Fails: extractionFails,
		},
	}
)

func isIn(b *function.Batch, s string, pattern *javaregex.Pattern) bool {
	isFound, err := pattern.IsIn(text.Decoded(s))
	b.Fail(err)
	return isFound
}

func count(b *function.Batch, s string, pattern *javaregex.Pattern) (matches int32) {
	scan(b, text.Decoded(s), pattern, func(javaregex.Match) bool {
		matches++
		return true
	})
	return matches
}

func position(b *function.Batch, s string, pattern *javaregex.Pattern) (found int32) {
	s = text.Decoded(s)
	scan(b, s, pattern, func(match javaregex.Match) bool {
		found = int32(utf8.RuneCountInString(s[:match[0]])) + 1
		return false
	})
	return found
}

func firstMatch(b *function.Batch, s string, pattern *javaregex.Pattern) (found string) {
	s = text.Decoded(s)
	scan(b, s, pattern, func(match javaregex.Match) bool {
		found = match.Group(s, 0)
		return false
	})

	if found == "" {
		b.Null()
	}
	return found
}

func extractionFails(call *plan.Call) bool {
	pattern := safePattern(call.Args[1])
	return pattern == nil || function.UnlessConstant(2, func(group int32) bool {
		return 0 <= group && int(group) <= pattern.Groups
	})(call)
}

// askedGroup returns the group of a match that the row's third argument numbers.
func askedGroup(b *function.Batch, s string, pattern *javaregex.Pattern, match javaregex.Match) string {
	group := int(vector.At[int32](b.Args[2], b.Row))
	if group < 0 || group > pattern.Groups {
		b.Fail(errs.InvalidParameter.Sub("REGEX_GROUP_INDEX").New(
			"The pattern has the groups 0 to %d, so there is no group %d.", pattern.Groups, group))
		return ""
	}
	return pattern.Mend(match.Group(s, group))
}

func extract(b *function.Batch, s string, pattern *javaregex.Pattern) (found string) {
	s = text.Decoded(s)
	scan(b, s, pattern, func(match javaregex.Match) bool {
		found = askedGroup(b, s, pattern, match)
		return false
	})
	return found
}

func extractAll(b *function.Batch, s string, pattern *javaregex.Pattern) vector.Span {
	found := b.Out.Children[0]
	start := found.Len

	s = text.Decoded(s)
	scan(b, s, pattern, func(match javaregex.Match) bool {
		addString(found, askedGroup(b, s, pattern, match))
		return b.Err == nil
	})
	return spanSince(found, start)
}
