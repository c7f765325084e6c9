package text

import (
	"strings"

	"fuseline/engine/function"
	"fuseline/engine/types"
)

var trims = []function.Function{
	{
		Name:      "trim",
		Doc:       "A string without the spaces, or the characters of a first argument, at both its ends.",
		Example:   function.Example{SQL: "trim(BOTH 'x' FROM 'xfusex')", Result: "fuse"},
		Overloads: trimming(trimSpaces, trim),
	},
	{
		Name:      "ltrim",
		Doc:       "A string without the spaces, or the characters of a first argument, at its start.",
		Example:   function.Example{SQL: "ltrim('  fuse')", Result: "fuse"},
		Overloads: trimming(func(s string) string { return strings.TrimLeft(s, " ") }, trimStart),
	},
	{
		Name:      "rtrim",
		Doc:       "A string without the spaces, or the characters of a first argument, at its end.",
		Example:   function.Example{SQL: "rtrim('fuse  ')", Result: "fuse"},
		Overloads: trimming(func(s string) string { return strings.TrimRight(s, " ") }, trimEnd),
	},
	{
		Name:      "btrim",
		Doc:       "A string without the spaces, or the characters of a second argument, at both its ends.",
		Example:   function.Example{SQL: "btrim('xfusex', 'x')", Result: "fuse"},
		Overloads: trimming(trimSpaces, func(s, unwanted string) string { return trim(unwanted, s) }),
	},
}

func trimming(ofSpaces func(string) string, ofCharacters func(string, string) string) []function.Overload {
	return []function.Overload{
		function.Takes(types.String).Gives(types.String, function.Pure1(ofSpaces)),
		function.Takes(types.String, types.String).Gives(types.String, function.Pure2(ofCharacters)),
	}
}

func trimSpaces(s string) string     { return strings.Trim(s, " ") }
func trim(unwanted, s string) string { return trimEnd(unwanted, trimStart(unwanted, s)) }

func trimStart(unwanted, s string) string {
	for s != "" && strings.Contains(unwanted, FirstCharacter(s)) {
		s = s[len(FirstCharacter(s)):]
	}
	return s
}

func trimEnd(unwanted, s string) string {
	if isASCII(s) {
		return strings.TrimRight(s, unwanted)
	}

	// Only a walk from the start finds the characters of a malformed string.
	end := 0
	for i := 0; i < len(s); {
		character := FirstCharacter(s[i:])
		if i += len(character); !strings.Contains(unwanted, character) {
			end = i
		}
	}
	return s[:end]
}
