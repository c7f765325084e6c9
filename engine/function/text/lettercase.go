package text

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"fuseline/engine/function"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var letterCases = []function.Function{
	{
		Name: "upper", Aliases: []string{"ucase"},
		Doc:       "A string in upper case.",
		Example:   function.Example{SQL: "upper('Straße')", Result: "STRASSE"},
		Overloads: []function.Overload{function.Takes(types.String).Binds(types.String, bindUpper)},
	},
	{
		Name: "lower", Aliases: []string{"lcase"},
		Doc:       "A string in lower case.",
		Example:   function.Example{SQL: "lower('ÉTÉ')", Result: "été"},
		Overloads: []function.Overload{function.Takes(types.String).Binds(types.String, bindLower)},
	},
	{
		Name:      "initcap",
		Doc:       "A string in lower case, but for its first character and each that follows a space.",
		Example:   function.Example{SQL: "initcap('fUSE line')", Result: "Fuse Line"},
		Overloads: []function.Overload{function.Takes(types.String).Binds(types.String, bindInitcap)},
	},
}

func bindUpper(function.Signature) function.Kernel {
	return changingCase('a', cases.Upper(language.Und), recentLetters.ToUpper)
}

func bindLower(function.Signature) function.Kernel {
	return changingCase('A', cases.Lower(language.Und), recentLetters.ToLower)
}

// changingCase returns the kernel that changes the case of the alphabet that starts at the given ASCII letter.
//
//go:noinline
func changingCase(from byte, caser cases.Caser, changeRecent func(rune) rune) function.Kernel {
	letters := alphabet{from: from, change: func(s string) string { return mapRecent(caser.String(s), changeRecent) }}

	return function.Unary(func(b *function.Batch, s string) string {
		if out, ok := letters.appendChanged(b.Out.Scratch(len(s)+wordBytes), s); ok {
			return b.Out.Keep(out)
		}
		return letters.change(madeValid(s))
	})
}

// alphabet remembers what each character changes to, since asking the library takes far longer.
type alphabet struct {
	from   byte
	change func(string) string
	pages  []*[pageLetters]string
}

const pageLetters = 128

// appendChanged reports false for ill-formed text, and for a capital sigma, whose lower case depends on its neighbours.
func (a *alphabet) appendChanged(out []byte, s string) (_ []byte, ok bool) {
	for i := 0; i < len(s); {
		if s[i] < utf8.RuneSelf {
			out, i = appendFlipped(out, s, i, a.from)
			continue
		}

		r, size := utf8.DecodeRuneInString(s[i:])
		if r == utf8.RuneError || r == 'Σ' {
			return nil, false
		}
		out, i = append(out, a.changed(r)...), i+size
	}
	return out, true
}

func (a *alphabet) changed(r rune) string {
	page := int(r / pageLetters)
	if page >= len(a.pages) {
		a.pages = slices.Grow(a.pages, page+1-len(a.pages))[:page+1]
	}
	if a.pages[page] == nil {
		a.pages[page] = new([pageLetters]string)
	}

	known := &a.pages[page][r%pageLetters]
	if *known == "" {
		*known = a.change(string(r))
	}
	return *known
}

// appendFlipped appends the run of ASCII at s[i], with the case changed of the 26 letters that start at the given one,
// and returns where the run ends. It writes whole words, so out should have room for one more than it keeps.
func appendFlipped(out []byte, s string, i int, from byte) (_ []byte, end int) {
	toFirst, pastLast := lowBits*uint64(0x80-from), lowBits*uint64(0x80-from-26)
	for {
		w := paddedWord(s, i)

		// A byte beyond ASCII carries only into those after it, which are not kept.
		letters := (w + toFirst) &^ (w + pastLast) & highBits
		out = binary.LittleEndian.AppendUint64(out, w^letters>>2)

		if others := w & highBits; others != 0 || i+wordBytes >= len(s) {
			kept := min(bits.TrailingZeros64(others)/8, len(s)-i)
			return out[:len(out)-wordBytes+kept], i + kept
		}
		i += wordBytes
	}
}

// recentLetters are the pairs that Unicode 16 added, which Spark knows and Go's tables do not.
var recentLetters = func() (pairs unicode.SpecialCase) {
	add := func(first, last, toUpper, toLower rune) {
		delta := [unicode.MaxCase]rune{toUpper, toLower, toUpper}
		pairs = append(pairs, unicode.CaseRange{Lo: uint32(first), Hi: uint32(last), Delta: delta})
	}

	add(0x019B, 0x019B, 0xA7DC-0x019B, 0)
	add(0x0264, 0x0264, 0xA7CB-0x0264, 0)
	add(0x1C89, 0x1C89, 0, 1)
	add(0x1C8A, 0x1C8A, -1, 0)
	add(0xA7CB, 0xA7CB, 0, 0x0264-0xA7CB)
	add(0xA7CC, 0xA7CC, 0, 1)
	add(0xA7CD, 0xA7CD, -1, 0)
	add(0xA7DA, 0xA7DA, 0, 1)
	add(0xA7DB, 0xA7DB, -1, 0)
	add(0xA7DC, 0xA7DC, 0, 0x019B-0xA7DC)
	add(0x10D50, 0x10D65, 0, 0x20)
	add(0x10D70, 0x10D85, -0x20, 0)
	return pairs
}()

// mapRecent finishes a change of case. On a letter that has been changed already, change does nothing.
func mapRecent(s string, change func(rune) rune) string {
	return strings.Map(func(r rune) rune {
		if r < rune(recentLetters[0].Lo) {
			return r
		}
		return change(r)
	}, s)
}

func bindInitcap(function.Signature) function.Kernel {
	lower, title := cases.Lower(language.Und), cases.Title(language.Und)

	return function.Unary(func(b *function.Batch, s string) string {
		out := b.Out.Scratch(len(s) + wordBytes)
		if isASCII(s) {
			out, _ = appendFlipped(out, s, 0, 'A')
			for i, c := range out {
				if c-'a' < 26 && (i == 0 || out[i-1] == ' ') {
					out[i] -= 'a' - 'A'
				}
			}
			return b.Out.Keep(out)
		}

		for part := range strings.SplitAfterSeq(madeValid(s), " ") {
			_, size := utf8.DecodeRuneInString(part)
			out = append(out, mapRecent(title.String(part[:size]), recentLetters.ToTitle)...)

			// The first letter decides whether a sigma after it is final, so it is lowered with the rest.
			rest := lower.Bytes(vector.AsBytes(part))[len(lower.String(part[:size])):]
			out = append(out, mapRecent(vector.AsString(rest), recentLetters.ToLower)...)
		}
		return b.Out.Keep(out)
	})
}
