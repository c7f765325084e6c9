package text

import (
	"unicode/utf8"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/types"
)

var validities = []function.Function{
	{
		Name:      "is_valid_utf8",
		Doc:       "Whether a string is well-formed UTF-8.",
		Example:   function.Example{SQL: "is_valid_utf8(x'ff')", Result: "false"},
		Overloads: []function.Overload{function.Takes(types.String).Gives(types.Boolean, function.Pure1(utf8.ValidString))},
	},
	{
		Name:      "make_valid_utf8",
		Doc:       "A string with U+FFFD for each malformed sequence.",
		Example:   function.Example{SQL: "make_valid_utf8(x'61ff')", Result: "a\uFFFD"},
		Overloads: []function.Overload{function.Takes(types.String).Gives(types.String, function.Pure1(madeValid))},
	},
	{
		Name:      "validate_utf8",
		Doc:       "A string, which must be well-formed UTF-8.",
		Example:   function.Example{SQL: "validate_utf8(x'61')", Result: "a"},
		Overloads: []function.Overload{function.Takes(types.String).Gives(types.String, function.Unary(validate))},
		Fails:     function.Always,
	},
	{
		Name:      "try_validate_utf8",
		Doc:       "A string if it is well-formed UTF-8, or else NULL.",
		Example:   function.Example{SQL: "try_validate_utf8(x'61')", Result: "a"},
		Overloads: []function.Overload{function.Takes(types.String).Gives(types.String, function.Unary(tryValidate))},
	},
}

func validate(b *function.Batch, s string) string {
	if !utf8.ValidString(s) {
		b.Fail(errs.InvalidUTF8.New("The string %.100q is not well-formed UTF-8.", s))
	}
	return s
}

func tryValidate(b *function.Batch, s string) string {
	if !utf8.ValidString(s) {
		b.Null()
	}
	return s
}
