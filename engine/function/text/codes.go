package text

import (
	"math"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"fuseline/engine/function"
	"fuseline/engine/types"
)

var codes = []function.Function{
	{
		Name:      "ascii",
		Doc:       "The code point of a string's first character, or 0.",
		Example:   function.Example{SQL: "ascii('A')", Result: "65"},
		Overloads: []function.Overload{function.Takes(types.String).Gives(types.Int, function.Pure1(firstCode))},
	},
	{
		Name: "chr", Aliases: []string{"char"},
		Doc:       "The character whose code point is a number modulo 256, or '' for a negative number.",
		Example:   function.Example{SQL: "chr(65)", Result: "A"},
		Overloads: []function.Overload{function.Takes(types.BigInt).Gives(types.String, function.Unary(character))},
	},
	{
		Name:      "soundex",
		Doc:       "The Soundex code of an English name.",
		Example:   function.Example{SQL: "soundex('Robert')", Result: "R163"},
		Strict:    true,
		Overloads: []function.Overload{function.Takes(types.String).Gives(types.String, function.Unary(soundex))},
	},
	{
		Name:      "luhn_check",
		Doc:       "Whether a string is digits that end in their Luhn check digit.",
		Example:   function.Example{SQL: "luhn_check('79927398713')", Result: "true"},
		Overloads: []function.Overload{function.Takes(types.String).Gives(types.Boolean, function.Pure1(passesLuhn))},
	},
	{
		Name:    "levenshtein",
		Doc:     "The fewest edits of one character that turn a string into another, or -1 if that is more than a third argument.",
		Example: function.Example{SQL: "levenshtein('fuse', 'muses')", Result: "2"},
		Overloads: []function.Overload{
			function.Takes(types.String, types.String).Binds(types.Int, bindLevenshtein),
			function.Takes(types.String, types.String, types.Int).Binds(types.Int, bindLevenshtein),
		},
	},
}

func firstCode(s string) int32 {
	if s == "" {
		return 0
	}
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func character(b *function.Batch, code int64) string {
	if code < 0 {
		return ""
	}
	return b.Out.Keep(utf8.AppendRune(b.Out.Scratch(2), rune(code&0xFF)))
}

func soundex(b *function.Batch, s string) string {
	// A vowel parts two consonants that sound alike, and a silent letter does not.
	const sounds, vowel, silent = "0123012-02245501262301-202", '0', '-'

	place := func(c byte) byte { return c | 0x20 - 'a' }
	if s == "" || place(s[0]) >= 26 {
		return s
	}

	code, last := append(b.Out.Scratch(8), 'A'+place(s[0])), sounds[place(s[0])]
	for i := 1; i < len(s) && len(code) < 4; i++ {
		sound := byte(vowel)
		if place(s[i]) < 26 {
			sound = sounds[place(s[i])]
		}

		if sound != silent {
			if sound != vowel && sound != last {
				code = append(code, sound)
			}
			last = sound
		}
	}
	return b.Out.Keep(append(code, "000"...)[:4])
}

func passesLuhn(s string) bool {
	sum, isDoubled := 0, utf8.RuneCountInString(s)%2 == 0
	for _, r := range s {
		if !unicode.IsDigit(r) || utf16.RuneLen(r) > 1 {
			return false
		}

		// Each script's digits are a run of ten.
		digit := 0
		for unicode.IsDigit(r - rune(digit) - 1) {
			digit++
		}
		if isDoubled {
			digit *= 2
		}
		sum, isDoubled = sum+digit/10+digit%10, !isDoubled
	}
	return s != "" && sum%10 == 0
}

func bindLevenshtein(function.Signature) function.Kernel {
	var xs, ys []uint32
	var costs []int32

	return func(b *function.Batch) {
		firsts, seconds := function.Arg[string](b, 0), function.Arg[string](b, 1)
		limits := function.OptionalArg[int32](b, 2, math.MaxInt32)

		function.Fill(b, func(row int) int32 {
			xs, ys = appendPacked(xs[:0], firsts.At(row)), appendPacked(ys[:0], seconds.At(row))

			// costs[j] is the distance from what has been read of xs to the first j of ys.
			costs = costs[:0]
			for j := range len(ys) + 1 {
				costs = append(costs, int32(j))
			}
			for _, x := range xs {
				if b.Stops() {
					return 0
				}

				diagonal := costs[0]
				costs[0]++
				for j, y := range ys {
					if x != y {
						diagonal++
					}
					diagonal, costs[j+1] = costs[j+1], min(diagonal, costs[j]+1, costs[j+1]+1)
				}
			}

			if costs[len(ys)] > limits.At(row) {
				return -1
			}
			return costs[len(ys)]
		})
	}
}

// appendPacked appends the bytes of each character as one number, which keeps malformed characters apart.
func appendPacked(characters []uint32, s string) []uint32 {
	for s != "" {
		character, packed := FirstCharacter(s), uint32(0)
		for i := range len(character) {
			packed = packed<<8 | uint32(character[i])
		}
		characters, s = append(characters, packed), s[len(character):]
	}
	return characters
}
