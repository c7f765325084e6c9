package text

import (
	"strings"
	"unicode/utf8"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

const defaultEscape = `\`

var likes = []function.Function{
	{
		Name:    "like",
		Doc:     "Whether a string fits a pattern, in which % is any characters and _ is one. A third argument replaces \\ as the escape.",
		Example: function.Example{SQL: "'fuse' LIKE 'f_s%'", Result: "true"},
		Overloads: []function.Overload{
			function.Takes(types.String, types.String).Binds(types.Boolean, bindLike),
			function.Takes(types.String, types.String, types.String).Binds(types.Boolean, bindLike),
		},
		Fails: likeFails,
	},
}

func likeFails(call *plan.Call) bool {
	texts := [2]string{"", defaultEscape}
	for i, arg := range call.Args[1:] {
		literal, ok := arg.(*plan.Literal)
		if !ok {
			return true
		}
		texts[i], _ = literal.Value.(string)
	}

	_, err := compileLike(texts[0], texts[1])
	return err != nil
}

func bindLike(function.Signature) function.Kernel {
	var compiled function.Memo[likePattern]
	lastEscape := defaultEscape

	return func(b *function.Batch) {
		texts, patterns := function.Arg[string](b, 0), function.Arg[string](b, 1)
		function.Fill(b, func(row int) bool {
			if len(b.Args) == 3 && function.Arg[string](b, 2).At(row) != lastEscape {
				compiled, lastEscape = function.Memo[likePattern]{}, strings.Clone(function.Arg[string](b, 2).At(row))
			}

			pattern, err := compiled.Get(patterns.At(row), func(text string) (likePattern, error) {
				return compileLike(text, lastEscape)
			})
			b.Fail(err)
			return err == nil && pattern.matches(texts.At(row))
		})
	}
}

// likePattern is what lies between the percent signs of a pattern.
type likePattern []likeChunk

// likeChunk is what lies between the underscores of that.
type likeChunk []string

func compileLike(text, escape string) (likePattern, error) {
	if utf8.RuneCountInString(escape) != 1 {
		return nil, errs.InvalidEscape.New("The escape of LIKE must be one character, not %q.", escape)
	}

	pattern := likePattern{{""}}
	for rest := text; rest != ""; {
		chunk := &pattern[len(pattern)-1]
		escaped := strings.HasPrefix(rest, escape)
		if escaped {
			rest = rest[len(escape):]
		}
		_, size := utf8.DecodeRuneInString(rest)

		switch character := rest[:size]; {
		case escaped && character == "":
			return nil, errs.InvalidFormat.Sub("ESC_AT_THE_END").New("The pattern %q ends in its escape character.", text)
		case escaped && character != "%" && character != "_" && character != escape:
			return nil, errs.InvalidFormat.Sub("ESC_IN_THE_MIDDLE").New("The pattern %q escapes %q, which needs none.", text, character)
		case !escaped && character == "%":
			pattern = append(pattern, likeChunk{""})
		case !escaped && character == "_":
			*chunk = append(*chunk, "")
		default:
			(*chunk)[len(*chunk)-1] += character
		}
		rest = rest[size:]
	}
	return pattern, nil
}

// matches anchors the first chunk and the last, and takes each of the others as early as it can. That is never wrong,
// because a chunk has a fixed number of characters.
func (p likePattern) matches(s string) bool {
	s, ok := p[0].cutFront(s)
	if !ok || len(p) == 1 {
		return ok && s == ""
	}

	s, ok = p[len(p)-1].cutBack(s)
	for i := 1; ok && i < len(p)-1; i++ {
		s, ok = p[i].cutFirst(s)
	}
	return ok
}

func (c likeChunk) cutFront(s string) (string, bool) {
	s, ok := strings.CutPrefix(s, c[0])
	for i := 1; ok && i < len(c); i++ {
		_, size := utf8.DecodeRuneInString(s)
		s, ok = strings.CutPrefix(s[size:], c[i])
		ok = ok && size > 0
	}
	return s, ok
}

func (c likeChunk) cutBack(s string) (string, bool) {
	s, ok := strings.CutSuffix(s, c[len(c)-1])
	for i := len(c) - 2; ok && i >= 0; i-- {
		_, size := utf8.DecodeLastRuneInString(s)
		s, ok = strings.CutSuffix(s[:len(s)-size], c[i])
		ok = ok && size > 0
	}
	return s, ok
}

// cutFirst returns what follows the chunk's first match.
func (c likeChunk) cutFirst(s string) (string, bool) {
	for {
		start := strings.Index(s, c[0])
		if start < 0 {
			return "", false
		}
		if rest, ok := c.cutFront(s[start:]); ok || start == len(s) {
			return rest, ok
		}
		_, size := utf8.DecodeRuneInString(s[start:])
		s = s[start+size:]
	}
}
