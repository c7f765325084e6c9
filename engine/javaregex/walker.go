package javaregex

import (
	"regexp/syntax"
	"strings"
	"unicode/utf8"
)

// A walk may take freeSteps, and stepsPerByte for each byte of its subject. That keeps its time linear.
const (
	freeSteps    = 256
	stepsPerByte = 12
)

// walker matches a linear translation by plain backtracking. On the patterns that people write it is several times as
// fast as Go's regexp, because it takes a run of characters in one step and keeps no record of where it has been. On a
// subject that makes it retrace its steps too often it gives up.
type walker struct {
	steps  []step
	starts *[256]bool // the bytes that a match can start with; nil if it may be empty

	match  Match
	ways   []way
	credit int
}

// way is what is yet to be tried: a step and a place. For a run, the places from there back to least are too.
// With a negative step it is instead a group's old edge, to be restored.
type way struct {
	step, at, least int
}

// find returns the first match that starts at from or later, good until the next call. If it gives up, ok is false.
func (w *walker) find(s string, from int, isAnchored bool) (_ Match, ok bool) {
	for i := range w.match {
		w.match[i] = -1
	}

	for start := from; start <= len(s) && (start == 0 || !isAnchored); start++ {
		if w.starts != nil {
			for start < len(s) && !w.starts[s[start]] {
				start++
			}
		}
		if start < len(s) && !utf8.RuneStart(s[start]) {
			continue
		}

		if end := w.walk(s, start); end >= 0 {
			w.match[0], w.match[1] = start, end
			return w.match, true
		}
		if w.credit < 0 {
			return nil, false
		}
	}
	return nil, true
}

// walk returns the end of the match that starts at a place, or -1.
func (w *walker) walk(s string, at int) int {
	w.ways = w.ways[:0]

	for next := 0; w.credit >= 0; w.credit-- {
		step, passes := &w.steps[next], true
		next++

		switch step.kind {
		case takeText:
			passes = strings.HasPrefix(s[at:], step.text)
			at += len(step.text)
		case takeRun:
			least, end := step.take(s, at)
			w.credit -= (end - at) / 4
			if passes, at = least >= 0, end; passes && end > least {
				w.ways = append(w.ways, way{next, end, least})
			}
		case fork:
			w.ways, next = append(w.ways, way{step.other, at, at}), step.target
		case jump:
			next = step.target
		case mark:
			w.ways, w.match[step.target] = append(w.ways, way{-step.target, w.match[step.target], 0}), at
		case check:
			passes = holdsAt(step.edge, s, at)
		case finish:
			return at
		}

		if !passes {
			if next, at = w.retreat(s); at < 0 {
				break
			}
		}
	}
	return -1
}

// retreat returns the latest way that is left, or a negative place.
func (w *walker) retreat(s string) (next, at int) {
	for len(w.ways) > 0 {
		c := &w.ways[len(w.ways)-1]
		if c.step < 0 {
			w.match[-c.step], w.ways = c.at, w.ways[:len(w.ways)-1]
			continue
		}

		// A run gives back a character, or as many as it takes for the text after it to stand a chance.
		if c.at > c.least {
			from, text := c.at, w.steps[c.step].text
			for c.at--; c.at > c.least && (!utf8.RuneStart(s[c.at]) || text != "" && s[c.at] != text[0]); {
				c.at--
			}
			w.credit -= (from - c.at) / 4
		}
		if next, at = c.step, c.at; at == c.least {
			w.ways = w.ways[:len(w.ways)-1]
		}
		return next, at
	}
	return 0, -1
}

// take returns where the shortest run from a place ends, or -1 if there is none, and where the longest does.
func (p *step) take(s string, at int) (least, end int) {
	for count := 0; ; count++ {
		if count == p.least {
			least = at
			if p.most == unbounded {
				return least, p.class.skip(s, at)
			}
		}

		size := p.class.sizeAt(s, at)
		if size == 0 && count < p.least {
			return -1, at
		}
		if size == 0 || count == p.most {
			return least, at
		}
		at += size
	}
}

// sizeAt returns the bytes of the character at a place, or 0 if it is not in the set.
func (m *matcher) sizeAt(s string, at int) int {
	if r, size := utf8.DecodeRuneInString(s[at:]); m.has(r) {
		return size
	}
	return 0
}

// skip returns the first place, from the given one on, whose character is not in the set.
func (m *matcher) skip(s string, at int) int {
	for at < len(s) {
		if m.bytes[s[at]] {
			at++
		} else if size := m.sizeAt(s, at); size > 0 {
			at += size
		} else {
			break
		}
	}
	return at
}

func holdsAt(edge syntax.Op, s string, at int) bool {
	switch edge {
	case syntax.OpBeginText:
		return at == 0
	case syntax.OpEndText:
		return at == len(s)
	default:
		before, after := at > 0 && syntax.IsWordChar(rune(s[at-1])), at < len(s) && syntax.IsWordChar(rune(s[at]))
		return before != after == (edge == syntax.OpWordBoundary)
	}
}
