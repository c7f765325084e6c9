package text

import (
	"math"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/types"
)

var substrings = []function.Function{
	orBinary(function.Function{
		Name: "substring", Aliases: []string{"substr"},
		Doc:     "The characters, or bytes, from a position to the end or for a length. A negative position counts from the end.",
		Example: function.Example{SQL: "substring('fuseline', 5, 3)", Result: "lin"},
		Overloads: []function.Overload{
			function.Takes(types.String, types.Int).Gives(types.String, slicing(substring)),
			function.Takes(types.String, types.Int, types.Int).Gives(types.String, slicing(substring)),
		},
	}, []int{0},
		function.Takes(types.Binary, types.Int).Gives(types.Binary, slicing(subbinary)),
		function.Takes(types.Binary, types.Int, types.Int).Gives(types.Binary, slicing(subbinary)),
	),
	orBinary(function.Function{
		Name:      "left",
		Doc:       "The first characters of a string, or bytes of a binary.",
		Example:   function.Example{SQL: "left('fuseline', 4)", Result: "fuse"},
		Overloads: []function.Overload{function.Takes(types.String, types.Int).Gives(types.String, function.Pure2(left))},
	}, []int{0},
		function.Takes(types.Binary, types.Int).Gives(types.Binary, function.Pure2(leftBytes)),
	),
	{
		Name:      "right",
		Doc:       "The last characters of a string.",
		Example:   function.Example{SQL: "right('fuseline', 4)", Result: "line"},
		Overloads: []function.Overload{function.Takes(types.String, types.Int).Gives(types.String, function.Pure2(right))},
	},
	{
		Name:    "substring_index",
		Doc:     "What comes before the nth delimiter, or for a negative n after the nth from the end.",
		Example: function.Example{SQL: "substring_index('a.b.c', '.', 2)", Result: "a.b"},
		Overloads: []function.Overload{
			function.Takes(types.String, types.String, types.Int).Gives(types.String, function.Ternary(substringIndex)),
		},
		Fails: function.UnlessConstant(2, func(n int32) bool { return n != math.MinInt32 }),
	},
	{
		Name:    "split_part",
		Doc:     "The nth of the parts between delimiters, or '' if there are fewer. A negative n counts from the end.",
		Example: function.Example{SQL: "split_part('a.b.c', '.', 2)", Result: "b"},
		Overloads: []function.Overload{
			function.Takes(types.String, types.String, types.Int).Gives(types.String, function.Ternary(splitPart)),
		},
		Fails: function.UnlessConstant(2, func(n int32) bool { return n != 0 }),
	},
}

// slicing returns the kernel of a function of a string, a position, and a length that may be left out.
//
//go:noinline
func slicing(slice func(s string, position, length int32) string) function.Kernel {
	return func(b *function.Batch) {
		texts, positions, out := function.Arg[string](b, 0), function.Arg[int32](b, 1), function.Results[string](b)
		lengths := function.OptionalArg[int32](b, 2, math.MaxInt32)

		for row := range b.Live.Rows() {
			if out[row] = slice(texts.At(row), positions.At(row), lengths.At(row)); !b.GoesOn() && b.StopsAfter(row) {
				return
			}
		}
	}
}

func substring(s string, position, length int32) string {
	start := max(int(position)-1, 0)
	if position < 0 {
		start = Length(s) + int(position)
	}

	s = s[Offset(s, start):]
	return s[:Offset(s, int(length)+min(start, 0))]
}

func subbinary(s string, position, length int32) string {
	start := max(int(position)-1, 0)
	if position < 0 {
		start = len(s) + int(position)
	}

	end := max(min(start+int(length), len(s)), 0)
	return s[min(max(start, 0), end):end]
}

func left(s string, count int32) string      { return s[:Offset(s, int(count))] }
func leftBytes(s string, count int32) string { return subbinary(s, 1, count) }

func right(s string, count int32) string {
	if count <= 0 {
		return ""
	}
	return substring(s, -count, math.MaxInt32)
}

// substringIndex counts delimiters that overlap, as Spark does.
func substringIndex(b *function.Batch, s, delimiter string, n int32) string {
	if delimiter == "" || n == 0 {
		return ""
	}
	if n == math.MinInt32 {
		b.Fail(errs.InvalidParameter.New("`substring_index` cannot count back %d delimiters: that is no INT.", -int64(n)))
		return ""
	}

	if n > 0 {
		at := -1
		for ; n > 0; n-- {
			next := strings.Index(s[at+1:], delimiter)
			if next < 0 {
				return s
			}
			at += 1 + next
		}
		return s[:at]
	}

	end := len(s) + 1
	for ; n < 0; n++ {
		at := strings.LastIndex(s[:end-1], delimiter)
		if at < 0 {
			return s
		}
		end = at + len(delimiter)
	}
	return s[end:]
}

func splitPart(b *function.Batch, s, delimiter string, n int32) string {
	switch {
	case n == 0:
		b.Fail(errs.IndexOfZero.New("The parts of `split_part` count from 1, or back from -1: there is no part 0."))
		return ""
	case delimiter == "" && (n == 1 || n == -1):
		return s
	case delimiter == "":
		return ""
	}

	s, delimiter = Decoded(s), Decoded(delimiter)
	skip := int(n) - 1
	if n < 0 {
		skip = strings.Count(s, delimiter) + 1 + int(n)
	}

	for part := range strings.SplitSeq(s, delimiter) {
		if skip == 0 {
			return part
		}
		skip--
	}
	return ""
}
