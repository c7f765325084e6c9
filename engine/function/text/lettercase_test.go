package text

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"pgregory.net/rapid"

	"fuseline/engine/function"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// mostlyASCII draws runs of ASCII, shorter and longer than a word, with some of the given texts among them.
func mostlyASCII(others ...string) *rapid.Generator[string] {
	edges := rapid.SampledFrom([]rune("\x00 @AMZ[`amz{\x7f"))
	part := rapid.OneOf(rapid.StringOfN(edges, 0, 7, -1), rapid.StringOfN(edges, 8, 20, -1), rapid.SampledFrom(others))
	return rapid.Map(rapid.SliceOfN(part, 0, 6), func(parts []string) string { return strings.Join(parts, "") })
}

func TestAChangeOfCaseAgreesWithTheLibrary(t *testing.T) {
	// Some of these grow or shrink, become ASCII, or depend on their neighbours.
	texts := mostlyASCII("é", "É", "ные", "ß", "İ", "ı", "\u212A", "ΐ", "Σ", "\u019B", "語", "𐐀", "\xC3", "\xFF", "\uFFFD")

	for name, change := range map[string]struct {
		bind   function.Binder
		caser  cases.Caser
		recent func(rune) rune
	}{
		"upper": {bindUpper, cases.Upper(language.Und), recentLetters.ToUpper},
		"lower": {bindLower, cases.Lower(language.Und), recentLetters.ToLower},
	} {
		kernel := change.bind(function.Signature{})

		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			rows := rapid.SliceOfN(texts, 20, 40).Draw(t, "rows")
			in, out := vector.New(types.String), vector.New(types.String)
			vector.Borrow(in, rows)

			kernel(&function.Batch{Args: []*vector.Vector{in}, Len: len(rows), Live: vector.Bits{}.All(len(rows)), Out: out})

			for row, s := range rows {
				require.Equal(t, mapRecent(change.caser.String(madeValid(s)), change.recent), vector.At[string](out, row))
			}
		}))
	}
}
