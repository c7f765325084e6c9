package javaregex

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fuseline/engine/errs"
)

func TestRefusalsNameTheConstruct(t *testing.T) {
	for source, construct := range map[string]string{
		`\Ga`: `\G`, `\X`: `\X`, `(?U)a`: "(?U)", `\p{InOgham}`: "InOgham", `(?<=a+)b`: "look-behind",
		`(?i)(a)\1`: "back-reference", `((a{999}){999}){999}`: "repetitions", strings.Repeat("(", 1e5): "nesting",
	} {
		_, err := Compile(source)
		assert.True(t, errs.UnsupportedFeature.Matches(err), "%.20s: %v", source, err)
		assert.ErrorContains(t, err, construct)
	}
}

// FuzzTranslations checks that any pattern is rejected or compiles, and that every way to match it finds the same.
func FuzzTranslations(f *testing.F) {
	for _, source := range []string{
		`a|ab`, `[^a-c&&[^b]]+`, `(?i)\bA(?<x>b*?)$`, `(?m)^\w{1,2}|\Q.\E`, `(?x) a #b`, `(a)?\1(?<!b)`, `\p{Lu}\x{41}\0101`, `\s*`,
	} {
		f.Add(source, "ab Abb.é🌵")
		f.Add(source, "b aab")
	}

	f.Fuzz(func(t *testing.T, source, subject string) {
		if !utf8.ValidString(source) || !utf8.ValidString(subject) || len(subject) > 16 || len(source) > 40 {
			t.Skip()
		}
		p, err := Compile(source)
		if err != nil {
			require.True(t, errs.UnsupportedFeature.Matches(err) || errs.InvalidParameter.Matches(err), err)
			return
		}

		matches := func(scan func(string, func(Match) bool) error) (all []Match) {
			require.NoError(t, scan(subject, func(m Match) bool {
				all = append(all, slices.Clone(m))
				return true
			}))
			return all
		}
		require.Equal(t, matches(p.scanBacktracking), matches(p.Scan))
	})
}

func TestTheWalkerAgreesWithGo(t *testing.T) {
	atoms := []string{"a", "b", "é", "ab", "[ab]", "[^a]", ".", "(?i:a)", "(?i:k)", `\w`, `\b`, `\B`, "^", "$", " "}
	quantifiers := []string{"", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{1,2}", "{0,2}?", "{2,}"}

	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	var pattern func(depth int) string
	pattern = func(depth int) (source string) {
		for range 1 + random.IntN(3) {
			part := pick(atoms...)
			if depth > 0 && random.IntN(3) == 0 {
				part = pick("(", "(?:") + pattern(depth-1) + pick("", "|"+pattern(depth-1)) + ")"
			}
			source += part + pick(quantifiers...)
		}
		return source
	}

	walked := 0
	for range 3000 {
		source := pattern(2)
		p, err := Compile(source)
		if err != nil || p.walker == nil {
			continue
		}

		for range 8 {
			subject := ""
			for range random.IntN(9) {
				subject += pick("a", "a", "b", "é", "A", "K", "\u212a", " ", "🌵")
			}

			p.allowFor(subject)
			if match, ok := p.walk(subject, 0); ok {
				walked++
				require.Equal(t, Match(p.linear.FindStringSubmatchIndex(subject)), match, "%s on %q", source, subject)
			}
		}
	}
	assert.Greater(t, walked, 10_000)
}

func TestAWalkThatWouldNotEndIsGivenUp(t *testing.T) {
	p, err := Compile(`(a|aa)+b|(c)`)
	require.NoError(t, err)

	found, err := p.IsIn(strings.Repeat("a", 200) + "c")
	require.NoError(t, err)
	assert.True(t, found)
	assert.Negative(t, p.walker.credit)
}
