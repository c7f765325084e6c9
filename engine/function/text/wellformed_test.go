package text

import (
	"testing"
	"unicode/utf8"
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
