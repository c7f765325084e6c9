package text

import (
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestWellFormedAgreesWithGo(t *testing.T) {
	edges := []byte{0, 0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC2, 0xFF}

	for first := range 256 {
		for rest := range len(edges) * len(edges) * len(edges) {
			whole := string([]byte{byte(first), edges[rest%10], edges[rest/10%10], edges[rest/100]})
			for n := range len(whole) + 1 {
				if s := whole[:n]; isWellFormed(s) != utf8.ValidString(s) {
					t.Fatalf("They disagree on %q.", s)
				}
			}
		}
	}
}

func TestWellFormedAgreesWithGoAcrossWords(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		whole := mostlyASCII("é", "ы", "語", "😀", "\xC3", "\xA9", "\xE8\xAA", "\xED\xA0\x80").Draw(t, "text")
		for start := range len(whole) {
			for end := start; end <= len(whole); end++ {
				if s := whole[start:end]; isWellFormed(s) != utf8.ValidString(s) {
					t.Fatalf("They disagree on %q.", s)
				}
			}
		}
	})
}
