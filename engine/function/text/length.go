package text

import (
	"fuseline/engine/function"
	"fuseline/engine/types"
)

var lengths = []function.Function{
	{
		Name: "length", Aliases: []string{"len", "char_length", "character_length"},
		Doc:     "The number of characters in a string, or of bytes in a binary.",
		Example: function.Example{SQL: "length('né')", Result: "2"},
		Overloads: []function.Overload{
			function.Takes(types.String).Gives(types.Int, function.Pure1(characterCount)),
			function.Takes(types.Binary).Gives(types.Int, function.Pure1(byteCount)),
		},
	},
	{
		Name:    "octet_length",
		Doc:     "The number of bytes in a string or a binary.",
		Example: function.Example{SQL: "octet_length('né')", Result: "3"},
		Overloads: []function.Overload{
			function.Takes(types.String).Gives(types.Int, function.Pure1(byteCount)),
			function.Takes(types.Binary).Gives(types.Int, function.Pure1(byteCount)),
		},
	},
	{
		Name:    "bit_length",
		Doc:     "The number of bits in a string or a binary.",
		Example: function.Example{SQL: "bit_length('né')", Result: "24"},
		Overloads: []function.Overload{
			function.Takes(types.String).Gives(types.Int, function.Pure1(bitCount)),
			function.Takes(types.Binary).Gives(types.Int, function.Pure1(bitCount)),
		},
	},
}

func characterCount(s string) int32 { return int32(Length(s)) }
func byteCount(s string) int32      { return int32(len(s)) }
func bitCount(s string) int32       { return int32(8 * len(s)) }
