package text

import (
	"math/bits"
	"strings"

	"fuseline/engine/function"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var searches = []function.Function{
	{
		Name:      "contains",
		Doc:       "Whether a string or a binary holds another.",
		Example:   function.Example{SQL: "contains('fuseline', 'sel')", Result: "true"},
		Overloads: searching(func(s, sought string) bool { return index(s, sought) >= 0 }),
	},
	{
		Name:      "startswith",
		Doc:       "Whether a string or a binary starts with another.",
		Example:   function.Example{SQL: "startswith('fuseline', 'fuse')", Result: "true"},
		Overloads: searching(strings.HasPrefix),
	},
	{
		Name:      "endswith",
		Doc:       "Whether a string or a binary ends with another.",
		Example:   function.Example{SQL: "endswith('fuseline', 'line')", Result: "true"},
		Overloads: searching(strings.HasSuffix),
	},
	{
		Name:    "instr",
		Doc:     "The position in a string at which another first starts, or 0.",
		Example: function.Example{SQL: "instr('fuseline', 'e')", Result: "4"},
		Overloads: []function.Overload{
			function.Takes(types.String, types.String).Gives(types.Int, function.Pure2(func(s, sought string) int32 {
				return position(s, sought, 1)
			})),
		},
	},
	{
		Name: "locate", Aliases: []string{"position"},
		Doc:     "The position at which a string first starts in another, from a given position on, or 0.",
		Example: function.Example{SQL: "locate('e', 'fuseline', 5)", Result: "8"},
		Overloads: []function.Overload{
			function.Takes(types.String, types.String).Gives(types.Int, locate),
			function.Takes(types.String, types.String, types.Int).Gives(types.Int, locate),
		},
		SeesNulls: true,
	},
	{
		Name:      "find_in_set",
		Doc:       "The place of a string in a list that commas separate, or 0.",
		Example:   function.Example{SQL: "find_in_set('b', 'a,b,c')", Result: "2"},
		Overloads: []function.Overload{function.Takes(types.String, types.String).Gives(types.Int, function.Pure2(findInSet))},
	},
	{
		Name:    "replace",
		Doc:     "A string with each occurrence of another replaced by a third, or removed.",
		Example: function.Example{SQL: "replace('fuse', 'se', 'n')", Result: "fun"},
		Overloads: []function.Overload{
			function.Takes(types.String, types.String).Gives(types.String, replace),
			function.Takes(types.String, types.String, types.String).Gives(types.String, replace),
		},
	},
}

func searching(test func(s, sought string) bool) []function.Overload {
	return []function.Overload{
		function.Takes(types.String, types.String).Gives(types.Boolean, function.Pure2(test)),
		function.Takes(types.Binary, types.Binary).Gives(types.Boolean, function.Pure2(test)),
	}
}

// index is strings.Index for the short strings of a column, in which that one tries a place at a time. This one tries
// eight, by the first and the last byte of what is sought.
func index(s, sought string) int {
	const long = 256

	places := len(s) - len(sought) + 1
	if len(sought) < 2 || places < 8 || places > long {
		return strings.Index(s, sought)
	}

	toLast := len(sought) - 1
	firsts, lasts := lowBits*uint64(sought[0]), lowBits*uint64(sought[toLast])
	for start := 0; start < places; start += 8 {
		at := min(start, places-8)
		differences := (word(s, at) ^ firsts) | (word(s, at+toLast) ^ lasts)

		for hits := (differences - lowBits) &^ differences & highBits; hits != 0; hits &= hits - 1 {
			if hit := at + bits.TrailingZeros64(hits)/8; s[hit:hit+len(sought)] == sought {
				return hit
			}
		}
	}
	return -1
}

// position counts characters from 1. Spark finds the empty string at 1, wherever it is told to start.
func position(s, sought string, from int32) int32 {
	switch {
	case from < 1:
		return 0
	case sought == "":
		return 1
	}

	s = s[Offset(s, int(from)-1):]
	found := index(s, sought)
	if found < 0 {
		return 0
	}
	if isASCII(s[:found]) {
		return from + int32(found)
	}

	for ; s != ""; s, from = s[len(FirstCharacter(s)):], from+1 {
		if strings.HasPrefix(s, sought) {
			return from
		}
	}
	return 0
}

// locate gives 0, not NULL, for a NULL position.
func locate(b *function.Batch) {
	sought, texts, starts := function.Arg[string](b, 0), function.Arg[string](b, 1), function.OptionalArg[int32](b, 2, 1)

	function.Fill(b, func(row int) int32 {
		switch {
		case len(b.Args) == 3 && b.Args[2].IsNull(row):
			return 0
		case b.Args[0].IsNull(row) || b.Args[1].IsNull(row):
			b.Null()
			return 0
		default:
			return position(texts.At(row), sought.At(row), starts.At(row))
		}
	})
}

func findInSet(sought, list string) int32 {
	place := int32(1)
	for member := range strings.SplitSeq(list, ",") {
		if member == sought {
			return place
		}
		place++
	}
	return 0
}

func replace(b *function.Batch) {
	texts, olds, news := function.Arg[string](b, 0), function.Arg[string](b, 1), function.OptionalArg(b, 2, "")

	function.Fill(b, func(row int) string {
		s, old := texts.At(row), olds.At(row)
		at := index(s, old)
		if at < 0 || old == "" {
			return s
		}

		// A short result may outgrow its room. A long one would leave several times its size behind.
		size := len(s)
		if growth := len(news.At(row)) - len(old); size*growth > vector.TileBytes {
			size += growth * strings.Count(s, old)
		}
		if size > len(s) && !b.Allows(size) {
			return ""
		}

		out := b.Out.Scratch(size)
		for ; at >= 0; at = index(s, old) {
			out, s = append(append(out, s[:at]...), news.At(row)...), s[at+len(old):]
		}
		return b.Out.Keep(append(out, s...))
	})
}
