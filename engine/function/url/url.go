// Package url holds the functions of URLs. They follow java.net.URI and its coders, which take and reject other texts
// than net/url does.
package url

import (
	"strconv"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/function/text"
	"fuseline/engine/javaregex"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// Functions is the family.
var Functions = []function.Function{
	{
		Name:      "url_encode",
		Doc:       "A string in the encoding of HTML forms.",
		Example:   function.Example{SQL: "url_encode('a b/c')", Result: "a+b%2Fc"},
		Overloads: []function.Overload{function.Takes(types.String).Gives(types.String, function.Unary(encode))},
	},
	{
		Name:      "url_decode",
		Doc:       "What a string in the encoding of HTML forms says.",
		Example:   function.Example{SQL: "url_decode('a+b%2Fc')", Result: "a b/c"},
		Overloads: []function.Overload{function.Takes(types.String).Gives(types.String, function.Unary(decode))},
		Fails:     function.UnlessTried,
	},
	{
		Name:    "try_url_decode",
		Doc:     "`url_decode`, with NULL for a malformed string.",
		Example: function.Example{SQL: "try_url_decode('100%') IS NULL", Result: "true"},
		Resolve: function.Trying("url_decode"),
	},
	{
		Name:    "parse_url",
		Doc:     "The PROTOCOL, AUTHORITY, USERINFO, HOST, PATH, FILE, REF or QUERY of a URL, or the value of one key in the QUERY.",
		Example: function.Example{SQL: "parse_url('https://example.com/a?k=v', 'QUERY', 'k')", Result: "v"},
		Strict:  true,
		Overloads: []function.Overload{
			function.Takes(types.String, types.String).Gives(types.String, function.Binary(extractPart)),
			function.Takes(types.String, types.String, types.String).Binds(types.String, bindExtractValue),
		},
		Fails: func(call *plan.Call) bool {
			return function.UnderANSI(call) || function.UnlessConstant(2, func(key string) bool {
				pattern, err := keyPattern(key)
				return err == nil && !pattern.Backtracks()
			})(call)
		},
	},
	{
		Name:    "try_parse_url",
		Doc:     "`parse_url`, with NULL for a malformed URL.",
		Example: function.Example{SQL: "try_parse_url('a b', 'PATH') IS NULL", Result: "true"},
		Resolve: function.Trying("parse_url"),
	},
}

func encode(b *function.Batch, s string) string {
	const hexDigits = "0123456789ABCDEF"

	out := b.Out.Scratch(len(s))
	for _, c := range vector.AsBytes(text.Decoded(s)) {
		switch {
		case isAlphanumeric(c) || strings.IndexByte("-_.*", c) >= 0:
			out = append(out, c)
		case c == ' ':
			out = append(out, '+')
		default:
			out = append(out, '%', hexDigits[c>>4], hexDigits[c&15])
		}
	}
	return b.Out.Keep(out)
}

func decode(b *function.Batch, encoded string) string {
	// Once s is well-formed, only escapes can join up with other escapes into a character.
	s := text.Decoded(encoded)

	out := b.Out.Scratch(len(s))
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '+':
			out = append(out, ' ')
		case '%':
			// Java reads the two characters as a number, which may have a sign.
			c, err := strconv.ParseInt(s[i+1:min(i+3, len(s))], 16, 16)
			if i += 2; err != nil || c < 0 || i >= len(s) {
				b.Raise(func() error {
					return errs.CannotDecodeURL.New("A %% in %.200q is not followed by two hexadecimal digits.", encoded)
				})
				return ""
			}
			out = append(out, byte(c))
		default:
			out = append(out, s[i])
		}
	}
	return text.Decoded(b.Out.Keep(out))
}

// lookUp returns a part of a URL. If there is none, it has made the row NULL or failed it.
func lookUp(b *function.Batch, url, name string) (string, bool) {
	u, ok := parse(text.Decoded(url))
	if !ok {
		b.Reject(func() error {
			return errs.InvalidURL.New("%.200q is not a URL. `try_parse_url` gives NULL instead.", url)
		})
		return "", false
	}

	found := u.part(name)
	if !found.isPresent {
		b.Null()
	}
	return found.text, found.isPresent
}

func extractPart(b *function.Batch, url, name string) string {
	found, _ := lookUp(b, url, name)
	return found
}

// keyPattern takes a key as a regular expression, as Spark does.
func keyPattern(key string) (*javaregex.Pattern, error) {
	return javaregex.Compile("(&|^)" + text.Decoded(key) + "=([^&]*)")
}

func bindExtractValue(function.Signature) function.Kernel {
	var patterns function.Memo[*javaregex.Pattern]

	return function.Ternary(func(b *function.Batch, url, name, key string) string {
		if name != "QUERY" {
			b.Null()
			return ""
		}
		query, ok := lookUp(b, url, name)
		if !ok {
			return ""
		}

		var value part
		pattern, err := patterns.Get(key, keyPattern)
		if err == nil {
			pattern.Cancel = b.Cancel
			err = pattern.Scan(query, func(match javaregex.Match) bool {
				if pattern.Groups >= 2 && match[4] >= 0 {
					value = present(match.Group(query, 2))
				}
				return false
			})
		}

		if b.Fail(err); !value.isPresent {
			b.Null()
		}
		return value.text
	})
}
