// Package javaregex matches regular expressions with the meaning that Java 17 gives them.
//
// A pattern is translated twice. The linear translation is for Go's regexp, whose time is proportional to the subject.
// The backtracking one is for regexp2, and runs against a clock. It serves what the other cannot say: look-around,
// back-references and atomic groups, and on some subjects $ and \b, which in Java know more line ends and letters. Neither
// library's own classes or flags are used: each class is written out as ranges. Plain text and a single class, which
// are most patterns, need neither library. And a walker of our own tries the linear translation first, for speed.
//
// What has no exact translation is refused by name. Subjects must be well-formed UTF-8.
package javaregex

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"fuseline/engine/cancel"
)

// Pattern is a compiled regular expression, for one goroutine at a time.
type Pattern struct {
	// Groups is the number of capturing groups.
	Groups int

	// Cancel, if it is set, ends a long search once it is raised.
	Cancel *cancel.Flag

	source string
	names  map[string]int
	whole  fragment

	linear      *regexp.Regexp // nil if the pattern needs to backtrack
	resumed     *regexp.Regexp // linear as group 1, after one character of context
	walker      *walker        // tries linear first; may be nil
	backtracker *backtracker   // made when first needed
	found       [2]int
}

// Compile translates a pattern. Its error is an [errs.UnsupportedFeature] if Java might have taken it.
func Compile(source string) (*Pattern, error) {
	t := newTranslator(source)
	whole, err := t.translate()
	if err != nil {
		return nil, err
	}

	p := &Pattern{Groups: t.groups, source: source, names: t.names, whole: whole}
	if p.isPlain() || whole.has(backtracks) {
		return p, nil
	}

	// Go's regexp has tighter limits on size than the backtracker, which takes over beyond them.
	p.linear, err = regexp.Compile(whole.linear)
	if err == nil && whole.has(looksBack) {
		if p.resumed, err = regexp.Compile(`(?s:.)(` + whole.linear + `)`); err != nil {
			p.linear = nil
		}
	}
	if p.linear != nil {
		p.walker = newWalker(whole.linear, p.Groups)
	}
	return p, nil
}

func (p *Pattern) isPlain() bool { return p.whole.text != "" || p.whole.class != nil }

// Backtracks reports whether every subject is matched against the clock, and so may fail.
func (p *Pattern) Backtracks() bool { return p.linear == nil && !p.isPlain() }

// suitsLinear reports whether the linear translation is exact for a subject.
func (p *Pattern) suitsLinear(s string) bool {
	last, _ := utf8.DecodeLastRuneInString(s)

	switch {
	case p.linear == nil:
		return false
	case p.whole.has(seesLastLineEnd) && strings.ContainsRune(lineEnds, last):
		return false
	case p.whole.has(seesLines) && (s == "" || strings.ContainsAny(s, lineEnds)):
		return false
	default:
		return !p.whole.has(seesWords) || !reaches(s, utf8.RuneSelf)
	}
}

// reaches reports whether s has a byte as great as the given one.
func reaches(s string, least byte) bool {
	for i := range len(s) {
		if s[i] >= least {
			return true
		}
	}
	return false
}

// IsIn reports whether the pattern matches anywhere in s.
func (p *Pattern) IsIn(s string) (isFound bool, err error) {
	if p.suitsLinear(s) && len(s) < longSubject {
		p.allowFor(s)
		if match, ok := p.walk(s, 0); ok {
			return match != nil, nil
		}
		return p.linear.MatchString(s), nil
	}

	err = p.Scan(s, func(Match) bool {
		isFound = true
		return false
	})
	return isFound, err
}

// Match holds the start and the end of each group, the whole match first, or -1 for a group that took no part.
type Match []int

// Group returns the text of a group, or "" if it took no part.
func (m Match) Group(s string, group int) string {
	if m[2*group] < 0 {
		return ""
	}
	return s[m[2*group]:m[2*group+1]]
}

// Scan visits the matches in s, as Java's Matcher finds them, until visit returns false. A match is good until the next.
//
// After an empty match Java steps on by one UTF-16 unit, so an offset may be in the middle of a four-byte character.
// Pass whatever is cut at these offsets through [Pattern.Mend].
func (p *Pattern) Scan(s string, visit func(Match) bool) error {
	if !p.isPlain() && (!p.suitsLinear(s) || p.whole.mayBeEmpty && reaches(s, firstOfFourBytes)) {
		return p.scanBacktracking(s, visit)
	}

	p.allowFor(s)
	for from := 0; from <= len(s); {
		match := p.find(s, from)
		if p.Cancel.IsRaised() {
			return p.Cancel.Err() // the search may have seen only a part of s
		}
		if match == nil || !visit(match) || p.whole.isAnchored {
			break
		}

		if from = match[1]; match[0] == match[1] {
			_, size := utf8.DecodeRuneInString(s[from:])
			from += max(size, 1)
		}
	}
	return nil
}

// allowFor gives the walker its credit for all the searches of a subject.
func (p *Pattern) allowFor(s string) {
	if p.walker != nil {
		p.walker.credit = freeSteps + stepsPerByte*min(len(s), longSubject)
	}
}

func (p *Pattern) walk(s string, from int) (_ Match, ok bool) {
	if p.walker == nil || p.walker.credit < 0 || len(s) >= longSubject {
		return nil, false
	}
	return p.walker.find(s, from, p.whole.isAnchored)
}

// find returns the first match that starts at from or later.
func (p *Pattern) find(s string, from int) Match {
	match, ok := p.walk(s, from)
	if ok {
		return match
	}

	switch {
	case p.isPlain():
		match = p.findPlain(s[from:])
	case from == 0 || p.resumed == nil:
		match = p.search(p.linear, s[from:])
	default:
		_, size := utf8.DecodeLastRuneInString(s[:from])
		from -= size
		if match = p.search(p.resumed, s[from:]); match != nil {
			match = match[2:]
		}
	}

	for i, at := range match {
		if at >= 0 {
			match[i] += from
		}
	}
	return match
}

// longSubject is the length from which one linear search may outlast the patience of a cancel.
const longSubject = 1 << 20

func (p *Pattern) search(linear *regexp.Regexp, s string) Match {
	if len(s) < longSubject {
		return linear.FindStringSubmatchIndex(s)
	}
	return linear.FindReaderSubmatchIndex(watchedSubject{strings.NewReader(s), p.Cancel})
}

// watchedSubject ends as soon as a flag is raised.
type watchedSubject struct {
	rest   *strings.Reader
	cancel *cancel.Flag
}

func (s watchedSubject) ReadRune() (r rune, size int, err error) {
	if err := s.cancel.Err(); err != nil {
		return 0, 0, err
	}
	return s.rest.ReadRune()
}

func (p *Pattern) findPlain(s string) Match {
	class := p.whole.class
	if class == nil {
		start := strings.Index(s, p.whole.text)
		if start < 0 {
			return nil
		}
		p.found = [2]int{start, start + len(p.whole.text)}
		return p.found[:]
	}

	for start, r := range s {
		if class.has(r) {
			end := start + utf8.RuneLen(r)
			for p.whole.isRun && end < len(s) {
				next, size := utf8.DecodeRuneInString(s[end:])
				if !class.has(next) {
					break
				}
				end += size
			}
			p.found = [2]int{start, end}
			return p.found[:]
		}
	}
	return nil
}

// Mend returns text that was put together from parts of a subject, with a question mark for each half of a character.
func (p *Pattern) Mend(s string) string {
	if !p.whole.mayBeEmpty || utf8.ValidString(s) {
		return s
	}

	var mended strings.Builder
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		if r == utf8.RuneError && size == 1 {
			r, size = '?', min(halfSize, len(s))
		}
		mended.WriteRune(r)
		s = s[size:]
	}
	return mended.String()
}

// String returns the pattern as it was written.
func (p *Pattern) String() string { return p.source }
