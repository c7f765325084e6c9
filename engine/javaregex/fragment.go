package javaregex

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// fragment is the translation of a part of a pattern.
type fragment struct {
	linear, backtracking string
	traits               trait

	mayBeEmpty bool
	isAnchored bool // it matches only at the start of the subject
	steps      int  // about the least work that a match takes

	// If the fragment is nothing but some text, or one character of a class, or a greedy run of those, these say so.
	text  string
	class *matcher
	isRun bool
}

// trait is something that holds of a fragment if it holds of any of its parts.
type trait uint8

const (
	backtracks      trait = 1 << iota // there is no linear translation
	looksBack                         // it depends on the character before
	seesLastLineEnd                   // the linear translation assumes that the subject does not end a line
	seesLines                         // the linear translation assumes one line
	seesWords                         // the linear translation assumes ASCII
	forwardOnly                       // matching it backward, as regexp2 does in a look-behind, would not be the same
)

func (f fragment) has(t trait) bool { return f.traits&t != 0 }

func oneOf(s set) fragment {
	written := s.String()
	f := fragment{linear: written, backtracking: written, steps: 1}

	if len(s) == 1 && s[0].first == s[0].last && utf8.ValidRune(s[0].first) {
		f.text = string(s[0].first)
	} else {
		f.class = newMatcher(s)
	}
	return f
}

func assertion(linear, backtracking string, traits trait) fragment {
	return fragment{linear: linear, backtracking: "(?:" + backtracking + ")", traits: traits, mayBeEmpty: true, steps: 1}
}

func joined(parts []fragment, separator string) (whole fragment) {
	var linear, backtracking []string
	for _, part := range parts {
		linear, backtracking = append(linear, part.linear), append(backtracking, part.backtracking)
		whole.traits |= part.traits
		whole.steps += part.steps
	}

	whole.linear, whole.backtracking = strings.Join(linear, separator), strings.Join(backtracking, separator)
	return whole
}

func sequence(parts []fragment) fragment {
	if len(parts) == 1 {
		return parts[0]
	}

	whole, isText := joined(parts, ""), true
	whole.mayBeEmpty, whole.isAnchored = true, len(parts) > 0 && parts[0].isAnchored

	var text strings.Builder
	for _, part := range parts {
		whole.mayBeEmpty, isText = whole.mayBeEmpty && part.mayBeEmpty, isText && part.text != ""
		text.WriteString(part.text)
	}
	if isText {
		whole.text = text.String()
	}
	return whole
}

func choice(parts []fragment) fragment {
	if len(parts) == 1 {
		return parts[0]
	}

	whole := joined(parts, "|")
	for _, part := range parts {
		whole.mayBeEmpty = whole.mayBeEmpty || part.mayBeEmpty
	}
	return whole
}

// enclosed returns f between an opening and a closing, which are the same in both translations.
func (f fragment) enclosed(opening, closing string, traits trait) fragment {
	return fragment{
		linear: opening + f.linear + closing, backtracking: opening + f.backtracking + closing,
		traits: f.traits | traits, mayBeEmpty: f.mayBeEmpty, steps: f.steps + 1,
	}
}

// unbounded is the most of a repetition that has none.
const unbounded = -1

// repeated returns f so many times. The manner is what follows a quantifier: ? for reluctant, + for possessive, or 0.
func (f fragment) repeated(least, most int, manner rune) fragment {
	var traits trait
	closing := fmt.Sprintf("){%d,%d}", least, most)
	if most == unbounded {
		closing, traits = fmt.Sprintf("){%d,}", least), forwardOnly
	}

	// Java stops a loop after an empty round, and keeps what that captured. Go does not go round at all.
	if f.mayBeEmpty && most != 1 {
		traits |= backtracks
	}

	var whole fragment
	switch manner {
	case '?':
		whole = f.enclosed("(?:", closing+"?", traits)
	case '+':
		whole = f.enclosed("(?>(?:", closing+")", traits|backtracks|forwardOnly)
	default:
		whole = f.enclosed("(?:", closing, traits)
	}

	whole.mayBeEmpty, whole.steps = f.mayBeEmpty || least == 0, whole.steps*max(least, 1)
	if least == 1 && most == unbounded && manner != '?' && f.class != nil && !f.isRun {
		whole.class, whole.isRun = f.class, true
	}
	return whole
}
