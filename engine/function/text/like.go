package text

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"fuseline/engine/cancel"
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

const defaultEscape = `\`

var likes = []function.Function{
	{
		Name:    "like",
		Doc:     "Whether a string fits a pattern, in which % is any characters and _ is one. A third argument replaces \\ as the escape.",
		Example: function.Example{SQL: "'fuse' LIKE 'f_s%'", Result: "true"},
		Resolve: resolveLike, Bind: bindLike, Fails: likeFails,
	},
	{
		Name:    "ilike",
		Doc:     "LIKE, with the string and the pattern in lower case.",
		Example: function.Example{SQL: "'Fuse' ILIKE 'f_S%'", Result: "true"},
		Resolve: resolveILike,
	},
}

func resolveLike(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 2, 3); err != nil {
		return nil, err
	}

	if len(call.Args) == 3 {
		escape, err := r.Constant(call, 2)
		if err != nil || escape.T.ID != types.StringID || escape.Value == nil || Length(escape.Value.(string)) != 1 {
			return nil, errs.InvalidEscapeCharacter.New("The escape of `%s` must be a constant of one character.", call.Name)
		}
	}

	call.T = types.Boolean
	return call, cmp.Or(r.Expect(call, 0, types.String), r.Expect(call, 1, types.String))
}

func resolveILike(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	_, err := resolveLike(r, call)
	for i := 0; i < 2 && err == nil; i++ {
		call.Args[i], err = r.Call(call, "lower", call.Args[i])
	}
	if err != nil {
		return nil, err
	}
	return r.Call(call, "like", call.Args...)
}

func likeFails(call *plan.Call) bool {
	escape := defaultEscape
	if len(call.Args) == 3 {
		literal, ok := call.Args[2].(*plan.Literal)
		if !ok {
			return true
		}
		escape, _ = literal.Value.(string)
	}

	return function.UnlessConstant(1, func(pattern string) bool {
		_, err := compileLike(pattern, escape)
		return err == nil
	})(call)
}

func bindLike(function.Signature) function.Kernel {
	var compiled function.Memo[func(string) bool]
	var flag *cancel.Flag
	escape := defaultEscape

	compile := func(text string) (func(string) bool, error) {
		pattern, err := compileLike(text, escape)
		if err != nil {
			return nil, err
		}
		return pattern.matcher(flag), nil
	}

	return func(b *function.Batch) {
		texts, patterns, out := function.Arg[string](b, 0), function.Arg[string](b, 1), function.Results[bool](b)
		escapes, isFixed := function.OptionalArg(b, 2, defaultEscape), b.Args[1].Form == vector.Const

		flag = b.Cancel

		var matches func(string) bool
		for row := range b.Live.Rows() {
			if matches == nil || !isFixed {
				if escapes.At(row) != escape {
					compiled, escape = function.Memo[func(string) bool]{}, strings.Clone(escapes.At(row))
				}
				b.Row = row
				if matches, b.Err = compiled.Get(patterns.At(row), compile); b.Err != nil {
					return
				}
			}
			if out[row] = matches(texts.At(row)); !b.GoesOn() && b.StopsAfter(row) {
				return
			}
		}
	}
}

// likePattern is what lies between the percent signs of a pattern.
type likePattern []likeChunk

// likeChunk is what lies between the underscores of that.
type likeChunk []string

func compileLike(text, escape string) (likePattern, error) {
	pattern := likePattern{{""}}
	for rest := Decoded(text); rest != ""; {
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

// matcher returns the quickest test for the pattern. One that is only plain text and percent signs can work on bytes.
func (p likePattern) matcher(flag *cancel.Flag) func(string) bool {
	var texts []string
	for _, chunk := range p {
		if len(chunk) > 1 || strings.ContainsRune(chunk[0], utf8.RuneError) {
			return func(s string) bool { return p.matches(Decoded(s), flag) }
		}
		texts = append(texts, chunk[0])
	}

	prefix, suffix := texts[0], texts[len(texts)-1]
	if len(texts) == 1 {
		return func(s string) bool { return s == prefix }
	}

	middles := texts[1 : len(texts)-1]
	return func(s string) bool {
		end := len(s) - len(suffix)
		if end < len(prefix) || prefix != "" && s[:len(prefix)] != prefix || suffix != "" && s[end:] != suffix {
			return false
		}

		s = s[len(prefix):end]
		for _, middle := range middles {
			at := index(s, middle)
			if at < 0 {
				return false
			}
			s = s[at+len(middle):]
		}
		return true
	}
}

// matches anchors the first chunk and the last, and takes each of the others as early as it can. That is never wrong,
// because a chunk has a fixed number of characters.
func (p likePattern) matches(s string, flag *cancel.Flag) bool {
	s, ok := p[0].cutFront(s)
	if !ok || len(p) == 1 {
		return ok && s == ""
	}

	s, ok = p[len(p)-1].cutBack(s)
	for i := 1; ok && i < len(p)-1; i++ {
		s, ok = p[i].cutFirst(s, flag)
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

// cutFirst returns what follows the chunk's first match. That may take the product of their lengths, so it gives up
// once the flag is raised.
func (c likeChunk) cutFirst(s string, flag *cancel.Flag) (string, bool) {
	for {
		start := index(s, c[0])
		if start < 0 || flag.IsRaised() {
			return "", false
		}
		if rest, ok := c.cutFront(s[start:]); ok || start == len(s) {
			return rest, ok
		}
		_, size := utf8.DecodeRuneInString(s[start:])
		s = s[start+size:]
	}
}
