package javaregex

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"
)

// set is some characters, as spans that are in order and do not touch.
type set []span

type span struct {
	first, last rune
}

// spans returns the set of the given pairs of a first and a last character.
func spans(pairs string) (s set) {
	for pair := range slices.Chunk([]rune(pairs), 2) {
		s = append(s, span{pair[0], pair[1]})
	}
	return union(s)
}

func tables(all ...*unicode.RangeTable) (s set) {
	add := func(first, last, stride rune) {
		if stride == 1 {
			s = append(s, span{first, last})
			return
		}
		for r := first; r <= last; r += stride {
			s = append(s, span{r, r})
		}
	}

	for _, table := range all {
		for _, r := range table.R16 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
		for _, r := range table.R32 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
	}
	return union(s)
}

// union also takes spans that are out of order or overlap.
func union(sets ...set) (merged set) {
	all := slices.Concat(sets...)
	slices.SortFunc(all, func(a, b span) int { return cmp.Compare(a.first, b.first) })

	for _, next := range all {
		if n := len(merged); n > 0 && next.first <= merged[n-1].last+1 {
			merged[n-1].last = max(merged[n-1].last, next.last)
		} else {
			merged = append(merged, next)
		}
	}
	return merged
}

func (s set) complement() (others set) {
	next := rune(0)
	for _, held := range s {
		if held.first > next {
			others = append(others, span{next, held.first - 1})
		}
		next = held.last + 1
	}
	if next <= unicode.MaxRune {
		others = append(others, span{next, unicode.MaxRune})
	}
	return others
}

func (s set) intersection(t set) set { return union(s.complement(), t.complement()).complement() }

func (s set) has(r rune) bool {
	i := sort.Search(len(s), func(i int) bool { return s[i].last >= r })
	return i < len(s) && s[i].first <= r
}

// inAnyCase adds the characters that match one of the set's under the given flags.
func (s set) inAnyCase(f flags) set {
	if f&ignoreCase == 0 {
		return s
	}

	last := rune(unicode.MaxASCII)
	if f&unicodeCase != 0 {
		last = unicode.MaxRune
	}

	var more set
	for _, letters := range unicode.CaseRanges {
		if rune(letters.Lo) > last {
			break
		}
		for r := rune(letters.Lo); r <= rune(letters.Hi); r++ {
			if s.has(unicode.ToUpper(r)) || s.has(folded(r)) {
				more = append(more, span{r, r})
			}
		}
	}
	return union(s, more)
}

func folded(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }

// character returns the set that a character matches under the given flags.
func character(r rune, f flags) set {
	s := set{{r, r}}
	if f&ignoreCase != 0 && f&unicodeCase != 0 {
		s = union(s, set{{folded(r), folded(r)}})
	}
	return s.inAnyCase(f)
}

// String writes the set as both libraries read it.
func (s set) String() string {
	if len(s) == 0 {
		return `[^\x{0}-\x{10ffff}]`
	}

	var written strings.Builder
	for _, span := range s {
		if fmt.Fprintf(&written, `\x{%x}`, span.first); span.last > span.first {
			fmt.Fprintf(&written, `-\x{%x}`, span.last)
		}
	}
	return "[" + written.String() + "]"
}

// matcher is a set with a table for ASCII.
type matcher struct {
	bytes [256]bool // true only within ASCII
	all   set
}

func newMatcher(s set) *matcher {
	m := &matcher{all: s}
	for r := range utf8.RuneSelf {
		m.bytes[r] = s.has(rune(r))
	}
	return m
}

func (m *matcher) has(r rune) bool {
	if r < utf8.RuneSelf {
		return m.bytes[r]
	}
	return m.all.has(r)
}
