package javaregex

import (
	"slices"
	"time"
	"unicode/utf16"

	"github.com/dlclark/regexp2"

	"fuseline/engine/cancel"
	"fuseline/engine/errs"
)

// patience is how long one search may backtrack.
const patience = 5 * time.Second

// firstTry is how long it may do so before it starts again where it can be walked away from, since nothing else stops
// regexp2. That looks at its clock only once in a period, which it adds to each limit.
const firstTry, clockPeriod = 20 * time.Millisecond, 20 * time.Millisecond

func init() { regexp2.SetTimeoutCheckPeriod(clockPeriod) }

// A character that is two units in Java is four bytes here, and each half of those stands for a unit.
const (
	firstOfFourBytes = 0xF0
	halfSize         = 2
)

// backtracker is the backtracking translation, and buffers for a subject.
type backtracker struct {
	compiled *regexp2.Regexp
	runes    []rune
	offsets  []int // of each rune in the subject, and of its end
	match    Match
}

func (p *Pattern) scanBacktracking(s string, visit func(Match) bool) error {
	if p.backtracker == nil {
		compiled, err := regexp2.Compile(p.whole.backtracking, regexp2.None)
		if err != nil {
			return errs.Internal.New("The translation of the pattern %.200q does not compile: %w", p.source, err)
		}
		p.backtracker = &backtracker{compiled: compiled}
	}

	b := p.backtracker
	b.load(s)

	for from := 0; from <= len(b.runes); {
		found, err := b.search(from, firstTry)
		if err != nil {
			found, err = b.searchAside(from, p.Cancel)
		}

		switch {
		case p.Cancel.IsRaised():
			p.backtracker = nil // a search may still be using it
			return p.Cancel.Err()
		case err != nil:
			return errs.LimitExceeded.New("The pattern %.200q backtracked for more than %v on one string.", p.source, patience)
		case found == nil || !visit(b.locate(found)):
			return nil
		}

		if from = found.Index + found.Length; found.Length == 0 {
			b.halve(from)
			from++
		}
	}
	return nil
}

func (b *backtracker) search(from int, limit time.Duration) (*regexp2.Match, error) {
	b.compiled.MatchTimeout = limit
	return b.compiled.FindRunesMatchStartingAt(b.runes, from)
}

func (b *backtracker) searchAside(from int, flag *cancel.Flag) (*regexp2.Match, error) {
	return cancel.Aside(flag.Err, func() (*regexp2.Match, error) { return b.search(from, patience) })
}

func (b *backtracker) load(s string) {
	b.runes, b.offsets = b.runes[:0], b.offsets[:0]
	for offset, r := range s {
		b.runes, b.offsets = append(b.runes, r), append(b.offsets, offset)
	}
	b.offsets = append(b.offsets, len(s))
}

// halve replaces the ith rune by its two UTF-16 units, if it has two.
func (b *backtracker) halve(i int) {
	if i < len(b.runes) && utf16.RuneLen(b.runes[i]) == 2 {
		high, low := utf16.EncodeRune(b.runes[i])
		b.runes = slices.Replace(b.runes, i, i+1, high, low)
		b.offsets = slices.Insert(b.offsets, i+1, b.offsets[i]+halfSize)
	}
}

func (b *backtracker) locate(found *regexp2.Match) Match {
	b.match = b.match[:0]
	for _, group := range found.Groups() {
		if len(group.Captures) == 0 {
			b.match = append(b.match, -1, -1)
		} else {
			b.match = append(b.match, b.offsets[group.Index], b.offsets[group.Index+group.Length])
		}
	}
	return b.match
}
